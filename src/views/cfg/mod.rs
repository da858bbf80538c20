//! The control-flow view: the graph of one procedure, with its loops, dominators and data flow, and what passes do to it.

pub(crate) mod compute;
pub(crate) mod drawing;
pub(crate) mod figure;
pub(crate) mod lenses;
pub(crate) mod outline;
pub(crate) mod search;
pub(crate) mod settings;
pub(crate) mod table;
pub(crate) mod timeline;
pub(crate) mod variable;
