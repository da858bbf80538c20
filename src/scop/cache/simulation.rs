//! Plays the accesses of a run through the cache.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use presburger::{Result, Segment};

use super::addresses::Addresses;
use super::geometry::Geometry;
use super::lru::Lru;
use super::sweeps::{Stream, Sweeper};
use crate::budget;
use crate::scop::ArrayId;
use crate::scop::run::{Instances, Run};

/// The number of accesses to one array so far, and how many of them missed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub accesses: u64,
    pub misses: u64,
}

impl Tally {
    fn add(&mut self, accesses: u64, misses: u64) {
        self.accesses += accesses;
        self.misses += misses;
    }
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
    sweeper: Sweeper,
    pub steps_done: u64,
    pub tallies: IndexVec<ArrayId, Tally>,
    /// The accesses of the step at which `run_until` stopped.
    pub latest: Vec<AccessOutcome>,
}

impl Simulation {
    /// Starts a simulation with an empty cache.
    pub fn new(addresses: Rc<Addresses>, run: &Run) -> Result<Simulation> {
        let Geometry { lines, ways, line_bytes } = addresses.geometry;
        let (cache, tallies) = (Lru::new(lines / ways, ways), index_vec![Tally::default(); addresses.elements.len()]);
        let instances = budget::within(budget::PROOF, || run.instances())?;
        Ok(Simulation {
            addresses,
            instances,
            sweeper: Sweeper::new(cache, line_bytes),
            steps_done: 0,
            tallies,
            latest: Vec::new(),
        })
    }

    /// Continues until `end` steps are done or the run is over. In a long run, `progress` is called now and then with
    /// the fraction that is done.
    pub fn run_until(&mut self, end: u64, progress: &dyn Fn(f32)) -> Result<()> {
        const STEPS_BETWEEN_REPORTS: u64 = 1 << 22;
        let (mut streams, mut point, start) = (Vec::new(), Vec::new(), self.steps_done);
        while self.steps_done < end {
            self.latest.clear();
            // The last step is taken alone, since its accesses are recorded.
            let most = (end - self.steps_done - 1).clamp(1, STEPS_BETWEEN_REPORTS);
            let Some((statement, Segment { first, step, length })) =
                budget::within(budget::PROOF, || self.instances.next_segment(most))?
            else {
                break;
            };
            let (accesses, is_last) = (&self.addresses.accesses[statement], self.steps_done + 1 == end);
            first.clone_into(&mut point);
            let advance = |point: &mut [i64]| point.iter_mut().zip(step).for_each(|(value, step)| *value += step);
            if length > 2 && accesses.iter().all(|access| access.is_linear) {
                advance(&mut point);
                streams.clear();
                streams.extend(accesses.iter().map(|access| {
                    let address = access.address.evaluate(first);
                    Stream { address, stride: access.address.evaluate(&point).wrapping_sub(address) }
                }));
                for (access, &misses) in accesses.iter().zip(self.sweeper.sweep(&streams, length)) {
                    self.tallies[access.array].add(length, misses);
                }
            } else {
                for _ in 0..length {
                    for access in
                        accesses.iter().filter(|it| it.conditions.iter().any(|condition| condition.holds(&point)))
                    {
                        let is_hit = self.sweeper.touch(access.address.evaluate(&point));
                        self.tallies[access.array].add(1, u64::from(!is_hit));
                        if is_last {
                            let index = access.subscripts.iter().map(|subscript| subscript.evaluate(&point)).collect();
                            self.latest.push(AccessOutcome { array: access.array, index, is_hit });
                        }
                    }
                    advance(&mut point);
                }
            }
            self.steps_done += length;
            if self.steps_done % STEPS_BETWEEN_REPORTS < length || is_last && end - start >= STEPS_BETWEEN_REPORTS {
                progress(self.steps_done as f32 / end as f32);
            }
        }
        Ok(())
    }

    /// Returns whether this element is in the cache now.
    pub fn holds(&self, array: ArrayId, index: &[i64]) -> bool {
        let address = self.addresses.elements[array].evaluate(index);
        self.tallies[array].accesses > 0 && self.sweeper.cache.holds(self.addresses.line(address))
    }
}
