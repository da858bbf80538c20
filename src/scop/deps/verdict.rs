//! Decides whether the iterations of a loop can run in parallel, and what prevents it if they cannot.
//!
//! A loop is parallel if it carries no dependence. Otherwise each array on which it carries one is examined. The
//! dependences may all belong to a reduction, or privatisation may remove them because no value passes from one
//! iteration to another. In `for (i …) { t = A[i]; s += t * t; }` the loop carries dependences on both `t` and `s`, but
//! `t` can be private and `s` is a reduction. Any other carried dependence makes the loop sequential.

use presburger::{Constraint, Map, Result};
use serde::{Deserialize, Serialize};

use super::{Dependence, DependenceKind, Dependences, ReductionOperator, reduction};
use crate::scop::{ArrayId, Ends, LoopId, PlaceId, RefId};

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
    /// A dependence that the loop carries, and that is neither part of a reduction nor removed by privatisation.
    pub obstacle: Option<Dependence>,
    /// More such dependences, as certain as the first, for when that has no pair at some parameter values.
    pub other_obstacles: Vec<Dependence>,
}

/// Whether each iteration of a loop can be given its own copy of an array.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Privatisation {
    /// Some value enters an iteration from outside it, or leaves an iteration other than the last.
    Impossible,
    /// No value enters or leaves any iteration, as OpenMP's `private` requires.
    Private,
    /// Only values of the last iteration are used afterwards, as OpenMP's `lastprivate` allows.
    LastPrivate,
}

impl Verdict {
    pub fn parallelism(&self) -> Parallelism {
        match self {
            Verdict { obstacle: Some(_), .. } => Parallelism::Sequential,
            Verdict { reductions, .. } if !reductions.is_empty() => Parallelism::Reduction,
            Verdict { private, .. } if !private.is_empty() => Parallelism::Private,
            _ => Parallelism::Parallel,
        }
    }
}

impl Dependences {
    /// Returns whether the loop carries no RAW, WAR or WAW dependence at all.
    pub fn carries_nothing(&self, id: LoopId) -> Result<bool> {
        Ok(self.first_occurring(self.carried(self.memory(), id))?.is_none())
    }

    /// Decides whether the loop can run in parallel. Dependences of bookkeeping statements do not count.
    pub fn verdict(&self, id: LoopId) -> Result<Verdict> {
        let carried = self.carried(self.memory(), id).filter(|dependence| self.is_between_computations(dependence));
        let carried = Vec::from_iter(carried);
        let mut verdict = Verdict { local: self.local_arrays(id, &carried)?, ..Verdict::default() };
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
            match self.privatisation(array, id)? {
                Privatisation::Private => verdict.private.push(array),
                Privatisation::LastPrivate => {
                    verdict.private.push(array);
                    verdict.last_private.push(array);
                }
                Privatisation::Impossible => {
                    let flow = self.carried(self.flow()?, id).filter(|flow| flow.array == array);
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

    /// Returns the expanded arrays in the loop of which no copy is used outside a single iteration.
    fn local_arrays(&self, id: LoopId, carried: &[&Dependence]) -> Result<Vec<ArrayId>> {
        let inside = self.references.iter().filter(|reference| self.is_inside(reference.place, id));
        let expanded = inside.filter(|reference| reference.storage.expansion.is_some());
        let mut arrays = Vec::from_iter(expanded.map(|reference| reference.storage.array));
        arrays.dedup();
        let mut local = Vec::new();
        for array in arrays {
            let is_carried = carried.iter().any(|dependence| dependence.array == array);
            if !is_carried && self.privatisation(array, id)? == Privatisation::Private {
                local.push(array);
            }
        }
        Ok(local)
    }

    /// Returns those of `dependences` that the loop carries.
    pub(super) fn carried<'a>(
        &'a self,
        dependences: &'a [Dependence],
        id: LoopId,
    ) -> impl Iterator<Item = &'a Dependence> {
        dependences.iter().filter(move |dependence| self.order.carrying_loop(dependence) == Some(id))
    }

    fn is_inside(&self, place: PlaceId, id: LoopId) -> bool {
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

    /// Decides from the flow of values whether each iteration of the loop can have its own copy of the array.
    pub(super) fn privatisation(&self, array: ArrayId, id: LoopId) -> Result<Privatisation> {
        if self.scop.arrays[array].is_pinned {
            return Ok(Privatisation::Impossible);
        }
        let is_in_loop =
            |reference: RefId| self.array_of(reference) == array && self.is_inside(self.place_of(reference), id);
        let depth = self.order.loops[&id].depth;
        let stays_in_iteration =
            |flow: &Dependence| flow.references.both(is_in_loop) && flow.carrier.is_none_or(|carrier| carrier > depth);
        let crossing =
            Vec::from_iter(self.flow()?.iter().filter(|flow| flow.array == array && !stays_in_iteration(flow)));

        // No value may enter an iteration, either from elsewhere in the region or from before it.
        if self.first_occurring(crossing.iter().copied().filter(|flow| is_in_loop(flow.references.sink)))?.is_some() {
            return Ok(Privatisation::Impossible);
        }
        for (_, reads) in self.live_in()?.iter().filter(|(reference, _)| is_in_loop(*reference)) {
            if self.occurs(reads)? {
                return Ok(Privatisation::Impossible);
            }
        }

        // A value may leave only from the last iteration, and only if it is certain to be written there. For a scalar that
        // is written under a condition, OpenMP can find the last iteration that does. An array that the loop never reads
        // is a result and not a temporary, so none of its values may leave.
        let live_out = self.live_out(&|other| other == array)?;
        let leaving = crossing.iter().map(|flow| (flow.references.source, &flow.pairs));
        let leaving = leaving.chain(live_out.iter().map(|(reference, writes)| (*reference, writes)));
        let variable = &self.scop.arrays[array];
        let is_temporary = variable.is_substituted
            || self.references.iter_enumerated().any(|(read, reference)| is_in_loop(read) && reference.reads > 0);
        let mut privatisation = Privatisation::Private;
        for (write, instances) in leaving.filter(|(write, _)| is_in_loop(*write)) {
            if self.occurs(instances)? {
                let is_last = match self.references[write].may {
                    true => variable.extent.dims() == 0,
                    false => self.is_last_iteration(write, instances, id)?,
                };
                if !is_temporary || !is_last {
                    return Ok(Privatisation::Impossible);
                }
                privatisation = Privatisation::LastPrivate;
            }
        }
        Ok(privatisation)
    }

    /// Returns whether the instances of `reference` in the domain of `writes` all run in the last iteration of the
    /// loop.
    fn is_last_iteration(&self, reference: RefId, writes: &Map, id: LoopId) -> Result<bool> {
        let (writers, depth) = (writes.domain()?, self.order.loops[&id].depth);
        for other in self.order.places.indices().filter(|&place| self.is_inside(place, id)) {
            let pairs = Map::from_domain_and_range(&writers, &self.order.places[other].instances)?;
            let places = Ends { source: self.place_of(reference), sink: other };
            let distance = |depth| self.order.distance(&pairs, places, depth);
            let same_outer = (0..depth).map(|outer| Constraint::zero(distance(outer)));
            let later = Vec::from_iter(same_outer.chain([Constraint::non_negative(distance(depth) - 1)]));
            if self.occurs(&pairs.constrain(&later)?)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
