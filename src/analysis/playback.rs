//! Where playback stands, and the runs that it steps through.

use std::rc::Rc;

use index_vec::IndexVec;
use presburger::{Count, Set};
use serde::{Deserialize, Serialize};

use crate::budget;
use crate::explain::words;
use crate::read::Notation;
use crate::scene::target::Target;
use crate::scop::deps::Parallelism;
use crate::scop::run::{Moment, Run, Timetable};
use crate::scop::{AccessKnowledge, LoopId, Scop, StmtId};
use crate::session::{Depends, Failure, Lane, Query, Result, Session};

/// A document stores the step as a JSON number.
const MOST_STEPS: u64 = 1 << f64::MANTISSA_DIGITS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Playback {
    /// The running step, counting from 0; `None` while playback is off.
    pub step: Option<u64>,
    /// A step runs all the instances that may run at once.
    pub parallel: bool,
    /// Steps a second; 0 plays the whole run in ten seconds.
    pub speed: u32,
}

impl Default for Playback {
    fn default() -> Playback {
        Playback { step: None, parallel: false, speed: 4 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Position {
    pub step: u64,
    pub parallel: bool,
}

impl Playback {
    pub fn position(&self) -> Option<Position> {
        self.step.map(|step| Position { step, parallel: self.parallel })
    }
}

/// For each statement, whether the pictures show it.
pub(crate) fn shown(scop: &Scop, bookkeeping: bool) -> IndexVec<StmtId, bool> {
    scop.statements.iter().map(|statement| bookkeeping || !statement.is_bookkeeping()).collect()
}

/// Runs `work` under the budget of a picture.
pub(crate) fn promptly<T>(work: impl FnOnce() -> presburger::Result<T>) -> Result<T> {
    Ok(budget::within(budget::PICTURE, work)?)
}

pub(crate) fn finite(run: Option<Run>) -> Result<Run> {
    run.ok_or_else(|| Failure::refused("the run has infinitely many steps"))
}

impl Session {
    /// A bare set runs in lexicographic order.
    fn has_order(&mut self) -> Result<bool> {
        Ok(self.scheduled()?.schedule.is_some() || matches!(self.reading().notation, Some(Notation::Set(_))))
    }

    fn timetable(&mut self) -> Result<Rc<Timetable>> {
        self.memo(Depends::Schedule, |session| {
            let scop = session.scheduled()?;
            if !session.has_order()? && !scop.statements.is_empty() {
                return Err(Failure::refused("the input has no schedule, so its instances have no order"));
            }
            promptly(|| Timetable::new(&scop))
        })
    }

    /// One instance a step.
    pub fn run(&mut self, bookkeeping: bool) -> Result<Rc<Run>> {
        self.memo_by(Depends::Everything, &bookkeeping, |session| {
            let shown = shown(&*session.scheduled()?, bookkeeping);
            let (timetable, values) = (session.timetable()?, session.parameters()?);
            finite(promptly(|| timetable.run(&values, &shown))?)
        })
    }

    fn parallel_run(&mut self, bookkeeping: bool) -> Result<Rc<Run>> {
        self.memo_by(Depends::Everything, &bookkeeping, |session| {
            let scop = session.scheduled()?;
            let tree = scop.schedule.as_ref().ok_or_else(|| Failure::refused("the input has no loops"))?;
            let loops = session.parallel_loops()?;
            let (timetable, values, shown) = (session.timetable()?, session.parameters()?, shown(&scop, bookkeeping));
            finite(promptly(|| timetable.parallel_run(&values, &shown, tree, &loops))?)
        })
    }

    /// The loops whose iterations may run at once.
    fn parallel_loops(&mut self) -> Result<Vec<LoopId>> {
        let verdicts = self.verdicts()?;
        let loops = verdicts.iter();
        let parallel =
            loops.filter(|(_, verdict)| matches!(verdict.parallelism(), Parallelism::Parallel | Parallelism::Private));
        Ok(parallel.map(|(&id, _)| id).collect())
    }

    pub(crate) fn played_run(&mut self, parallel: bool, bookkeeping: bool) -> Result<Rc<Run>> {
        let run = if parallel { self.parallel_run(bookkeeping)? } else { self.run(bookkeeping)? };
        if run.len() >= MOST_STEPS {
            return Err(Failure::refused("the run has more than 2⁵³ steps"));
        }
        Ok(run)
    }

    pub fn moment(&mut self, position: Position, bookkeeping: bool) -> Result<Rc<Moment>> {
        self.memo_by(Depends::Everything, &(position, bookkeeping), |session| {
            let run = session.played_run(position.parallel, bookkeeping)?;
            promptly(|| run.moment(position.step))
        })
    }
}

/// `S(3, 2)` for one instance, `8 instances of S` for several; `sets` has one for each statement.
pub(crate) fn instances_in_words(scop: &Scop, sets: &[Set]) -> Result<String> {
    let present = Vec::from_iter(scop.statements.iter().zip(sets).filter(|(_, set)| !set.is_empty()));
    let mut count = Count::ZERO;
    for (_, set) in &present {
        count += &promptly(|| set.count())?;
    }
    let names = Vec::from_iter(present.iter().map(|(statement, _)| statement.name.as_str()));
    Ok(match (&present[..], count.to_f64()) {
        ([(statement, set)], 1.0) => {
            words::instance(scop.written_name(&statement.name), &promptly(|| set.points_i64(1))?.concat())
        }
        ([], count) => words::instances(count),
        (_, count) => format!("{} of {}", words::instances(count), words::listed(&names)),
    })
}

/// What the playback bar shows. There is no answer but `None` for an input without an order.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Playhead {
    pub step: Option<u64>,
    pub parallel: bool,
    pub bookkeeping: bool,
    pub selected: Option<Target>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Played {
    pub steps: u64,
    /// The step that the rest is about, at most `steps`.
    pub step: Option<u64>,
    /// The running instances in words.
    pub running: String,
    /// The names of their statements.
    pub statements: Vec<String>,
    /// The step in which the selected instance runs.
    pub selected_step: Option<u64>,
    /// Whether the input tells which loops are parallel.
    pub has_parallel_mode: bool,
}

impl Query for Playhead {
    type Answer = Option<Played>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &mut Session) -> Result<Option<Played>> {
        if !session.has_order()? {
            return Ok(None);
        }
        let (scop, run) = (session.scheduled()?, session.played_run(self.parallel, self.bookkeeping)?);
        let mut played = Played {
            steps: run.len(),
            step: self.step.map(|step| step.min(run.len())),
            running: String::new(),
            statements: Vec::new(),
            selected_step: None,
            has_parallel_mode: scop.accesses == AccessKnowledge::Complete,
        };
        if let Some(step) = self.step {
            let moment = session.moment(Position { step, parallel: self.parallel }, self.bookkeeping)?;
            let running = scop.statements.iter().zip(&moment.current).filter(|(_, set)| !set.is_empty());
            played.statements = running.map(|(statement, _)| statement.name.clone()).collect();
            played.running = instances_in_words(&scop, &moment.current.raw)?;
        }
        if let Some(Target::Instance { statement, point }) = &self.selected
            && let Some(statement) = scop.statement_id(statement)
        {
            played.selected_step = promptly(|| run.rank(statement, point))?;
        }
        Ok(Some(played).filter(|played| played.steps > 0))
    }
}
