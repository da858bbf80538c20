//! Graphviz's DOT: its syntax, and on top of it what each compiler means by it.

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

/// The procedures of all graphs in the text.
pub(super) fn read(text: &str) -> Result<Reading, Diagnostic> {
    let (graphs, mut diagnostics) = parser::parse(text).map_err(|error| *error)?;
    let procedures: Vec<_> = graphs.iter().flat_map(|graph| dialect::procedures(graph, &mut diagnostics)).collect();
    if procedures.is_empty() {
        let span = graphs.first().map(|graph| graph.span).unwrap_or_default();
        diagnostics.push(Diagnostic::warning(span, "the graph has no blocks"));
    }
    Ok(Reading { format: Format::Dot, procedures: without_repeats(procedures), diagnostics, ..Reading::default() })
}

/// Drops each procedure that only repeats the first of its name.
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
