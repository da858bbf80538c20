//! Reads C, whether a whole file, a function or bare statements, into scops and control-flow graphs.
//!
//! `lex` and `preprocess` produce tokens, and `parse` builds the tree of `syntax`. From that tree, `extract` derives
//! the polyhedral model of each loop nest, and `graph` the control-flow graph of each function.

mod constant;
mod extract;
mod graph;
mod lex;
mod macros;
mod parse;
mod preprocess;
mod scopes;
mod syntax;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use self::syntax::{Simple, Stmt, StmtKind, Unit};
use super::{Format, Reading};
use crate::cfg::Cfg;
use crate::source::{Diagnostic, Parsed, Span};

/// The name of the control-flow graph of the statements that are outside any function.
const TOP_LEVEL_NAME: &str = "program";

pub(super) fn read(text: &str) -> Parsed<Reading> {
    let (unit, mut diagnostics) = parse::unit(text, preprocess::preprocess(text)?)?;
    let (scops, mut remarks) = extract::scops(text, &unit);
    let statements = scops.iter().flat_map(|scop| &scop.statements);
    let procedures = graphs(&unit, statements.map(|statement| (statement.span, statement.name.clone())).collect())?;
    if procedures.is_empty() {
        return Err(Diagnostic::error(Span::new(0, text.find('\n').unwrap_or(text.len())), "this C has no statements"));
    }
    diagnostics.append(&mut remarks);
    let mut seen = FxHashSet::default();
    diagnostics.retain(|diagnostic| seen.insert((diagnostic.span, diagnostic.message.clone())));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    Ok(Reading { format: Format::C, scops, procedures, diagnostics, ..Reading::default() })
}

/// Builds a control-flow graph for each function. `statements` holds the span and the name of each scop statement, so
/// that the lines of a block can be linked to them.
fn graphs(unit: &Unit, mut statements: Vec<(Span, String)>) -> Parsed<Vec<Cfg>> {
    statements.sort_by_key(|(span, _)| span.start);
    let statements_at = |line: Span| {
        let first = statements.partition_point(|(span, _)| span.start < line.start);
        let starting_here = statements[first..].iter().take_while(|(span, _)| span.start < line.end);
        starting_here.map(|(_, name)| name.clone()).collect()
    };
    let is_declaration = |statement: &Stmt| match &statement.kind {
        StmtKind::Simple(simple) => matches!(simple.item, Simple::Declaration(_)),
        other => matches!(other, StmtKind::Empty),
    };
    let bare = (!unit.outside.iter().all(is_declaration)).then_some((TOP_LEVEL_NAME, &unit.outside));
    let functions = unit.functions.iter().map(|function| (function.head.name.as_str(), &function.body));
    bare.into_iter().chain(functions).map(|(name, body)| graph::build(name, body, &statements_at)).collect()
}
