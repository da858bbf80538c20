//! Array expansion, which gives a variable a separate copy for each iteration of some loops.

use presburger::{Aff, Set};

use crate::scop::{Access, ArrayId, FlatSchedule, Place, Scop, StmtId};

/// Replaces a variable by an array of copies in some statements. For example, `t` becomes `t[i]` inside a loop over
/// `i`, so that the iterations no longer conflict on it.
#[derive(Clone, Debug)]
pub(crate) struct ArrayExpansion {
    pub array: ArrayId,
    /// For each of these statements, the subscripts of the copy that an instance uses, as expressions of its iterators.
    /// All statements have the same number of subscripts.
    pub subscripts: Vec<(StmtId, Vec<Aff>)>,
}

/// The instances that give a scalar the value that it has after the region.
#[derive(Clone, Debug)]
pub(crate) struct LastWrites {
    pub array: ArrayId,
    pub instances: Vec<(StmtId, Set)>,
}

impl ArrayExpansion {
    /// Returns the expansions that C itself implies: a variable that is declared inside loops is a new variable in each
    /// of their iterations. `schedule` must be the schedule of the source.
    pub fn declared(scop: &Scop, schedule: &FlatSchedule) -> Vec<ArrayExpansion> {
        let expansions = scop.arrays.iter_enumerated().filter_map(|(id, array)| {
            let depth = array.declared_depth.filter(|&depth| depth > 0)?;
            let touches = |access: &Access| access.may.parts().iter().any(|map| map.output().name() == array.name);
            let users =
                schedule.places.iter().filter(|place| scop.statements[place.statement].accesses.iter().any(touches));
            let copy =
                |place: &Place| Some((place.statement, place.values.get(..depth).filter(|_| place.is_whole)?.to_vec()));
            Some(ArrayExpansion { array: id, subscripts: users.map(copy).collect::<Option<_>>()? })
        });
        expansions.collect()
    }
}
