//! Reads C and C++, whether a whole file, a function or bare statements, into scops and control-flow graphs.
//!
//! `lex` and `preprocess` produce tokens, and `parse` translates them into the loop IR. The rest is the same for every
//! language.

mod builtins;
mod lex;
mod library;
mod literals;
mod macros;
mod parse;
mod preprocess;
mod scopes;
#[cfg(test)]
mod tests;

use super::reading::Source;
use super::{Reading, program};
use crate::scop::extract::Request;
use crate::source::{Diagnostic, Parsed, Span};
pub(super) use literals::size_literals;

/// A piece of code in a message is cut after this many characters.
const LONGEST_QUOTE: usize = 60;

pub(super) fn read(text: &str, request: Request) -> Parsed<Reading> {
    let (tokens, directives) = preprocess::preprocess(text)?;
    let unit = parse::unit(text, tokens)?;
    let source = Source { program: unit.program, format: super::Format::C, is_cpp: unit.is_cpp, code: None };
    let mut reading = Reading {
        directives,
        ..program::read(
            text,
            source,
            [&|span| excerpt(text, span), &|span| lex::spell(lex::tokens(&text[span.start..span.end]))],
            request,
        )?
    };
    // If a fault has cost all there was to see, the user is probably still typing. An error keeps the last picture.
    if let Some(fault) = unit.first_fault.filter(|_| reading.scops.is_empty() && reading.procedures.len() <= 1) {
        return Err(fault);
    }
    if reading.procedures.is_empty() {
        return Err(Diagnostic::error(Span::new(0, text.find('\n').unwrap_or(text.len())), "this C has no statements"));
    }
    program::add_diagnostics(&mut reading, unit.diagnostics);
    Ok(reading)
}

/// Returns the code at `span` on one line and without comments, shortened if it is long.
pub(super) fn excerpt(text: &str, span: Span) -> String {
    let code = lex::spell(lex::tokens(&text[span.start..span.end]).take(LONGEST_QUOTE));
    let ellipsis = if code.chars().count() > LONGEST_QUOTE { "…" } else { "" };
    code.chars().take(LONGEST_QUOTE).chain(ellipsis.chars()).collect()
}
