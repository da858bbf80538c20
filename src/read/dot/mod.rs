//! Reads control-flow graphs in Graphviz's DOT language.
//!
//! `lexer` and `parser` produce the plain graphs of `syntax`. `dialect` then recognises which compiler wrote a graph,
//! and turns its nodes and edges into basic blocks and branches.

mod dialect;
mod label;
mod lexer;
mod parser;
mod syntax;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use super::{Format, Reading};
use crate::cfg::Cfg;
use crate::source::Diagnostic;

/// Reads the procedures of all graphs in the text.
pub(super) fn read(text: &str) -> Result<Reading, Diagnostic> {
    let (graphs, mut diagnostics) = parser::parse(text)?;
    let procedures: Vec<_> = graphs.iter().flat_map(|graph| dialect::procedures(graph, &mut diagnostics)).collect();
    if procedures.is_empty() {
        let span = graphs.first().map(|graph| graph.span).unwrap_or_default();
        diagnostics.push(Diagnostic::warning(span, "the graph has no blocks"));
    }
    Ok(Reading { format: Format::Dot, procedures: without_repeats(procedures), diagnostics, ..Reading::default() })
}

/// Drops each procedure that is an exact copy of the first one with its name.
fn without_repeats(procedures: Vec<Cfg>) -> Vec<Cfg> {
    let mut kept: Vec<Cfg> = Vec::new();
    let mut first_named = FxHashMap::default();
    for procedure in procedures {
        let first = *first_named.entry(procedure.name.clone()).or_insert(kept.len());
        if !kept.get(first).is_some_and(|first| is_repeat(first, &procedure)) {
            kept.push(procedure);
        }
    }
    kept
}

fn is_repeat(a: &Cfg, b: &Cfg) -> bool {
    a.edges == b.edges
        && a.blocks.len() == b.blocks.len()
        && a.blocks.iter().zip(&b.blocks).all(|(a, b)| a.id == b.id && a.name == b.name && a.lines == b.lines)
}
