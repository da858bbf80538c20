//! A run's accesses played through one level of cache.
//!
//! A write brings its line in just as a read does. Each variable starts a line of its own. Scalars stay in registers,
//! and an access whose element is not known for each instance is left out.

mod layout;
mod lru;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use presburger::{Aff, Bindings, CompiledAff, CompiledConjunction, Int, Piece, Result};

use super::memory::BoundAccess;
use super::run::{Instances, Run};
use super::{ArrayId, Scop, StmtId};
use crate::budget;
use layout::{Layout, element_size, round_up};
use lru::Lru;

/// All three are powers of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Geometry {
    pub line_bytes: u32,
    pub lines: u32,
    pub ways: u32,
}

/// What the user asks for, in bytes and ways; `None` for a size that suits the program, and for full associativity.
pub(crate) type Wishes = [Option<u32>; 3];

impl Geometry {
    /// A real cache holds the whole of a program that is small enough to draw, and would show nothing. So the default
    /// shrinks with the program: lines of four elements, and room for no more than the largest array.
    fn fitting([line, capacity, ways]: Wishes, element_bytes: u64, largest_bytes: u64) -> Geometry {
        const REAL_LINE: u64 = 64;
        const REAL_CAPACITY: u64 = 32 << 10;
        const MOST_LINES: u64 = 1 << 20;
        let power_of_two = |value: u64| 1u64 << value.max(1).ilog2();
        let usual_line = if largest_bytes >= REAL_CAPACITY { REAL_LINE } else { (4 * element_bytes).min(REAL_LINE) };
        let line = power_of_two(line.map_or(usual_line, u64::from));
        let capacity = capacity.map_or(largest_bytes.min(REAL_CAPACITY).max(4 * line), u64::from);
        let lines = power_of_two(capacity / line).min(MOST_LINES);
        let ways = power_of_two(ways.map_or(lines, u64::from)).min(lines);
        Geometry { line_bytes: line as u32, lines: lines as u32, ways: ways as u32 }
    }
}

/// The addresses that each instance touches, whatever the schedule.
pub(crate) struct Addresses {
    pub geometry: Geometry,
    /// The arrays with accesses that are not simulated.
    pub left_out: Vec<ArrayId>,
    /// For each array, an element's address as a function of its subscripts.
    elements: IndexVec<ArrayId, CompiledAff>,
    /// For each statement, in the order of one execution.
    probes: IndexVec<StmtId, Vec<Probe>>,
}

/// The element that a reference touches, wherever one of the conditions holds.
struct Probe {
    array: ArrayId,
    conditions: Vec<CompiledConjunction>,
    subscripts: Vec<CompiledAff>,
    address: CompiledAff,
}

impl Addresses {
    pub fn new(scop: &Scop, values: &Bindings, references: &[BoundAccess], wishes: Wishes) -> Result<Addresses> {
        let (mut simulated, mut left_out) = (Vec::new(), Vec::new());
        for reference in references.iter().filter(|reference| reference.pairs.output().dims() > 0) {
            if !reference.is_data_dependent && reference.pairs.is_single_valued()? {
                simulated.push(reference);
            } else if !left_out.contains(&reference.array) {
                left_out.push(reference.array);
            }
        }
        let Layout { offsets: mut elements, variables } = Layout::new(scop, values, &simulated)?;
        let sizes = simulated.iter().map(|reference| element_size(&scop.arrays[reference.array]));
        let largest = variables.iter().map(|variable| variable.bytes.to_f64() as u64).max();
        let geometry = Geometry::fitting(wishes, sizes.max().unwrap_or(1), largest.unwrap_or(0));
        let mut end = Int::ZERO;
        for variable in &variables {
            variable.arrays.iter().for_each(|&array| elements[array] = &elements[array] + Aff::constant(&end));
            end = round_up(&(end + &variable.bytes), &u64::from(geometry.line_bytes).into());
        }
        end.try_to_i64()?;
        let mut probes: IndexVec<StmtId, Vec<Probe>> = scop.statements.iter().map(|_| Vec::new()).collect();
        for &BoundAccess { statement, array, ref pairs, .. } in simulated {
            let domain = scop.statements[statement].domain.bind(values)?;
            for Piece { domain: instances, value: subscripts } in pairs.lexmin_pw_multi_aff()?.into_pieces() {
                let conditions = instances.gist(&domain)?.disjuncts();
                let conditions = conditions.iter().map(|piece| CompiledConjunction::new(piece));
                probes[statement].push(Probe {
                    array,
                    conditions: conditions.collect::<Result<_>>()?,
                    address: CompiledAff::new(&elements[array].map_dims(|dim| subscripts[dim].clone()))?,
                    subscripts: compile(&subscripts)?,
                });
            }
        }
        Ok(Addresses { geometry, left_out, elements: compile(&elements.raw)?.into(), probes })
    }

    fn line(&self, address: i64) -> u64 {
        address as u64 >> self.geometry.line_bytes.trailing_zeros()
    }
}

fn compile(affs: &[Aff]) -> Result<Vec<CompiledAff>> {
    affs.iter().map(CompiledAff::new).collect()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub accesses: u64,
    pub misses: u64,
}

/// What became of one access.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub array: ArrayId,
    pub index: Vec<i64>,
    pub is_hit: bool,
}

pub(crate) struct Simulation {
    addresses: Rc<Addresses>,
    instances: Instances,
    cache: Lru,
    pub steps_done: u64,
    /// For each array.
    pub tallies: IndexVec<ArrayId, Tally>,
    /// The accesses of the step at which `run_until` stopped.
    pub latest: Vec<Outcome>,
}

impl Simulation {
    /// Starts with an empty cache.
    pub fn new(addresses: Rc<Addresses>, run: &Run) -> Result<Simulation> {
        let Geometry { lines, ways, .. } = addresses.geometry;
        let (cache, tallies) = (Lru::new(lines / ways, ways), index_vec![Tally::default(); addresses.elements.len()]);
        let instances = budget::within(budget::PROOF, || run.instances())?;
        Ok(Simulation { addresses, instances, cache, steps_done: 0, tallies, latest: Vec::new() })
    }

    /// Goes on until `end` steps are done or the run is over. In a long run, `progress` hears the fraction done.
    pub fn run_until(&mut self, end: u64, progress: &dyn Fn(f32)) -> Result<()> {
        const STEPS_BETWEEN_REPORTS: u64 = 1 << 20;
        while self.steps_done < end {
            self.latest.clear();
            let Some((statement, point)) = budget::within(budget::PROOF, || self.instances.next_instance())? else {
                break;
            };
            self.steps_done += 1;
            for probe in &self.addresses.probes[statement] {
                if probe.conditions.iter().any(|condition| condition.holds(point)) {
                    let is_hit = self.cache.touch(self.addresses.line(probe.address.evaluate(point)));
                    let tally = &mut self.tallies[probe.array];
                    tally.accesses += 1;
                    tally.misses += u64::from(!is_hit);
                    if self.steps_done == end {
                        let index = probe.subscripts.iter().map(|subscript| subscript.evaluate(point)).collect();
                        self.latest.push(Outcome { array: probe.array, index, is_hit });
                    }
                }
            }
            if self.steps_done.is_multiple_of(STEPS_BETWEEN_REPORTS) {
                progress(self.steps_done as f32 / end as f32);
            }
        }
        Ok(())
    }

    /// Is this element in the cache now?
    pub fn holds(&self, array: ArrayId, index: &[i64]) -> bool {
        let address = self.addresses.elements[array].evaluate(index);
        self.tallies[array].accesses > 0 && self.cache.holds(self.addresses.line(address))
    }
}
