//! The entry points of code generation.

use super::advice::{Advice, Guards, Remarks};
use super::ast::Code;
use super::dialect::Dialect;
use super::error::CodegenError;
use super::flowchart;
use super::in_place::{self, File};
use super::listing::Listing;
use super::scanner::scan;
use super::syntax::{self, Segments, Statements, Syntax, Writer};
use crate::cfg::Cfg;
#[cfg(not(target_arch = "wasm32"))]
use crate::language::Language;
use crate::scop::frame::Frame;
use crate::scop::{Role, Scop, Tree};

const REMARKS: Remarks = Remarks {
    depends_on_data: "only if a condition on the data holds",
    ends_on_data: "until the data end it",
    one_configuration: "Of the loops' `#if` branches, only those that were read are kept.",
};

/// Generates loops in which every statement, including the bookkeeping, is written as a call such as `S(i, j);`.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn calls(scop: &Scop, tree: &Tree, guards: Guards) -> Result<Listing, CodegenError> {
    let code = scan(scop, tree, guards, &|_| true)?;
    Ok(Listing::new(&syntax::bare_loops(scop, &code, Statements::Calls)?, Language::C))
}

/// Generates loops around the text of the computations, with the declarations and pragmas that they need.
pub(crate) fn program(scop: &Scop, tree: &Tree, advice: &Advice) -> Result<Listing, CodegenError> {
    let dialect = Dialect { frame: scop.frame.as_ref(), is_in_place: false };
    let Segments { blocks, .. } =
        Writer::new(scop, advice, dialect, &REMARKS, "")?.segments(&[computations(scop, tree, advice.guards)?])?;
    let hoisted = scop.frame.iter().flat_map(|frame| &frame.hoisted).map(|it| Syntax::verbatim(it.text.clone()));
    Ok(Listing::new(&Vec::from_iter(hoisted.chain(blocks.into_iter().flatten())), scop.language()))
}

/// Returns the text of `file` with the region in `frame` replaced by generated loops, under the lines of `heading`.
pub(crate) fn rewritten(
    (scop, frame, tree): (&Scop, &Frame, &Tree),
    advice: &Advice,
    file: File,
    heading: &[String],
) -> Result<String, CodegenError> {
    in_place::rewritten((scop, frame, tree), advice, &REMARKS, file, heading)
}

/// Returns the control-flow graph of [`program`], without the declarations that it adds. In a compact one, a `for` is
/// one block, and a long statement is abridged.
pub(crate) fn control_flow(scop: &Scop, tree: &Tree, guards: Guards, is_compact: bool) -> Result<Cfg, CodegenError> {
    let code = syntax::bare_loops(scop, &computations(scop, tree, guards)?, Statements::Bodies(&REMARKS))?;
    Ok(flowchart::draw(scop, "generated loops", &code, is_compact))
}

fn computations(scop: &Scop, tree: &Tree, guards: Guards) -> Result<Vec<Code>, CodegenError> {
    scan(scop, tree, guards, &|statement| statement.role == Role::Computation)
}
