//! The nodes of a schedule tree, and ways to build and walk a tree.
//!
//! A band node stands for loops, and a sequence node for things that run one after another. The loop
//! `for (i …) { S(i); T(i); }` has this tree:
//!
//! ```text
//! domain { S[i]; T[i] }
//!   band { S[i] -> [i]; T[i] -> [i] }
//!     sequence
//!       filter { S[i] }
//!       filter { T[i] }
//! ```

use std::collections::BTreeMap;

use presburger::{Atom, Piece, PwAff, Set, Space, UnionMap, UnionSet};
use strum::IntoStaticStr;

use crate::scop::LoopId;
use crate::source::Span;

/// A node together with its descendants. The root is a domain node. A leaf has no children, the children of a sequence
/// or set are filters, and every other node has exactly one child.
///
/// A *path* identifies a node by listing the child taken at each level, so the root's path is empty.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub kind: Kind,
    pub children: Vec<Tree>,
}

/// The kinds of node. They are those of isl.
#[derive(Clone, Debug, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Kind {
    /// Introduces the instances that the tree schedules.
    Domain(UnionSet),
    /// Runs its instances in nested loops.
    Band(Band),
    /// Runs its children one after another.
    Sequence,
    /// Allows its children to run in any order. We run them in the order in which they are listed.
    Set,
    /// Passes on only these instances.
    Filter(UnionSet),
    /// States what may be assumed about the parameters and the outer band members, which are the set's dimensions.
    Context(Set),
    /// States a condition on the parameters and the outer band members that generated code must test.
    Guard(Set),
    /// Labels a subtree, and has no effect on the order.
    Mark(String),
    /// Adds instances, as a function of the outer band members.
    Extension(UnionMap),
    /// Replaces each instance by a group of instances. The contraction maps them back.
    Expansion {
        contraction: UnionMap,
        expansion: UnionMap,
    },
    Leaf,
}

/// Perfectly nested loops, outermost first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Band {
    pub members: Vec<Member>,
    /// Whether the input claims that the loops may be interchanged freely.
    pub permutable: bool,
    /// isl's options for loop generation. They are kept only to be printed again.
    pub options: Option<UnionSet>,
}

/// One loop of a band.
#[derive(Clone, Debug, Default)]
pub(crate) struct Member {
    /// [`Tree::name_loops`] sets it for a tree that was read.
    pub id: LoopId,
    /// The name, which differs from those of the enclosing loops. [`Tree::name_loops`] fills in an empty one.
    pub name: String,
    /// For each statement name, the iteration in which an instance runs, as a function of its iterators.
    pub values: BTreeMap<String, PwAff>,
    /// Whether the input claims that the loop carries no dependence.
    pub coincident: bool,
    pub form: Form,
    /// The position in the source of the loop's header, or of the member's text in a schedule tree.
    pub span: Option<Span>,
}

/// How a loop is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Form {
    #[default]
    Plain,
    /// As copies of its body, where it has only a few iterations.
    Unrolled,
    Vector,
}

impl Member {
    /// Tells whether the member runs over the negative of an iterator, for all the `statements`. Such a loop is easier to
    /// read if it counts down over the iterator itself.
    pub fn counts_down<'a>(&self, statements: impl Iterator<Item = &'a Space>) -> bool {
        let mut signs = Vec::new();
        for statement in statements {
            let namesake = statement.dim_names().iter().position(|name| **name == self.name);
            for Piece { value, .. } in self.values.get(statement.name()).iter().flat_map(|function| function.pieces()) {
                let terms = value.terms().iter().filter(|(atom, _)| !matches!(atom, Atom::Param(_)));
                match namesake.map(|dim| value.coefficient(&Atom::Dim(dim)).sign()) {
                    Some(sign) if sign != 0 => signs.push(sign),
                    _ => signs.extend(terms.map(|(_, factor)| factor.sign())),
                }
            }
        }
        !signs.is_empty() && signs.iter().all(|&sign| sign < 0)
    }

    /// Removes the statements for whose names `is_kept` is false.
    pub fn keep_statements(&mut self, is_kept: &dyn Fn(&str) -> bool) {
        self.values.retain(|name, _| is_kept(name));
    }
}

impl Tree {
    pub fn leaf() -> Tree {
        Tree { kind: Kind::Leaf, children: Vec::new() }
    }

    /// Creates a node with one child.
    pub fn above(kind: Kind, child: Tree) -> Tree {
        Tree { kind, children: vec![child] }
    }

    /// Creates a band of one loop.
    pub fn single_loop(member: Member, child: Tree) -> Tree {
        Tree::above(Kind::Band(Band { members: vec![member], ..Band::default() }), child)
    }

    /// Creates a sequence that runs each subtree in turn, on the instances that its filter keeps.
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

    /// Returns the nodes above the one at `path`, from the root down.
    pub fn ancestors(&self, path: &[usize]) -> impl Iterator<Item = &Tree> {
        (0..path.len()).filter_map(|depth| self.at(&path[..depth]))
    }

    /// Returns the number of entries that this node adds to the time vector of an instance.
    pub fn time_entries(&self) -> usize {
        self.members().len() + usize::from(matches!(self.kind, Kind::Sequence | Kind::Set))
    }

    /// Returns every node with its path, parents before their children.
    pub fn preorder(&self) -> impl Iterator<Item = (Vec<usize>, &Tree)> {
        let mut pending = vec![(Vec::new(), self)];
        std::iter::from_fn(move || {
            let (path, node) = pending.pop()?;
            let children = node.children.iter().enumerate().rev();
            pending.extend(children.map(|(position, child)| ([&path[..], &[position]].concat(), child)));
            Some((path, node))
        })
    }

    /// Returns the node's loops. Only a band has any.
    pub fn members(&self) -> &[Member] {
        match &self.kind {
            Kind::Band(band) => &band.members,
            _ => &[],
        }
    }
}

impl Kind {
    /// Returns isl's name for this kind of node.
    pub fn name(&self) -> &'static str {
        self.into()
    }
}
