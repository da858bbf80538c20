//! Finds the numbers in a text that set the size of its loops and arrays, so that they can be replaced by smaller ones.

use super::c;
use super::format::Format;
use super::sizes::{Purpose, SizeLiteral};
use crate::scop::Scop;
use crate::source::Span;

/// `bounds` are the constants in the domains of `scop`, which was read from `text`.
pub(crate) fn size_literals(text: &str, format: Format, scop: &Scop, bounds: &[i64]) -> Vec<SizeLiteral> {
    match format {
        Format::C => c::size_literals(&text.replace("\r\n", " \n").replace('\r', "\n"), scop, bounds),
        Format::Python | Format::Fortran | Format::Mlir => in_loops(text, scop.span, bounds),
        Format::Pet | Format::Jscop | Format::Polly | Format::IslTree => in_isl_notation(text, bounds),
        // A bare set is itself the subject of the picture, and in OpenScop's matrices a number has no visible purpose.
        _ => Vec::new(),
    }
}

/// A set or a map is a pair of braces with neither braces nor quotes inside. Its numbers have been through isl's
/// arithmetic, so only those that plainly are bounds can be replaced.
fn in_isl_notation(text: &str, bounds: &[i64]) -> Vec<SizeLiteral> {
    let mut literals = Vec::new();
    for (open, _) in text.match_indices('{') {
        let inside = &text[open + 1..];
        let Some(length) = inside.find(['{', '}', '"']).filter(|&end| inside[end..].starts_with('}')) else { continue };
        let mut start = open + 1;
        for word in
            inside[..length].split(|letter: char| letter.is_ascii() && !letter.is_alphanumeric() && letter != '_')
        {
            let digits = &word[..word.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(word.len())];
            if let Ok(value) = digits.parse::<i64>() {
                let is_factor =
                    digits != word || ["/", "%", "*", "mod"].iter().any(|it| text[..start].trim_end().ends_with(it));
                let is_bound = !is_factor && bounds.iter().any(|bound| bound.abs_diff(value) <= 2);
                let purpose = Some(if is_bound { Purpose::Bound } else { Purpose::Unknown });
                literals.push(SizeLiteral { span: Span::new(start, start + digits.len()), value, name: None, purpose });
            }
            start += word.len() + 1;
        }
    }
    literals
}

/// Finds the bounds in the headers of the loops within `region`, and in its brackets. A number elsewhere is data.
fn in_loops(text: &str, region: Span, bounds: &[i64]) -> Vec<SizeLiteral> {
    let (mut literals, mut start) = (Vec::new(), region.start);
    for line in text[region.start..region.end].split_inclusive(['\n', '\r']) {
        let mut first_words =
            line.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).take(3);
        let is_header = first_words
            .any(|word| ["for", "while", "do", "forall", "parallel"].iter().any(|it| it.eq_ignore_ascii_case(word)));
        let mut depth = 0;
        for piece in line.split_inclusive(|letter: char| !letter.is_alphanumeric() && !"_.%".contains(letter)) {
            let digits = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric() && !"_.%".contains(letter));
            let before = text[..start].trim_end();
            let is_factor = ["/", "%", "*", "mod", "div", "step"].iter().any(|it| before.ends_with(it));
            let is_label = before.ends_with("do") || before.ends_with("DO") || text[before.len()..start].contains('\n');
            if let Ok(value) = digits.parse::<i64>()
                && (is_header || depth > 0)
            {
                let is_bound = !is_factor && bounds.iter().any(|bound| bound.abs_diff(value) <= 2);
                let purpose = Some(if is_bound { Purpose::Bound } else { Purpose::Offset });
                let span = Span::new(start, start + digits.len());
                literals.extend((!is_label).then_some(SizeLiteral { span, value, name: None, purpose }));
            }
            depth += i32::from(piece.ends_with(['(', '['])) - i32::from(piece.ends_with([')', ']']));
            start += piece.len();
        }
    }
    literals
}
