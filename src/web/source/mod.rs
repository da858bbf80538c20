//! The source panel: the editor, its link with the selection, and the messages about the text.

mod editor;
mod linking;
mod panel;
mod rewrite;

pub(crate) use panel::SourcePanel;
