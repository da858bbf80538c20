//! Undoes what copying from slides, listings, diffs and terminals does to a text, and finds its format.

mod characters;
mod lines;
mod preamble;
mod quotes;
#[cfg(test)]
mod tests;

pub(super) use quotes::wrapped_start;

use super::Format;
use super::detect::detect;
use super::rewritten::{Rewritten, lines_with_offsets};
use crate::source::Span;

pub(super) struct Tidied<'a> {
    original: &'a str,
    /// Each is made from the one before it.
    stages: Vec<Rewritten>,
    pub format: Format,
    /// Offsets of the lines in front of which a listing's line numbers skip.
    pub gaps: Vec<usize>,
}

impl<'a> Tidied<'a> {
    pub fn new(original: &'a str) -> Tidied<'a> {
        let mut tidied = Tidied { original, stages: Vec::new(), format: Format::Unknown, gaps: Vec::new() };
        tidied.apply(&characters::without_colours);
        tidied.apply(&characters::plain_spaces);
        tidied.apply(&lines::without_fences);
        tidied.apply(&preamble::without_titles);
        tidied.apply(&lines::without_diff_marks);
        let gaps = lines::gaps_in_numbers(tidied.text());
        tidied.apply(&lines::without_line_numbers);
        tidied.apply(&lines::without_diff_marks);
        if !tidied.stages.is_empty() {
            tidied.apply(&lines::without_fences);
            tidied.apply(&preamble::without_titles);
        }
        tidied.apply(&lines::without_indent);
        let (format, first_line) = detect(tidied.text());
        tidied.format = format;
        if first_line > 0 {
            tidied.apply(&|text| {
                lines::cut_lines(text, &mut |number, line| if number < first_line { line.len() } else { 0 })
            });
        }
        tidied.apply(&|text| characters::plain_symbols(text, format));
        if matches!(format, Format::Pet | Format::IslTree) {
            tidied.apply(&lines::without_leading_tabs);
        }
        if matches!(format, Format::IslSet | Format::IslTree) {
            tidied.apply(&quotes::without_wrapping);
        }
        if !gaps.is_empty() {
            let lines = lines_with_offsets(tidied.text()).enumerate();
            tidied.gaps =
                lines.filter(|(number, _)| gaps.binary_search(number).is_ok()).map(|(_, line)| line.0).collect();
        }
        tidied
    }

    fn apply(&mut self, pass: &dyn Fn(&str) -> Option<Rewritten>) {
        let Some(stage) = pass(self.text()) else { return };
        if let Some(previous) = self.stages.last_mut() {
            previous.text = String::new();
        }
        self.stages.push(stage);
    }

    pub fn text(&self) -> &str {
        self.stages.last().map_or(self.original, |stage| &stage.text)
    }

    pub fn is_changed(&self) -> bool {
        !self.stages.is_empty()
    }

    /// The part of the user's text that a span of the tidied text stands for.
    pub fn origin(&self, span: Span) -> Span {
        self.stages.iter().rev().fold(span, |span, stage| stage.origin(span))
    }
}
