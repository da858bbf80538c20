//! Places in a text, and what can be wrong with it.

use std::fmt;
use std::ops::Range;

/// Why a text could not be read.
///
/// ```
/// let text = "{ [i] : i < n }";
/// let error = text.parse::<presburger::Set>().unwrap_err();
/// assert_eq!(&text[error.range], "n");
/// assert!(error.message.starts_with("`n` is not declared"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// The bytes of the text that are at fault. The range is empty if the text ends too early.
    pub range: Range<usize>,
    /// What is wrong, in English, for the person who wrote the text.
    pub message: String,
}

impl ParseError {
    pub(super) fn at(span: Span, message: impl Into<String>) -> ParseError {
        ParseError { range: span.range(), message: message.into() }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} (at byte {})", self.message, self.range.start)
    }
}

impl std::error::Error for ParseError {}

pub(super) type Parsed<T> = Result<T, ParseError>;

/// Something that was read, with its place in the text.
#[derive(Clone, Debug)]
pub struct Located<T> {
    /// What was read.
    pub value: T,
    /// The bytes from which it was read.
    pub range: Range<usize>,
}

/// A range of bytes. Unlike `Range`, it is `Copy`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start, end }
    }

    /// Returns the smallest span that covers both.
    pub fn to(self, other: Span) -> Span {
        Span::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}
