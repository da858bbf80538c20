//! Reads LLVM IR as it is printed: a module, one function, or the log of `-print-after-all` or `-print-changed`.
//!
//! Only function definitions are read, and only as far as their blocks and the names in their instructions. So the reader
//! needs no table of types or opcodes, and keeps working as LLVM's change.

mod code;
mod function;
mod tokens;
mod values;

use std::ops::Range;

use rustc_hash::FxHashMap;

pub(super) use code::code;
pub(super) use function::graph;

use super::passes::Dump;
use super::{Format, Reading};
use crate::cfg::comparison::fingerprint;
use crate::source::{Diagnostic, Parsed, Severity, Span};

/// Whether a line can only be of a module or a log.
pub(super) fn is_typical(line: &str) -> bool {
    begins_definition(line)
        || ["; ModuleID = '", "target datalayout = \"", "source_filename = \""].iter().any(|it| line.starts_with(it))
}

/// Whether a line has the form `%name = opcode …`.
pub(super) fn is_instruction(line: &str) -> bool {
    line.trim_start().starts_with('%')
        && line.split_once(" = ").is_some_and(|(_, rest)| rest.starts_with(char::is_lowercase))
}

fn begins_definition(line: &str) -> bool {
    line.starts_with("define ") && line.split_once('@').is_some_and(|(_, rest)| rest.contains('('))
}

/// Returns the name of the pass, if the line announces a dump.
fn pass_name(line: &str) -> Option<String> {
    let title = line.trim_start_matches([';', '#', ' ']).strip_prefix("*** IR Dump ")?;
    let title = title.split_once(" on ").map_or(title.trim_end_matches(['*', ':', ' ']), |(title, _)| title);
    Some(match title.split_once(' ')? {
        ("At", _) => "start".into(),
        ("After", name) => name.into(),
        (when, name) => format!("{} {name}", when.to_lowercase()),
    })
}

/// Returns the length of the definition at the start of `text`, and whether it is whole.
fn definition_length(text: &str) -> (usize, bool) {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0);
    let mut has_parameters = false;
    let skip_to = |at: usize, ends: &[u8]| {
        bytes[at + 1..].iter().position(|it| ends.contains(it)).map_or(bytes.len(), |it| at + 1 + it)
    };
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => at = skip_to(at, b"\"\n"),
            b';' => at = skip_to(at, b"\n") - 1,
            b'\n' if ["define ", "; *** IR", "*** IR"].iter().any(|next| text[at + 1..].starts_with(next)) => {
                return (at, false);
            }
            b'(' | b'{' => depth += 1,
            b')' | b'}' => {
                depth -= 1;
                if depth == 0 && byte == b'}' && has_parameters {
                    return (at + 1, true);
                }
            }
            b'@' => has_parameters = true,
            _ => {}
        }
        at += 1;
    }
    (text.len(), false)
}

pub(super) fn read(text: &str) -> Parsed<Reading> {
    let mut reading = Reading { format: Format::Llvm, ..Reading::default() };
    // The latest dump of each function: where it stands, its fingerprint, and its place among the procedures.
    let mut latest: FxHashMap<&str, (Range<usize>, u64, usize)> = FxHashMap::default();
    let (mut pass, mut at) = (text.contains("*** IR Dump ").then(|| "start".to_owned()), 0);
    let mut is_diff = false;
    while at < text.len() {
        let line = &text[at..text[at..].find('\n').map_or(text.len(), |length| at + length)];
        let (start, line) = (at + line.len() - line.trim_start().len(), line.trim_start());
        at = start + line.len() + 1;
        pass = pass_name(line).or(pass);
        if pass.is_some() && line.starts_with("-  ") && !std::mem::replace(&mut is_diff, true) {
            let message =
                "these differences are no whole functions, and are left out; use `-print-changed` without `=diff`";
            reading.diagnostics.push(Diagnostic::warning(Span::new(start, start + line.len()), message));
        }
        if !begins_definition(line) {
            continue;
        }
        let (length, is_whole) = definition_length(&text[start..]);
        let (range, name) = (start..start + length, function::name(line));
        at = range.end;
        let earlier = latest.get(name).cloned().filter(|_| pass.is_some());
        let known = earlier.as_ref().filter(|(old, ..)| text[old.clone()] == text[range.clone()]).map(|it| it.1);
        let outcome = match known {
            _ if !is_whole => {
                Err(Diagnostic::error(Span::new(start, start + line.len()), "this function has no closing `}`"))
            }
            Some(print) => Ok(print),
            None => graph(text, range.clone()).map(|cfg| {
                let print = if pass.is_some() { fingerprint(&cfg) } else { 0 };
                reading.procedures.extend(earlier.is_none().then_some(cfg));
                print
            }),
        };
        match outcome {
            Ok(print) => {
                latest.insert(
                    name,
                    (range.clone(), print, earlier.map_or_else(|| reading.procedures.len() - 1, |it| it.2)),
                );
                reading.dumps.extend(pass.clone().map(|pass| Dump::new(Format::Llvm, name, pass, print, range)));
            }
            Err(fault) => reading.diagnostics.push(Diagnostic { severity: Severity::Warning, ..fault }),
        }
    }
    for (range, _, position) in latest.into_values().filter(|_| pass.is_some()) {
        reading.procedures[position] = graph(text, range)?;
    }
    reading.needing_a_procedure("no function is defined here; a declaration has no blocks")
}
