//! Turns facts into words.

pub(crate) mod bounds;
pub(crate) mod pairs;
pub(crate) mod steps;
pub(crate) mod words;
