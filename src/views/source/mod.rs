//! The text, and what was read from it.

pub(crate) mod linking;
pub(crate) mod overview;
