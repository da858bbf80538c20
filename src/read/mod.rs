//! Text to programs and graphs, with located diagnostics.

mod c;
mod decode;
mod detect;
mod dot;
mod embedded;
mod errors;
mod finish;
mod jscop;
mod limits;
mod memory;
mod names;
mod notation;
mod openscop;
mod pasted;
mod pet;
mod reading;
mod records;
mod rewritten;
mod spans;
#[cfg(test)]
mod tests;
mod tidy;
mod tree;

pub(crate) use decode::decode;
pub(crate) use pasted::schedule;
pub(crate) use reading::{Format, Notation, Reading};

use self::tidy::Tidied;
use crate::poly::budget;
use crate::source::{Diagnostic, Span};

/// Reads a text of any format. All spans in the result lie in `text` as it is.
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
        spans::move_spans(&mut reading, &|span| tidied.origin(span));
    }
    reading
}

fn read_tidy(tidied: &Tidied) -> Reading {
    let text = tidied.text();
    let result = match tidied.format {
        Format::C => c::read(text).map_err(|error| *error),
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
