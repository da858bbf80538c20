//! Applies steps to a schedule tree. The statements themselves never change, and legality is not checked here.
//!
//! A loop's id is stored in its band member and so follows it through all steps.

mod bodies;
mod dispatch;
mod editor;
mod linear;
mod strips;
mod whole;

pub(crate) use editor::Editor;
