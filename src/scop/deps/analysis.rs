//! Finds the memory-based dependences: the RAW, WAR and WAW pairs.
//!
//! Two instances conflict if they touch the same element and at least one of them writes it. Composing one access
//! relation with the inverse of the other gives all such pairs, and the schedule then says which end of each pair is
//! the source. In `for (i = 1; i < n; i++) S: A[i] = A[i - 1];` the write is `{ S[i] -> A[i] }` and the read is
//! `{ S[i] -> A[i - 1] }`, so the conflicts are `{ S[i] -> S[i + 1] }`. The write always runs first, which makes this a
//! RAW dependence that the loop `i` carries.
//!
//! The work is divided by array, by pair of references and by carrying loop, so that each problem stays one small
//! polyhedron. The context is left out of these problems, because in pet's output it is mostly the range of `int` and
//! would only enlarge them. It is consulted afterwards, to ask whether a dependence [occurs](Dependences::occurs).

use std::cell::OnceCell;
use std::rc::Rc;

use index_vec::IndexVec;
use presburger::{Difference, Map, Result};
use rustc_hash::FxHashMap;

use super::dependence::{Dependence, DependenceKind};
use super::expansion::ArrayExpansion;
use super::references::{self, Reference};
use crate::scop::flat::{CarriedPairs, Wanted};
use crate::scop::{ArrayId, Direction, Ends, FlatSchedule, LoopId, PlaceId, RefId, Scop, StmtId, Tree};

/// The dependences of a scop under one schedule.
pub(crate) struct Dependences {
    pub scop: Rc<Scop>,
    pub order: FlatSchedule,
    /// The references are sorted by their storage, so those that can conflict are adjacent.
    pub(super) references: IndexVec<RefId, Reference>,
    memory: Vec<Dependence>,
    /// For each loop, the positions in `memory` of the dependences that it carries.
    carried: FxHashMap<LoopId, Vec<usize>>,
    /// For each reference, the positions in `memory` of the RAW dependences that end in it.
    raw_into: IndexVec<RefId, Vec<usize>>,
    pub(super) values: IndexVec<ArrayId, Values>,
    /// The dependences under the source's schedule, if this one is known to give each read the same value.
    pub source: Option<Rc<Dependences>>,
}

/// What is known of the values in one array. It costs more and is not always needed, so it is computed on first use.
#[derive(Default)]
pub(super) struct Values {
    pub flow: OnceCell<Result<Flow>>,
    pub expanded_flow: OnceCell<Result<Vec<Dependence>>>,
    pub live_out: OnceCell<Result<Accesses>>,
}

/// References, each with a map from some of its instances to their elements. A map that has exceptions may be empty.
pub(super) type Accesses = Vec<(RefId, Difference<Map>)>;

/// The result of the value-based flow analysis.
#[derive(Default)]
pub(super) struct Flow {
    pub dependences: Vec<Dependence<Difference<Map>>>,
    /// The reads that may get a value from before the region, as maps from instances to elements.
    pub live_in: Accesses,
}

impl Dependences {
    /// Analyses `scop` under the schedule `tree`. Each variable is one piece of storage unless `expansions` gives it
    /// several copies.
    pub fn new(scop: Rc<Scop>, tree: &Tree, expansions: &[ArrayExpansion]) -> Result<Dependences> {
        Dependences::on_arrays(scop, tree, expansions, &|_| true)
    }

