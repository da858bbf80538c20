//! Moves bookkeeping statements to the end of a schedule.
//!
//! pet puts statements such as `i = i + 1` between the loops, which would make almost every nest imperfect. They
//! compute nothing of interest. So those that are in the way of a step, or that a pasted schedule leaves out, run after
//! everything else, in their original order.

use presburger::{Result, Set, UnionSet};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::scop::{FlatSchedule, Kind, LoopId, LoopIds, Scop, Tree};

/// The bookkeeping statements that were taken out of a schedule, with their own copy of the loops around them.
#[derive(Clone, Default)]
pub(super) struct SetAside {
    statements: FxHashSet<String>,
    /// The original schedule of only these statements. It is `None` while there are none.
    tree: Option<Tree>,
    /// For each loop of the original schedule that has a copy in `tree`, the id of the copy.
    copies: FxHashMap<LoopId, LoopId>,
}

impl SetAside {
    /// Adds statements, which are to run as `original` runs them. The copy of a loop gets its id as soon as it is
    /// needed, so that later steps do not change it.
    pub fn add(&mut self, statements: FxHashSet<String>, original: &Tree, ids: &mut LoopIds) {
        self.statements.extend(statements);
        let mut tree = original.clone();
        tree.keep_statements(&|name| self.statements.contains(name));
        tree.for_each_band(&mut |band| {
            for member in &mut band.members {
                member.id = *self.copies.entry(member.id).or_insert_with(|| ids.derive(member.id));
            }
        });
        self.tree = Some(tree);
    }
}

/// Returns `main` followed by the statements that were `set_aside`, which `main` must not contain.
pub(super) fn append(scop: &Scop, mut main: Tree, set_aside: &SetAside) -> Tree {
    let Some(mut tail) = set_aside.tree.clone() else { return main };
    let filter = |is_aside: bool| -> UnionSet {
        let chosen =
            scop.statements.iter().filter(|statement| set_aside.statements.contains(&statement.name) == is_aside);
        chosen.map(|statement| Set::universe(statement.domain.space().clone())).collect()
    };
    let body = body_of(&mut main);
    *body = Tree::sequence(vec![(filter(false), body.clone()), (filter(true), body_of(&mut tail).clone())]);
    main
}

/// Returns the part of a tree below its domain and context nodes.
pub(super) fn body_of(tree: &mut Tree) -> &mut Tree {
    match tree.kind {
        Kind::Domain(_) | Kind::Context(_) => body_of(&mut tree.children[0]),
        _ => tree,
    }
}

/// Completes a schedule that the user pasted, by appending the bookkeeping statements that it leaves out.
pub(crate) fn adopt(scop: &Scop, mut pasted: Tree) -> Result<Tree> {
    let schedule = FlatSchedule::new(scop, &pasted)?;
    let mut left_out = FxHashSet::default();
    for (position, statement) in scop.statements.iter_enumerated().filter(|(_, statement)| statement.is_bookkeeping()) {
        let mut places = schedule.places.iter().filter(|place| place.statement == position);
        let untimed = places.try_fold(statement.domain.clone(), |rest, place| rest.subtract(&place.instances))?;
        if !untimed.intersect_params(&scop.context)?.is_empty() {
            left_out.insert(statement.name.clone());
            if let Kind::Domain(domain) = &mut pasted.kind {
                domain.add(statement.domain.clone());
            }
        }
    }
    let Some(original) = scop.schedule.as_ref().filter(|_| !left_out.is_empty()) else { return Ok(pasted) };
    pasted.keep_statements(&|name| !left_out.contains(name));
    let mut set_aside = SetAside::default();
    set_aside.add(left_out, original, &mut LoopIds::after(&pasted));
    Ok(append(scop, pasted, &set_aside))
}
