//! Bookkeeping statements compute nothing, so those that stand in a step's way, or that a pasted schedule leaves
//! out, run after everything else, in their old order.

use rustc_hash::FxHashSet;

use crate::poly::{Result, Set, UnionSet};
use crate::scop::deps::Order;
use crate::scop::{Kind, Scop, Tree};

/// `main`, which lacks the statements that were `set_aside`, followed by these as `original` runs them.
pub(super) fn append(scop: &Scop, mut main: Tree, original: &Tree, set_aside: &FxHashSet<String>) -> Tree {
    if set_aside.is_empty() {
        return main;
    }
    let filter = |is_aside: bool| -> UnionSet {
        let chosen = scop.statements.iter().filter(|statement| set_aside.contains(&statement.name) == is_aside);
        chosen.map(|statement| Set::universe(statement.domain.tuple().clone())).collect()
    };
    let mut tail = original.clone();
    tail.keep_statements(&|name| set_aside.contains(name));
    let body = body_of(&mut main);
    *body = Tree::sequence(vec![(filter(false), body.clone()), (filter(true), body_of(&mut tail).clone())]);
    main
}

fn body_of(tree: &mut Tree) -> &mut Tree {
    match tree.kind {
        Kind::Domain(_) | Kind::Context(_) => body_of(&mut tree.children[0]),
        _ => tree,
    }
}

/// A pasted schedule, followed by the bookkeeping that it leaves out.
pub(crate) fn adopt(scop: &Scop, mut pasted: Tree) -> Result<Tree> {
    let order = Order::new(scop, &pasted)?;
    let mut left_out = FxHashSet::default();
    for (position, statement) in scop.statements.iter().enumerate().filter(|(_, it)| it.is_bookkeeping()) {
        let mut places = order.places.iter().filter(|place| place.statement == position);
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
    Ok(append(scop, pasted, original, &left_out))
}
