//! The body of a statement, which is what the statement computes, as a C syntax tree.

mod affine;
mod node;
mod print;
#[cfg(test)]
mod tests;

pub(crate) use node::{Body, Node, NodeId};
