//! Generates loops that execute a schedule, in C or in the program's own language and for all parameter values.
//!
//! The method follows Quilleré, Rajopadhye and Wilde (2000) and Grosser, Verdoolaege and Cohen (2015). For each loop
//! from the outside in, the instances are projected onto the loops so far, and the projection gives the bounds. The
//! bounds may be loose. Each statement is then guarded by exactly what its loops do not imply, and guards move outwards as
//! far as they can. Only in the innermost loops of a transformed program does [`separation`] duplicate statements to get rid
//! of guards, so the code stays short, and untransformed code looks like its source.
//!
//! [`scanner`] builds a tree of loops and conditions over affine expressions, and [`syntax`] writes its parts as text.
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
mod pragmas;
mod scanner;
mod separation;
mod splice;
mod syntax;
#[cfg(test)]
mod tests;

pub(crate) use advice::{Advice, Guards, LoopAdvice};
pub(crate) use error::{CodegenError, Unbounded};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use generate::calls;
pub(crate) use generate::{control_flow, program, rewritten};
pub(crate) use in_place::File;
pub(crate) use listing::{Line, Listing};
