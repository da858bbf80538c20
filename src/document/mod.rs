//! The whole state, as links store it, and its history.

pub(crate) mod history;
pub(crate) mod options;
mod state;

pub(crate) use state::{Document, ViewName};
