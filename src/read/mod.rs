//! Reads the user's text into scops and control-flow graphs, with diagnostics that point into that text.
//!
//! A scop (static control part) is a loop nest in the polyhedral model: statements with their iteration domains, array
//! accesses and schedule. A text goes through these stages:
//!
//! 1. [`decode()`] turns the bytes of a file into text, and `files` divides a text that lists several files.
//! 2. `tidy` removes what copying has added, such as line numbers and curly quotes, and `detect` finds the format.
//! 3. `dispatch` calls that format's reader: `c`, `pet`, `openscop`, `jscop`, `tree`, `notation` or `dot`.
//! 4. `spans` maps every position in the resulting [`Reading`] back to the text as the user gave it.

mod arrays;
mod c;
mod decode;
mod detect;
mod dispatch;
mod dot;
mod embedded;
mod files;
mod finish;
mod jscop;
mod limits;
mod literals;
mod names;
mod notation;
mod openscop;
mod pasted;
mod pet;
mod program;
mod reading;
mod records;
mod rewritten;
mod sizes;
mod spans;
#[cfg(test)]
mod tests;
mod tidy;
mod tree;

pub(crate) use decode::decode;
#[cfg(test)]
pub(crate) use dispatch::read;
pub(crate) use dispatch::{model, read_with};
pub(crate) use literals::size_literals;
pub(crate) use pasted::schedule;
pub(crate) use reading::{Format, Notation, Reading};
pub(crate) use sizes::{Purpose, SizeLiteral};
