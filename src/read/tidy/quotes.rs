//! Extracts isl notation from the code that it was copied with, such as `isl.Set("{ [i] }")` or iscc's `D := { [i] };`.

use crate::read::detect::{isl_signature, wrapped_start};
use crate::read::rewritten::{Rewritten, skip_comments};

/// Removes the surrounding assignment, call and quotes, and resolves the escapes of a string literal. Any further text
/// is kept, so that the reader reports it instead of silently ignoring it.
pub(super) fn without_wrapping(text: &str) -> Option<Rewritten> {
    let offset = text.len() - skip_comments(text).len();
    let (start, quote) = wrapped_start(&text[offset..])
        .filter(|_| isl_signature(&text[offset..]).is_none() || text[offset..].starts_with("\"domain:"))
        .unwrap_or((0, None));
    let start = offset + start;
    let Some(quote) = quote else {
        let end = text.trim_end().strip_suffix(';').filter(|rest| rest.trim_end().ends_with('}')).map(str::len);
        return (start > offset || end.is_some())
            .then(|| Rewritten::of(text, start..end.unwrap_or(text.len()).max(start)));
    };
    let closed = text.trim_end_matches([' ', '\t', '\n', ';', ',', ')']);
    let end = if closed.ends_with(quote) { closed.trim_end_matches(quote).len() } else { text.len() };
    let is_single = !text[..start].trim_end().ends_with("\"\"\"");
    let mut result = Rewritten::default();
    let mut at = start;
    while let Some(distance) = text[at..end.max(at)].find([quote, '\\']) {
        result.keep(text, at..at + distance);
        at += distance;
        let (length, replacement) = unescape(&text[at..end], quote, is_single);
        result.replace(at..at + length, replacement);
        at += length;
    }
    result.keep(text, at..end.max(at));
    Some(result)
}

/// Returns the length and the replacement of what `rest` starts with: an escape such as `\n`, or the gap between two
/// adjacent string literals. `is_single` is false inside Python's triple quotes, where a lone quote ends nothing.
fn unescape(rest: &str, quote: char, is_single: bool) -> (usize, &str) {
    let after = &rest[1..];
    let seam = after.trim_start_matches([' ', '\t', '\n', '+', '\\']);
    match (rest.starts_with('\\'), after.chars().next()) {
        (true, Some('n' | '\n')) => (2, "\n"),
        (true, Some('t')) => (2, " "),
        (true, Some('"' | '\'')) => (2, &after[..1]),
        (false, Some('\'')) if quote == '\'' => (2, "'"),
        (false, _) if is_single && seam.starts_with(quote) => (rest.len() - seam.len() + 1, ""),
        _ => (1, &rest[..1]),
    }
}
