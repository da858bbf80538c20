//! The whole state as links store it, its history, and where its panels lie on the page.

pub(crate) mod attributes;
pub(crate) mod exercise;
pub(crate) mod follow;
pub(crate) mod history;
pub(crate) mod marking;
pub(crate) mod options;
pub(crate) mod page;
pub(crate) mod panels;
mod state;

pub(crate) use state::{Cursor, Document, View};
