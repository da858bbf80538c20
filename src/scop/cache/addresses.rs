//! Turns the accesses of each statement into formulas for their addresses.

use index_vec::IndexVec;
use presburger::{Aff, Bindings, CompiledAff, CompiledConjunction, Int, Piece, Result};

use super::geometry::{Geometry, Wishes};
use super::layout::{Layout, element_size, round_up};
use crate::scop::memory::BoundAccess;
use crate::scop::{ArrayId, Scop, StmtId};

/// The addresses that each instance touches. They do not depend on the schedule.
pub(crate) struct Addresses {
    pub geometry: Geometry,
    /// The arrays that have accesses which are not simulated.
    pub left_out: Vec<ArrayId>,
    /// For each array, an element's address as a function of its subscripts.
    pub(super) elements: IndexVec<ArrayId, CompiledAff>,
    /// The accesses of each statement, in the order in which an instance makes them.
    pub(super) accesses: IndexVec<StmtId, Vec<CompiledAccess>>,
}

/// An access whose element is one affine function of the statement's iterators.
pub(super) struct CompiledAccess {
    pub array: ArrayId,
    /// The access happens in the instances that meet any of these conditions.
    pub conditions: Vec<CompiledConjunction>,
    pub subscripts: Vec<CompiledAff>,
    pub address: CompiledAff,
    /// It happens in every instance, and its address has no floor.
    pub is_linear: bool,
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
        // The compiled formulas work in 64 bits, so every address has to fit.
        end.try_to_i64()?;
        let mut accesses: IndexVec<StmtId, Vec<CompiledAccess>> = scop.statements.iter().map(|_| Vec::new()).collect();
        for &BoundAccess { statement, array, ref pairs, .. } in simulated {
            let domain = scop.statements[statement].domain.bind(values)?;
            for Piece { domain: instances, value: subscripts } in pairs.lexmin_pw_multi_aff()?.into_pieces() {
                let conditions = instances.gist(&domain)?.disjuncts();
                let is_linear = conditions.iter().any(Vec::is_empty) && !subscripts.iter().any(Aff::has_floor);
                let conditions = conditions.iter().map(|piece| CompiledConjunction::new(piece));
                accesses[statement].push(CompiledAccess {
                    array,
                    is_linear,
                    conditions: conditions.collect::<Result<_>>()?,
                    address: CompiledAff::new(&elements[array].map_dims(|dim| subscripts[dim].clone()))?,
                    subscripts: compile(&subscripts)?,
                });
            }
        }
        Ok(Addresses { geometry, left_out, elements: compile(&elements.raw)?.into(), accesses })
    }

    /// Returns the number of the line that holds `address`.
    pub(super) fn line(&self, address: i64) -> u64 {
        address as u64 >> self.geometry.line_bytes.trailing_zeros()
    }
}

fn compile(affs: &[Aff]) -> Result<Vec<CompiledAff>> {
    affs.iter().map(CompiledAff::new).collect()
}
