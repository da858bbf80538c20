//! Generated code as a tree. In its expressions, dimension `k` is the variable of the `k`-th enclosing loop.

use presburger::{Aff, Constraint, Int, Space};

use crate::scop::LoopId;

pub(super) enum Code {
    For(Box<Loop>, Vec<Code>),
    If {
        conditions: Vec<Condition>,
        then: Vec<Code>,
        otherwise: Vec<Code>,
    },
    /// An instance of the statement with this tuple, given the values of its iterators.
    Run(Space, Vec<Aff>),
}

/// Alternatives, each a conjunction. Most are a single constraint.
pub(super) type Condition = Vec<Vec<Constraint>>;

pub(super) struct Loop {
    pub name: String,
    /// `None` for a loop over instances that the schedule leaves unordered.
    pub id: Option<LoopId>,
    pub start: Bound,
    /// The last value, inclusive.
    pub end: Option<Bound>,
    /// Negative for a loop that counts down.
    pub step: Int,
}

impl Loop {
    /// The loop over the negatives of its values.
    pub fn mirrored(self) -> Loop {
        let negated = |bound: Bound| bound.map(&|value| -value);
        Loop { start: negated(self.start), end: self.end.map(negated), step: -self.step, ..self }
    }
}

/// The loosest of some alternatives, each the tightest of its values: a lower bound is a minimum of maxima.
#[derive(Clone, PartialEq)]
pub(super) struct Bound(pub Vec<Vec<Aff>>);

impl Bound {
    pub fn map(&self, change: &dyn Fn(&Aff) -> Aff) -> Bound {
        Bound(self.0.iter().map(|values| values.iter().map(change).collect()).collect())
    }

    pub fn values(&self) -> impl Iterator<Item = &Aff> {
        self.0.iter().flatten()
    }
}
