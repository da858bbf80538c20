//! Exercises: what one asks, and whether an answer is right.
//!
//! An exercise has no answer key. Its task names a fact, such as `verdict j`, and the analyses that draw the pictures find
//! that fact. A wrong answer gets a [`Mistake`], which holds a counterexample.

mod goals;
mod graphs;
mod loops;
mod marking;
mod outcome;
mod rewrites;
mod task;
#[cfg(test)]
mod tests;

pub(crate) use marking::{Subject, mark, solution, subject, suitable_tasks};
pub(crate) use outcome::{Mistake, Outcome, Path, Unreadable};
pub(crate) use rewrites::check_rewrite;
#[cfg(target_arch = "wasm32")]
pub(crate) use task::VERDICTS;
pub(crate) use task::{Aim, Goal, Task};
