//! The entry point for reading: it tidies a text and hands it to the reader of its format.

use std::ops::Range;

use super::reading::{Format, Reading, SourceRegion};
use super::tidy::Tidied;
use super::{c, dot, files, jscop, limits, names, notation, openscop, pet, program, spans, tree};
use crate::budget;
use crate::scop::Scop;
use crate::scop::extract::Request;
use crate::source::{Diagnostic, Parsed, Span};

#[cfg(test)]
pub(crate) fn read(text: &str) -> Reading {
    read_with(text, Request::PROVISIONAL)
}

/// Reads a text of any format. A failure is reported among the diagnostics of the result. All spans in the result refer
/// to `text` as it was given. `request` says how to model the regions of a program.
pub(crate) fn read_with(text: &str, request: Request) -> Reading {
    if let Err(error) = limits::check_size(text) {
        return Reading::refused(Format::Unknown, error);
    }
    let mut reading = match files::split(text) {
        Some(files) => files::read(&files, |parts| read_parts(text, parts, request)),
        None => read_parts(text, &[], request),
    };
    names::number_overloads(&mut reading.procedures);
    reading
}

/// Reads some parts of a text as if they stood alone, or all of it if there are none.
fn read_parts(text: &str, parts: &[Range<usize>], request: Request) -> Reading {
    let tidied = Tidied::new(text, parts);
    let mut reading = budget::within(limits::steps_for(tidied.text()), || read_tidy(&tidied, request));
    reading.sources.iter_mut().flatten().for_each(|region| region.files = parts.to_vec());
    if let Some(&gap) = tidied.gaps.first() {
        let message = "the line numbers skip here, so lines are missing";
        reading.diagnostics.insert(0, Diagnostic::warning(Span::new(gap, gap), message));
    }
    if tidied.is_changed() {
        spans::move_spans(&mut reading, |span| tidied.origin(span));
    }
    reading
}

/// Makes another model of one region of a program that has been read, and returns it with the diagnostics about it.
pub(crate) fn model(text: &str, reading: &Reading, region: usize, request: Request) -> Parsed<(Scop, Vec<Diagnostic>)> {
    let first = &reading.scops[region];
    let Some(SourceRegion { source, site, files }) = reading.source_of(region) else {
        return Ok((first.clone(), Vec::new()));
    };
    let tidied = Tidied::new(text, files);
    let excerpt = &|span| c::excerpt(tidied.text(), span);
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
        Format::IslSet | Format::IslMap => notation::read(text),
        Format::IslTree => tree::read(text),
        Format::Pet => pet::read(text, &tidied.gaps),
        Format::Jscop => jscop::read(text),
        Format::Openscop => openscop::read(text),
        Format::Dot => dot::read(text),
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
    let formats = "C loops, a pet scop, an isl set, map or schedule tree, JSCoP, OpenScop or a DOT graph";
    Diagnostic::error(first_line, format!("{cause}; give {formats}"))
}
