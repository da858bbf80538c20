//! Recognises pet's bookkeeping statements, and derives the lifetime of arrays from its kill statements. A kill marks a
//! point at which the contents of a variable cease to matter.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::scop::{Direction, Node, Role, Scop, Statement};

/// Marks the statements that only set a loop counter or the argument of an inlined call. pet emits these as assignments
/// to a scalar that no statement reads.
pub(super) fn mark_counters(scop: &mut Scop) {
    let (mut iterators, mut read) = (FxHashSet::default(), FxHashSet::default());
    for statement in &scop.statements {
        iterators.extend(statement.domain.space().dim_names().iter().map(|name| name.to_string()));
        for direction in [Direction::Read, Direction::Unknown] {
            read.extend(statement.touched(direction).map(|map| map.output().name().to_owned()));
        }
    }
    for statement in scop.statements.iter_mut().filter(|statement| statement.role == Role::Computation) {
        let is_counter =
            |name: &str| !read.contains(name) && (iterators.contains(name) || name.starts_with("__pet_arg_"));
        if assigned_scalar(statement).is_some_and(is_counter) {
            statement.role = Role::Counter;
        }
    }
}

/// Returns the scalar that the statement assigns to, if the statement does nothing else.
fn assigned_scalar(statement: &Statement) -> Option<&str> {
    let body = statement.body.as_ref()?;
    let calls = body.nodes().any(|(_, node)| matches!(node, Node::Call(name, _) if name != "floord"));
    let assignment = match &body[body.root()] {
        Node::If { then, otherwise: None, .. } if statement.may_run.is_some() => &body[*then],
        root => root,
    };
    let (Node::Assign { operator: None, target, .. }, false) = (assignment, calls) else { return None };
    let mut others =
        statement.accesses.iter().filter(|access| access.node != Some(*target)).flat_map(|access| access.may.parts());
    match &body[*target] {
        Node::Variable(name) if others.all(|map| map.output().name().starts_with("__pet_test_")) => Some(name),
        _ => None,
    }
}

/// Sets the loop depth at which each array is declared, and whether it is live after the region. pet kills a variable
/// at its declaration, and again at the end of the region if nothing reads it afterwards.
pub(super) fn place_arrays(scop: &mut Scop, is_exposed: &[bool]) {
    let mut kill_depths: FxHashMap<&str, usize> = FxHashMap::default();
    for statement in &scop.statements {
        for map in statement.touched(Direction::Kill) {
            let mut outer = Some(map.output());
            while let Some(tuple) = outer {
                kill_depths.entry(tuple.name()).or_insert(statement.domain.dims());
                outer = tuple.as_pair().map(|(structure, _)| structure);
            }
        }
    }
    let killed_last = killed_last(&scop.statements.raw);
    for (position, array) in scop.arrays.iter_mut().enumerate() {
        let depth = kill_depths.get(array.name.as_str()).copied();
        let is_local = array.declared_depth.is_some()
            || killed_last.contains(array.name.as_str())
            || array.name.starts_with("__pet_");
        array.live_out = is_exposed.get(position) == Some(&true) || !is_local;
        array.declared_depth = array.declared_depth.map(|_| depth.unwrap_or(0));
    }
}

fn killed_last(statements: &[Statement]) -> FxHashSet<&str> {
    let last = statements.iter().rev().take_while(|statement| statement.role == Role::Kill);
    last.flat_map(|statement| statement.touched(Direction::Kill)).map(|map| map.output().name()).collect()
}
