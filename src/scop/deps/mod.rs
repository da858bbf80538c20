//! Which instances must run before which, for all parameter values.
//!
//! The work is split so that each problem stays one small polyhedron: by array, by pair of references, and by the
//! loop that carries the dependence. The context, which for pet is mostly the range of `int`, is left out of all of
//! them, and asked only whether a dependence that was found [occurs](Dependences::occurs).

mod distance;
mod flow;
mod pair;
mod reduction;
mod sites;
mod tiling;
mod verdict;

use std::cell::OnceCell;
use std::rc::Rc;

use DependenceKind::{Raw, War, Waw};
use index_vec::IndexVec;
use presburger::{Map, Result};
use serde::{Deserialize, Serialize};

use super::{ArrayId, FlatSchedule, PlaceId, RefId, Scop, StmtId, Tree};
use flow::Flow;
use sites::Site;

pub(crate) use distance::Distance;
pub(crate) use pair::{Instance, Pair};
pub(crate) use reduction::ReductionOperator;
pub(crate) use sites::ArrayExpansion;
pub(crate) use tiling::Nest;
pub(crate) use verdict::{Parallelism, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DependenceKind {
    /// A read, after the write whose value it gets.
    Flow,
    /// A read, after any write to the element.
    Raw,
    War,
    Waw,
}

impl DependenceKind {
    pub fn name(self) -> &'static str {
        ["flow", "RAW", "WAR", "WAW"][self as usize]
    }
}

/// The pairs of instances in which two references touch one element, and that one loop carries.
#[derive(Clone)]
pub(crate) struct Dependence {
    pub kind: DependenceKind,
    pub source: StmtId,
    pub sink: StmtId,
    pub array: ArrayId,
    /// From source to sink, over the statements' iterators. Exact within the context, whose bounds it leaves out.
    pub pairs: Map,
    /// How many loops lie around the one that carries it; `None` if both ends run in one iteration of all.
    pub carrier: Option<usize>,
    /// It rests on a condition or a subscript that depends on data.
    pub may: bool,
    /// Positions in the [`FlatSchedule`]'s places.
    pub places: (PlaceId, PlaceId),
    /// Tells apart the references, of which a statement may have several to one array.
    pub references: (RefId, RefId),
}

pub(crate) struct Dependences {
    pub scop: Rc<Scop>,
    pub order: FlatSchedule,
    sites: IndexVec<RefId, Site>,
    memory: Vec<Dependence>,
    flow: OnceCell<Result<Flow>>,
}

impl Dependences {
    /// With every variable as one cell of memory, but for those that have `copies`.
    pub fn new(scop: Rc<Scop>, schedule: &Tree, copies: &[ArrayExpansion]) -> Result<Dependences> {
        Dependences::on_arrays(scop, schedule, copies, &|_| true)
    }

    pub fn on_arrays(
        scop: Rc<Scop>,
        schedule: &Tree,
        copies: &[ArrayExpansion],
        is_wanted: &dyn Fn(ArrayId) -> bool,
    ) -> Result<Dependences> {
        let order = FlatSchedule::new(&scop, schedule)?;
        let sites = sites::collect(&scop, &order, copies, is_wanted)?;
        let mut all = Dependences { scop, order, sites, memory: Vec::new(), flow: OnceCell::new() };
        all.memory = all.conflicts()?;
        Ok(all)
    }

    /// RAW, WAR and WAW.
    pub fn memory(&self) -> &[Dependence] {
        &self.memory
    }

    /// Has it pairs at some parameter values that the context allows?
    pub fn occurs(&self, pairs: &Map) -> Result<bool> {
        for case in self.scop.context.basic_sets().into_iter().filter(|_| !pairs.is_empty()) {
            if case.plain_is_universe() || !pairs.intersect_params(&case)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The first of `candidates` that occurs.
    pub fn first_occurring<'a>(
        &self,
        candidates: impl IntoIterator<Item = &'a Dependence>,
    ) -> Result<Option<&'a Dependence>> {
        for dependence in candidates {
            if self.occurs(&dependence.pairs)? {
                return Ok(Some(dependence));
            }
        }
        Ok(None)
    }

