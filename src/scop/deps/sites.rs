//! The references of a program, each with all that the analysis needs to know of it.

use index_vec::IndexVec;
use presburger::{Aff, Atom, Map, Result, Space};

use crate::scop::{Access, ArrayId, Direction, FlatSchedule, Place, PlaceId, RefId, Scop, StmtId};

/// A variable that some statements keep one copy of for each iteration of their outer loops.
#[derive(Clone, Debug)]
pub(crate) struct ArrayExpansion {
    pub array: ArrayId,
    /// For each of the statements, by position: which copy an instance uses. All have the same length.
    pub subscripts: Vec<(StmtId, Vec<Aff>)>,
}

impl ArrayExpansion {
    /// The variables that are declared inside loops, given the order of the source.
    pub fn declared(scop: &Scop, order: &FlatSchedule) -> Vec<ArrayExpansion> {
        let inner = scop.arrays.iter_enumerated().filter_map(|(array, found)| {
            let depth = found.declared_depth.filter(|&depth| depth > 0)?;
            let touches = |access: &Access| access.may.parts().iter().any(|map| map.output().name() == found.name);
            let users = order.places.iter().filter(|at| scop.statements[at.statement].accesses.iter().any(touches));
            let copy = |at: &Place| Some((at.statement, at.values.get(..depth).filter(|_| at.is_whole)?.to_vec()));
            Some(ArrayExpansion { array, subscripts: users.map(copy).collect::<Option<_>>()? })
        });
        inner.collect()
    }
}

/// The references of one place that touch the same elements: the target of `+=` is one site.
#[derive(Clone)]
pub(super) struct Site {
    pub place: PlaceId,
    /// The array, and which of its sets of [`ArrayExpansion`].
    pub memory: (ArrayId, Option<usize>),
    /// From instances to elements; the subscripts of a copy come last.
    pub relation: Map,
    /// How many of the references read.
    pub reads: usize,
    pub writes: bool,
    pub kills: bool,
    /// The old value is certainly gone afterwards.
    pub overwrites: bool,
    pub may: bool,
}

impl Site {
    /// The site with each element that an instance touches as an instance of its own, unless it plainly has one.
    pub fn per_element(&self) -> Result<Site> {
        if self.is_plainly_single_valued() {
            return Ok(self.clone());
        }
        let (pairs, elements) = (self.relation.wrap(), self.relation.output_affs());
        Ok(Site { relation: Map::from_affs(pairs, self.relation.output().clone(), &elements)?, ..self.clone() })
    }

    /// The elements touched by `chosen` instances of [`Site::per_element`].
    pub fn restricted(&self, chosen: &presburger::Set) -> Result<Map> {
        match chosen.dims() == self.relation.input().dims() {
            true => self.relation.intersect_domain(chosen),
            false => self.relation.map_pairs(|pairs| pairs.intersect(chosen)),
        }
    }

    fn is_plainly_single_valued(&self) -> bool {
        let [constraints] = &self.relation.wrap().disjuncts()[..] else { return false };
        let outputs = self.relation.input().dims()..self.relation.wrap().dims();
        outputs.clone().all(|dim| {
            let mut equalities = constraints.iter().filter(|constraint| constraint.is_equality).map(|found| &found.aff);
            equalities.any(|aff| {
                !aff.has_floor()
                    && !aff.coefficient(&Atom::Dim(dim)).is_zero()
                    && (dim + 1..outputs.end).all(|later| !aff.involves_dim(later))
            })
        })
    }
}

/// The sites, sorted by memory. Arrays that are killed and never read, as pet's loop counters are, have none.
pub(super) fn collect(
    scop: &Scop,
    order: &FlatSchedule,
    copies: &[ArrayExpansion],
    is_wanted: &dyn Fn(ArrayId) -> bool,
) -> Result<IndexVec<RefId, Site>> {
    let is_touched = |array: &str, direction| {
        let mut maps = scop.statements.iter().flat_map(|statement| statement.touched(direction));
        maps.any(|map| map.output().name() == array && !map.is_empty())
    };
    let is_live = |name: &str| is_touched(name, Direction::Read) || !is_touched(name, Direction::Kill);
    let live = scop.arrays.iter_enumerated().filter(|(array, found)| is_wanted(*array) && is_live(&found.name));
    let live: Vec<_> = live.collect();
    let mut sites = Vec::new();
    for (place, at) in order.places.iter_enumerated() {
        let statement = &scop.statements[at.statement];
        let mut own: Vec<Site> = Vec::new();
        for access in &statement.accesses {
            for relation in access.may.parts() {
                let Some(&(array, _)) = live.iter().find(|(_, array)| array.name == relation.output().name()) else {
                    continue;
                };
                for (relation, is_certain) in by_certainty(access, relation)? {
                    let site = Site {
                        place,
                        memory: (array, None),
                        relation,
                        reads: usize::from(access.direction == Direction::Read),
                        writes: access.direction == Direction::Write,
                        kills: access.direction == Direction::Kill,
                        overwrites: is_certain,
                        may: access.data_dependent
                            || statement.may_run.is_some()
                            || (access.direction == Direction::Write && !is_certain),
                    };
                    merge(&mut own, site);
                }
            }
        }
        for site in own {
            sites.push(placed(site, at, copies)?);
        }
    }
    sites.retain(|site| !site.relation.is_empty());
    sites.sort_by_key(|site| site.memory);
    Ok(sites.into())
}

/// The parts of `relation` in which the access does, and does not, certainly destroy the old value.
fn by_certainty(access: &Access, relation: &Map) -> Result<Vec<(Map, bool)>> {
    let certain = access.must.parts().iter().find(|must| must.output() == relation.output());
    Ok(match (access.direction, certain) {
        (Direction::Kill, _) => vec![(relation.clone(), true)],
        (Direction::Write, Some(certain)) if is_plainly_equal(certain, relation) => vec![(relation.clone(), true)],
        (Direction::Write, Some(certain)) => match relation.subtract(certain)? {
            rest if rest.is_empty() => vec![(relation.clone(), true)],
            rest => vec![(certain.clone(), true), (rest, false)],
        },
        _ => vec![(relation.clone(), false)],
    })
}

fn is_plainly_equal(first: &Map, second: &Map) -> bool {
    first.wrap().disjuncts() == second.wrap().disjuncts()
}

fn merge(sites: &mut Vec<Site>, new: Site) {
    let is_alike = |site: &&mut Site| {
        (site.memory, site.kills, site.may) == (new.memory, new.kills, new.may)
            && is_plainly_equal(&site.relation, &new.relation)
    };
    match sites.iter_mut().find(is_alike) {
        Some(site) => {
            site.reads += new.reads;
            site.writes |= new.writes;
            site.overwrites |= new.overwrites;
        }
        None => sites.push(new),
    }
}

fn placed(mut site: Site, at: &Place, copies: &[ArrayExpansion]) -> Result<Site> {
    if !at.is_whole {
        site.relation = site.relation.intersect_domain(&at.instances)?;
    }
    for (position, copies) in copies.iter().enumerate().filter(|(_, copies)| copies.array == site.memory.0) {
        if let Some((_, subscripts)) = copies.subscripts.iter().find(|(statement, _)| *statement == at.statement) {
            let copy = Map::from_affs(&at.instances, Space::anonymous(subscripts.len()), subscripts)?;
            return Ok(Site {
                memory: (site.memory.0, Some(position)),
                relation: site.relation.range_product(&copy)?,
                ..site
            });
        }
    }
    Ok(site)
}
