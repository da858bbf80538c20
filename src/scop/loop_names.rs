//! Gives ids to the loops of a tree that was read, and names to those that the input leaves unnamed.

use std::collections::BTreeMap;

use index_vec::IndexSlice;
use indexmap::IndexMap;
use presburger::{Aff, Atom, Piece};

use super::{Kind, LoopId, Member, Statement, StmtId, Tree};

impl Tree {
    /// Gives each loop its id, counting in preorder, and names each unnamed loop. A loop over the iterator `i` is
    /// called `i`, a loop over blocks of `i` is called `i_tile`, and any other is called `c` followed by its depth.
    pub fn name_loops(&mut self, statements: &IndexSlice<StmtId, [Statement]>) {
        let iterators = statements.iter().map(|statement| (statement.name.as_str(), statement.iterators())).collect();
        let mut pending = vec![(self, Vec::<String>::new())];
        let mut next_source = 0;
        while let Some((node, mut outer)) = pending.pop() {
            if let Kind::Band(band) = &mut node.kind {
                for member in &mut band.members {
                    member.id = LoopId { source: next_source, derived: 0 };
                    next_source += 1;
                    if member.name.is_empty() {
                        let natural = natural_name(member, &iterators).filter(|name| !outer.contains(name));
                        let mut numbered = (outer.len()..).map(|depth| format!("c{depth}"));
                        member.name =
                            natural.or_else(|| numbered.find(|name| !outer.contains(name))).unwrap_or_default();
                    }
                    outer.push(member.name.clone());
                }
            }
            pending.extend(node.children.iter_mut().rev().map(|child| (child, outer.clone())));
        }
    }
}

/// Returns the name that most statements suggest for a loop, or `None` if the loop combines several iterators. Of names
/// with equally many votes, the first wins.
fn natural_name(member: &Member, iterators: &BTreeMap<&str, Vec<String>>) -> Option<String> {
    let mut votes: IndexMap<String, usize> = IndexMap::new();
    for (statement, function) in member.values.iter() {
        let Some(names) = iterators.get(statement.as_str()) else { continue };
        for Piece { value, .. } in function.pieces() {
            let used: Vec<usize> = (0..names.len()).filter(|&dim| value.involves_dim(dim)).collect();
            let name = match used[..] {
                [] => continue,
                [dim] if counts_tiles(value, dim) => format!("{}_tile", names[dim]),
                [dim] => names[dim].clone(),
                _ => return None,
            };
            *votes.entry(name).or_default() += 1;
        }
    }
    votes.into_iter().rev().max_by_key(|(_, count)| *count).map(|(name, _)| name)
}

/// Returns whether `value` stays the same over several steps of the iterator `dim`, as `4 * floor(i/4)` does.
fn counts_tiles(value: &Aff, dim: usize) -> bool {
    let at = |step: i64| value.map_dims(|_| Aff::constant(step));
    value.has_floor() && (value.coefficient(&Atom::Dim(dim)).is_zero() || at(0) == at(1) || at(1) == at(2))
}