    /// Does the same as [`Dependences::new`], but only for the arrays for which `is_wanted` is true.
    pub fn on_arrays(
        scop: Rc<Scop>,
        tree: &Tree,
        expansions: &[ArrayExpansion],
        is_wanted: &dyn Fn(ArrayId) -> bool,
    ) -> Result<Dependences> {
        let order = FlatSchedule::new(&scop, tree)?;
        let references = references::collect(&scop, &order, expansions, is_wanted)?;
        let (values, (memory, carried)) = (scop.arrays.iter().map(|_| Values::default()).collect(), Default::default());
        let raw_into = references.iter().map(|_| Vec::new()).collect();
        let mut analysis = Dependences { scop, order, references, memory, carried, raw_into, values, source: None };
        analysis.memory = analysis.find_memory_dependences()?;
        for (position, dependence) in analysis.memory.iter().enumerate() {
            if let Some(id) = analysis.order.carrying_loop(dependence) {
                analysis.carried.entry(id).or_default().push(position);
            }
            if dependence.kind == DependenceKind::Raw {
                analysis.raw_into[dependence.references.sink].push(position);
            }
        }
        Ok(analysis)
    }

    /// Returns the RAW, WAR and WAW dependences, sorted by array.
    pub fn memory(&self) -> &[Dependence] {
        &self.memory
    }

    /// Returns the RAW dependences that end in a reference.
    pub(super) fn raw_into(&self, read: RefId) -> impl Iterator<Item = &Dependence> {
        self.raw_into[read].iter().map(|&position| &self.memory[position])
    }

    /// Returns the RAW, WAR and WAW dependences that the loop carries.
    pub fn carried_by(&self, id: LoopId) -> impl Iterator<Item = &Dependence> {
        self.carried.get(&id).into_iter().flatten().map(|&position| &self.memory[position])
    }

    pub(super) fn references_to(&self, array: ArrayId) -> impl Iterator<Item = (RefId, &Reference)> {
        let first = self.references.raw.partition_point(|reference| reference.storage.array < array);
        let from = (first..self.references.len()).map(|id| (RefId::new(id), &self.references.raw[id]));
        from.take_while(move |(_, reference)| reference.storage.array == array)
    }

