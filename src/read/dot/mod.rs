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

use std::ops::Range;

use rustc_hash::FxHashMap;

use self::syntax::Graph;
use super::passes::{Dump, split_dump_name};
use super::{Format, Reading};
use crate::cfg::Cfg;
use crate::cfg::comparison::fingerprint;
use crate::source::{Diagnostic, Parsed, Span};

/// Reads the procedures of all graphs in the text.
pub(super) fn read(text: &str) -> Result<Reading, Diagnostic> {
    let (graphs, mut diagnostics) = parser::parse(text)?;
    let (mut procedures, mut dumps) = (Vec::new(), Vec::new());
    for graph in &graphs {
        let own = dialect::procedures(graph, &mut diagnostics);
        dumps.extend(own.iter().enumerate().filter_map(|(position, cfg)| dump(graph, cfg, position)));
        procedures.extend(own);
    }
    if procedures.is_empty() {
        let span = graphs.first().map(|graph| graph.span).unwrap_or_default();
        diagnostics.push(Diagnostic::warning(span, "the graph has no blocks"));
    }
    Ok(Reading {
        format: Format::Dot,
        procedures: without_repeats(procedures),
        dumps,
        diagnostics,
        ..Reading::default()
    })
}

/// GCC names a graph after the file of its dump, and so after the pass.
fn dump(graph: &Graph, cfg: &Cfg, position: usize) -> Option<Dump> {
    let (file, number, pass) = split_dump_name(&graph.name)?;
    let identity = format!("{file} {}", dialect::function_number(cfg)?);
    let span = cfg.blocks.iter().filter_map(|block| block.span).reduce(Span::to)?;
    let dump = Dump::new(Format::Dot, &cfg.name, pass.into(), fingerprint(cfg), graph.span.start..graph.end);
    Some(Dump { identity, span, number: Some(number), position, ..dump })
}

/// Reads one procedure of the graph at `range` again.
pub(super) fn graph(text: &str, range: Range<usize>, position: usize) -> Parsed<Cfg> {
    let (graphs, _) = parser::parse(&text[range.clone()])?;
    let found = graphs.iter().flat_map(|graph| dialect::procedures(graph, &mut Vec::new())).nth(position);
    let mut cfg = found.ok_or_else(|| Diagnostic::error(range.clone().into(), "this graph has no blocks"))?;
    cfg.spans_mut().for_each(|span| *span = Span::new(range.start + span.start, range.start + span.end));
    Ok(cfg)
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
