//! Searches for steps that make a nest tileable or parallel.
//!
//! Each goal has a few strategies. A strategy proposes steps, which are applied exactly as a user's steps would be, and
//! the result is kept only if it is legal and scores better than the best so far. A strategy may therefore guess freely
//! without ever causing a wrong suggestion. The search is not complete, so finding nothing proves nothing.

mod align;
mod distribution;
mod goal;
mod parallel;
mod search;
mod tileable;

pub(crate) use goal::{Goal, suggest};
