//! The abstract syntax tree of generated code.
//!
//! In all its expressions, dimension `k` is the variable of the `k`-th enclosing loop.

use presburger::{Aff, Constraint, Int, Space};

use crate::scop::LoopId;
use crate::scop::loop_bounds::Bound;

pub(super) enum Code {
    For(Box<ForHeader>, Vec<Code>),
    If {
        conditions: Vec<Condition>,
        then: Vec<Code>,
        otherwise: Vec<Code>,
    },
    /// Executes one instance of the statement with this space. The expressions are the values of its iterators.
    Run(Space, Vec<Aff>),
}

/// A disjunction of conjunctions. Most conditions are a single constraint.
pub(super) type Condition = Vec<Vec<Constraint>>;

pub(super) struct ForHeader {
    pub name: String,
    /// The loop of the schedule. It is `None` for a loop over instances that the schedule leaves unordered.
    pub id: Option<LoopId>,
    pub start: Bound,
    /// The last value, inclusive. It is `None` if the loop does not end.
    pub end: Option<Bound>,
    /// The step, which is negative for a loop that counts down.
    pub step: Int,
    pub is_vector: bool,
}

impl ForHeader {
    /// Returns the loop that runs through the negatives of this loop's values.
    pub fn mirrored(self) -> ForHeader {
        let negated = |bound: Bound| bound.map(&|value| -value);
        ForHeader { start: negated(self.start), end: self.end.map(negated), step: -self.step, ..self }
    }
}
