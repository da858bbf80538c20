//! Runs the parts of the optimiser in turn.

use serde::{Deserialize, Serialize};

use super::nests::Planner;
use super::problem::Constraints;
use super::reasoning::{Reason, of_decision};
use super::writer::steps;
use crate::scop::deps::Dependences;
use crate::scop::scheduler::{self, Strategy};
use crate::scop::steps::{Editor, Step, StepError};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Optimised {
    /// The steps to append. There are none if the schedule is already the one that was found.
    pub steps: Vec<Step>,
    pub reasons: Vec<Reason>,
    /// The steps for some nests were left out, because a script has no room for them.
    pub is_cut_short: bool,
}

/// Finds a schedule for the dependences of the `source`, and the steps that lead to it from that of `editor`, which
/// `earlier` steps have made.
pub(crate) fn optimise(
    source: &Dependences,
    editor: &Editor,
    earlier: usize,
    strategy: Strategy,
) -> Result<Optimised, StepError> {
    if source.order.places.iter().all(|place| place.is_bookkeeping || place.instances.dims() == 0) {
        return Ok(Optimised::default());
    }
    let constraints = Constraints::new(source, editor.reassociates)?;
    let belong_together = |a, b, loops| constraints.belong_together([a, b], loops);
    let mut problem = constraints.problem(&belong_together, strategy);
    let planner = Planner { scop: &source.scop, accesses: &constraints.accesses };
    let (mut root, mut decisions) = scheduler::schedule(&problem)?;
    let mut nests = planner.nests(&root)?;
    let declined = Vec::from_iter(nests.extract_if(.., |nest| nest.is_skewed_in_vain));
    if !declined.is_empty() {
        problem.unskewed.extend(declined.iter().flat_map(|nest| &nest.statements));
        (root, decisions) = scheduler::schedule(&problem)?;
        nests = planner.nests(&root)?;
    }
    let (steps, is_cut_short) = steps(source, editor, earlier, &root, &nests)?;
    let reasons = decisions.iter().filter_map(|decision| of_decision(&source.scop, decision));
    let declined = declined.into_iter().map(|nest| Reason::NotSkewed(nest.facts));
    let reasons = declined.chain(reasons).chain(nests.into_iter().map(|nest| Reason::Nest(nest.facts))).collect();
    Ok(Optimised { steps, reasons, is_cut_short })
}
