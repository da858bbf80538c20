//! Turns facts into sentences and badges.
//!
//! Words come last: no code reads what this module returns, except to show it. To decide something, match on the fact.

mod assumptions;
pub(crate) mod badge;
pub(crate) mod bounds;
pub(crate) mod captions;
pub(crate) mod cfg;
pub(crate) mod code;
pub(crate) mod dataflow;
pub(crate) mod domain;
pub(crate) mod equivalence;
pub(crate) mod exercise;
pub(crate) mod failure;
pub(crate) mod glossary;
pub(crate) mod instances;
pub(crate) mod legality;
pub(crate) mod loops;
pub(crate) mod memory;
pub(crate) mod moves;
pub(crate) mod optimiser;
pub(crate) mod pairs;
pub(crate) mod passes;
pub(crate) mod questions;
pub(crate) mod steps;
pub(crate) mod words;
