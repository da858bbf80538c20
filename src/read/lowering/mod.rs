//! What the readers of Python, Fortran and MLIR share on the way from text to the loop IR.
//!
//! `term` parses expressions, `builder` makes variables, statements and loops, and `tensor` turns operations on whole arrays
//! into loops. None of them analyses anything: what they cannot express becomes opaque, and the extractor says so.

mod builder;
pub(super) mod linear;
mod print;
mod quote;
mod tensor;
mod term;

pub(super) use builder::{Builder, Count, assign, block, index, opaque, real, variable};
pub(super) use quote::{excerpt, one_line};
pub(super) use tensor::Tensor;
pub(super) use term::{Cursor, Grammar, Head, Kind, Term, Token, is_listed, number_length, too_deep};
