//! Checks whether a new schedule respects every dependence, for all parameter values.
//!
//! The pairs of each dependence of the source are sorted by the order that the new schedule gives them. A pair is
//! violated unless its source still runs strictly first. For example, `interchange i j` turns the distance `(1, -1)`
//! into `(-1, 1)`, so all those pairs are violated. A violation is forgiven if it only reuses a temporary that can be
//! expanded, or if it only reorders a reduction and the script allows that. A vector loop also violates the pairs that it
//! carries, unless vectors keep their order.

use std::rc::Rc;

use indexmap::IndexMap;
use itertools::Itertools;
use presburger::{Aff, Bindings, Constraint, Map, Result, UnionMap};

use super::temporaries::Temporary;
use crate::scop::deps::{ArrayExpansion, Dependence, Dependences, LastWrites, LocatedPairs, Pair, Shown, distinct};
use crate::scop::flat::Wanted;
use crate::scop::{ArrayId, Ends, FlatSchedule, Form, LoopId, PlaceId, Scop, Tree};

/// The result of checking one schedule.
pub(crate) struct Legality {
    /// The dependences under the schedule of the source.
    source: Rc<Dependences>,
    violated: Vec<ViolatedPairs>,
    /// The variables with violated dependences that might be expanded.
    temporaries: IndexMap<ArrayId, Temporary>,
}

/// Pairs of a dependence whose source no longer runs first.
struct ViolatedPairs {
    dependence: Dependence,
    pairs: Map,
    /// Whether both ends now have the same time. Otherwise the sink runs first.
    is_tie: bool,
    /// Whether both ends are terms of a reduction, which the script allows to change places.
    is_reassociation: bool,
}

/// Returns those of the `pairs` that a vector loop carries, and whose order vectors do not keep.
fn in_one_vector(
    source: &Dependences,
    dependence: &Dependence,
    schedule: &FlatSchedule,
    places: Ends<PlaceId>,
    pairs: &Map,
) -> Result<Vec<Map>> {
    let shared = schedule.places[places.source].loops.iter().take(schedule.shared_depth(places)).enumerate();
    let is_broken = |id: LoopId| {
        schedule.loops[&id].form == Form::Vector && !source.survives_vectors(dependence, schedule, places, id)
    };
    let carried = |depth: usize| {
        let same_outer = (0..depth).map(|outer| Constraint::zero(schedule.distance(pairs, places, outer)));
        let later = Constraint::non_negative(schedule.distance(pairs, places, depth) - 1);
        pairs.constrain(&Vec::from_iter(same_outer.chain([later])))
    };
    shared.filter(|(_, id)| is_broken(**id)).map(|(depth, _)| carried(depth)).collect()
}

impl Legality {
    /// Checks `schedule` against the dependences of the `source`. If it `reassociates`, the terms of reductions may change places.
    pub fn new(source: Rc<Dependences>, schedule: &FlatSchedule, reassociates: bool) -> Result<Legality> {
        let mut violated = Vec::new();
        for dependence in distinct(source.memory()) {
            for LocatedPairs { places, pairs } in dependence.locate_in(schedule)? {
                let split = schedule.split_by_order(&pairs, places, Wanted::Backward)?;
                let backward = split.backward.into_iter().map(|backward| (backward.pairs, false));
                let tied = split.tied.into_iter().chain(in_one_vector(&source, dependence, schedule, places, &pairs)?);
                for (pairs, is_tie) in backward.chain(tied.map(|pairs| (pairs, true))) {
                    if source.occurs(&pairs)? {
                        let is_reassociation = reassociates && source.reduction(&[dependence]).is_some();
                        violated.push(ViolatedPairs {
                            dependence: dependence.clone(),
                            pairs,
                            is_tie,
                            is_reassociation,
                        });
                    }
                }
            }
        }
        let mut temporaries = IndexMap::new();
        for on_array in violated.chunk_by_mut(|a, b| a.dependence.array == b.dependence.array) {
            if on_array.iter().any(|it| !it.is_reassociation && source.is_between_computations(&it.dependence))
                && let Some(temporary) = Temporary::new(&source, on_array[0].dependence.array)?
            {
                // The last value of a temporary is saved at the source's last term, which then has to stay the last.
                on_array.iter_mut().for_each(|it| it.is_reassociation &= temporary.last_writes.is_empty());
                temporaries.insert(temporary.array, temporary);
            }
        }
        Ok(Legality { source, violated, temporaries })
    }

    pub fn scop(&self) -> &Scop {
        &self.source.scop
    }

    /// Returns whether the schedule is legal without expanding any variable.
    pub fn is_strictly_legal(&self) -> bool {
        self.violated.is_empty()
    }

    /// Returns whether the schedule is legal once the temporaries are expanded.
    pub fn is_legal(&self) -> bool {
        !self.violated.iter().any(|violated| self.is_essential(violated))
    }

