//! C loops that run a schedule, for all parameter values.
//!
//! The method is that of Quilleré, Rajopadhye and Wilde (2000) and of Grosser, Verdoolaege and Cohen (2015): loop by
//! loop, project the instances onto the loops so far and read the bounds off the shadow. Unlike them it never
//! duplicates a statement to get rid of a guard, so the code stays as short as its source. Bounds may be loose; each
//! statement is then guarded by exactly what its loops do not imply, and guards move outwards as far as they can.

mod bounds;
mod declarations;
mod flowchart;
mod guards;
mod listing;
mod names;
mod nest;
mod scanner;
mod spelling;
#[cfg(test)]
mod tests;

pub(crate) use listing::{Line, Listing};

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::deps::ArrayExpansion;
use super::{ArrayId, LoopId, Scop, Tree};
use crate::cfg::Cfg;

/// What the dependences say about loops and variables. Without it the code is sequential.
#[derive(Default)]
pub(crate) struct Advice {
    pub loops: BTreeMap<LoopId, LoopAdvice>,
    /// Variables that need an array of copies.
    pub expansions: Vec<ArrayExpansion>,
}

#[derive(Default)]
pub(crate) struct LoopAdvice {
    /// Its iterations may run at once, given their own copies of the variables below.
    pub is_parallel: bool,
    /// No value of these passes from one iteration to another, or in or out.
    pub local: Vec<ArrayId>,
    pub private: Vec<ArrayId>,
    /// Those of `private` that are used after the loop.
    pub last_private: Vec<ArrayId>,
}

/// Why no code was generated.
#[derive(Debug)]
pub(crate) enum CodegenError {
    Unbounded(Unbounded),
    Sets(presburger::Error),
}

/// Something that has no bound where C needs one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Unbounded {
    /// The loop with this name has no first iteration.
    Loop(String),
    /// No size is large enough for the array with this name.
    Array(String),
}

impl From<presburger::Error> for CodegenError {
    fn from(error: presburger::Error) -> CodegenError {
        CodegenError::Sets(error)
    }
}

/// Loops in which each statement, bookkeeping included, is a call `S(i, j);`.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn calls(scop: &Scop, tree: &Tree) -> Result<Listing, CodegenError> {
    let nest = scanner::scan(scop, tree, true)?;
    Ok(Listing::new(&spelling::as_bare_loops(scop, &nest, false)))
}

/// Loops around the statements' own text.
pub(crate) fn program(scop: &Scop, tree: &Tree, advice: &Advice) -> Result<Listing, CodegenError> {
    let nest = scanner::scan(scop, tree, false)?;
    Ok(Listing::new(&spelling::as_program(scop, advice, &nest)?))
}

/// The control flow of [`program`], without the declarations that it adds.
pub(crate) fn control_flow(scop: &Scop, tree: &Tree) -> Result<Cfg, CodegenError> {
    let nest = scanner::scan(scop, tree, false)?;
    Ok(flowchart::draw(scop, &spelling::as_bare_loops(scop, &nest, true)))
}
