//! Transformations of a schedule: the script, what each step does to the tree, whether the result is legal, and
//! the search for steps that reach a goal.

mod apply;
mod bookkeeping;
mod error;
mod legality;
mod naming;
mod private;
mod script;
mod suggest;
mod surgery;

pub(crate) use apply::Editor;
pub(crate) use bookkeeping::adopt;
pub(crate) use error::{FirstFew, Rejection, StepError};
pub(crate) use legality::Legality;
pub(crate) use naming::{address, resolve};
pub(crate) use script::{LoopName, Step, extended, loop_name, parse};
pub(crate) use suggest::{Goal, Outcome, suggest};
