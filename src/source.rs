//! Positions in the user's text, and the diagnostics that point at them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The result of reading a text or a part of one.
pub(crate) type Parsed<T> = Result<T, Diagnostic>;

/// A range of bytes in the text exactly as the user gave it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start, end }
    }

    /// Returns the smallest span that covers both this span and `other`.
    pub fn to(self, other: Span) -> Span {
        Span::new(self.start.min(other.start), self.end.max(other.end))
    }

    /// Returns the line and the column at which the span starts in `text`. Both count from 1, and columns count
    /// characters. Use a [`LineIndex`] to place many spans in one text.
    pub fn line_and_column(self, text: &str) -> (usize, usize) {
        LineIndex::new(text).line_and_column(self)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Span {
        Span::new(range.start, range.end)
    }
}

/// The offsets at which the lines of a text start. It turns a byte offset into a line number by binary search.
pub(crate) struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    /// Indexes `text`, in which a line may end in LF, CR LF or CR alone.
    pub fn new(text: &'a str) -> LineIndex<'a> {
        let breaks = text.match_indices(['\n', '\r']).map(|(at, _)| at).filter(|&at| !text[at..].starts_with("\r\n"));
        LineIndex { text, starts: std::iter::once(0).chain(breaks.map(|at| at + 1)).collect() }
    }

    /// Returns the number of the line that holds the byte at `offset`, counting from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// Returns the line and the column at which `span` starts, as [`Span::line_and_column`] does.
    pub fn line_and_column(&self, span: Span) -> (usize, usize) {
        const BYTE_ORDER_MARK: char = '\u{feff}';
        let line = self.line(span.start);
        let before = &self.text[self.starts[line - 1]..self.text.floor_char_boundary(span.start)];
        (line, before.trim_start_matches(BYTE_ORDER_MARK).chars().count() + 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}

/// A message for the user about a part of the text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub span: Span,
}

impl From<presburger::ParseError> for Diagnostic {
    fn from(error: presburger::ParseError) -> Diagnostic {
        Diagnostic::error(error.range.into(), error.message)
    }
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Error, message: message.into(), span }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, message: message.into(), span }
    }

    pub fn note(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Note, message: message.into(), span }
    }
}
