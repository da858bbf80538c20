//! A number in the text that sets a size.

use crate::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct SizeLiteral {
    pub span: Span,
    pub value: i64,
    /// The macro or the constant that it defines.
    pub name: Option<String>,
    /// What the chosen region uses it for. It is `None` for the size of an array that is declared elsewhere.
    pub purpose: Option<Purpose>,
}

/// A number with several purposes counts as having the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    /// It stands in a subscript or a condition, or a loop starts from it.
    Offset,
    Bound,
    Step,
    Unknown,
}
