//! The generated loops.

pub(crate) mod compute;
pub(crate) mod figure;
