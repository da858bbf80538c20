//! The control-flow graph.

pub(crate) mod compute;
pub(crate) mod figure;
