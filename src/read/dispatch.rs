//! The entry point for reading: it tidies a text and hands it to the reader of its format.

use std::ops::Range;
use std::rc::Rc;

use super::format::Format;
use super::passes::{self, Dump};
use super::reading::{Reading, SourceRegion};
use super::tidy::Tidied;
use super::{
    bril, c, dot, files, foreign, fortran, gimple, iscc, jscop, limits, llvm, lowering, mlir, names, notation,
    openscop, pet, polly, program, python, spans, three_address, tree,
};
use crate::budget;
use crate::cfg::Cfg;
use crate::scop::Scop;
use crate::scop::extract::Request;
use crate::source::{Diagnostic, Parsed, Severity, Span};

#[cfg(test)]
pub(crate) fn read(text: &str) -> Reading {
    read_with(text, None, Request::PROVISIONAL)
}

/// Reads a text of any format. A failure is reported among the diagnostics of the result. All spans in the result refer
/// to `text` as it was given. `language` overrides the detection, and `request` says how to model the regions of a program.
pub(crate) fn read_with(text: &str, language: Option<Format>, request: Request) -> Reading {
    if let Err(error) = limits::check_size(text) {
        return Reading::refused(Format::Unknown, error);
    }
    let mut reading = match files::split(text) {
        Some(files) => files::read(&files, |parts| read_parts(text, parts, language, request)),
        None => read_parts(text, &[], language, request),
    };
    reading.timelines = passes::timelines(std::mem::take(&mut reading.dumps));
    // Of a function in a text log only the last dump is a procedure. Every graph of a DOT text is one, for links name them.
    let earlier = reading.timelines.iter().flat_map(|timeline| timeline.dumps.iter().rev().skip(1));
    let mut superseded = Vec::from_iter(earlier.filter(|dump| !dump.is_graph()));
    superseded.sort_by_key(|dump| dump.span.start);
    reading.procedures.retain(|cfg| {
        let Some(span) = cfg.first_span() else { return true };
        !superseded[..superseded.partition_point(|it| it.span.start <= span.start)]
            .last()
            .is_some_and(|it| it.holds(span))
    });
    names::number_overloads(reading.procedures.iter_mut().map(|cfg| &mut cfg.name).collect());
    names::number_overloads(reading.timelines.iter_mut().map(|timeline| &mut timeline.name).collect());
    reading
}

/// Reads the function as it is in one dump. The graph gets this `name`.
pub(crate) fn dumped_graph(dump: &Dump, name: &str) -> Parsed<Cfg> {
    let mut cfg = dump.log.parse_with(|text| match dump.format {
        Format::Llvm => llvm::graph(text, dump.range.clone()),
        Format::Gimple => gimple::graph(text, dump.range.clone()),
        _ => dot::graph(text, dump.range.clone(), dump.position),
    })?;
    cfg.spans_mut().for_each(|span| *span = dump.log.origin(*span));
    Ok(Cfg { name: name.into(), ..cfg })
}

/// Reads some parts of a text as if they stood alone, or all of it if there are none.
fn read_parts(text: &str, parts: &[Range<usize>], language: Option<Format>, request: Request) -> Reading {
    let tidied = Tidied::new(text, parts, language);
    let mut reading = budget::within(limits::steps_for(tidied.text()), || read_tidy(&tidied, request));
    if !reading.dumps.is_empty() {
        let log = Rc::new(tidied.whole());
        reading.dumps.iter_mut().for_each(|dump| dump.log = log.clone());
    }
    reading.sources.iter_mut().flatten().for_each(|region| region.files = parts.to_vec());
    if let Some(&gap) = tidied.gaps.first() {
        let message = "the line numbers skip here, so lines are missing";
        reading.diagnostics.insert(0, Diagnostic::warning(Span::new(gap, gap), message));
    }
    if tidied.is_changed() {
        spans::move_spans(&mut reading, |span| tidied.origin(span));
    }
    if let Some(tab) = tidied.tab {
        let message = "this line is indented with a tab, which YAML does not allow";
        match reading.diagnostics.iter_mut().find(|diagnostic| diagnostic.severity == Severity::Error) {
            Some(error) if tab.is_stray => *error = Diagnostic::error(tab.span, format!("{message}; use spaces")),
            Some(error) => error.message += " (a tab in the indentation may be the cause)",
            None if tab.is_stray => reading
                .diagnostics
                .insert(0, Diagnostic::warning(tab.span, format!("{message}; it is read as 8 columns"))),
            None => {}
        }
    }
    // The tidied text will not do, since tidying for the wrong language may have taken its first lines for a title.
    let is_in_doubt =
        matches!(reading.format, Format::Unknown | Format::C | Format::Gimple | Format::Jscop | Format::ThreeAddress);
    let own = parts.last().cloned().unwrap_or(0..text.len());
    if language.is_none()
        && is_in_doubt
        && (reading.has_errors()
            || reading.procedures.iter().all(|cfg| cfg.edges.len() < cfg.blocks.len())
                && reading.scops.is_empty()
                && !reading.diagnostics.is_empty())
        && let Some(mut error) = foreign::recognise(&text[own.clone()])
    {
        error.span = Span::new(own.start + error.span.start, own.start + error.span.end);
        return Reading::refused(Format::Unknown, error);
    }
    reading
}

