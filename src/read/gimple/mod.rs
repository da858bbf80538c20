//! Reads the text dumps of GCC's tree passes, from `-fdump-tree-cfg` on, with or without `-blocks` and `-details`.

mod code;
mod function;
pub(super) mod jumps;

pub(super) use code::code;
pub(super) use function::graph;

use super::passes::Dump;
use super::rewritten::lines_with_offsets;
use super::{Format, Reading};
use crate::cfg::comparison::fingerprint;
use crate::source::{Diagnostic, Parsed, Severity};

pub(super) fn is_typical(line: &str) -> bool {
    line.starts_with(function::HEADING) && line.contains('(')
        || function::block_number(line).is_some() && line.starts_with('<')
}

pub(super) fn read(text: &str) -> Parsed<Reading> {
    let mut reading = Reading { format: Format::Gimple, ..Reading::default() };
    let headings = lines_with_offsets(text).filter(|(_, line)| line.trim_start().starts_with(function::HEADING));
    let starts = Vec::from_iter(std::iter::once(0).chain(headings.map(|(offset, _)| offset)).chain([text.len()]));
    let mut is_incomplete = false;
    for range in starts.windows(2).map(|ends| ends[0]..ends[1]) {
        match function::read(text, range.clone()) {
            Ok(None) => {}
            Ok(Some((cfg, doubt))) => {
                if let Some(span) = doubt.filter(|_| !std::mem::replace(&mut is_incomplete, true)) {
                    let message = "this dump does not list successors, so exceptions, computed jumps and calls that never \
                        return may have wrong edges; add `-blocks-details` to the dump's option";
                    reading.diagnostics.push(Diagnostic::note(span, message));
                }
                // The numbers in the heading tell overloads apart, and stay the same through all passes.
                let heading = text[range.clone()].lines().next().unwrap_or_default();
                let identity = heading.split(", decl_uid").next().unwrap_or_default().into();
                reading.dumps.push(Dump {
                    identity,
                    ..Dump::new(Format::Gimple, &cfg.name, String::new(), fingerprint(&cfg), range)
                });
                reading.procedures.push(cfg);
            }
            Err(fault) => reading.diagnostics.push(Diagnostic { severity: Severity::Warning, ..fault }),
        }
    }
    reading
        .needing_a_procedure("this dump has no basic blocks of GIMPLE; `gcc -c -fdump-tree-cfg f.c` makes one that has")
}
