//! Flow whose pairs are kept as a formula, because they have too many pieces.
//!
//! In `for (i …) { A[i + p] = …; A[i + q] = …; A[i + r] = …; … = A[i]; }` the last write before the read depends on the
//! order of `p`, `q`, `r` and 0. With `k` writes, each one is last in about `2^k` cases. "Before the read, and no other
//! write lies between" says the same in `k` clauses. This is the form of Pugh and Wonnacott ("An exact method for analysis
//! of value-based array data dependences", 1993), and here it is a [`Difference`].
//!
//! Nearly all flow has few pieces. So the analysis first subtracts outright, and starts again in this form when a set grows
//! too large.

use presburger::{Aff, Constraint, Difference, Error, Map, Result, Set};

use super::{Dependence, Dependences, Distance};
use crate::budget::{self, PROOF};
use crate::scop::ArrayId;

/// A dependence whose pairs may have exceptions, and then may be none at all.
pub(crate) type Factored = Dependence<Difference<Map>>;

/// How the points of one set are taken out of another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subtraction {
    /// Outright, but a result of many pieces counts as the end of the budget.
    WhileSmall,
    Outright,
    Deferred,
}

impl Subtraction {
    /// Runs `work` with outright subtraction while that is cheap, and otherwise again with deferred subtraction.
    pub fn cheapest<T>(work: impl Fn(Subtraction) -> Result<T>) -> Result<T> {
        match work(Subtraction::WhileSmall) {
            Err(Error::Budget) => work(Subtraction::Deferred),
            outcome => outcome,
        }
    }

    pub fn apply(self, points: &mut Difference<Set>, removed: &Set) -> Result<()> {
        const MOST_PIECES: usize = 100;
        if self == Subtraction::Deferred {
            return points.remove(removed);
        }
        *points = points.with_bound(points.bound().subtract(removed)?);
        let is_too_large = self == Subtraction::WhileSmall && points.bound().basic_set_count() > MOST_PIECES;
        if is_too_large { Err(Error::Budget) } else { Ok(()) }
    }
}

impl From<&Dependence> for Factored {
    fn from(dependence: &Dependence) -> Factored {
        dependence.with_pairs(dependence.pairs.clone().into())
    }
}

impl Factored {
    pub fn expand(&self) -> Result<Dependence> {
        Ok(self.with_pairs(self.pairs.expand()?))
    }
}

impl Dependences {
    /// Returns the flow on an array with all exceptions worked out, which may take exponential time.
    pub fn expanded_flow_on(&self, array: ArrayId) -> Result<&[Dependence]> {
        let expand = || {
            let mut flow = self.flow_on(array)?.iter().map(Factored::expand).collect::<Result<Vec<_>>>()?;
            flow.retain(|dependence| !dependence.pairs.is_empty());
            Ok(flow)
        };
        self.values[array].expanded_flow.get_or_init(|| budget::fresh(PROOF, expand)).as_deref().map_err(Clone::clone)
    }

    /// Does what [`Dependences::occurs`] does, for pairs with exceptions.
    pub fn difference_occurs(&self, pairs: &Difference<Map>) -> Result<bool> {
        match pairs.exceptions() {
            [] => self.occurs(pairs.bound()),
            _ => Ok(!self.some_pairs(pairs, &[])?.is_empty()),
        }
    }

    /// Returns the distance vector, or `None` if the dependence does not occur.
    ///
    /// A vector tells only which signs each distance takes, and whether it takes two values. So where there are exceptions, it
    /// is the vector of a few pieces that bear witness to these.
    pub fn factored_distance(&self, dependence: &Factored) -> Result<Option<Distance>> {
        let (pairs, ends) = (&dependence.pairs, dependence.ends());
        let vector = |pairs: Map| self.distance(&dependence.with_pairs(pairs));
        if pairs.exceptions().is_empty() {
            return self.occurs(pairs.bound())?.then(|| vector(pairs.bound().clone())).transpose();
        }
        let mut witnesses = self.some_pairs(pairs, &[])?;
        if witnesses.is_empty() {
            return Ok(None);
        }
        let shared = self.order.shared_depth(ends);
        for depth in dependence.carrier.unwrap_or(shared)..shared {
            let distance = self.order.distance(pairs.bound(), ends, depth);
            let differs_from =
                |value: Aff| [&distance - &value - 1, value - &distance - 1].map(Constraint::non_negative);
            let mut cases = vec![Constraint::zero(distance.clone())];
            cases.extend(differs_from(Aff::constant(0)));
            cases
                .extend(witnesses.wrap().fixed_value(&distance)?.map(Aff::constant).into_iter().flat_map(differs_from));
            for case in cases {
                witnesses = witnesses.union(&self.some_pairs(pairs, &[case])?)?;
            }
        }
        vector(witnesses).map(Some)
    }

    /// Returns some of the pairs that the context and the `constraints` allow, if there are any.
    fn some_pairs(&self, pairs: &Difference<Map>, constraints: &[Constraint]) -> Result<Map> {
        pairs.with_bound(pairs.bound().constrain(constraints)?.intersect_params(&self.scop.context)?).any_part()
    }
}
