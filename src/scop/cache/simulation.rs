//! Plays the accesses of a run through the cache.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use presburger::Result;

use super::addresses::Addresses;
use super::geometry::Geometry;
use super::lru::Lru;
use crate::budget;
use crate::scop::ArrayId;
use crate::scop::run::{Instances, Run};

/// The number of accesses to one array so far, and how many of them missed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub accesses: u64,
    pub misses: u64,
}

/// The element that one access touched, and whether it was in the cache.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AccessOutcome {
    pub array: ArrayId,
    pub index: Vec<i64>,
    pub is_hit: bool,
}

/// A simulation in progress. It can only go forwards.
pub(crate) struct Simulation {
    addresses: Rc<Addresses>,
    instances: Instances,
    cache: Lru,
    pub steps_done: u64,
    pub tallies: IndexVec<ArrayId, Tally>,
    /// The accesses of the step at which `run_until` stopped.
    pub latest: Vec<AccessOutcome>,
}

impl Simulation {
    /// Starts a simulation with an empty cache.
    pub fn new(addresses: Rc<Addresses>, run: &Run) -> Result<Simulation> {
        let Geometry { lines, ways, .. } = addresses.geometry;
        let (cache, tallies) = (Lru::new(lines / ways, ways), index_vec![Tally::default(); addresses.elements.len()]);
        let instances = budget::within(budget::PROOF, || run.instances())?;
        Ok(Simulation { addresses, instances, cache, steps_done: 0, tallies, latest: Vec::new() })
    }

    /// Continues until `end` steps are done or the run is over. In a long run, `progress` is called now and then with
    /// the fraction that is done.
    pub fn run_until(&mut self, end: u64, progress: &dyn Fn(f32)) -> Result<()> {
        const STEPS_BETWEEN_REPORTS: u64 = 1 << 20;
        while self.steps_done < end {
            self.latest.clear();
            let Some((statement, point)) = budget::within(budget::PROOF, || self.instances.next_instance())? else {
                break;
            };
            self.steps_done += 1;
            for access in &self.addresses.accesses[statement] {
                if access.conditions.iter().any(|condition| condition.holds(point)) {
                    let is_hit = self.cache.touch(self.addresses.line(access.address.evaluate(point)));
                    let tally = &mut self.tallies[access.array];
                    tally.accesses += 1;
                    tally.misses += u64::from(!is_hit);
                    if self.steps_done == end {
                        let index = access.subscripts.iter().map(|subscript| subscript.evaluate(point)).collect();
                        self.latest.push(AccessOutcome { array: access.array, index, is_hit });
                    }
                }
            }
            if self.steps_done.is_multiple_of(STEPS_BETWEEN_REPORTS) {
                progress(self.steps_done as f32 / end as f32);
            }
        }
        Ok(())
    }

    /// Returns whether this element is in the cache now.
    pub fn holds(&self, array: ArrayId, index: &[i64]) -> bool {
        let address = self.addresses.elements[array].evaluate(index);
        self.tallies[array].accesses > 0 && self.cache.holds(self.addresses.line(address))
    }
}
