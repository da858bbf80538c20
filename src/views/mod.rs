//! One folder for each view: its settings, what a worker computes for it, and its figure.

pub(crate) mod cache;
pub(crate) mod cfg;
pub(crate) mod code;
pub(crate) mod domain;
pub(crate) mod memory;
pub(crate) mod schedule;
pub(crate) mod series;
pub(crate) mod source;
