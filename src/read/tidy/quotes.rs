//! isl text that is still inside the program or the iscc script that it was copied from.

use crate::read::detect::{isl_signature, skip_comments};
use crate::read::rewritten::Rewritten;

/// The longest `isl_union_map *name = isl_union_map_read_from_str(context,` to look past.
const LONGEST_LEAD: usize = 200;
const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

/// Where the isl text starts after `D :=`, `D =` or an opening quote, and that quote.
pub(in crate::read) fn wrapped_start(text: &str) -> Option<(usize, Option<char>)> {
    let lead = &text[..text.floor_char_boundary(LONGEST_LEAD)];
    let lead = &lead[..lead.find(['{', '[', ';']).unwrap_or(lead.len())];
    let (start, quote) = match lead.char_indices().find(|(_, c)| QUOTES.contains(c)) {
        Some((position, _)) if !can_precede_string(&lead[..position]) => return None,
        Some((position, quote)) => (text.len() - text[position..].trim_start_matches(QUOTES).len(), Some(quote)),
        None => {
            let (name, _) = lead.split_once('=')?;
            let is_name = name.trim_end_matches(':').trim().chars().all(|c| c.is_alphanumeric() || c == '_');
            (is_name.then_some(name.len() + 1)?, None)
        }
    };
    isl_signature(text[start..].trim_start()).map(|_| (start, quote))
}

fn can_precede_string(code: &str) -> bool {
    let code = code.trim_end_matches(['r', 'f']).trim_end();
    code.is_empty()
        || (code.ends_with(['(', ',', '='])
            && !code.contains("\n\n")
            && code.matches('(').count() >= code.matches(')').count())
}

/// The isl text alone. Whatever else follows it stays, to be refused by the reader.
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
    while let Some(found) = text[at..end.max(at)].find([quote, '\\']) {
        result.keep(text, at..at + found);
        at += found;
        let (length, replacement) = unescape(&text[at..end], quote, is_single);
        result.replace(at..at + length, replacement);
        at += length;
    }
    result.keep(text, at..end.max(at));
    Some(result)
}

/// The length and the meaning of the escape, or of the seam between two string literals, that `rest` starts with.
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
