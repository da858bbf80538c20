//! The body of a statement, which is what the statement computes, as a C syntax tree.

mod affine;
mod declarations;
mod node;
mod print;
mod spelling;
#[cfg(test)]
mod tests;
mod translate;

pub(crate) use node::{AsWritten, Body, Node, NodeId};
