//! The result type that the parsers share.

use crate::source::Diagnostic;

/// The result of a parsing step. Parsing stops at the first error.
pub(super) type Outcome<T> = Result<T, Diagnostic>;
