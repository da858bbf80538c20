//! The run of the program at the parameter values in use, as a sequence of playback steps.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::model::source_scop;
use super::parallelism::{may_run_at_once, verdicts};
use super::parameters::parameter_values;
use super::program::{reading, shown_statements};
use super::schedule::scheduled_scop;
use crate::budget::PICTURE;
use crate::read::Notation;
use crate::scop::run::{Moment, Run, Timetable};
use crate::session::{Refusal, Result, Session};

/// A document stores the step as a JSON number, which is exact up to here.
const MOST_STEPS: u64 = 1 << f64::MANTISSA_DIGITS;

/// Where playback stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Position {
    /// The running step, counting from 0.
    pub step: u64,
    /// Each step runs all the instances that may run at once, instead of one.
    pub parallel: bool,
}

/// Tells whether the instances have an order. Those of a bare set run in lexicographic order.
pub(crate) fn has_order(session: &Session) -> Result<bool> {
    Ok(scheduled_scop(session)?.schedule.is_some() || matches!(reading(session).notation, Some(Notation::Set(_))))
}

fn timetable(session: &Session) -> Result<Rc<Timetable>> {
    session.cached(PICTURE, (), |session, ()| {
        let scop = scheduled_scop(session)?;
        if !has_order(session)? && !scop.statements.is_empty() {
            return Err(Refusal::NoOrder.into());
        }
        Ok(Timetable::new(&scop)?)
    })
}

/// Returns the run with one instance in each step.
pub(crate) fn sequential_run(session: &Session, bookkeeping: bool) -> Result<Rc<Run>> {
    session.cached(PICTURE, bookkeeping, |session, &bookkeeping| {
        let shown = shown_statements(&*scheduled_scop(session)?, bookkeeping);
        finite(timetable(session)?.run(&*parameter_values(session)?, &shown)?)
    })
}

/// Returns the run of the user's own statements under the text's schedule, whatever the script says.
pub(super) fn source_run(session: &Session) -> Result<Rc<Run>> {
    session.cached(PICTURE, (), |session, ()| {
        let (scop, values) = (source_scop(session)?, parameter_values(session)?);
        finite(Timetable::new(&scop)?.run(&values, &shown_statements(&scop, false))?)
    })
}

fn parallel_run(session: &Session, bookkeeping: bool) -> Result<Rc<Run>> {
    session.cached(PICTURE, bookkeeping, |session, &bookkeeping| {
        let scop = scheduled_scop(session)?;
        let tree = scop.schedule.as_ref().ok_or(Refusal::NoLoops)?;
        let verdicts = verdicts(session)?;
        let parallel = Vec::from_iter(
            verdicts
                .iter()
                .filter(|(_, verdict)| may_run_at_once(verdict, crate::scop::steps::reassociates(session.script())))
                .map(|(&id, _)| id),
        );
        let (timetable, values) = (timetable(session)?, parameter_values(session)?);
        finite(timetable.parallel_run(&values, &shown_statements(&scop, bookkeeping), tree, &parallel)?)
    })
}

fn finite(run: Option<Run>) -> Result<Run> {
    run.ok_or(Refusal::EndlessRun.into())
}

/// Returns the run that playback steps through.
pub(crate) fn played_run(session: &Session, parallel: bool, bookkeeping: bool) -> Result<Rc<Run>> {
    let run = if parallel { parallel_run(session, bookkeeping)? } else { sequential_run(session, bookkeeping)? };
    if run.len() >= MOST_STEPS {
        return Err(Refusal::RunTooLong.into());
    }
    Ok(run)
}

/// Returns the instances that are done, and those that are running, at one step.
pub(crate) fn moment(session: &Session, position: Position, bookkeeping: bool) -> Result<Rc<Moment>> {
    session.cached(PICTURE, (position, bookkeeping), |session, &(position, bookkeeping)| {
        Ok(played_run(session, position.parallel, bookkeeping)?.moment(position.step)?)
    })
}
