//! Derives the scops and the control-flow graphs of a program in the loop IR, whatever language it was written in.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::format::Format;
use super::limits::MAX_BLOCKS;
use super::reading::{Reading, Source, SourceRegion};
use crate::ir::graph::{self, Procedure};
use crate::scop::extract::{self, Excerpt, Regions, Request};
use crate::source::{Diagnostic, Parsed, Span};

/// The name of the control-flow graph of the statements that are outside any function.
const TOP_LEVEL_NAME: &str = "program";

/// `excerpt` gives the code at a span for a message, and `text_at` gives all of it.
pub(super) fn read(
    text: &str,
    mut source: Source,
    [excerpt, text_at]: [Excerpt; 2],
    request: Request,
) -> Parsed<Reading> {
    source.program.add_offsets();
    let program = &source.program;
    let Regions { scops, sites, diagnostics } = extract::scops(text, program, excerpt, request);
    let mut statements = Vec::from_iter(scops.iter().flat_map(|scop| &scop.statements));
    statements.sort_by_key(|statement| statement.span.start);
    let statements_at = &|line: Span| {
        let first = statements.partition_point(|statement| statement.span.start < line.start);
        let starting_here = statements[first..].iter().take_while(|statement| statement.span.start < line.end);
        starting_here.map(|statement| statement.name.clone()).collect()
    };
    let outside = Procedure {
        program,
        name: TOP_LEVEL_NAME,
        name_span: None,
        body: &program.outside,
        addressed_labels: &[],
        text_at,
        statements_at,
    };
    let functions = program.functions.iter().map(|function| Procedure {
        name: &function.name,
        name_span: Some(program.variables[function.variable].span),
        body: &function.body,
        addressed_labels: &function.addressed_labels,
        ..outside
    });
    let procedures = program.has_bare_statements().then_some(outside).into_iter().chain(functions);
    let procedures = procedures.map(|procedure| graph::build(procedure, MAX_BLOCKS)).collect::<Parsed<_>>()?;
    let (is_cpp, source) = (source.is_cpp, Rc::new(source));
    let region = |site| Some(SourceRegion { source: source.clone(), site, files: Vec::new() });
    let mut reading = Reading {
        format: Format::C,
        is_cpp,
        scops,
        procedures,
        sources: sites.into_iter().map(region).collect(),
        ..Reading::default()
    };
    add_diagnostics(&mut reading, diagnostics);
    Ok(reading)
}

/// Adds diagnostics in the order of the text. A region may be extracted several times, so repeated ones are dropped.
pub(super) fn add_diagnostics(reading: &mut Reading, mut diagnostics: Vec<Diagnostic>) {
    diagnostics.append(&mut reading.diagnostics);
    let mut seen = FxHashSet::default();
    diagnostics.retain(|diagnostic| seen.insert((diagnostic.span, diagnostic.message.clone())));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    reading.diagnostics = diagnostics;
}
