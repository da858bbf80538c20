//! The editor's text, what was read from it, and how it is linked with the pictures.

pub(crate) mod diagnostics;
pub(crate) mod linking;
pub(crate) mod offsets;
pub(crate) mod overview;
