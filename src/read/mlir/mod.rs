//! Reads MLIR: the `affine` dialect, with as much of `arith`, `memref`, `scf`, `cf` and `func` as loops need.
//!
//! `syntax` finds the operations and their regions without knowing any dialect. `regions` lowers them in order, `values` those
//! that only compute, and `affine` the maps and sets. A value stands for its formula wherever it is used, so a store and the
//! arithmetic that feeds it become one statement.

mod affine;
mod control;
mod regions;
mod syntax;
#[cfg(test)]
mod tests;
mod types;
mod values;

use super::format::Format;
use super::lowering::Builder;
use super::{Reading, program};
use crate::language::Notation;
use crate::scop::extract::Request;
use crate::source::Parsed;

pub(super) fn read(text: &str, request: Request) -> Parsed<Reading> {
    let (tokens, code) = syntax::tokens(text)?;
    let operations = syntax::operations(&tokens, &code)?;
    program::read_lowered(
        text,
        Format::Mlir,
        regions::lower(Builder::new(&code, Notation::default()), &operations),
        request,
    )
}

/// Returns whether a line, without its indentation, is one that only MLIR has.
pub(super) fn is_typical(line: &str) -> bool {
    let operation =
        line.split_once(" = ").filter(|_| line.starts_with(['%', '#'])).map_or(line, |(_, operation)| operation);
    let beginnings = [
        "func.func ",
        "llvm.func ",
        "func @",
        "affine.",
        "scf.",
        "arith.",
        "memref.",
        "affine_map<",
        "affine_set<",
        "\"func.func\"",
        "\"affine.",
    ];
    beginnings.iter().any(|beginning| operation.starts_with(beginning))
        && line.contains(['%', '@', '<', '"'])
        && !line.ends_with(';')
}
