//! Finds the writes whose values may be seen after the region.
//!
//! They are what is left when every write that a certain write or a kill follows is taken out. Of
//! `for (i = 0; i < n; i++) S: x = A[i];` only `S(n - 1)` is left.

use presburger::{Difference, Map, Result};

use super::Dependences;
use super::analysis::Accesses;
use super::factored::Subtraction;
use crate::budget::{self, PROOF};
use crate::scop::{ArrayId, Ends, RefId};

impl Dependences {
    /// Returns the live-out writes to an array, as maps from instances to elements.
    pub fn live_out(&self, array: ArrayId) -> Result<&[(RefId, Difference<Map>)]> {
        let search = || Subtraction::cheapest(|subtraction| self.unhidden_writes(array, subtraction));
        let compute = || self.inherited_live_out(array)?.map_or_else(search, Ok);
        self.values[array].live_out.get_or_init(|| budget::fresh(PROOF, compute)).as_deref().map_err(Clone::clone)
    }

    fn unhidden_writes(&self, array: ArrayId, subtraction: Subtraction) -> Result<Accesses> {
        let mut live = Vec::new();
        for (id, reference) in self.references_to(array).filter(|it| it.1.writes && self.scop.arrays[array].live_out) {
            let write = reference.per_element()?;
            let mut surviving = Difference::from(write.instances);
            let write = write.reference;
            for (_, later) in self.references_to(array).filter(|it| it.1.storage == write.storage && it.1.overwrites) {
                let is_earlier = later.place < write.place
                    && self.order.places[later.place].leaf != self.order.places[write.place].leaf
                    && self.order.shared_depth(Ends { source: write.place, sink: later.place }) == 0;
                if is_earlier || surviving.bound().is_empty() {
                    continue;
                }
                for overwritten in self.forward_conflicts(&write, later)?.iter().rev() {
                    subtraction.apply(&mut surviving, &overwritten.pairs.domain()?)?;
                }
            }
            if !surviving.bound().is_empty() {
                live.push((id, reference.restricted(&surviving)?));
            }
        }
        Ok(live)
    }
}
