//! Carries the flow of values over from the source to a legal schedule.
//!
//! A legal schedule gives each read the same write as the source does. So the pairs stay, and only the loops that carry
//! them have to be found. That is far cheaper than a search for the last write under tile loops.

use presburger::{Difference, Map, Result};

use super::analysis::{Accesses, Flow};
use super::{DependenceKind, Dependences, Factored, LocatedPairs};
use crate::scop::flat::{CarriedPairs, Wanted};
use crate::scop::{ArrayId, Ends, PlaceId, RefId};

impl Dependences {
    /// Tells whether all flow is known to be the same as in the source.
    pub fn has_flow_of_source(&self) -> bool {
        self.source.is_some() && self.references.iter().all(|reference| !reference.kills && !reference.may)
    }

    /// Adds the flow into `read` that the source has. Returns `false`, and adds nothing, if that may not be the same.
    pub(super) fn inherit_flow_into(&self, read: RefId, flow: &mut Flow) -> Result<bool> {
        let (Some(source), own) = (&self.source, &self.references[read]) else { return Ok(false) };
        let array = own.storage.array;
        let is_same_read = |other: RefId| self.counterpart(source, other, own.place) == Some(read);
        let flows = Vec::from_iter(source.flow_on(array)?.iter().filter(|flow| is_same_read(flow.references.sink)));
        // Steps move kills to the end, and an uncertain write may now come between.
        let has_kills = self.references_to(array).any(|(_, other)| other.kills && other.storage == own.storage);
        if has_kills && own.storage.expansion.is_none() || flows.iter().any(|flow| flow.may) {
            return Ok(false);
        }
        for before in flows {
            flow.dependences.append(&mut self.located(source, before, read)?);
        }
        for (_, reads) in source.live_in(array)?.iter().filter(|(other, _)| is_same_read(*other)) {
            flow.live_in.extend(self.at_place(read, reads)?);
        }
        Ok(true)
    }

    /// Returns the source's live-out writes to an array, if the same writes are known to come last.
    pub(super) fn inherited_live_out(&self, array: ArrayId) -> Result<Option<Accesses>> {
        // With copies of some variables, the schedule may reorder the writes to others whose last values are saved.
        let is_plain = self.references.iter().all(|reference| reference.storage.expansion.is_none())
            && self.references_to(array).all(|(_, reference)| !reference.kills);
        let Some(source) = self.source.as_ref().filter(|_| is_plain) else { return Ok(None) };
        let mut live = Vec::new();
        for (before, writes) in source.live_out(array)? {
            for write in self.order.places.indices().filter_map(|place| self.counterpart(source, *before, place)) {
                live.extend(self.at_place(write, writes)?);
            }
        }
        Ok(Some(live))
    }

    /// Returns those `accesses` of a statement that are made at the place of `reference`, if there are any.
    fn at_place(&self, reference: RefId, accesses: &Difference<Map>) -> Result<Option<(RefId, Difference<Map>)>> {
        let (place, all) = (&self.order.places[self.place_of(reference)], accesses.bound());
        let own = if place.is_whole { all.clone() } else { all.intersect_domain(&place.instances)? };
        Ok((!own.is_empty()).then(|| (reference, accesses.with_bound(own))))
    }

    fn located(&self, source: &Dependences, before: &Factored, read: RefId) -> Result<Vec<Factored>> {
        let mut located = Vec::new();
        for LocatedPairs { places, pairs } in before.with_pairs(before.pairs.bound().clone()).locate_in(&self.order)? {
            let write = self.counterpart(source, before.references.source, places.source);
            let is_connected = |&write: &RefId| self.references[write].storage == self.references[read].storage;
            let Some(write) = write.filter(is_connected).filter(|_| places.sink == self.place_of(read)) else {
                continue;
            };
            for CarriedPairs { carrier, pairs } in self.order.split_by_order(&pairs, places, Wanted::Forward)?.forward {
                let bound = self.dependence(DependenceKind::Flow, Ends { source: write, sink: read }, carrier, pairs);
                located.push(bound.with_pairs(before.pairs.with_bound(bound.pairs.clone())));
            }
        }
        Ok(located)
    }

    /// Returns the reference at `place` that stands for the same accesses as the source's reference `other`.
    fn counterpart(&self, source: &Dependences, other: RefId, place: PlaceId) -> Option<RefId> {
        let other = &source.references[other];
        if source.statement_of(other) != self.order.places[place].statement {
            return None;
        }
        let mut own = self.references_to(other.storage.array);
        own.find(|(_, own)| (own.place, &own.accesses, own.may) == (place, &other.accesses, other.may)).map(|it| it.0)
    }
}
