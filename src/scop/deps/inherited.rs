//! Carries the flow of values over from the source to a legal schedule.
//!
//! A legal schedule gives each read the same write as the source does. So the pairs stay, and only the loops that carry
//! them have to be found. That is far cheaper than a search for the last write under tile loops.

use presburger::Result;

use super::analysis::{Accesses, Flow};
use super::{Dependence, DependenceKind, Dependences, LocatedPairs};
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
            let place = &self.order.places[own.place];
            let reads = if place.is_whole { reads.clone() } else { reads.intersect_domain(&place.instances)? };
            flow.live_in.extend((!reads.is_empty()).then_some((read, reads)));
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
            for (id, place) in self.order.places.iter_enumerated() {
                let Some(write) = self.counterpart(source, *before, id) else { continue };
                let writes = if place.is_whole { writes.clone() } else { writes.intersect_domain(&place.instances)? };
                live.extend((!writes.is_empty()).then_some((write, writes)));
            }
        }
        Ok(Some(live))
    }

    fn located(&self, source: &Dependences, before: &Dependence, read: RefId) -> Result<Vec<Dependence>> {
        let mut located = Vec::new();
        for LocatedPairs { places, pairs } in before.locate_in(&self.order)? {
            let write = self.counterpart(source, before.references.source, places.source);
            let is_connected = |&write: &RefId| self.references[write].storage == self.references[read].storage;
            let Some(write) = write.filter(is_connected).filter(|_| places.sink == self.place_of(read)) else {
                continue;
            };
            for CarriedPairs { carrier, pairs } in self.order.split_by_order(&pairs, places, Wanted::Forward)?.forward {
                located.push(self.dependence(DependenceKind::Flow, Ends { source: write, sink: read }, carrier, pairs));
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
