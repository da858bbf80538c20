//! The memory that a scop accesses once its parameters have values.

use index_vec::IndexSlice;
use presburger::{Aff, Bindings, Map, Result, Set};

use super::{ArrayId, Direction, Scop, StmtId};

/// One access to one array, with values substituted for the parameters.
pub(crate) struct BoundAccess {
    pub statement: StmtId,
    pub array: ArrayId,
    /// The direction, which is never `Kill`.
    pub direction: Direction,
    /// The access relation from instances to elements, which is not empty.
    pub pairs: Map,
    pub is_data_dependent: bool,
    /// Whether all the accesses in `pairs` happen whatever the data are.
    pub is_certain: bool,
}

/// The least and the greatest value of a dimension. Each is `None` if it does not exist or does not fit 64 bits.
pub(crate) type Bounds = [Option<i64>; 2];

/// Returns the accesses of the statements that are `shown`. Those of one statement are in the order in which an
/// instance makes them.
pub(crate) fn references(
    scop: &Scop,
    values: &Bindings,
    shown: &IndexSlice<StmtId, [bool]>,
) -> Result<Vec<BoundAccess>> {
    let mut references = Vec::new();
    for (position, statement) in scop.statements.iter_enumerated().filter(|(position, _)| shown[*position]) {
        for access in statement.accesses.iter().filter(|access| access.direction != Direction::Kill) {
            for pairs in access.may.parts() {
                let array = scop.arrays.position(|array| array.extent.space() == pairs.output());
                let pairs = pairs.bind(values)?;
                references.extend(array.filter(|_| !pairs.is_empty()).map(|array| BoundAccess {
                    statement: position,
                    array,
                    direction: access.direction,
                    pairs,
                    is_data_dependent: access.data_dependent,
                    is_certain: !access.data_dependent && statement.may_run.is_none(),
                }));
            }
        }
    }
    Ok(references)
}

/// Returns the bounds of one dimension of a set without parameters.
pub(crate) fn bounds(set: &Set, dim: usize) -> Result<Bounds> {
    let ends = [set.minimum(&Aff::dim(dim))?.finite(), set.maximum(&Aff::dim(dim))?.finite()];
    Ok(ends.map(|end| end.and_then(|end| end.to_i64())))
}

/// Returns the bounds of the subscript `dim` over all `references`, or `None` if there are no references.
pub(crate) fn touched_bounds(references: &[&BoundAccess], dim: usize) -> Result<Option<Bounds>> {
    let mut hull: Option<Bounds> = None;
    for BoundAccess { pairs, .. } in references {
        let [low, high] = bounds(pairs.wrap(), pairs.input().dims() + dim)?;
        let [least, greatest] = hull.unwrap_or([low, high]);
        hull = Some([least.zip(low).map(|(a, b)| a.min(b)), greatest.zip(high).map(|(a, b)| a.max(b))]);
    }
    Ok(hull)
}
