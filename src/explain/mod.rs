//! Turns facts into words.

pub(crate) mod words;
