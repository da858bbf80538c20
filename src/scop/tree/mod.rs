//! Schedule trees, as in Verdoolaege, Guelton, Grosser and Cohen, "Schedule Trees" (IMPACT 2014).

mod flat;
mod loop_ids;
mod names;
mod print;
#[cfg(test)]
mod reference;
mod times;

use presburger::{PwAff, Set, UnionMap, UnionSet};

pub(crate) use loop_ids::LoopIds;

use std::collections::BTreeMap;

use super::LoopId;
use crate::source::Span;

/// A node and all below it. The root is a domain node. A leaf has no children, a sequence or set has filters,
/// and every other node has exactly one child. A path lists the child taken at each level; the root's is empty.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub kind: Kind,
    pub children: Vec<Tree>,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Domain(UnionSet),
    Band(Band),
    Sequence,
    /// Its children may run in any order; here they run as listed.
    Set,
    Filter(UnionSet),
    /// What may be assumed of the parameters and, as its dimensions, the outer band members.
    Context(Set),
    /// A condition on the same, which generated code must test.
    Guard(Set),
    Mark(String),
    /// Adds instances, as a function of the outer band members.
    Extension(UnionMap),
    /// Replaces each instance by a group of instances; the contraction maps them back.
    Expansion {
        contraction: UnionMap,
        expansion: UnionMap,
    },
    Leaf,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Band {
    pub members: Vec<Member>,
    pub permutable: bool,
    /// isl's hints for loop generation, kept to be printed back.
    pub options: Option<UnionSet>,
}

/// One loop.
#[derive(Clone, Debug, Default)]
pub(crate) struct Member {
    /// [`Tree::name_loops`] sets it for a tree that was read.
    pub id: LoopId,
    /// Differs from the names of the loops around it. [`Tree::name_loops`] fills in those that are empty.
    pub name: String,
    /// By statement name: the iteration in which an instance runs, as a function of its iterators.
    pub values: BTreeMap<String, PwAff>,
    pub coincident: bool,
    /// The size of its tiles, if a tiling step made it.
    pub tile: Option<i64>,
    /// The loop's header, or the text of the member.
    pub span: Option<Span>,
}

impl Member {
    /// Forgets the statements that are not kept.
    pub fn keep_statements(&mut self, is_kept: &dyn Fn(&str) -> bool) {
        self.values.retain(|name, _| is_kept(name));
    }
}

impl Tree {
    pub fn leaf() -> Tree {
        Tree { kind: Kind::Leaf, children: Vec::new() }
    }

    /// A node with one child.
    pub fn above(kind: Kind, child: Tree) -> Tree {
        Tree { kind, children: vec![child] }
    }

    /// A band of one loop.
    pub fn single_loop(member: Member, child: Tree) -> Tree {
        Tree::above(Kind::Band(Band { members: vec![member], ..Band::default() }), child)
    }

    /// Runs each subtree in turn, on the instances that its filter keeps.
    pub fn sequence(branches: Vec<(UnionSet, Tree)>) -> Tree {
        let children = branches.into_iter().map(|(filter, child)| Tree::above(Kind::Filter(filter), child));
        Tree { kind: Kind::Sequence, children: children.collect() }
    }

    pub fn at(&self, path: &[usize]) -> Option<&Tree> {
        path.iter().try_fold(self, |node, &child| node.children.get(child))
    }

    pub fn at_mut(&mut self, path: &[usize]) -> Option<&mut Tree> {
        path.iter().try_fold(self, |node, &child| node.children.get_mut(child))
    }

    /// The nodes above the one at `path`, from the root down.
    pub fn ancestors(&self, path: &[usize]) -> impl Iterator<Item = &Tree> {
        (0..path.len()).filter_map(|depth| self.at(&path[..depth]))
    }

    /// How many entries the node adds to the time of an instance.
    pub fn time_entries(&self) -> usize {
        self.members().len() + usize::from(matches!(self.kind, Kind::Sequence | Kind::Set))
    }

    /// Every node with its path, parents first.
    pub fn preorder(&self) -> impl Iterator<Item = (Vec<usize>, &Tree)> {
        let mut pending = vec![(Vec::new(), self)];
        std::iter::from_fn(move || {
            let (path, node) = pending.pop()?;
            let children = node.children.iter().enumerate().rev();
            pending.extend(children.map(|(position, child)| ([&path[..], &[position]].concat(), child)));
            Some((path, node))
        })
    }

    /// The node's loops; none unless it is a band.
    pub fn members(&self) -> &[Member] {
        match &self.kind {
            Kind::Band(band) => &band.members,
            _ => &[],
        }
    }
}

impl Kind {
    /// isl's word for it.
    pub fn name(&self) -> &'static str {
        match self {
            Kind::Domain(_) => "domain",
            Kind::Band(_) => "band",
            Kind::Sequence => "sequence",
            Kind::Set => "set",
            Kind::Filter(_) => "filter",
            Kind::Context(_) => "context",
            Kind::Guard(_) => "guard",
            Kind::Mark(_) => "mark",
            Kind::Extension(_) => "extension",
            Kind::Expansion { .. } => "expansion",
            Kind::Leaf => "leaf",
        }
    }
}