/// Makes another model of one region of a program that has been read, and returns it with the diagnostics about it.
pub(crate) fn model(text: &str, reading: &Reading, region: usize, request: Request) -> Parsed<(Scop, Vec<Diagnostic>)> {
    let first = &reading.scops[region];
    let Some(SourceRegion { source, site, files }) = reading.source_of(region) else {
        return Ok((first.clone(), Vec::new()));
    };
    let tidied = Tidied::new(text, files, Some(source.format));
    let excerpt = &|span| {
        source.code.as_ref().map_or_else(|| c::excerpt(tidied.text(), span), |code| lowering::excerpt(code, span))
    };
    let outcome =
        budget::within(limits::steps_for(text), || site.model(tidied.text(), &source.program, excerpt, request));
    let (scop, diagnostics) = outcome.map_err(|error| Diagnostic { span: tidied.origin(error.span), ..error })?;
    let mut model = Reading { scops: vec![Scop { name: first.name.clone(), ..scop }], ..Reading::default() };
    program::add_diagnostics(&mut model, diagnostics);
    spans::move_spans(&mut model, |span| tidied.origin(span));
    Ok((model.scops.remove(0), model.diagnostics))
}

/// Runs the reader of the detected format. The spans in the result refer to the tidied text.
pub(super) fn read_tidy(tidied: &Tidied, request: Request) -> Reading {
    let text = tidied.text();
    let result = match tidied.format {
        Format::C => c::read(text, request),
        Format::Python => python::read(text, request),
        Format::Fortran => fortran::read(text, request),
        Format::Mlir => mlir::read(text, request),
        Format::IslSet | Format::IslMap => notation::read(text),
        Format::IslTree => tree::read(text),
        Format::Pet => pet::read(text, &tidied.gaps),
        Format::Jscop => jscop::read(text),
        Format::Openscop => openscop::read(text),
        Format::Dot => dot::read(text),
        Format::ThreeAddress => three_address::read(text),
        Format::Llvm => llvm::read(text),
        Format::Gimple => gimple::read(text),
        Format::Bril => bril::read(text),
        Format::Polly => polly::read(text),
        Format::Iscc => iscc::read(text),
        Format::Unknown => Err(unknown_format(text)),
    };
    result.unwrap_or_else(|error| Reading::refused(tidied.format, error))
}

fn unknown_format(text: &str) -> Diagnostic {
    let start = text.len() - text.trim_start().len();
    let first_line = Span::new(start, start + text[start..].find('\n').unwrap_or(text.len() - start));
    let cause = match text.trim() {
        "" => "the text is empty",
        text if text.contains('\0') => "this is binary data, or UTF-16 that was opened as UTF-8",
        _ => "the format of this text is not recognised",
    };
    let formats = "loops in C, Python, Fortran or MLIR, three-address code, LLVM IR, GIMPLE, a DOT graph, a scop, or an isl set, map or schedule tree";
    Diagnostic::error(first_line, format!("{cause}; give {formats}"))
}
