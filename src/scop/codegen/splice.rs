//! Puts generated Python or Fortran in the place of whole lines of the program's text.

use itertools::Itertools;

use super::error::CodegenError;
use super::listing::Listing;
use crate::language::{Language, Notation};
use crate::source::{Diagnostic, Span};

/// Starts a line of the user's own Fortran, whose columns must not change.
pub(super) const UNMOVED: char = '\0';

/// Returns `text` with `code` in the place of `span`, and without the lines of the `directives` around it.
pub(super) fn spliced(
    text: &str,
    notation: &Notation,
    span: Span,
    directives: &[Span],
    code: &Listing,
) -> Result<String, CodegenError> {
    let line_start = |offset: usize| text[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let line_end = |offset: usize| text[offset..].find(['\n', '\r']).map_or(text.len(), |length| offset + length);
    let (before, after) = (&text[line_start(span.start)..span.start], text[span.end..line_end(span.end)].trim_start());
    let indentation = before.trim_start_matches('\u{feff}');
    if !indentation.trim().is_empty() || after.starts_with(';') {
        return Err(CodegenError::Obstacle(Diagnostic::error(
            span,
            "these loops share a line with a label or with other code",
        )));
    }
    let whole = directives.iter().fold(span, |whole, directive| whole.to(*directive));
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let code = code.to_string();
    let lines = code.lines().pad_using(usize::from(notation.language == Language::Python), |_| "pass");
    let mut lines = lines.flat_map(|line| match (line.trim_start().strip_prefix(UNMOVED), notation.language) {
        (Some(own), _) => vec![own.to_owned()],
        (None, Language::Fortran) => continued(indentation, line, notation.is_fixed_form),
        (None, _) => vec![format!("{indentation}{line}")],
    });
    // What follows the last statement on its line is a comment on the old loops, or a card's sequence number.
    Ok(format!("{}{}{}", &text[..line_start(whole.start)], lines.join(newline), &text[line_end(whole.end)..]))
}

/// Breaks a line of Fortran so that it fits the columns of its form.
fn continued(indentation: &str, line: &str, is_fixed_form: bool) -> Vec<String> {
    let (width, code) = (if is_fixed_form { 72 } else { 120 }, line.trim_start());
    let depth = indentation.len().max(if is_fixed_form { 6 } else { 0 }) + line.len() - code.len();
    let (margin, is_directive) = (" ".repeat(depth.min(width / 2)), code.starts_with("!$"));
    let (first, next) = match (is_fixed_form, is_directive) {
        _ if code.starts_with('!') && !is_directive => return vec![format!("{margin}{code}")],
        (true, true) => (String::new(), "!$omp& ".to_owned()),
        (true, false) => (margin.clone(), format!("     &{margin}")),
        (false, true) => (margin.clone(), format!("{margin}!$omp& ")),
        (false, false) => (margin.clone(), format!("{margin}    ")),
    };
    let mut quote = None;
    let words = code.split_inclusive(|letter| {
        quote = if quote == Some(letter) { None } else { quote.or(Some(letter).filter(|it| "'\"".contains(*it))) };
        letter == ' ' && quote.is_none()
    });
    let mut lines = vec![first];
    for word in words {
        match lines.last_mut() {
            Some(last) if last.len() + word.len() <= width || last.trim().is_empty() => *last += word,
            last => {
                last.into_iter().filter(|_| !is_fixed_form).for_each(|last| last.push('&'));
                lines.push(format!("{next}{word}"));
            }
        }
    }
    lines.into_iter().map(|line| line.trim_end().to_owned()).collect()
}
