//! Undoes what copying from slides, listings, diffs and terminals does to a text, and detects its format.
//!
//! Tidying is a sequence of passes. Each returns `None` if it has nothing to change, or else a rewritten text with a
//! source map, so that messages can still point into the original. For example, `12 | if (i ≤ n)` loses its line number
//! in one pass and becomes `if (i <= n)` in another.

mod characters;
mod lines;
mod preamble;
mod quotes;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::Format;
use super::detect::{self, detect, printout};
use super::rewritten::{Rewritten, lines_with_offsets};
use crate::read::fortran;
use crate::source::Span;

pub(super) struct Tidied<'a> {
    original: &'a str,
    /// The output of each pass that changed something. Only the last keeps its text; the others are needed only as
    /// source maps.
    stages: Vec<Rewritten>,
    pub format: Format,
    /// The offsets of the lines before which a listing's line numbers skip, which shows that lines are missing.
    pub gaps: Vec<usize>,
    pub tab: Option<lines::Tab>,
}

/// Tells whether a text is a numbered listing under some titles. Fortran's labels look like line numbers, and its `DO` lines
/// like prose, so the titles must have no sign of code.
fn is_titled_listing(text: &str) -> bool {
    let Some(rest) = preamble::without_titles(text) else { return false };
    let mut titles = text.lines().zip(rest.text.lines()).filter(|(line, left)| line != left);
    lines::is_numbered(&rest.text) && titles.all(|(title, _)| !title.contains(['=', '(']))
}

impl<'a> Tidied<'a> {
    /// Tidies these `parts` of a text as if they stood alone, or all of it if there are none. `language` overrides the detection.
    pub fn new(original: &'a str, parts: &[Range<usize>], language: Option<Format>) -> Tidied<'a> {
        let mut tidied = Tidied { original, stages: Vec::new(), format: Format::Unknown, gaps: Vec::new(), tab: None };
        tidied.apply(|text| {
            let mut kept = Rewritten::default();
            parts.iter().for_each(|part| kept.keep(text, part.clone()));
            (!parts.is_empty()).then_some(kept)
        });
        let untidied = tidied.stages.len();
        tidied.apply(characters::without_colours);
        tidied.apply(characters::plain_spaces);
        tidied.apply(lines::without_fences);
        // The labels of three-address code look like titles and line numbers, so printouts are looked for before those go.
        let find_printout = |tidied: &Tidied| match language {
            Some(chosen) => chosen.is_printout().then_some(chosen),
            None => printout(tidied.text()),
        };
        let is_listing = lines::is_numbered(tidied.text());
        let find_language = |tidied: &Tidied| match language {
            Some(chosen) => chosen.is_lowered().then_some(chosen),
            None => detect::language(tidied.text()),
        };
        let is_diff = lines::without_diff_marks(tidied.text()).is_some();
        let has_titles_above_numbers =
            !is_listing && find_language(&tidied).is_some() && is_titled_listing(tidied.text());
        if let Some(format) = find_language(&tidied).filter(|_| !is_diff && !is_listing && !has_titles_above_numbers) {
            tidied.apply(|text| preamble::without_titles_before(text, format));
            return tidied.finished(format);
        }
        if !is_diff
            && let Some(format) = find_printout(&tidied).filter(|it| !is_listing || *it == Format::ThreeAddress)
            && !has_titles_above_numbers
        {
            return tidied.finished(format);
        }
        if has_titles_above_numbers || find_language(&tidied).is_none() {
            tidied.apply(preamble::without_titles);
        }
        tidied.apply(lines::without_diff_marks);
        let gaps = lines::gaps_in_numbers(tidied.text());
        tidied.apply(lines::without_line_numbers);
        tidied.apply(lines::without_diff_marks);
        if let Some(format) = find_language(&tidied) {
            tidied.apply(lines::without_fences);
            tidied.apply(|text| preamble::without_titles_before(text, format));
            return tidied.finished(format);
        } else if tidied.stages.len() > untidied {
            tidied.apply(lines::without_fences);
            // The banner of a pass looks like a title.
            if find_printout(&tidied).is_none_or(|format| format == Format::ThreeAddress) {
                tidied.apply(preamble::without_titles);
            }
        }
        tidied.apply(lines::without_indent);
        let (detected, first_line) = detect(tidied.text());
        let format = language.or_else(|| tidied.is_changed().then(|| find_printout(&tidied))?).unwrap_or(detected);
        if first_line > 0 && format == detected {
            tidied
                .apply(|text| lines::cut_lines(text, |number, line| if number < first_line { line.len() } else { 0 }));
        }
        tidied = tidied.finished(format);
        if !gaps.is_empty() {
            let lines = lines_with_offsets(tidied.text()).enumerate();
            tidied.gaps =
                lines.filter(|(number, _)| gaps.binary_search(number).is_ok()).map(|(_, line)| line.0).collect();
        }
        tidied
    }

    /// Runs the passes that depend on the format.
    fn finished(mut self, format: Format) -> Tidied<'a> {
        self.format = format;
        // Columns have a meaning in these two, so only a line that is known to start in the first one shows the margin.
        let shows_margin = |text: &str| match format {
            Format::Fortran => fortran::is_commented_fixed_form(text),
            _ => text.lines().any(|line| line.trim_end() == "{"),
        };
        if matches!(format, Format::Fortran | Format::Gimple) {
            self.apply(|text| lines::without_indent(text).filter(|rest| shows_margin(&rest.text)));
        }
        self.apply(|text| characters::plain_symbols(text, format));
        if matches!(format, Format::Pet | Format::IslTree) {
            self.tab = lines::first_tab(self.text()).map(|tab| lines::Tab { span: self.origin(tab.span), ..tab });
            self.apply(lines::without_leading_tabs);
        }
        if matches!(format, Format::IslSet | Format::IslMap | Format::IslTree) {
            self.apply(quotes::without_wrapping);
        }
        self
    }

    /// Returns the tidied text with one source map back to the user's.
    pub fn whole(&self) -> Rewritten {
        self.stages.iter().rev().fold(Rewritten::of(self.text(), 0..self.text().len()), Rewritten::through)
    }

    fn apply(&mut self, pass: impl FnOnce(&str) -> Option<Rewritten>) {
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

    /// Maps a span of the tidied text back to the user's text.
    pub fn origin(&self, span: Span) -> Span {
        self.stages.iter().rev().fold(span, |span, stage| stage.origin(span))
    }
}
