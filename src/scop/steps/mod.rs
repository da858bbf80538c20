//! Loop transformations, which we call *steps*.
//!
//! [`parse`] reads a script of steps, an [`Editor`] applies them to a schedule tree, and [`Legality`] checks the result
//! against the dependences. [`suggest()`] searches for steps that make a nest tileable or parallel.

mod apply;
mod bookkeeping;
mod error;
mod legality;
mod naming;
mod restructure;
mod script;
mod suggest;
mod temporaries;
#[cfg(test)]
mod tests;

pub(crate) use apply::Editor;
pub(crate) use bookkeeping::adopt;
pub(crate) use error::{FirstFew, Rejection, StepError};
pub(crate) use legality::Legality;
pub(crate) use naming::{address, resolve};
pub(crate) use script::{LoopName, Step, extended, parse};
pub(crate) use suggest::{Goal, suggest};
