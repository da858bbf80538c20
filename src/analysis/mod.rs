//! Facts about a session's input, as plain functions whose results the session caches.
//!
//! The algorithms are in `scop` and `cfg`. This layer decides what they are run on and with which budget, and returns
//! enums and structs. It makes no sentences: `explain` does that.

pub(crate) mod assumptions;
pub(crate) mod cache;
pub(crate) mod code;
pub(crate) mod cone;
pub(crate) mod counts;
pub(crate) mod dataflow;
pub(crate) mod dependences;
pub(crate) mod domain_notes;
pub(crate) mod drops;
pub(crate) mod equivalence;
pub(crate) mod exercise;
pub(crate) mod formulas;
pub(crate) mod identity;
pub(crate) mod legality;
pub(crate) mod matrices;
pub(crate) mod memory;
pub(crate) mod model;
pub(crate) mod moves;
pub(crate) mod optimiser;
pub(crate) mod parallelism;
pub(crate) mod parameters;
pub(crate) mod passes;
pub(crate) mod procedures;
pub(crate) mod program;
pub(crate) mod questions;
pub(crate) mod ranges;
pub(crate) mod relations;
pub(crate) mod runs;
pub(crate) mod scaling;
pub(crate) mod schedule;
pub(crate) mod suggestions;
#[cfg(test)]
pub(crate) mod tests;
