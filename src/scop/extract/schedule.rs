//! Builds the schedule tree that runs a region's statements in their original order. Each loop becomes a band with one
//! member, and each list of several loops or statements becomes a sequence.

use presburger::{Aff, PwAff, Set, UnionSet};

use crate::scop::{Member, Statement, Tree};

/// A statement or a loop of the region.
pub(super) enum NestItem {
    /// The index of a statement in the scop.
    Statement(usize),
    /// A loop whose iterations run in increasing order of `time`, which is `i` for a loop that counts up and `-i` for
    /// one that counts down.
    Loop { member: Member, time: Aff, inside: Vec<NestItem> },
}

/// Returns the schedule tree for `nest`, and the statements that it runs.
pub(super) fn schedule(nest: Vec<NestItem>, statements: &[Statement]) -> (Tree, Vec<&Statement>) {
    let branch = |part| match part {
        NestItem::Statement(position) => (Tree::leaf(), vec![&statements[position]]),
        NestItem::Loop { mut member, time, inside } => {
            let (child, within) = schedule(inside, statements);
            for statement in &within {
                member
                    .values
                    .insert(statement.name.clone(), PwAff::new(statement.domain.space().clone(), time.clone()));
            }
            (Tree::single_loop(member, child), within)
        }
    };
    let mut branches: Vec<(Tree, Vec<&Statement>)> = nest.into_iter().map(branch).collect();
    if branches.len() < 2 {
        return branches.pop().unwrap_or((Tree::leaf(), Vec::new()));
    }
    let scheduled = branches.iter().flat_map(|branch| branch.1.clone()).collect();
    let universe = |statement: &Statement| Set::universe(statement.domain.space().clone());
    let filter = |within: Vec<&Statement>| UnionSet::from_parts(within.into_iter().map(universe).collect());
    (Tree::sequence(branches.into_iter().map(|(tree, within)| (filter(within), tree)).collect()), scheduled)
}
