//! Reads the schedule tree of a pet file. Its root holds a second copy of the domains, which helps with excerpts.

use presburger::Set;
use presburger::parse::read_sets;

use crate::read::records::{Record, Value};
use crate::read::rewritten::Rewritten;
use crate::read::spans::visit_members;
use crate::read::tree::{self, parse_tree};
use crate::scop::Tree;
use crate::source::{Diagnostic, Parsed, Span};

#[derive(Default)]
pub(super) struct Schedule {
    pub tree: Option<Tree>,
    pub domains: Vec<(Set, Span)>,
}

pub(super) fn read(root: &Record, diagnostics: &mut Vec<Diagnostic>) -> Parsed<Schedule> {
    let (text, is_cut) = match root.field("schedule").map(|field| &field.value) {
        Some(Value::Text(text)) => (text, false),
        Some(Value::Cut(text)) => (text, true),
        _ => return Ok(Schedule::default()),
    };
    let end = text.origin(Span::new(text.text.len().saturating_sub(1), text.text.len()));
    let mut written = match text.parse_with(parse_tree) {
        Err(_) if is_cut => {
            diagnostics.push(Diagnostic::warning(end, tree::ORDER_IS_LOST));
            return Ok(Schedule { tree: None, domains: leading_domains(text) });
        }
        result => result?,
    };
    visit_members(&mut written.tree, |member| member.span = member.span.map(|span| text.origin(span)));
    let spans = written.statement_spans.iter().map(|span| text.origin(*span));
    let domains = tree::domains(&written.tree).iter().cloned().zip(spans).collect();
    let tree = if written.is_unclosed { tree::closed(written.tree, end, diagnostics)? } else { Some(written.tree) };
    Ok(Schedule { tree, domains })
}

/// Returns the domains at the start of a tree that is cut off, omitting any that may be incomplete.
fn leading_domains(tree: &Rewritten) -> Vec<(Set, Span)> {
    let Some(start) = tree.text.find('"').map(|quote| quote + 1) else { return Vec::new() };
    let written = tree.text[start..].split('"').next().unwrap_or_default();
    let (whole, unfinished) = match written.trim_end().strip_suffix('}') {
        Some(whole) => (whole, None),
        None => written.rsplit_once(';').map_or(("", None), |(whole, rest)| (whole, Some(rest.trim()))),
    };
    let parts = read_sets(&format!("{whole} }}")).map(|object| object.parts).unwrap_or_default();
    let parts = Vec::from_iter(parts.into_iter().map(|part| (part.value, Span::from(part.range))));
    // isl prints the disjuncts of one statement next to each other, so only the last statement can have lost some.
    let may_go_on = |set: &Set| {
        unfinished.is_some_and(|rest| {
            let head = format!("{}[", set.space().name());
            rest.starts_with(&head) || head.starts_with(rest)
        })
    };
    let count = parts.len() - usize::from(parts.last().is_some_and(|(set, _)| may_go_on(set)));
    parts
        .into_iter()
        .take(count)
        .map(|(set, span)| (set, tree.origin(Span::new(start + span.start, start + span.end))))
        .collect()
}
