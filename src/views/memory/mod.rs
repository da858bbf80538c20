//! The arrays, and what instances do to them.

pub(crate) mod compute;
pub(crate) mod figure;
