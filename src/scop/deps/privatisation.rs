//! Decides whether each iteration of a loop can have its own copy of a variable.
//!
//! It can if no value enters an iteration from outside it, and none leaves any iteration but the last. In
//! `for (i …) { t = A[i]; B[i] = t; }` each read of `t` gets the value of its own iteration. With the two statements
//! swapped it gets that of the iteration before, and `t` has to be shared.

use presburger::{Constraint, Map, Result, Set};

use super::{Dependence, Dependences, Factored};
use crate::budget::{self, PICTURE};
use crate::scop::{ArrayId, Ends, LoopId, RefId};

/// Whether each iteration of a loop can be given its own copy of an array.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Privatisation {
    /// Some value enters an iteration from outside it, or leaves an iteration other than the last.
    Impossible,
    /// No value enters or leaves any iteration, as OpenMP's `private` requires.
    Private,
    /// Only values of the last iteration are used afterwards, as OpenMP's `lastprivate` allows.
    LastPrivate,
    Unknown,
}

impl Dependences {
    /// Decides from the flow of values whether each iteration of the loop can have its own copy of the array.
    pub(super) fn privatisation(&self, array: ArrayId, id: LoopId) -> Privatisation {
        // One hard array must leave enough of the budget for the verdicts on the others.
        let by_flow = || budget::attempt(PICTURE, || self.privatisation_by_flow(array, id));
        let by_witness = || {
            let is_exposed = budget::attempt(PICTURE / 10, || self.has_exposed_read(array, id))?;
            is_exposed.then_some(Privatisation::Impossible)
        };
        let found = match self.source {
            _ if self.scop.arrays[array].is_pinned => Some(Privatisation::Impossible),
            // The flow is taken over from the source, which is cheaper than any search under tile loops.
            Some(_) => by_flow().or_else(by_witness),
            None => by_witness().or_else(by_flow),
        };
        found.unwrap_or(Privatisation::Unknown)
    }

    fn privatisation_by_flow(&self, array: ArrayId, id: LoopId) -> Result<Privatisation> {
        let is_in_loop =
            |reference: RefId| self.array_of(reference) == array && self.is_inside(self.place_of(reference), id);
        let depth = self.order.loops[&id].depth;
        let stays_in_iteration =
            |flow: &Factored| flow.references.both(is_in_loop) && flow.carrier.is_none_or(|carrier| carrier > depth);
        let crossing = Vec::from_iter(self.flow_on(array)?.iter().filter(|flow| !stays_in_iteration(flow)));

        // No value may enter an iteration, either from elsewhere in the region or from before it.
        let entering = crossing.iter().map(|flow| (flow.references.sink, &flow.pairs));
        let entering = entering.chain(self.live_in(array)?.iter().map(|(reference, reads)| (*reference, reads)));
        for (_, reads) in entering.filter(|(read, _)| is_in_loop(*read)) {
            if self.difference_occurs(reads)? {
                return Ok(Privatisation::Impossible);
            }
        }

        // A value may leave only from the last iteration, and only if it is certain to be written there. For a scalar that
        // is written under a condition, OpenMP can find the last iteration that does. An array that the loop never reads
        // is a result and not a temporary, so none of its values may leave.
        let live_out = self.live_out(array)?;
        let leaving = crossing.iter().map(|flow| (flow.references.source, &flow.pairs));
        let leaving = leaving.chain(live_out.iter().map(|(reference, writes)| (*reference, writes)));
        let variable = &self.scop.arrays[array];
        let is_temporary = variable.is_substituted
            || self.references_to(array).any(|(read, reference)| is_in_loop(read) && reference.reads > 0);
        let mut privatisation = Privatisation::Private;
        for (write, instances) in leaving.filter(|(write, _)| is_in_loop(*write)) {
            if self.difference_occurs(instances)? {
                let is_last = match self.references[write].may {
                    true => variable.extent.dims() == 0,
                    false => {
                        self.is_last_iteration(write, instances.bound(), id)?
                            || !instances.exceptions().is_empty()
                                && self.is_last_iteration(write, &instances.expand()?, id)?
                    }
                };
                if !is_temporary || !is_last {
                    return Ok(Privatisation::Impossible);
                }
                privatisation = Privatisation::LastPrivate;
            }
        }
        Ok(privatisation)
    }

    /// Looks for an upward-exposed read, which is one that no write of its own iteration precedes. One such instance
    /// rules out privatisation, and is far cheaper to find than the flow into all of them.
    fn has_exposed_read(&self, array: ArrayId, id: LoopId) -> Result<bool> {
        // Otherwise an exposed read may get no value at all, and only the flow tells.
        let always_has_value = self.scop.arrays[array].declared_depth.is_none()
            && self.references_to(array).all(|(_, reference)| !reference.kills);
        let depth = self.order.loops[&id].depth;
        let is_in_iteration = |raw: &&Dependence| {
            self.is_inside(raw.ends().source, id) && raw.carrier.is_none_or(|carrier| carrier > depth)
        };
        for (read, reference) in self.references_to(array).filter(|_| always_has_value) {
            if reference.reads == 0 || !self.is_inside(reference.place, id) || self.feed_of(read).is_some() {
                continue;
            }
            let reads = reference.relation.domain()?;
            let mut preceded = Set::empty(reads.space().clone());
            for raw in self.raw_into(read).filter(is_in_iteration) {
                preceded = preceded.union(&raw.pairs.range()?)?;
            }
            if !reads.intersect_params(&self.scop.context)?.is_subset(&preceded)? {
                return Ok(true);
            }
        }
        Ok(false)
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
