//! The dumps that a compiler makes of a function after each of its passes.
//!
//! A log of 20 MB holds thousands of them, and few are ever looked at. So a dump keeps only its place in the log and a
//! fingerprint, and is parsed again when it is asked for.

use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexMap;

use super::format::Format;
use super::rewritten::Rewritten;
use crate::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct Dump {
    /// The name of the pass, which is empty if the text does not give it.
    pub pass: String,
    /// Whether the function differs from its previous dump. It does in the first.
    pub is_changed: bool,
    /// Where the function stands in the user's text.
    pub span: Span,
    pub(super) format: Format,
    pub(super) function: String,
    /// What tells the function from others of the same name.
    pub(super) identity: String,
    /// The pass's place in GCC's pipeline.
    pub(super) number: Option<u32>,
    pub(super) fingerprint: u64,
    /// The tidied text, the part of it to parse, and which of that part's procedures is meant.
    pub(super) log: Rc<Rewritten>,
    pub(super) range: Range<usize>,
    pub(super) position: usize,
}

impl Dump {
    /// The log is filled in once the reader has returned.
    pub(super) fn new(format: Format, function: &str, pass: String, fingerprint: u64, range: Range<usize>) -> Dump {
        let (identity, number, log, position) = Default::default();
        let (function, span) = (function.into(), range.clone().into());
        Dump { pass, is_changed: true, span, format, function, identity, number, fingerprint, log, range, position }
    }

    pub fn is_graph(&self) -> bool {
        self.format == Format::Dot
    }

    pub fn holds(&self, span: Span) -> bool {
        self.span.start <= span.start && span.end <= self.span.end
    }
}

/// The dumps of one function, in the order of the passes.
#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    pub name: String,
    pub dumps: Vec<Dump>,
}

/// Splits a name of GCC's such as `f.c.034t.ccp1` into the source file, the number of the pass and its name.
pub(super) fn split_dump_name(name: &str) -> Option<(&str, u32, &str)> {
    name.match_indices('.').find_map(|(at, _)| {
        let (tag, pass) = name[at + 1..].split_once('.')?;
        Some((&name[..at], tag.strip_suffix(['t', 'i', 'r'])?.parse().ok()?, pass))
    })
}

pub(super) fn timelines(dumps: Vec<Dump>) -> Vec<Timeline> {
    let mut by_function: IndexMap<(String, String), Vec<Dump>> = IndexMap::new();
    for dump in dumps {
        let earlier = by_function.entry((dump.function.clone(), dump.identity.clone())).or_default();
        let is_changed = earlier.last().is_none_or(|last| last.fingerprint != dump.fingerprint);
        let pass = if dump.pass.is_empty() { format!("dump {}", earlier.len() + 1) } else { dump.pass.clone() };
        earlier.push(Dump { is_changed, pass, ..dump });
    }
    by_function.into_iter().map(|((name, _), dumps)| Timeline { name, dumps }).collect()
}
