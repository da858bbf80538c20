//! Decides whether the iterations of a loop can run in parallel, and what prevents it if they cannot.
//!
//! A loop is parallel if it carries no dependence. Otherwise each array on which it carries one is examined. The
//! dependences may all belong to a reduction, or privatisation may remove them because no value passes from one
//! iteration to another. In `for (i …) { t = A[i]; s += t * t; }` the loop carries dependences on both `t` and `s`, but
//! `t` can be private and `s` is a reduction. Any other carried dependence makes the loop sequential.

use presburger::Result;
use serde::{Deserialize, Serialize};

use super::privatisation::Privatisation;
use super::{Dependence, DependenceKind, Dependences, ReductionOperator, reduction};
use crate::scop::{ArrayId, LoopId, PlaceId};

/// How parallel a loop is, from the best case to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Parallelism {
    Parallel,
    /// The loop is parallel once each iteration has its own copy of some variables.
    Private,
    /// The loop is parallel if the terms of its reductions may be reordered.
    Reduction,
    Sequential,
    /// It carries dependences, and the budget ran out before it was known whether privatisation removes them.
    Unknown,
}

/// What the dependences say about running one loop in parallel.
#[derive(Clone, Default)]
pub(crate) struct Verdict {
    /// The variables of which each iteration already has its own copies, because they are declared in the loop or
    /// expanded.
    pub local: Vec<ArrayId>,
    /// The temporaries that must be privatised. Each iteration writes them before it reads them.
    pub private: Vec<ArrayId>,
    /// Those of `private` whose values from the last iteration are used after the loop.
    pub last_private: Vec<ArrayId>,
    /// The arrays that the iterations only accumulate into.
    pub reductions: Vec<(ArrayId, ReductionOperator)>,
    /// The arrays for which it is not known whether each iteration can have its own copy.
    pub undecided: Vec<ArrayId>,
    /// A dependence that the loop carries, and that is neither part of a reduction nor removed by privatisation.
    pub obstacle: Option<Dependence>,
    /// More such dependences, as certain as the first, for when that has no pair at some parameter values.
    pub other_obstacles: Vec<Dependence>,
}

/// Which dependences a verdict names as the reason why a loop is sequential.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacles {
    /// Any that are at hand, for a caller that shows no reason.
    Any,
    /// Those along which values flow, if there are such. Finding them can take much longer than the verdict.
    Telling,
}

impl Verdict {
    pub fn parallelism(&self) -> Parallelism {
        match self {
            Verdict { obstacle: Some(_), .. } => Parallelism::Sequential,
            Verdict { undecided, .. } if !undecided.is_empty() => Parallelism::Unknown,
            Verdict { reductions, .. } if !reductions.is_empty() => Parallelism::Reduction,
            Verdict { private, .. } if !private.is_empty() => Parallelism::Private,
            _ => Parallelism::Parallel,
        }
    }
}

impl Dependences {
    /// Returns whether the loop carries no RAW, WAR or WAW dependence at all.
    pub fn carries_nothing(&self, id: LoopId) -> Result<bool> {
        Ok(self.first_occurring(self.carried_by(id))?.is_none())
    }

    /// Decides whether the loop can run in parallel. Dependences of bookkeeping statements do not count.
    pub fn verdict(&self, id: LoopId, wanted: Obstacles) -> Result<Verdict> {
        let carried = Vec::from_iter(self.carried_by(id).filter(|dependence| self.is_between_computations(dependence)));
        let mut verdict = Verdict::default();
        for array in self.expanded_in(id).into_iter().filter(|array| carried.iter().all(|it| it.array != *array)) {
            match self.privatisation(array, id) {
                Privatisation::Private => verdict.local.push(array),
                Privatisation::Unknown => verdict.undecided.push(array),
                Privatisation::LastPrivate | Privatisation::Impossible => {}
            }
        }
        let mut obstacles = Vec::new();
        for on_array in carried.chunk_by(|a, b| a.array == b.array) {
            let array = on_array[0].array;
            if self.first_occurring(on_array.iter().copied())?.is_none() {
                continue;
            }
            if let Some(operator) = self.reduction(on_array) {
                verdict.reductions.push((array, operator));
                continue;
            }
            match self.privatisation(array, id) {
                Privatisation::Unknown => verdict.undecided.push(array),
                Privatisation::Private => verdict.private.push(array),
                Privatisation::LastPrivate => {
                    verdict.private.push(array);
                    verdict.last_private.push(array);
                }
                Privatisation::Impossible => {
                    // The verdict stands without the flow, which only gives a better reason for it.
                    let is_at_hand = wanted == Obstacles::Telling
                        && self.flow_on(array).is_ok_and(|flow| flow.iter().all(|it| it.pairs.exceptions().is_empty()));
                    let flow = if is_at_hand { self.expanded_flow_on(array).unwrap_or_default() } else { &[] };
                    let flow = flow.iter().filter(|flow| self.order.carrying_loop(flow) == Some(id));
                    obstacles.extend(flow.chain(on_array.iter().copied()));
                }
            }
        }
        // The obstacle that is reported should be the most convincing one: a certain dependence that is no reduction.
        // RAW comes last, because a RAW pair that is not also a flow pair would wrongly suggest that a value passes.
        obstacles.sort_by_key(|&obstacle| {
            (obstacle.may, self.reduction(&[obstacle]).is_some(), obstacle.kind == DependenceKind::Raw, obstacle.kind)
        });
        if let Some(first) = self.first_occurring(obstacles.iter().copied())? {
            let later = obstacles.into_iter().skip_while(|&other| !std::ptr::eq(other, first)).skip(1);
            verdict.other_obstacles = later.filter(|other| other.may == first.may).cloned().collect();
            verdict.obstacle = Some(first.clone());
        }
        Ok(verdict)
    }

    /// Returns the expanded arrays that the loop uses.
    fn expanded_in(&self, id: LoopId) -> Vec<ArrayId> {
        let expanded = self.references.iter().filter(|reference| reference.storage.expansion.is_some());
        let inside = expanded.filter(|reference| self.is_inside(reference.place, id));
        let mut arrays = Vec::from_iter(inside.map(|reference| reference.storage.array));
        arrays.dedup();
        arrays
    }

    pub(super) fn is_inside(&self, place: PlaceId, id: LoopId) -> bool {
        self.order.places[place].loops.contains(&id)
    }

    /// Returns the operator if both ends of all these dependences are targets of reductions with one operator.
    pub fn reduction(&self, dependences: &[&Dependence]) -> Option<ReductionOperator> {
        let ends = dependences.iter().flat_map(|dependence| [dependence.references.source, dependence.references.sink]);
        let mut ends = Vec::from_iter(ends);
        ends.sort();
        ends.dedup();
        let mut operators = ends.into_iter().map(|id| {
            let target = Some(&self.references[id]).filter(|reference| reference.writes)?;
            let reduction = reduction::of(&self.scop.statements[self.statement_of(target)])?;
            (target.reads == reduction.reads).then_some(reduction.operator)
        });
        let first = operators.next()??;
        operators.all(|operator| operator == Some(first)).then_some(first)
    }
}
