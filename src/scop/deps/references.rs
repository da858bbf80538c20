//! Collects the array references of a scop in the form that the dependence analysis works on.

use index_vec::IndexVec;
use presburger::{Atom, Difference, Map, Result, Set, Space};
use rustc_hash::{FxHashMap, FxHashSet};

use super::expansion::ArrayExpansion;
use crate::scop::{Access, ArrayId, Direction, FlatSchedule, Place, PlaceId, RefId, Scop};

/// The memory that a reference touches. References to different storage never conflict.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Storage {
    pub array: ArrayId,
    /// The position of the [`ArrayExpansion`] whose copies are touched, or `None` for the array itself.
    pub expansion: Option<usize>,
}

/// An array reference. Accesses of one place that plainly touch the same elements are merged into one reference, so the
/// target of `+=` is a single reference that both reads and writes.
#[derive(Clone)]
pub(super) struct Reference {
    pub place: PlaceId,
    /// The positions of the merged accesses among those of the statement.
    pub accesses: Vec<usize>,
    pub storage: Storage,
    /// The access relation from instances to elements. For an expanded array, the subscripts of the copy come last.
    pub relation: Map,
    /// The number of merged accesses that read. A reduction must read its target exactly once.
    pub reads: usize,
    pub writes: bool,
    pub kills: bool,
    /// Whether the old value is certainly gone afterwards, as it is after a must-write or a kill.
    pub overwrites: bool,
    /// Whether data decide which elements are touched, or whether any are.
    pub may: bool,
}

/// A part of an access relation that either certainly destroys the old values, or does not.
struct AccessPart {
    relation: Map,
    overwrites: bool,
}

/// A reference in the form that the flow analysis needs, in which every instance touches one element.
pub(super) struct PerElement {
    /// Its relation may hold more than the `instances`.
    pub reference: Reference,
    pub instances: Set,
    /// Whether the relation is that of the original reference.
    pub is_unchanged: bool,
}

impl Reference {
    /// If an instance may touch several elements, as in a reference to a whole row, each pair of an instance and an element
    /// becomes an instance of its own.
    ///
    /// If the subscripts are the same on all pieces of the domain, the relation is widened to one piece. A last write is then
    /// found once, and not again for each piece.
    pub fn per_element(&self) -> Result<PerElement> {
        if self.is_plainly_single_valued() {
            return Ok(PerElement { reference: self.clone(), instances: self.relation.domain()?, is_unchanged: true });
        }
        let widened = Reference { relation: self.relation.map_pairs(Set::simple_hull)?, ..self.clone() };
        // A function that contains the relation agrees with it on its domain.
        if widened.is_plainly_single_valued() {
            return Ok(PerElement { reference: widened, instances: self.relation.domain()?, is_unchanged: false });
        }
        let (pairs, elements) = (self.relation.wrap(), self.relation.output_affs());
        let relation = Map::from_affs(pairs, self.relation.output().clone(), &elements)?;
        Ok(PerElement {
            reference: Reference { relation, ..self.clone() },
            instances: pairs.clone(),
            is_unchanged: false,
        })
    }

    /// Restricts the access relation to the `chosen` instances of [`Reference::per_element`].
    pub fn restricted(&self, chosen: &Difference<Set>) -> Result<Difference<Map>> {
        Ok(chosen.with_bound(match chosen.bound().space() == self.relation.input() {
            true => self.relation.intersect_domain(chosen.bound())?,
            false => self.relation.map_pairs(|pairs| pairs.intersect(chosen.bound()))?,
        }))
    }

    /// Returns whether an equality visibly determines each subscript. This cheap test may miss a relation that is
    /// single-valued.
    fn is_plainly_single_valued(&self) -> bool {
        let [constraints] = &self.relation.wrap().disjuncts()[..] else { return false };
        let outputs = self.relation.input().dims()..self.relation.wrap().dims();
        outputs.clone().all(|dim| {
            let mut equalities =
                constraints.iter().filter(|constraint| constraint.is_equality).map(|equality| &equality.aff);
            equalities.any(|aff| {
                let hides_output = |atom: &Atom| matches!(atom, Atom::Floor(inner, _) if inner.involves_dim(dim));
                !aff.any_atom(&mut |atom| hides_output(atom))
                    && !aff.coefficient(&Atom::Dim(dim)).is_zero()
                    && (dim + 1..outputs.end).all(|later| !aff.involves_dim(later))
            })
        })
    }
}

