//! Reads a second schedule for a scop that is already loaded, so that the two can be compared.

use presburger::parse::read_object;
use presburger::{Map, Set, UnionSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::dispatch::read_tidy;
use super::limits::{self, afford};
use super::rewritten::Rewritten;
use super::tidy::Tidied;
use super::{Format, finish, pluto, spans, tree};
use crate::budget;
use crate::scop::extract::Request;
use crate::scop::{Kind, Scop, Statement, Tree};
use crate::source::{Diagnostic, Parsed, Severity, Span};

/// Reads a schedule for `scop`: an isl schedule tree, a union map to time vectors, Pluto's `T(S1): …` lines, or a whole
/// scop whose schedule is taken.
///
/// The schedule may omit bookkeeping statements, which are then missing from the tree's domain too. The span of an
/// error refers to `text`.
pub(crate) fn schedule(text: &str, scop: &Scop) -> Parsed<Tree> {
    limits::check_size(text)?;
    let tidied = Tidied::new(text, &[], None);
    let result = budget::within(limits::steps_for(text), || fitted(&tidied, scop));
    result.map_err(|error| Diagnostic { span: tidied.origin(error.span), ..error })
}

/// Reads the schedule, gives it the domains of `scop`, and checks that it runs each instance exactly once.
fn fitted(tidied: &Tidied, scop: &Scop) -> Parsed<Tree> {
    let text = tidied.text();
    let whole = Span::new(text.len() - text.trim_start().len(), text.len());
    let refuse = |message: String| Err(Diagnostic::error(whole, message));
    let mut tree = written(tidied, scop, whole)?;
    let mut named = FxHashSet::default();
    for domain in tree::domains(&tree) {
        named.insert(statement_of(scop, domain, whole)?.name.as_str());
    }
    let kept = scop.statements.iter().filter(|statement| named.contains(statement.name.as_str()));
    let has_groups = tree.preorder().any(|(_, node)| matches!(node.kind, Kind::Expansion { .. }));
    if !has_groups {
        tree.kind = Kind::Domain(UnionSet::from_parts(kept.map(|statement| statement.domain.clone()).collect()));
    }
    let faults = afford(whole, finish::faults(&tree, scop))?;
    if let Some(statement) = faults.repeated {
        return refuse(format!("this schedule gives an instance of `{}` several times", statement.name));
    }
    if let Some(statement) = faults.unscheduled.iter().find(|statement| !statement.is_bookkeeping()) {
        return refuse(format!("this schedule leaves out instances of `{}`", statement.name));
    }
    let mut values = tree.preorder().flat_map(|(_, node)| node.members()).flat_map(|member| member.values.values());
    let is_unknown = |name: &presburger::Name| !scop.parameters.iter().any(|known| **known == **name);
    if let Some(name) =
        values.find_map(|function| function.pieces().iter().flat_map(|piece| piece.value.parameters()).find(is_unknown))
    {
        return refuse(format!("the program has no parameter `{name}`"));
    }
    drop(values);
    // Spans in a schedule tree must refer to the program's text, and these refer to the pasted text.
    spans::visit_members(&mut tree, |member| member.span = None);
    tree.name_loops(&scop.statements);
    Ok(tree)
}

/// Parses the schedule in whichever format it has.
fn written(tidied: &Tidied, scop: &Scop, whole: Span) -> Parsed<Tree> {
    let text = tidied.text();
    match tidied.format {
        Format::IslTree => {
            let written = tree::parse_tree(text)?;
            let end = Span::new(whole.end, whole.end);
            let tree = if written.is_unclosed {
                tree::closed(written.tree, end, &mut Vec::new())?
            } else {
                Some(written.tree)
            };
            tree.ok_or_else(|| Diagnostic::error(end, "the end of the schedule is missing"))
        }
        Format::IslSet | Format::IslMap => from_map(text, scop, whole),
        _ if text.contains("T(S") => {
            Rewritten::parse_with(&pluto::union_map(text, scop)?, |text| from_map(text, scop, Span::new(0, text.len())))
        }
        Format::Pet | Format::Jscop | Format::Openscop | Format::Polly | Format::Iscc => {
            let reading = read_tidy(tidied, Request::PROVISIONAL);
            let error = reading.diagnostics.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error);
            let tree = reading.scops.into_iter().next().and_then(|scop| scop.schedule);
            tree.ok_or_else(|| error.unwrap_or_else(|| Diagnostic::error(whole, "this scop has no schedule")))
        }
        _ => Err(Diagnostic::error(
            whole,
            "a schedule is an isl schedule tree, or a map such as `{ S[i, j] -> [j, i] }`",
        )),
    }
}

/// Returns the statement that has the same name and number of iterators as `instances`.
fn statement_of<'a>(scop: &'a Scop, instances: &Set, span: Span) -> Parsed<&'a Statement> {
    let name = instances.space().name();
    let complaint = match scop.statement(name) {
        Some(statement) if statement.domain.space() == instances.space() => return Ok(statement),
        Some(statement) => {
            format!("`{name}` has {} iterators in the program, not {}", statement.domain.dims(), instances.dims())
        }
        None => {
            let shown = scop.statements.iter().filter(|statement| !statement.is_bookkeeping()).take(8);
            let names: Vec<&str> = shown.map(|statement| statement.name.as_str()).collect();
            format!("the program has no statement `{name}`; it has {}", names.join(", "))
        }
    };
    Err(Diagnostic::error(span, complaint))
}

fn from_map(text: &str, scop: &Scop, whole: Span) -> Parsed<Tree> {
    let object = read_object(text)?;
    let mut times: FxHashMap<&str, Vec<Map>> = FxHashMap::default();
    for part in &object.parts {
        let (pairs, span) = (&part.value, Span::from(part.range.clone()));
        let map = Map::unwrap(pairs).filter(|_| object.is_map);
        let map = map.ok_or_else(|| {
            Diagnostic::error(span, "a schedule maps instances to times, as in `{ S[i, j] -> [j, i] }`")
        })?;
        times.entry(&statement_of(scop, &Set::empty(map.input().clone()), span)?.name).or_default().push(map);
    }
    let timed = scop
        .statements
        .iter()
        .filter_map(|statement| Some((statement.domain.clone(), times.remove(statement.name.as_str())?)));
    let tree = afford(whole, Tree::from_times(&timed.collect::<Vec<_>>()))?;
    tree.ok_or_else(|| Diagnostic::error(whole, "this schedule gives an instance several times"))
}
