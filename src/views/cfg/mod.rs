//! The control-flow view: the graph of one procedure, with its loops and dominators.

pub(crate) mod compute;
pub(crate) mod figure;
pub(crate) mod outline;
pub(crate) mod search;
pub(crate) mod settings;
