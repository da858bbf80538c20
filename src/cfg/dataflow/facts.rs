//! The members of data-flow sets.

use std::rc::Rc;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::cfg::code::{Piece, VariableId};
use crate::cfg::ids::BlockId;

index_vec::define_index_type! {
    /// A position in a [`FactTable`].
    pub(crate) struct FactId = u32;
}

/// A line of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Site {
    pub block: BlockId,
    pub line: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    /// The variable is live. In the KILL set of constant propagation, it loses its constant.
    Variable(VariableId),
    /// An assignment. Without a site, it stands for the value that the variable has when the procedure starts.
    Definition(VariableId, Option<Site>),
    Expression(Vec<Piece>),
    Constant(VariableId, i128),
}

impl Fact {
    /// Yields the variables by whose assignment the fact ceases to hold.
    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        let (own, pieces) = match self {
            Fact::Variable(variable) | Fact::Definition(variable, _) | Fact::Constant(variable, _) => {
                (Some(*variable), &[][..])
            }
            Fact::Expression(pieces) => (None, &pieces[..]),
        };
        own.into_iter().chain(pieces.iter().filter_map(|piece| match piece {
            Piece::Variable(variable) => Some(*variable),
            Piece::Text(_) => None,
        }))
    }
}

/// A set, as a sorted list. Most sets are a small part of all facts, and most stay the same from round to round.
pub(crate) type Facts = Rc<[FactId]>;

pub(super) fn set_of(facts: impl IntoIterator<Item = FactId>) -> Facts {
    facts.into_iter().sorted_unstable().dedup().collect()
}

pub(super) fn union(a: impl IntoIterator<Item = FactId>, b: &[FactId]) -> Facts {
    a.into_iter().merge(b.iter().copied()).dedup().collect()
}

pub(super) fn intersection(a: &[FactId], b: &[FactId]) -> Facts {
    a.iter().merge_join_by(b, Ord::cmp).filter_map(|pair| Some(*pair.both()?.0)).collect()
}

#[derive(Default)]
pub(crate) struct FactTable(IndexSet<Fact, FxBuildHasher>);

impl FactTable {
    pub(super) fn intern(&mut self, fact: Fact) -> FactId {
        self.0.insert_full(fact).0.into()
    }

    pub fn id(&self, fact: &Fact) -> Option<FactId> {
        self.0.get_index_of(fact).map(FactId::new)
    }

    pub fn iter(&self) -> impl Iterator<Item = (FactId, &Fact)> {
        self.0.iter().enumerate().map(|(position, fact)| (position.into(), fact))
    }
}

impl std::ops::Index<FactId> for FactTable {
    type Output = Fact;

    fn index(&self, id: FactId) -> &Fact {
        &self.0[id.index()]
    }
}
