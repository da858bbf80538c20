//! Which array elements a set of instances accesses, and which instances access an element.

use std::rc::Rc;

use index_vec::{IndexSlice, IndexVec};
use indexmap::IndexMap;
use presburger::{Aff, Constraint, Set};
use serde::{Deserialize, Serialize};

use super::model::source_scop;
use super::parameters::parameter_values;
use super::program::shown_statements;
use super::schedule::no_instances;
use crate::budget::{self, PICTURE};
use crate::scop::memory::{self, BoundAccess};
use crate::scop::{ArrayId, Direction, Scop, StmtId};
use crate::session::{Result, Session};

/// A caption counts the elements of an array, instead of naming them, if there are more than this.
const MOST_NAMED: usize = 9;

/// Returns the accesses of the shown statements at the parameter values in use.
pub(crate) fn accesses(session: &Session, bookkeeping: bool) -> Result<Rc<Vec<BoundAccess>>> {
    session.cached(PICTURE, bookkeeping, |session, &bookkeeping| {
        let (scop, values) = (source_scop(session)?, parameter_values(session)?);
        Ok(memory::references(&scop, &values, &shown_statements(&scop, bookkeeping))?)
    })
}

/// Returns the constraints that give the dimensions from `first` on the coordinates of `point`.
pub(crate) fn is_point(first: usize, point: &[i64]) -> Vec<Constraint> {
    (first..).zip(point).map(|(dim, &value)| Constraint::equal(&Aff::dim(dim), &Aff::constant(value))).collect()
}

/// For each statement, the instances that may access one element.
pub(crate) struct Accessors {
    /// These include accesses whose direction is not known.
    pub readers: IndexVec<StmtId, Set>,
    pub writers: IndexVec<StmtId, Set>,
}

pub(crate) fn accessors(session: &Session, array: ArrayId, index: &[i64]) -> Result<Accessors> {
    let nobody = no_instances(&*source_scop(session)?);
    let mut accessors = Accessors { readers: nobody.clone(), writers: nobody };
    let accesses = accesses(session, true)?;
    for access in accesses.iter().filter(|access| access.array == array && access.pairs.output().dims() == index.len())
    {
        let is_element = is_point(access.pairs.input().dims(), index);
        let instances = budget::within(PICTURE, || access.pairs.constrain(&is_element)?.domain())?;
        let sets = if access.direction == Direction::Write { &mut accessors.writers } else { &mut accessors.readers };
        sets[access.statement] = sets[access.statement].union(&instances)?;
    }
    Ok(accessors)
}

/// How many instances access one element. The counts may be infinite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ElementUse {
    /// The element as C: `A[1][2]`.
    pub element: String,
    pub readers: f64,
    pub writers: f64,
    /// Every access to the array happens, whatever the data.
    pub is_certain: bool,
    /// Some of the readers may in fact write, because the input does not say.
    pub has_unknown_direction: bool,
}

pub(crate) fn element_use(session: &Session, array: ArrayId, index: &[i64], bookkeeping: bool) -> Result<ElementUse> {
    let (scop, accesses) = (source_scop(session)?, accesses(session, bookkeeping)?);
    let (accessors, shown) = (accessors(session, array, index)?, shown_statements(&scop, bookkeeping));
    let count = |sets: &IndexVec<StmtId, Set>| -> presburger::Result<f64> {
        let sets = sets.iter_enumerated().filter(|&(statement, _)| shown[statement]);
        sets.map(|(_, set)| Ok(budget::within(PICTURE, || set.count())?.to_f64())).sum()
    };
    let to_array = || accesses.iter().filter(|access| access.array == array);
    Ok(ElementUse {
        element: scop.arrays[array].element(index),
        readers: count(&accessors.readers)?,
        writers: count(&accessors.writers)?,
        is_certain: to_array().all(|access| access.is_certain),
        has_unknown_direction: to_array().any(|access| access.direction == Direction::Unknown),
    })
}

/// The elements that some instances access in one direction, either certainly or possibly.
pub(crate) struct Footprint {
    pub direction: Direction,
    pub is_certain: bool,
    pub arrays: IndexMap<ArrayId, Set>,
}

/// Returns what `instances` access: writes, then reads, then accesses of unknown direction, each the certain ones first.
pub(crate) fn footprints(
    accesses: &[BoundAccess],
    instances: &IndexSlice<StmtId, [Set]>,
) -> presburger::Result<Vec<Footprint>> {
    let mut footprints = Vec::new();
    for (direction, is_certain) in
        itertools::iproduct!([Direction::Write, Direction::Read, Direction::Unknown], [true, false])
    {
        let mut arrays: IndexMap<ArrayId, Set> = IndexMap::new();
        let alike = accesses.iter().filter(|access| access.direction == direction && access.is_certain == is_certain);
        for access in alike.filter(|access| !instances[access.statement].is_empty()) {
            let elements = instances[access.statement].apply(&access.pairs)?;
            let union = arrays.entry(access.array).or_insert_with(|| Set::empty(elements.space().clone()));
            *union = union.union(&elements)?;
        }
        arrays.retain(|_, elements| !elements.is_empty());
        footprints.extend((!arrays.is_empty()).then_some(Footprint { direction, is_certain, arrays }));
    }
    Ok(footprints)
}

/// Some elements of one array, in as much detail as a caption has room for.
pub(crate) enum Elements {
    /// Each as C: `A[1][2]`.
    Named(Vec<String>),
    Counted {
        array: String,
        count: f64,
    },
    /// Infinitely many, as when a subscript depends on data and the array has no size.
    Any {
        array: String,
    },
}

impl Footprint {
    pub fn elements(&self, scop: &Scop) -> presburger::Result<Vec<Elements>> {
        let describe = |(&array, elements): (&ArrayId, &Set)| {
            let array = &scop.arrays[array];
            Ok(match elements.count()?.to_f64() {
                f64::INFINITY => Elements::Any { array: array.display_name() },
                count if count > MOST_NAMED as f64 => Elements::Counted { array: array.display_name(), count },
                _ => Elements::Named(elements.points(MOST_NAMED)?.iter().map(|index| array.element(index)).collect()),
            })
        };
        self.arrays.iter().map(describe).collect()
    }
}