/// Returns the references to the wanted arrays, sorted by storage. An array that is killed but never read is left out,
/// because its values do not matter. pet's loop counters are such arrays.
pub(super) fn collect(
    scop: &Scop,
    schedule: &FlatSchedule,
    expansions: &[ArrayExpansion],
    is_wanted: &dyn Fn(ArrayId) -> bool,
) -> Result<IndexVec<RefId, Reference>> {
    let [read, killed] = [Direction::Read, Direction::Kill].map(|direction| {
        let maps = scop.statements.iter().flat_map(|statement| statement.touched(direction));
        FxHashSet::from_iter(maps.filter(|map| !map.is_empty()).map(|map| map.output().name()))
    });
    let named = scop.arrays.iter_enumerated().rev().map(|(id, array)| (array.name.as_str(), id));
    let arrays = FxHashMap::from_iter(
        named.filter(|(name, id)| is_wanted(*id) && (read.contains(name) || !killed.contains(name))),
    );
    let mut references = Vec::new();
    for (place_id, place) in schedule.places.iter_enumerated() {
        let statement = &scop.statements[place.statement];
        let mut merged = Vec::new();
        for (position, access) in statement.accesses.iter().enumerate() {
            for relation in access.may.parts() {
                let Some(&array) = arrays.get(relation.output().name()) else {
                    continue;
                };
                for AccessPart { relation, overwrites } in split_by_certainty(access, relation)? {
                    let writes = access.direction == Direction::Write;
                    let reference = Reference {
                        place: place_id,
                        accesses: vec![position],
                        storage: Storage { array, expansion: None },
                        relation,
                        reads: usize::from(access.direction == Direction::Read),
                        writes,
                        kills: access.direction == Direction::Kill,
                        overwrites,
                        may: access.data_dependent || statement.may_run.is_some() || (writes && !overwrites),
                    };
                    merge(&mut merged, reference);
                }
            }
        }
        for reference in merged {
            references.push(at_place(reference, place, expansions)?);
        }
    }
    references.retain(|reference| !reference.relation.is_empty());
    references.sort_by_key(|reference| reference.storage);
    Ok(references.into())
}

/// Splits `relation`, which is a part of `access`, into what certainly destroys the old values and the rest.
fn split_by_certainty(access: &Access, relation: &Map) -> Result<Vec<AccessPart>> {
    let certain = |relation: &Map| AccessPart { relation: relation.clone(), overwrites: true };
    let uncertain = |relation: &Map| AccessPart { relation: relation.clone(), overwrites: false };
    let must = access.must.parts().iter().find(|must| must.output() == relation.output());
    Ok(match (access.direction, must) {
        (Direction::Kill, _) => vec![certain(relation)],
        (Direction::Write, Some(must)) if is_plainly_equal(must, relation) => vec![certain(relation)],
        (Direction::Write, Some(must)) => match relation.subtract(must)? {
            rest if rest.is_empty() => vec![certain(relation)],
            rest => vec![certain(must), uncertain(&rest)],
        },
        _ => vec![uncertain(relation)],
    })
}

/// Returns whether two maps have the same constraints. Maps that are written differently may still be equal.
fn is_plainly_equal(first: &Map, second: &Map) -> bool {
    first.wrap().disjuncts() == second.wrap().disjuncts()
}

/// Adds `new` to `references`, as part of an earlier reference if one touches the same elements in the same way.
fn merge(references: &mut Vec<Reference>, new: Reference) {
    let is_alike = |reference: &&mut Reference| {
        (reference.storage, reference.kills, reference.may) == (new.storage, new.kills, new.may)
            && is_plainly_equal(&reference.relation, &new.relation)
    };
    match references.iter_mut().find(is_alike) {
        Some(reference) => {
            reference.accesses.extend(new.accesses);
            reference.reads += new.reads;
            reference.writes |= new.writes;
            reference.overwrites |= new.overwrites;
        }
        None => references.push(new),
    }
}

/// Restricts a reference to the instances of its place, and redirects it to the copies if its array is expanded there.
fn at_place(mut reference: Reference, place: &Place, expansions: &[ArrayExpansion]) -> Result<Reference> {
    if !place.is_whole {
        reference.relation = reference.relation.intersect_domain(&place.instances)?;
    }
    let array = reference.storage.array;
    for (position, expansion) in expansions.iter().enumerate().filter(|(_, expansion)| expansion.array == array) {
        if let Some((_, subscripts)) = expansion.subscripts.iter().find(|(statement, _)| *statement == place.statement)
        {
            let copy = Map::from_affs(&place.instances, Space::anonymous(subscripts.len()), subscripts)?;
            reference.storage.expansion = Some(position);
            reference.relation = reference.relation.range_product(&copy)?;
            break;
        }
    }
    Ok(reference)
}