    /// Returns whether all the pairs that make the schedule illegal are terms of reductions.
    pub fn only_reorders_reductions(&self) -> bool {
        let essential = self.violated.iter().filter(|violated| self.is_essential(violated));
        let dependences = Vec::from_iter(essential.map(|violated| &violated.dependence));
        dependences.chunk_by(|a, b| a.array == b.array).all(|on_array| self.source.reduction(on_array).is_some())
    }

    /// Returns the variables whose reductions a legal schedule sums in another order.
    pub fn reassociated(&self) -> impl Iterator<Item = ArrayId> {
        self.violated.iter().filter(|violated| violated.is_reassociation).map(|it| it.dependence.array).dedup()
    }

    /// Returns the variables that have to be private for the schedule to be legal. There are none if it is illegal
    /// anyway.
    pub fn private(&self) -> impl Iterator<Item = (ArrayId, bool)> {
        self.needed_temporaries().map(|temporary| (temporary.array, temporary.loses_last_value))
    }

    fn needed_temporaries(&self) -> impl Iterator<Item = &Temporary> {
        self.is_legal().then(|| self.temporaries.values()).into_iter().flatten()
    }

    /// Returns the smallest violated pair. Pairs that only reuse a temporary are considered only if there are no
    /// others.
    pub fn violation(&self, in_use: &Bindings) -> Result<Option<(Pair, bool)>> {
        let is_legal = self.is_legal();
        let mut pairs = Vec::new();
        for violated in self.violated.iter().filter(|violated| is_legal || self.is_essential(violated)) {
            let pair = self.source.smallest_pair(&violated.dependence, &violated.pairs, in_use)?;
            pairs.extend(pair.map(|pair| (pair, violated.is_tie)));
        }
        Ok(pairs.into_iter().min_by_key(|(pair, _)| pair.rank()))
    }

    /// Returns a pair among the `shown` instances that makes the schedule illegal.
    pub fn shown_violation(&self, in_use: &Bindings, shown: Shown) -> Result<Option<Pair>> {
        let essential = self.violated.iter().filter(|violated| self.is_essential(violated));
        let pairs = essential.map(|it| self.source.shown_pair(&it.dependence, &it.pairs, in_use, shown));
        pairs.filter_map(Result::transpose).next().transpose()
    }

    /// Returns what generated code must do about the temporaries under the legal schedule `tree`.
    pub fn storage(&self, tree: &Tree) -> Result<(Vec<ArrayExpansion>, Vec<LastWrites>)> {
        let (mut expansions, mut last_writes) = (Vec::new(), Vec::new());
        if self.needed_temporaries().next().is_none() {
            return Ok((expansions, last_writes));
        }
        let is_temporary = |array| self.temporaries.contains_key(&array);
        let after = Dependences::on_arrays(self.source.scop.clone(), tree, &[], &is_temporary)?;
        for temporary in self.temporaries.values() {
            let is_expanded = temporary.is_partly_shared || !self.keeps_flow(temporary, &after)?;
            if is_expanded {
                expansions.extend(temporary.expansions(&self.source));
            }
            let live_out = |dependences: &Dependences| -> Result<UnionMap> {
                dependences.live_out(temporary.array)?.iter().map(|(_, writes)| writes.expand()).collect()
            };
            if !temporary.last_writes.is_empty()
                && (is_expanded || !live_out(&self.source)?.is_equal(&live_out(&after)?)?)
            {
                last_writes.push(LastWrites { array: temporary.array, instances: temporary.last_writes.clone() });
            }
        }
        Ok((expansions, last_writes))
    }

    /// Returns whether every read of a temporary still gets its value from the same write, without any copies.
    fn keeps_flow(&self, temporary: &Temporary, after: &Dependences) -> Result<bool> {
        let before = self.source.expanded_flow_on(temporary.array)?;
        let mut users = after.users(temporary.array).into_iter().flat_map(|place| &after.order.places[place].values);
        // The flow does not show an uncertain write coming between, and it is slow to find under tile loops. In these cases
        // the lifetimes of the copies must not overlap at all.
        if before.iter().any(|flow| flow.may) || users.any(Aff::has_floor) {
            let mut violated = self.violated.iter().filter(|violated| violated.dependence.array == temporary.array);
            return Ok(violated.all(|violated| temporary.is_within_a_web(&violated.dependence))
                && temporary.has_iterations_to_itself(&self.source, &after.order)?);
        }
        let flows = [before, after.expanded_flow_on(temporary.array)?]
            .map(|flows| UnionMap::from_iter(flows.iter().map(|flow| flow.pairs.clone())));
        flows[0].is_equal(&flows[1])
    }

    /// Returns whether a violation is between computations and remains after expansion.
    fn is_essential(&self, violated: &ViolatedPairs) -> bool {
        self.source.is_between_computations(&violated.dependence)
            && !violated.is_reassociation
            && !self.temporaries.get(&violated.dependence.array).is_some_and(|it| it.removes(&violated.dependence))
    }
}
