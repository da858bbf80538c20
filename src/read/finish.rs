//! The last steps that the readers of pet, OpenScop, JSCoP and isl trees share: building a schedule tree from time
//! vectors, checking that the schedule runs each instance exactly once, and collecting the parameters.

use presburger::{Map, Name, Set};
use rustc_hash::{FxHashMap, FxHashSet};

use super::limits::{MAX_DIMENSIONS, afford, too_many_dimensions};
use crate::scop::{Kind, Scop, Statement, Tree};
use crate::source::{Diagnostic, Parsed, Span};

const SEVERAL_TIMES: &str = "the schedule gives an instance several times, so it is left out";

/// Checks the statements and the schedule, names the loops, and lists the parameters. A schedule that runs an instance
/// twice is removed, with a warning.
pub(super) fn finish(scop: &mut Scop, diagnostics: &mut Vec<Diagnostic>) -> Parsed<()> {
    check_statements(&scop.statements.raw)?;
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
    let mut names = FxHashSet::default();
    for statement in statements {
        if !names.insert(statement.name.as_str()) {
            return Err(Diagnostic::error(statement.span, format!("two statements are named `{}`", statement.name)));
        }
        if statement.domain.dims() > MAX_DIMENSIONS {
            return Err(too_many_dimensions(statement.span));
        }
    }
    Ok(())
}

/// Builds the scop's schedule tree from flat schedules. `times[k]` maps the instances of statement `k` to time vectors,
/// which are ordered lexicographically.
pub(super) fn schedule_by_times(
    scop: &mut Scop,
    times: Vec<Vec<Map>>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Parsed<()> {
    check_statements(&scop.statements.raw)?;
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

/// The ways in which a schedule fails to run each instance exactly once.
pub(super) struct ScheduleFaults<'a> {
    /// A statement with an instance that runs more than once.
    pub repeated: Option<&'a Statement>,
    /// The statements with instances that never run.
    pub unscheduled: Vec<&'a Statement>,
}

/// Compares the instances that reach the leaves of `tree` with the domains of the statements. Parameter values outside
/// the context are ignored. A guard node drops instances on purpose, so a tree with one has none reported as
/// unscheduled.
pub(super) fn faults<'a>(tree: &Tree, scop: &'a Scop) -> presburger::Result<ScheduleFaults<'a>> {
    let mut reached: FxHashMap<String, Vec<Set>> = FxHashMap::default();
    for instances in tree.instances_by_leaf()? {
        reached.entry(instances.space().name().into()).or_default().push(instances);
    }
    let matters = |set: Set| Ok(!set.is_empty() && !set.intersect_params(&scop.context)?.is_empty());
    let mut faults = ScheduleFaults { repeated: None, unscheduled: Vec::new() };
    // An extension node is meant to repeat its statements, as it does with a barrier in a loop.
    let extensions =
        tree.preorder().filter_map(|(_, node)| if let Kind::Extension(maps) = &node.kind { Some(maps) } else { None });
    let added = FxHashSet::from_iter(extensions.flat_map(|maps| maps.parts()).map(|map| map.output().name()));
    for statement in &scop.statements {
        if added.contains(statement.name.as_str()) {
            continue;
        }
        let mut seen = Set::empty(statement.domain.space().clone());
        for part in
            reached.get(&statement.name).into_iter().flatten().filter(|part| part.space() == statement.domain.space())
        {
            if !seen.is_empty() && matters(seen.intersect(part)?)? {
                faults.repeated = Some(statement);
            }
            seen = seen.union(part)?;
        }
        if !statement.domain.is_subset(&seen)? && matters(statement.domain.subtract(&seen)?)? {
            faults.unscheduled.push(statement);
        }
    }
    if tree.preorder().any(|(_, node)| matches!(node.kind, Kind::Expansion { .. })) {
        for placement in tree.placements()? {
            if !added.contains(placement.times.input().name()) && !placement.times.is_single_valued()? {
                faults.repeated = scop.statement(placement.times.input().name());
            }
        }
    }
    let has_guard = tree.preorder().any(|(_, node)| matches!(node.kind, Kind::Guard(_)));
    faults.unscheduled.retain(|_| !has_guard);
    Ok(faults)
}

/// Adds to the scop's parameters every other one that its sets and maps mention, in order of first appearance.
fn collect_parameters(scop: &mut Scop) {
    let mut known: FxHashSet<String> = scop.parameters.iter().cloned().collect();
    let mut add = |names: &[Name]| {
        let new = names.iter().map(|name| name.to_string()).filter(|name| known.insert(name.clone()));
        scop.parameters.extend(new);
    };
    add(scop.context.parameters());
    scop.statements.iter().for_each(|statement| add(statement.domain.parameters()));
    for statement in &scop.statements {
        for access in &statement.accesses {
            access.may.parts().iter().for_each(|map| add(map.wrap().parameters()));
        }
    }
    scop.arrays.iter().for_each(|array| add(array.extent.parameters()));
    let Some(tree) = &scop.schedule else { return };
    for (_, node) in tree.preorder() {
        match &node.kind {
            Kind::Domain(sets) | Kind::Filter(sets) => add(&sets.parameters()),
            Kind::Context(set) | Kind::Guard(set) => add(set.parameters()),
            Kind::Extension(maps) | Kind::Expansion { expansion: maps, .. } => add(&maps.parameters()),
            _ => {}
        }
        for member in node.members() {
            member.values.values().for_each(|value| add(&value.parameters()));
        }
    }
}
