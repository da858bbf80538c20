//! Lays out the variables in memory as C does: arrays in row-major order, and members side by side in their struct. Fortran's
//! arrays are in column-major order.
//!
//! For `struct { char c; double d; } p[4]`, the member `d` is aligned to offset 8 and one struct takes 16 bytes, so
//! `p[i].d` lies at `16 i + 8`.

use index_vec::{IndexSlice, IndexVec};
use itertools::Itertools;
use presburger::{Aff, Bindings, Int, Result};

use crate::scop::memory::{BoundAccess, bounds, touched_bounds};
use crate::scop::{Array, ArrayId, Scop};

/// An element whose type the source does not give is assumed to have the size of a `double`.
const USUAL_SIZE: u64 = 8;

pub(super) fn element_size(array: &Array) -> u64 {
    array.element_size.filter(|&size| size > 0).unwrap_or(USUAL_SIZE)
}

/// One variable, with all its members.
pub(super) struct Variable {
    pub arrays: Vec<ArrayId>,
    pub bytes: Int,
}

pub(super) struct Layout {
    /// For each array, the offset of an element from the start of its variable, as a function of its subscripts.
    pub offsets: IndexVec<ArrayId, Aff>,
    /// The variables that are accessed.
    pub variables: Vec<Variable>,
}

impl Layout {
    /// Lays out the variables at the parameter `values`. An array is as large as it is declared. Where the declaration
    /// gives no size, it ends with the last element that `references` touch.
    pub fn new(scop: &Scop, values: &Bindings, references: &[&BoundAccess]) -> Result<Layout> {
        let mut packer = Packer { arrays: &scop.arrays, ranges: IndexVec::new(), offsets: IndexVec::new() };
        for (position, array) in scop.arrays.iter_enumerated() {
            let on_array = Vec::from_iter(references.iter().copied().filter(|reference| reference.array == position));
            let extent = array.extent.bind(values)?;
            let range = |dim| {
                let (declared, touched) = (bounds(&extent, dim)?, touched_bounds(&on_array, dim)?.unwrap_or_default());
                Ok(declared[0].or(touched[0]).zip(declared[1].or(touched[1])))
            };
            packer.ranges.push((0..extent.dims()).map(range).collect::<Result<_>>()?);
            packer.offsets.push(Aff::default());
        }
        let leaves = Vec::from_iter(scop.arrays.indices().filter(|&array| !scop.arrays[array].has_members));
        let mut variables = packer.groups(&leaves, 0);
        variables.retain(|arrays| references.iter().any(|reference| arrays.contains(&reference.array)));
        let pack = |arrays: Vec<ArrayId>| Variable { bytes: packer.pack(&arrays, 0, 0).size, arrays };
        let variables = variables.into_iter().map(pack).collect();
        Ok(Layout { offsets: packer.offsets, variables })
    }
}

/// The working state of [`Layout::new`].
struct Packer<'a> {
    arrays: &'a IndexSlice<ArrayId, [Array]>,
    /// The first and the last value of each subscript of each array.
    ranges: IndexVec<ArrayId, Vec<Option<(i64, i64)>>>,
    offsets: IndexVec<ArrayId, Aff>,
}

/// The size and the alignment of a variable or a member, in bytes.
struct Footprint {
    size: Int,
    alignment: Int,
}

impl Packer<'_> {
    /// Groups `arrays` by the variable or member that their path names at `level`.
    fn groups(&self, arrays: &[ArrayId], level: usize) -> Vec<Vec<ArrayId>> {
        let step = |array: ArrayId| self.arrays[array].path.get(level);
        let mut groups: Vec<Vec<ArrayId>> = Vec::new();
        for &array in arrays.iter().filter(|&&array| step(array).is_some()) {
            match groups.iter_mut().find(|group| step(group[0]) == step(array)) {
                Some(group) => group.push(array),
                None => groups.push(vec![array]),
            }
        }
        groups
    }

    /// Lays out `arrays`, whose paths agree up to and including `level`. The subscripts of that level start at
    /// `first_dim`.
    fn pack(&mut self, arrays: &[ArrayId], level: usize, first_dim: usize) -> Footprint {
        let dims = first_dim..first_dim + self.arrays[arrays[0]].path[level].rank;
        let (mut size, mut alignment) = (Int::ZERO, Int::ONE);
        for member in self.groups(arrays, level + 1) {
            let Footprint { size: member_size, alignment: member_alignment } = self.pack(&member, level + 1, dims.end);
            let start = round_up(&size, &member_alignment);
            member.iter().for_each(|&array| self.offsets[array] = &self.offsets[array] + Aff::constant(&start));
            size = start + member_size;
            alignment = alignment.max(member_alignment);
        }
        if size.is_zero() {
            size = element_size(&self.arrays[arrays[0]]).into();
            alignment = size.clone();
        }
        size = round_up(&size, &alignment);
        let is_column_major = self.arrays[arrays[0]].is_column_major;
        for dim in dims.sorted_by_key(|&dim| if is_column_major { dim } else { !dim }) {
            let ranges = arrays.iter().filter_map(|&array| *self.ranges[array].get(dim)?);
            let (first, last) = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
            let offset = (Aff::dim(dim) - Aff::constant(first)) * &size;
            arrays.iter().for_each(|&array| self.offsets[array] = &self.offsets[array] + &offset);
            size *= Int::from(last) - first + 1;
        }
        Footprint { size, alignment }
    }
}

pub(super) fn round_up(size: &Int, multiple: &Int) -> Int {
    size.ceil_div(multiple) * multiple
}