    /// Returns whether `pairs` is non-empty at some parameter values that the context allows.
    pub fn occurs(&self, pairs: &Map) -> Result<bool> {
        for case in self.scop.context.basic_sets().into_iter().filter(|_| !pairs.is_empty()) {
            if case.plain_is_universe() || !pairs.intersect_params(&case)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns the first of `candidates` that [occurs](Dependences::occurs).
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

    /// Returns whether neither end of the dependence is a bookkeeping statement, such as the update of a loop counter.
    pub fn is_between_computations<P>(&self, dependence: &Dependence<P>) -> bool {
        [dependence.source, dependence.sink].iter().all(|&end| !self.scop.statements[end].is_bookkeeping())
    }

    /// Returns the place of the statement that makes a reference.
    pub fn place_of(&self, reference: RefId) -> PlaceId {
        self.references[reference].place
    }

    /// Returns the array that a reference touches.
    pub fn array_of(&self, reference: RefId) -> ArrayId {
        self.references[reference].storage.array
    }

    /// Returns, for each end of a dependence, the position of its access among those of its statement.
    pub fn accesses<P>(&self, dependence: &Dependence<P>) -> [usize; 2] {
        let (kind, Ends { source, sink }) = (dependence.kind, dependence.references);
        [(source, kind != DependenceKind::War), (sink, kind >= DependenceKind::War)].map(|(id, writes)| {
            let (reference, direction) =
                (&self.references[id], if writes { Direction::Write } else { Direction::Read });
            let all = &self.scop.statements[self.statement_of(reference)].accesses;
            *reference.accesses.iter().find(|&&it| all[it].direction == direction).unwrap_or(&reference.accesses[0])
        })
    }

    /// Tells whether a dependence leads from the first access to the second. Each is a statement's name and a position.
    pub fn joins(&self, dependence: &Dependence, ends: [(&str, usize); 2]) -> bool {
        let references = [dependence.references.source, dependence.references.sink].map(|id| &self.references[id]);
        references.into_iter().zip(ends).all(|(reference, (statement, position))| {
            self.scop.statements[self.statement_of(reference)].name == statement
                && reference.accesses.contains(&position)
        })
    }

    /// Returns the places that read or write an array.
    pub fn users(&self, array: ArrayId) -> Vec<PlaceId> {
        let uses = self.references_to(array).filter(|(_, reference)| !reference.kills);
        let mut places = Vec::from_iter(uses.map(|(_, reference)| reference.place));
        places.dedup();
        places
    }

    pub(super) fn statement_of(&self, reference: &Reference) -> StmtId {
        self.order.places[reference.place].statement
    }

    fn find_memory_dependences(&self) -> Result<Vec<Dependence>> {
        let mut dependences = Vec::new();
        for (first_id, first) in self.references.iter_enumerated().filter(|(_, reference)| !reference.kills) {
            let later = self.references.iter_enumerated().skip(first_id.index());
            for (second_id, second) in later.take_while(|(_, second)| second.storage == first.storage) {
                if second.kills || !(first.writes || second.writes) {
                    continue;
                }
                // The conflicts of a reference with itself are symmetric, so the backward pairs would repeat the
                // forward ones.
                let wanted = if first_id == second_id { Wanted::Forward } else { Wanted::Both };
                let places = Ends { source: first.place, sink: second.place };
                let split = self.order.split_by_order(&self.conflicts(first, second)?, places, wanted)?;
                let references = Ends { source: first_id, sink: second_id };
                for CarriedPairs { carrier, pairs } in split.forward {
                    dependences.extend(self.of_each_kind(references, carrier, &pairs));
                }
                for CarriedPairs { carrier, pairs } in split.backward {
                    dependences.extend(self.of_each_kind(references.swapped(), carrier, &pairs.reverse()));
                }
            }
        }
        Ok(dependences)
    }

    /// Returns the pairs of an instance of `first` and an instance of `second` that touch the same element, whichever
    /// runs first. Pairs that the programmer has promised to be independent are left out.
    pub(super) fn conflicts(&self, first: &Reference, second: &Reference) -> Result<Map> {
        let mut pairs = first.relation.apply_range(&second.relation.reverse())?;
        let [from, to] =
            [first, second].map(|reference| self.scop.statements[self.statement_of(reference)].domain.space());
        let array = &self.scop.arrays[first.storage.array].name;
        for promise in self.scop.independences.iter().filter(|promise| !promise.local.contains(array)) {
            let promised = promise.pairs.union(&promise.pairs.reverse());
            for free in promised.parts().iter().filter(|free| free.input() == from && free.output() == to) {
                let offset = pairs.input().dims();
                let positions = Vec::from_iter((0..from.dims()).chain(offset..offset + to.dims()));
                pairs = pairs
                    .map_pairs(|wrapped| wrapped.subtract(&free.wrap().embed(wrapped.space().clone(), &positions)))?;
            }
        }
        Ok(pairs)
    }

    /// Returns a dependence on `pairs` for each kind that applies. A reference that both reads and writes gives
    /// several.
    fn of_each_kind(&self, references: Ends<RefId>, carrier: Option<usize>, pairs: &Map) -> Vec<Dependence> {
        let Ends { source, sink } = references.map(|id| &self.references[id]);
        let kinds = [
            (source.writes && sink.reads > 0).then_some(DependenceKind::Raw),
            (source.reads > 0 && sink.writes).then_some(DependenceKind::War),
            (source.writes && sink.writes).then_some(DependenceKind::Waw),
        ];
        kinds.into_iter().flatten().map(|kind| self.dependence(kind, references, carrier, pairs.clone())).collect()
    }

    pub(super) fn dependence(
        &self,
        kind: DependenceKind,
        references: Ends<RefId>,
        carrier: Option<usize>,
        pairs: Map,
    ) -> Dependence {
        let Ends { source, sink } = references.map(|id| &self.references[id]);
        Dependence {
            kind,
            source: self.statement_of(source),
            sink: self.statement_of(sink),
            array: source.storage.array,
            pairs,
            carrier,
            may: source.may || sink.may,
            places: (source.place, sink.place),
            references,
        }
    }
}
