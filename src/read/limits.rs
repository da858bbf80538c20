//! The limits past which a text is refused. `docs/inputs.md` lists them.

pub(crate) use presburger::parse::{MAX_DIMENSIONS, MAX_NESTING};

use crate::budget;
use crate::source::{Diagnostic, Span};

pub(crate) const MAX_TEXT_BYTES: usize = 24_000_000;
pub(crate) const MAX_BLOCKS: usize = 100_000;

pub(super) fn check_size(text: &str) -> Result<(), Diagnostic> {
    if text.len() <= MAX_TEXT_BYTES {
        return Ok(());
    }
    Err(Diagnostic::error(Span::default(), format!("the text is longer than {} MB", MAX_TEXT_BYTES / 1_000_000)))
}

/// Returns the budget, in solver steps, for reading `text`. It grows with the length, so that a text runs out because
/// its sets are hard and not because it is long.
pub(super) fn steps_for(text: &str) -> u64 {
    budget::PICTURE + 200 * text.len() as u64
}

/// Turns the failure of a set operation, which has run out of budget, into an error at `span`.
pub(super) fn afford<T>(span: Span, result: presburger::Result<T>) -> Result<T, Diagnostic> {
    result
        .inspect_err(budget::debug_assert_no_mismatch)
        .map_err(|_| Diagnostic::error(span, "this has too many cases to be worked out within the work limit"))
}

pub(super) fn too_many_blocks(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("this function has more than {MAX_BLOCKS} blocks"))
}

pub(super) fn too_many_dimensions(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("there are more than {MAX_DIMENSIONS} dimensions"))
}
