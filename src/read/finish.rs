//! What the readers of polyhedral formats do alike once they have a scop.

use std::collections::{HashMap, HashSet};

use super::limits::{MAX_DIMENSIONS, afford, too_many_dimensions};
use crate::poly::parse::Parsed;
use crate::poly::{self, Map, Name, PwAff, Set};
use crate::scop::{Kind, Scop, Statement, Tree};
use crate::source::{Diagnostic, Span};

const SEVERAL_TIMES: &str = "the schedule gives an instance several times, so it is left out";

/// Checks the statements and the schedule, names the loops, and lists the parameters.
pub(super) fn finish(scop: &mut Scop, diagnostics: &mut Vec<Diagnostic>) -> Parsed<()> {
    check_statements(&scop.statements)?;
    let start = Span::new(scop.span.start, scop.span.start);
    if scop.statements.is_empty() {
        diagnostics.push(Diagnostic::warning(start, "there are no statements"));
    }
    if scop.context.is_empty() {
        diagnostics.push(Diagnostic::warning(start, "the context is empty: it allows no values of the parameters"));
    }
    collect_parameters(scop);
    if let Some(mut tree) = scop.schedule.take() {
        tree.name_loops(&scop.statements);
        let faults = afford(start, faults(&tree, scop))?;
        let warn = |statement: &Statement, message: String| Diagnostic::warning(statement.span, message);
        diagnostics.extend(
            faults.repeated.map(|statement| warn(statement, format!("{SEVERAL_TIMES} (see `{}`)", statement.name))),
        );
        diagnostics.extend(faults.unscheduled.iter().map(|statement| {
            warn(statement, format!("the schedule leaves out instances of `{}`, so these never run", statement.name))
        }));
        scop.schedule = faults.repeated.is_none().then_some(tree);
    }
    Ok(())
}

pub(super) fn check_statements(statements: &[Statement]) -> Parsed<()> {
    let mut names = HashSet::new();
    for statement in statements {
        if !names.insert(&statement.name) {
            return Err(Diagnostic::error(statement.span, format!("two statements are named `{}`", statement.name)));
        }
        if statement.domain.dims() > MAX_DIMENSIONS {
            return Err(too_many_dimensions(statement.span));
        }
    }
    Ok(())
}

/// Sets the schedule from the time vectors of each statement.
pub(super) fn schedule_by_times(
    scop: &mut Scop,
    times: Vec<Vec<Map>>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Parsed<()> {
    check_statements(&scop.statements)?;
    let start = Span::new(scop.span.start, scop.span.start);
    let untimed =
        scop.statements.iter().zip(&times).find(|(statement, maps)| maps.is_empty() && !statement.domain.is_empty());
    if let Some((statement, _)) = untimed {
        diagnostics.push(Diagnostic::warning(
            statement.span,
            format!("`{}` has no schedule, so the order of the instances is unknown", statement.name),
        ));
        return Ok(());
    }
    let timed: Vec<(Set, Vec<Map>)> =
        scop.statements.iter().map(|statement| statement.domain.clone()).zip(times).collect();
    scop.schedule = afford(start, Tree::from_times(&timed))?;
    diagnostics.extend(scop.schedule.is_none().then(|| Diagnostic::warning(start, SEVERAL_TIMES)));
    Ok(())
}

pub(super) struct Faults<'a> {
    /// A statement of which an instance runs twice.
    pub repeated: Option<&'a Statement>,
    pub unscheduled: Vec<&'a Statement>,
}

pub(super) fn faults<'a>(tree: &Tree, scop: &'a Scop) -> poly::Result<Faults<'a>> {
    let mut reached: HashMap<String, Vec<Set>> = HashMap::new();
    for instances in tree.instances_by_leaf()? {
        reached.entry(instances.tuple().name().into()).or_default().push(instances);
    }
    let matters = |set: Set| Ok(!set.is_empty() && !set.intersect_params(&scop.context)?.is_empty());
    let mut faults = Faults { repeated: None, unscheduled: Vec::new() };
    for statement in &scop.statements {
        let mut seen = Set::empty(statement.domain.tuple().clone());
        for part in
            reached.get(&statement.name).into_iter().flatten().filter(|part| part.tuple() == statement.domain.tuple())
        {
            if !seen.is_empty() && matters(seen.intersect(part)?)? {
                faults.repeated = Some(statement);
            }
            seen = seen.union(part);
        }
        if !statement.domain.is_subset(&seen)? && matters(statement.domain.subtract(&seen)?)? {
            faults.unscheduled.push(statement);
        }
    }
    if tree.preorder().any(|(_, node)| matches!(node.kind, Kind::Extension(_) | Kind::Expansion { .. })) {
        for placement in tree.placements()? {
            if !placement.times.is_single_valued()? {
                faults.repeated = scop.statement(placement.times.input().name());
            }
        }
    }
    let has_guard = tree.preorder().any(|(_, node)| matches!(node.kind, Kind::Guard(_)));
    faults.unscheduled.retain(|_| !has_guard);
    Ok(faults)
}

fn collect_parameters(scop: &mut Scop) {
    let mut known: HashSet<Name> = scop.parameters.iter().map(|name| name.as_str().into()).collect();
    let accesses = scop.statements.iter().flat_map(|statement| &statement.accesses);
    let sets = std::iter::once(&scop.context)
        .chain(scop.statements.iter().map(|statement| &statement.domain))
        .chain(accesses.flat_map(|access| access.may.parts()).map(Map::wrap))
        .chain(scop.arrays.iter().map(|array| &array.extent));
    let names =
        sets.flat_map(|set| set.parameters().iter().cloned()).chain(scop.schedule.iter().flat_map(tree_parameters));
    let new: Vec<String> = names.filter(|name| known.insert(name.clone())).map(|name| name.to_string()).collect();
    scop.parameters.extend(new);
}

/// With repetitions.
pub(super) fn tree_parameters(tree: &Tree) -> Vec<Name> {
    let of_node = |node: &Tree| match &node.kind {
        Kind::Domain(sets) | Kind::Filter(sets) => sets.parameters(),
        Kind::Context(set) | Kind::Guard(set) => set.parameters().to_vec(),
        Kind::Extension(maps) | Kind::Expansion { expansion: maps, .. } => maps.parameters(),
        _ => node.members().iter().flat_map(|member| member.values.values()).flat_map(PwAff::parameters).collect(),
    };
    tree.preorder().flat_map(|(_, node)| of_node(node)).collect()
}
