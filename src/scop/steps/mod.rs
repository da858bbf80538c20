//! Loop transformations, which we call *steps*.
//!
//! [`parse`] reads a script of steps, an [`Editor`] applies them to a schedule tree, and [`Legality`] checks the result
//! against the dependences. [`suggest()`] searches for steps that make a nest tileable or parallel, and
//! [`optimise`] finds those of a fast schedule.

mod apply;
mod bookkeeping;
mod error;
mod expression;
mod legality;
mod naming;
pub(crate) mod optimise;
mod plan;
mod restructure;
mod script;
mod step;
mod suggest;
mod temporaries;
#[cfg(test)]
mod tests;

pub(crate) use apply::Editor;
pub(crate) use bookkeeping::adopt;
pub(crate) use error::{FirstFew, Rejection, StepError};
pub(crate) use legality::Legality;
pub(crate) use naming::{address, resolve};
#[cfg(any(test, target_arch = "wasm32"))]
pub(crate) use script::with_reassociation;
pub(crate) use script::{extended, parse, reassociates};
pub(crate) use step::{DRAWN_TILE, LoopName, Operand, Step};
pub(crate) use suggest::{Goal, suggest};
