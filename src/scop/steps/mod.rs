//! Transformations of a schedule: the script, what each step does to the tree, whether the result is legal, and
//! the search for steps that reach a goal.

mod apply;
mod bookkeeping;
mod legality;
mod naming;
mod private;
mod script;
mod suggest;
mod surgery;

pub(crate) use apply::Editor;
pub(crate) use bookkeeping::adopt;
pub(crate) use legality::Legality;
pub(crate) use naming::{address, resolve};
pub(crate) use script::{Step, loop_name, parse};
pub(crate) use suggest::{Goal, Outcome, suggest};

use crate::poly::OutOfBudget;
use crate::source::Span;

/// Why a step or a pasted schedule was not applied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// The reason; and the operand at fault, unless that is the whole.
    Because(String, Option<Span>),
    OutOfBudget,
}

impl Refusal {
    fn because<T>(reason: String) -> Result<T, Refusal> {
        Err(Refusal::Because(reason, None))
    }
}

impl From<OutOfBudget> for Refusal {
    fn from(_: OutOfBudget) -> Refusal {
        Refusal::OutOfBudget
    }
}
