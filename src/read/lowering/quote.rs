//! Quotes code in messages and in control-flow graphs.

use itertools::Itertools;

use crate::source::Span;

/// A piece of code in a message is cut after this many characters.
const LONGEST_QUOTE: usize = 60;

/// Returns the code at `span` on one line. The readers have blanked the comments and the marks of continuation in `code`.
pub(crate) fn one_line(code: &str, span: Span) -> String {
    code[span.start..span.end].split_whitespace().join(" ")
}

pub(crate) fn excerpt(code: &str, span: Span) -> String {
    let end = code.floor_char_boundary(span.end.min(span.start + 8 * LONGEST_QUOTE));
    let line = one_line(code, Span::new(span.start, end));
    let ellipsis = if line.chars().count() > LONGEST_QUOTE || end < span.end { "…" } else { "" };
    line.chars().take(LONGEST_QUOTE).chain(ellipsis.chars()).collect()
}
