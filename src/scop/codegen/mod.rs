//! Generates C loops that execute a schedule, for all parameter values.
//!
//! The method follows Quilleré, Rajopadhye and Wilde (2000) and Grosser, Verdoolaege and Cohen (2015). For each loop
//! from the outside in, the instances are projected onto the loops so far, and the projection gives the bounds. Unlike
//! those generators, this one never duplicates a statement to get rid of a guard, so the code stays about as short as
//! its source. The bounds may therefore be loose. Each statement is then guarded by exactly what its loops do not
//! imply, and guards move outwards as far as they can.
//!
//! [`scanner`] builds a tree of loops and conditions over affine expressions, and [`syntax`] writes its parts as C.
//! [`listing`] arranges these parts in lines, and [`flowchart`] arranges them in basic blocks. [`in_place`] puts
//! the result into the program's own text.

mod advice;
mod ast;
mod declarations;
mod dialect;
mod error;
mod exits;
mod expressions;
mod flowchart;
mod generate;
mod guards;
mod in_place;
mod listing;
mod names;
mod scanner;
mod syntax;
#[cfg(test)]
mod tests;

pub(crate) use advice::{Advice, LoopAdvice};
pub(crate) use error::{CodegenError, Unbounded};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use generate::calls;
pub(crate) use generate::{control_flow, program, rewritten};
pub(crate) use in_place::File;
pub(crate) use listing::{Line, Listing};
