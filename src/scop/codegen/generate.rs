//! The entry points of code generation.

use super::advice::{Advice, Remarks};
use super::error::CodegenError;
use super::flowchart;
use super::listing::Listing;
use super::scanner::scan;
use super::syntax::{self, Statements};
use crate::cfg::Cfg;
use crate::scop::{Scop, Tree};

const REMARKS: Remarks =
    Remarks { depends_on_data: "only if a condition on the data holds", ends_on_data: "until the data end it" };

/// Generates loops in which every statement, including the bookkeeping, is written as a call such as `S(i, j);`.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn calls(scop: &Scop, tree: &Tree) -> Result<Listing, CodegenError> {
    let code = scan(scop, tree, &|_| true)?;
    Ok(Listing::new(&syntax::bare_loops(scop, &code, Statements::Calls)))
}

/// Generates loops around the text of the computations, with the declarations and pragmas that they need.
pub(crate) fn program(scop: &Scop, tree: &Tree, advice: &Advice) -> Result<Listing, CodegenError> {
    let code = scan(scop, tree, &|statement| !statement.is_bookkeeping())?;
    Ok(Listing::new(&syntax::program(scop, advice, &code, &REMARKS)?))
}

/// Returns the control-flow graph of [`program`], without the declarations that it adds.
pub(crate) fn control_flow(scop: &Scop, tree: &Tree) -> Result<Cfg, CodegenError> {
    let code = scan(scop, tree, &|statement| !statement.is_bookkeeping())?;
    Ok(flowchart::draw(scop, "generated loops", &syntax::bare_loops(scop, &code, Statements::Bodies(&REMARKS))))
}
