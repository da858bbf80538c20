//! The arrays, and what the selected or running instances do to them.

pub(crate) mod compute;
pub(crate) mod figure;
pub(crate) mod settings;
