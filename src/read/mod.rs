//! Reads the user's text into scops and control-flow graphs, with diagnostics that point into that text.
//!
//! A scop (static control part) is a loop nest in the polyhedral model: statements with their iteration domains, array
//! accesses and schedule. A text goes through these stages:
//!
//! 1. [`decode()`] turns the bytes of a file into text, and `files` divides a text that lists several files.
//! 2. `tidy` removes what copying has added, such as line numbers and curly quotes, and `detect` finds the format.
//! 3. `dispatch` calls that format's reader, such as `c`, `pet`, `llvm` or `dot`.
//!    If that refuses the text, `foreign` may know its language.
//! 4. `spans` maps every position in the resulting [`Reading`] back to the text as the user gave it.
//!
//! Two things are read only on request: a function as it was after one of a compiler's `passes`, and the `code` in the
//! blocks of a graph.

mod arrays;
mod bril;
mod c;
mod code;
mod decode;
mod detect;
mod dispatch;
mod dot;
mod embedded;
mod files;
mod finish;
mod foreign;
mod format;
mod fortran;
mod gimple;
mod infer;
mod iscc;
mod jscop;
mod limits;
mod listing;
mod literals;
mod llvm;
mod lowering;
mod mlir;
mod names;
mod notation;
mod openscop;
mod passes;
mod pasted;
mod pet;
mod pluto;
mod polly;
mod program;
mod python;
mod reading;
mod records;
mod rewritten;
mod sizes;
mod spans;
#[cfg(test)]
mod tests;
mod three_address;
mod tidy;
mod tree;

pub(crate) use code::{NoCode, code};
pub(crate) use decode::decode;
#[cfg(test)]
pub(crate) use dispatch::read;
pub(crate) use dispatch::{dumped_graph, model, read_with};
pub(crate) use format::Format;
pub(crate) use literals::size_literals;
pub(crate) use passes::Timeline;
pub(crate) use pasted::schedule;
pub(crate) use reading::{Notation, Reading};
pub(crate) use sizes::{Purpose, SizeLiteral};