    /// Does it join two of the user's own statements, as opposed to updates of a loop counter?
    pub fn is_between_computations(&self, dependence: &Dependence) -> bool {
        [dependence.source, dependence.sink].iter().all(|&end| !self.scop.statements[end].is_bookkeeping())
    }

    fn conflicts(&self) -> Result<Vec<Dependence>> {
        let mut found = Vec::new();
        for (a, first) in self.sites.iter_enumerated().filter(|(_, site)| !site.kills) {
            let same_memory =
                self.sites.iter_enumerated().skip(a.index()).take_while(|(_, site)| site.memory == first.memory);
            for (b, second) in same_memory.filter(|(_, site)| !site.kills && (site.writes || first.writes)) {
                let pairs = self.conflict(first, second)?;
                let split = self.order.split(&pairs, (first.place, second.place), (true, a != b))?;
                for (carrier, pairs) in split.forward {
                    self.record(&mut found, (a, b), carrier, &pairs);
                }
                for (carrier, pairs) in split.backward {
                    self.record(&mut found, (b, a), carrier, &pairs.reverse());
                }
            }
        }
        Ok(found)
    }

    /// The pairs, in any order, that touch one element and are not promised to be independent.
    fn conflict(&self, first: &Site, second: &Site) -> Result<Map> {
        let mut pairs = first.relation.apply_range(&second.relation.reverse())?;
        let tuple_of = |site: &Site| self.scop.statements[self.order.places[site.place].statement].domain.space();
        let (from, to) = (tuple_of(first), tuple_of(second));
        let array = &self.scop.arrays[first.memory.0].name;
        for promise in self.scop.independences.iter().filter(|promise| !promise.local.contains(array)) {
            let promised = promise.pairs.union(&promise.pairs.reverse());
            for free in promised.parts().iter().filter(|free| free.input() == from && free.output() == to) {
                let offset = pairs.input().dims();
                let positions = Vec::from_iter((0..from.dims()).chain(offset..offset + to.dims()));
                pairs = pairs.map_pairs(|all| all.subtract(&free.wrap().embed(all.space().clone(), &positions)))?;
            }
        }
        Ok(pairs)
    }

    fn record(&self, found: &mut Vec<Dependence>, references: (RefId, RefId), carrier: Option<usize>, pairs: &Map) {
        let (source, sink) = (&self.sites[references.0], &self.sites[references.1]);
        let kinds = [
            (Raw, source.writes && sink.reads > 0),
            (War, source.reads > 0 && sink.writes),
            (Waw, source.writes && sink.writes),
        ];
        let present = kinds.into_iter().filter(|(_, is_present)| *is_present);
        found.extend(present.map(|(kind, _)| self.dependence(kind, references, carrier, pairs.clone())));
    }

    fn dependence(
        &self,
        kind: DependenceKind,
        references: (RefId, RefId),
        carrier: Option<usize>,
        pairs: Map,
    ) -> Dependence {
        let (source, sink) = (&self.sites[references.0], &self.sites[references.1]);
        Dependence {
            kind,
            source: self.order.places[source.place].statement,
            sink: self.order.places[sink.place].statement,
            array: source.memory.0,
            pairs,
            carrier,
            may: source.may || sink.may,
            places: (source.place, sink.place),
            references,
        }
    }
}

/// Leaves out the kinds that only repeat the pairs of the one before, as those of `s += x` do.
pub(crate) fn distinct<'a>(all: impl IntoIterator<Item = &'a Dependence>) -> Vec<&'a Dependence> {
    let mut all = Vec::from_iter(all);
    all.dedup_by_key(|dependence| (dependence.references, dependence.places, dependence.carrier));
    all
}
