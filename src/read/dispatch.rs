//! The entry point for reading: it tidies a text and hands it to the reader of its format.

use super::reading::{Format, Reading};
use super::tidy::Tidied;
use super::{c, dot, jscop, limits, names, notation, openscop, pet, spans, tree};
use crate::budget;
use crate::source::{Diagnostic, Span};

/// Reads a text of any format. A failure is reported among the diagnostics of the result. All spans in the result refer
/// to `text` as it was given.
pub(crate) fn read(text: &str) -> Reading {
    if let Err(error) = limits::check_size(text) {
        return Reading::refused(Format::Unknown, error);
    }
    let tidied = Tidied::new(text);
    let mut reading = budget::within(limits::steps_for(text), || read_tidy(&tidied));
    names::number_overloads(&mut reading.procedures);
    if let Some(&gap) = tidied.gaps.first() {
        let message = "the line numbers skip here, so lines are missing";
        reading.diagnostics.insert(0, Diagnostic::warning(Span::new(gap, gap), message));
    }
    if tidied.is_changed() {
        spans::move_spans(&mut reading, |span| tidied.origin(span));
    }
    reading
}

/// Runs the reader of the detected format. The spans in the result refer to the tidied text.
pub(super) fn read_tidy(tidied: &Tidied) -> Reading {
    let text = tidied.text();
    let result = match tidied.format {
        Format::C => c::read(text),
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
