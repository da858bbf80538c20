//! Graphviz's DOT: its syntax, and on top of it what each compiler means by it.

mod dialect;
mod label;
mod lexer;
mod parser;
mod syntax;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use super::{Format, Reading};
use crate::flow::Cfg;
use crate::source::Diagnostic;

/// The procedures of all graphs in the text, each with a name of its own.
pub(super) fn read(text: &str) -> Result<Reading, Diagnostic> {
    let (graphs, mut diagnostics) = parser::parse(text)?;
    let procedures: Vec<_> = graphs.iter().flat_map(|graph| dialect::procedures(graph, &mut diagnostics)).collect();
    if procedures.is_empty() {
        let span = graphs.first().map(|graph| graph.span).unwrap_or_default();
        diagnostics.push(Diagnostic::warning(span, "the graph has no blocks"));
    }
    Ok(Reading { format: Format::Dot, procedures: with_distinct_names(procedures), diagnostics, ..Reading::default() })
}

/// Numbers overloads, and drops a procedure that only repeats the first of its name.
fn with_distinct_names(procedures: Vec<Cfg>) -> Vec<Cfg> {
    let mut distinct: Vec<Cfg> = Vec::new();
    let mut first_and_count: HashMap<String, (usize, usize)> = HashMap::new();
    for mut procedure in procedures {
        let (first, count) = first_and_count.entry(procedure.name.clone()).or_insert((distinct.len(), 0));
        if distinct.get(*first).is_some_and(|first| is_repeat(first, &procedure)) {
            continue;
        }
        *count += 1;
        if *count > 1 {
            procedure.name = format!("{} ({count})", procedure.name);
        }
        distinct.push(procedure);
    }
    distinct
}

fn is_repeat(a: &Cfg, b: &Cfg) -> bool {
    a.edges == b.edges
        && a.blocks.len() == b.blocks.len()
        && a.blocks.iter().zip(&b.blocks).all(|(a, b)| a.id == b.id && a.name == b.name && a.lines == b.lines)
}
