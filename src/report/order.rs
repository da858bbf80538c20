//! Every instance, in the order in which they run.

use std::io::{self, Write};
use std::rc::Rc;

use presburger::{Aff, Constraint, Int, Ranking, Set};

use crate::analysis::parameters::parameter_values;
use crate::analysis::program::reading;
use crate::analysis::runs::sequential_run;
use crate::analysis::schedule::scheduled_scop;
use crate::budget;
use crate::read::Notation;
use crate::scop::run::Run;
use crate::session::{Failure, Result, Session};

/// The instances are worked out as they are written, so memory stays flat however many there are.
pub(crate) struct InstanceList {
    /// Each statement's name, as it was written.
    names: Vec<String>,
    points: Points,
}

enum Points {
    Run(Rc<Run>),
    /// The parts of a bare set that has coordinates beyond machine integers.
    Wide(Vec<Ranking>),
}

/// Why a list breaks off.
pub(crate) enum Interruption {
    Failed(Failure),
    Output(io::Error),
}

type Written = std::result::Result<(), Interruption>;

pub(crate) fn instance_list(session: &Session) -> Result<InstanceList> {
    let scop = scheduled_scop(session)?;
    let names = scop.statements.iter().map(|statement| scop.written_name(&statement.name).to_owned()).collect();
    if scop.schedule.is_none() && matches!(reading(session).notation, Some(Notation::Set(_))) {
        let (values, mut sets) = (parameter_values(session)?, Vec::new());
        for statement in &scop.statements {
            sets.push(budget::within(budget::PROOF, || statement.domain.bind(&values))?);
        }
        if let Some(parts) = budget::within(budget::PROOF, || ranked_if_wide(&sets))? {
            return Ok(InstanceList { names, points: Points::Wide(parts) });
        }
    }
    Ok(InstanceList { names, points: Points::Run(sequential_run(session, true)?) })
}

/// Returns `None` if a run can hold all coordinates, or if there are infinitely many points, which a run refuses.
fn ranked_if_wide(sets: &[Set]) -> presburger::Result<Option<Vec<Ranking>>> {
    if sets.iter().all(|set| matches!(is_wide(set), Ok(false))) {
        return Ok(None);
    }
    let mut parts = Vec::new();
    for set in sets {
        match Ranking::new(std::slice::from_ref(set)) {
            Err(presburger::Error::Unbounded) => return Ok(None),
            part => parts.push(part?),
        }
    }
    Ok(Some(parts))
}

fn is_wide(set: &Set) -> presburger::Result<bool> {
    let limit = Aff::constant(1_i64 << 60);
    let mut beyond = Vec::new();
    for dim in 0..set.dims() {
        beyond.extend([Aff::dim(dim), -Aff::dim(dim)].map(|end| vec![Constraint::less(&limit, &end)]));
    }
    Ok(set.is_bounded()? && !set.constrain_any(&beyond)?.is_empty())
}

impl InstanceList {
    #[cfg(target_arch = "wasm32")]
    pub fn count(&self) -> Int {
        match &self.points {
            Points::Run(run) => i128::from(run.len()).into(),
            Points::Wide(parts) => parts.iter().map(Ranking::count).sum(),
        }
    }

    /// Writes `{"instances":[["S",2,3],…]}`
    pub fn write_json(&self, out: &mut dyn Write) -> Written {
        let quoted = Vec::from_iter(self.names.iter().map(|name| serde_json::to_string(name).unwrap_or_default()));
        let mut separator = "";
        out.write_all(b"{\"instances\":[")?;
        self.for_each(&mut |statement, point| {
            write!(out, "{}[{}", std::mem::replace(&mut separator, ","), quoted[statement])?;
            point.iter().try_for_each(|value| write!(out, ",{value}"))?;
            out.write_all(b"]")
        })?;
        Ok(out.write_all(b"]}")?)
    }

    /// Writes a line such as `S(2, 3)` for each instance.
    pub fn write_lines(&self, out: &mut dyn Write) -> Written {
        self.for_each(&mut |statement, point| {
            writeln!(out, "{}", crate::explain::words::instance(&self.names[statement], point))
        })
    }

    fn for_each(&self, visit: &mut dyn FnMut(usize, &[Int]) -> io::Result<()>) -> Written {
        match &self.points {
            Points::Run(run) => {
                let (mut instances, mut coordinates) = (budget::within(budget::PROOF, || run.instances())?, Vec::new());
                while let Some((statement, point)) = budget::within(budget::PROOF, || instances.next_instance())? {
                    coordinates.clear();
                    coordinates.extend(point.iter().map(|&value| Int::from(value)));
                    visit(statement.index(), &coordinates)?;
                }
            }
            Points::Wide(parts) => {
                for (statement, part) in parts.iter().enumerate() {
                    let mut points = budget::within(budget::PROOF, || part.scan())?;
                    while let Some(point) = budget::within(budget::PROOF, || points.next()) {
                        visit(statement, &point?)?;
                    }
                }
            }
        }
        Ok(())
    }
}

impl From<presburger::Error> for Interruption {
    fn from(reason: presburger::Error) -> Interruption {
        Interruption::Failed(reason.into())
    }
}

impl From<io::Error> for Interruption {
    fn from(error: io::Error) -> Interruption {
        Interruption::Output(error)
    }
}
