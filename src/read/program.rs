//! Derives the scops and the control-flow graphs of a program in the loop IR, whatever language it was written in.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::format::Format;
use super::limits::MAX_BLOCKS;
use super::lowering::{self, Builder};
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
    if source.format == Format::C {
        source.program.add_offsets();
    }
    let program = &source.program;
    let Regions { mut scops, mut sites, diagnostics } = extract::scops(text, program, excerpt, request);
    // The statements outside functions are searched first, but a script's own code comes after its functions.
    if source.format != Format::C {
        (scops, sites) = scops.into_iter().zip(sites).sorted_by_key(|(scop, _)| scop.span.start).unzip();
    }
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
    let mut procedures = procedures.map(|procedure| graph::build(procedure, MAX_BLOCKS)).collect::<Parsed<Vec<_>>>()?;
    if source.format != Format::C && program.has_bare_statements() {
        procedures.rotate_left(1);
    }
    let (format, is_cpp, source) = (source.format, source.is_cpp, Rc::new(source));
    let region = |site| Some(SourceRegion { source: source.clone(), site, files: Vec::new() });
    let mut reading = Reading {
        format,
        is_cpp,
        scops,
        procedures,
        sources: sites.into_iter().map(region).collect(),
        ..Reading::default()
    };
    add_diagnostics(&mut reading, diagnostics);
    Ok(reading)
}

/// Does the same as [`read`] for what a [`Builder`] has made.
pub(super) fn read_lowered(text: &str, format: Format, builder: Builder, request: Request) -> Parsed<Reading> {
    let Builder { code, program, diagnostics, first_fault, .. } = builder;
    let source = Source { program, format, is_cpp: false, code: Some(code.into()) };
    let mut reading =
        read(text, source, [&|span| lowering::excerpt(code, span), &|span| lowering::one_line(code, span)], request)?;
    // If a fault has cost all there was to see, the user is probably still typing. An error keeps the last picture.
    if let Some(fault) = first_fault.filter(|_| reading.scops.is_empty() && reading.procedures.len() <= 1) {
        return Err(fault);
    } else if reading.procedures.is_empty() {
        let first_line = Span::new(0, text.find('\n').unwrap_or(text.len()));
        return Err(Diagnostic::error(first_line, format!("this {} has no statements", format.title())));
    }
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
