//! The errors of the hand-written parsers.

use crate::source::{Diagnostic, Span};

/// The error is boxed so that each of the many `?` moves one word.
pub(super) type Outcome<T> = Result<T, Box<Diagnostic>>;

pub(super) fn error(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(span, message))
}
