//! The JSON of the command line and of the JavaScript API, as `Serialize` structs.
//!
//! These formats are stable: add fields, but never rename or remove one.

pub(crate) mod cfg;
pub(crate) mod counts;
pub(crate) mod dataflow;
pub(crate) mod dependences;
pub(crate) mod info;
pub(crate) mod legality;
pub(crate) mod order;
mod pair;
pub(crate) mod points;
