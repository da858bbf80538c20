//! The schedule tree as an outline.

pub(crate) mod figure;
pub(crate) mod outline;
