//! One folder for each view, with its settings, the queries that a worker answers for it, and its figure.
//!
//! No view imports another. What they have in common is in the three files beside the folders, or in a layer above.

pub(crate) mod cache;
pub(crate) mod cfg;
pub(crate) mod code;
pub(crate) mod dependences;
pub(crate) mod domain;
pub(crate) mod memory;
pub(crate) mod playback;
pub(crate) mod schedule;
pub(crate) mod source;

mod focus;
mod name;
pub(crate) mod series;

pub(crate) use focus::Focus;
pub(crate) use name::ViewName;
