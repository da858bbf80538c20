//! Value-based flow analysis, which finds for each read the write whose value it gets.
//!
//! A RAW dependence links a read to *every* earlier write of its element, but only the last of these supplies the
//! value. Feautrier ("Dataflow analysis of array and scalar references", 1991) finds the last one as a lexicographic
//! maximum that is parametric in the read's iterators. Like Maslov ("Lazy array data-flow dependence analysis", 1994),
//! we try the writes nearest to the read first, and go on to more distant ones only for the reads that are left.
//!
//! # Example
//!
//! ```text
//! for (i = 0; i < 6; i++) {
//!   if (i == 5) P: x = 0;
//!   R: B[i] = x;
//!   if (i >= 1) S: x = 1;
//!   if (i == 3) T: x = 2;
//! }
//! ```
//!
//! The reads to resolve are `R(0)` to `R(5)`. The writes that run before them fall into two groups, and every write in
//! the first group is nearer to its read than any write in the second.
//!
//! 1. The first group holds the writes in the same iteration of `i`. Only `P(5)` runs before a read of its own
//!    iteration, so it is the source of `R(5)`. That leaves `R(0)` to `R(4)` unresolved.
//! 2. The second group holds the writes in earlier iterations. Each write reference is maximised on its own:
//!
//!    | reference | instances before `R(i)` | the last of them | for the reads |
//!    | --- | --- | --- | --- |
//!    | `P` | none, as `R(5)` is resolved | | |
//!    | `S` | `S(1)` to `S(i - 1)` | `S(i - 1)` | `2 <= i <= 4` |
//!    | `T` | `T(3)` | `T(3)` | `i = 4` |
//!
//!    These last writers then compete. Both `S(3)` and `T(3)` claim `R(4)`, and `T(3)` wins because it runs later.
//! 3. No group is left, so `R(0)` and `R(1)` are *live-in*: they read the value that `x` had before the region.
//!
//! The flow is `{ P[5] -> R[5]; S[i] -> R[i + 1] : 1 <= i <= 2; T[3] -> R[4] }`, which is 4 of the 13 RAW pairs.
//!
//! # Writes that may not happen
//!
//! A write under a condition on data hides no earlier write and resolves no read. Each of its instances is a possible
//! source unless a certain write follows it, or the read is known to be fed within its own iteration. A kill competes like a certain write, but no value flows from it.

use std::collections::BTreeMap;

use itertools::Itertools;
use presburger::{Aff, Constraint, Difference, Map, Piece, Result, Set, Space};

use super::analysis::Flow;
use super::factored::{Factored, Subtraction};
use super::references::{PerElement, Reference};
use super::{Dependence, DependenceKind, Dependences};
use crate::budget::{self, PROOF};
use crate::scop::flat::{CarriedPairs, Wanted};
use crate::scop::{ArrayId, Ends, FedRead, PlaceId, RefId};

/// How shortly before a read a group of writes runs. Every write of a greater group runs after every write of a lesser
/// one, while the writes within one group may interleave.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Nearness {
    /// The number of outer loops in which the write and the read are in the same iteration.
    equal_loops: usize,
    /// Whether the write is in an earlier iteration of the next loop around the read, and not before that whole loop.
    is_carried: bool,
    /// For a write that is not carried, the depth of the sequence node at which its path leaves that of the read.
    fork_depth: usize,
    /// The child of that node under which the write lies.
    fork_child: usize,
}

/// The instances of one write or kill that run before reads of the same element, and that one loop carries.
struct Candidate {
    reference: RefId,
    carrier: Option<usize>,
    /// Maps each read to all these instances.
    writers: Map,
}

/// The instances of a candidate that no later instance of the same candidate is known to overwrite.
struct Contender {
    reference: RefId,
    carrier: Option<usize>,
    /// Whether each read has a single writer here, which is the last one and certainly writes.
    is_last: bool,
    /// If `is_last`, these are the reads. Otherwise they are pairs of a read and one of its possible writers.
    points: Difference<Set>,
    /// The iterators of the writer, as expressions of the dimensions of `points`.
    writer: Vec<Aff>,
    /// The iteration of each loop around the writer, as expressions of the same dimensions.
    time: Vec<Aff>,
}

impl Dependences {
    /// Returns the flow dependences. The sources of a read are the last certain write before it, unless a kill comes
    /// between them, and all the uncertain writes since.
    pub fn flow(&self) -> Result<Vec<&Factored>> {
        self.scop.arrays.indices().map(|array| self.flow_on(array)).flatten_ok().collect()
    }

    pub fn flow_on(&self, array: ArrayId) -> Result<&[Factored]> {
        Ok(&self.flow_analysis(array)?.dependences)
    }

    /// Returns the reads of an array that may get a value from before the region.
    pub fn live_in(&self, array: ArrayId) -> Result<&[(RefId, Difference<Map>)]> {
        Ok(&self.flow_analysis(array)?.live_in)
    }

    fn flow_analysis(&self, array: ArrayId) -> Result<&Flow> {
        // The result is kept, so it must not depend on how much of its budget the first caller had left.
        let find = || budget::fresh(PROOF, || Subtraction::cheapest(|subtraction| self.find_flow(array, subtraction)));
        self.values[array].flow.get_or_init(find).as_ref().map_err(Clone::clone)
    }

    /// Returns the flow if it has few pieces. This draws on the caller's budget and keeps nothing.
    pub fn flow_within_budget(&self) -> Result<Vec<Dependence>> {
        let flows = self.scop.arrays.indices().map(|array| self.find_flow(array, Subtraction::WhileSmall));
        flows.map_ok(|flow| flow.dependences).flatten_ok().map(|dependence| dependence?.expand()).collect()
    }

    fn find_flow(&self, array: ArrayId, subtraction: Subtraction) -> Result<Flow> {
        let mut flow = Flow::default();
        for (read, _) in self.references_to(array).filter(|(_, reference)| reference.reads > 0) {
            if !self.inherit_flow_into(read, &mut flow)? {
                self.add_flow_into(read, subtraction, &mut flow)?;
            }
        }
        Ok(flow)
    }

    /// Returns the pairs in which `first` touches an element before `second` does.
    pub(super) fn forward_conflicts(&self, first: &Reference, second: &Reference) -> Result<Vec<CarriedPairs>> {
        let places = Ends { source: first.place, sink: second.place };
        Ok(self.order.split_by_order(&self.conflicts(first, second)?, places, Wanted::Forward)?.forward)
    }

    /// Finds the sources of all instances of one reference that reads.
    fn add_flow_into(&self, read: RefId, subtraction: Subtraction, flow: &mut Flow) -> Result<()> {
        let per_element = self.references[read].per_element()?;
        // The elements of such a read are projected out in the end, and that needs the difference worked out.
        let has_elements = per_element.instances.space() != self.references[read].relation.input();
        let subtraction = if has_elements { Subtraction::Outright } else { subtraction };
        let mut unresolved = Difference::from(per_element.instances.clone());
        for (nearness, candidates) in self.candidates(read, &per_element)?.into_iter().rev() {
            let mut contenders = Vec::new();
            for candidate in candidates {
                self.add_contenders(candidate, &unresolved, nearness.equal_loops, &mut contenders)?;
            }
            let certain = contenders.iter().filter(|contender| contender.is_last);
            let resolved = Vec::from_iter(certain.map(|contender| contender.points.bound().clone()));
            self.drop_overwritten(&mut contenders, nearness.equal_loops, subtraction)?;
            for contender in &contenders {
                if self.references[contender.reference].writes && !contender.points.bound().is_empty() {
                    self.record_flow(contender, read, flow)?;
                }
            }
            for reads in resolved {
                subtraction.apply(&mut unresolved, &reads)?;
            }
            if unresolved.bound().is_empty() {
                return Ok(());
            }
        }
        // A variable that is declared inside the region has no value from before it.
        if self.scop.arrays[self.array_of(read)].declared_depth.is_none() && self.feed_of(read).is_none() {
            flow.live_in.push((read, self.references[read].restricted(&unresolved)?));
        }
        Ok(())
    }

    /// Returns the writes and kills that run before instances of `read`, in groups of equal nearness.
    fn candidates(&self, read: RefId, per_element: &PerElement) -> Result<BTreeMap<Nearness, Vec<Candidate>>> {
        // The RAW dependences already list the writes to the original reference.
        let (can_reuse_raw, per_element) = (per_element.is_unchanged, &per_element.reference);
        let mut candidates: BTreeMap<Nearness, Vec<Candidate>> = BTreeMap::new();
        let mut add = |reference: RefId, carrier, pairs: &Map| {
            let pairs = &self.feeding(reference, read, pairs)?;
            let nearness = self.nearness(Ends { source: self.place_of(reference), sink: per_element.place }, carrier);
            candidates.entry(nearness).or_default().push(Candidate { reference, carrier, writers: pairs.reverse() });
            Result::Ok(())
        };
        if can_reuse_raw {
            for raw in self.raw_into(read) {
                add(raw.references.source, raw.carrier, &raw.pairs)?;
            }
        }
        for (id, other) in self.references_to(self.array_of(read)).filter(|it| it.1.storage == per_element.storage) {
            if other.kills || (other.writes && !can_reuse_raw) {
                for CarriedPairs { carrier, pairs } in self.forward_conflicts(other, per_element)? {
                    add(id, carrier, &pairs)?;
                }
            }
        }
        Ok(candidates)
    }

    pub(super) fn feed_of(&self, read: RefId) -> Option<&FedRead> {
        let statement = &self.scop.statements[self.statement_of(&self.references[read])];
        statement.fed_reads.iter().find(|fed| fed.array == self.array_of(read))
    }

    /// Returns those of the `pairs` of a write and a read in which the write can be the source.
    fn feeding(&self, write: RefId, read: RefId, pairs: &Map) -> Result<Map> {
        let Some(&FedRead { depth, first_writer, .. }) = self.feed_of(read) else { return Ok(pairs.clone()) };
        if self.statement_of(&self.references[write]) < first_writer || pairs.input().dims() < depth {
            return Ok(Map::empty(pairs.input().clone(), pairs.output().clone()));
        }
        let (writer, reader) = (pairs.input_affs(), pairs.output_affs());
        pairs.constrain(&Vec::from_iter((0..depth).map(|dim| Constraint::equal(&writer[dim], &reader[dim]))))
    }

    /// Returns the nearness of the writes at the source place to the reads at the sink place, given the carrying loop.
    fn nearness(&self, places: Ends<PlaceId>, carrier: Option<usize>) -> Nearness {
        if let Some(depth) = carrier {
            return Nearness { equal_loops: depth, is_carried: true, fork_depth: 0, fork_child: 0 };
        }
        let Ends { source: write, sink: read } = places.map(|place| &self.order.places[place].leaf);
        let fork_depth = write.iter().zip(read).take_while(|(a, b)| a == b).count();
        let equal_loops = self.order.shared_depth(places);
        Nearness { equal_loops, is_carried: false, fork_depth, fork_child: write[fork_depth] }
    }

    /// Adds the last writer of each unresolved read if the candidate is certain to write, and otherwise all its
    /// writers.
    fn add_contenders(
        &self,
        candidate: Candidate,
        unresolved: &Difference<Set>,
        equal_loops: usize,
        contenders: &mut Vec<Contender>,
    ) -> Result<()> {
        let Candidate { reference, carrier, writers } = candidate;
        let (reads, place) = (unresolved.bound(), &self.order.places[self.place_of(reference)]);
        // The search takes each piece of the writers with each piece of the reads. Where both are many, it is cheaper to
        // search for more reads than are needed.
        let is_widened = writers.wrap().basic_set_count().min(reads.basic_set_count()) > 2;
        let mut writers = writers.intersect_domain(&if is_widened { reads.simple_hull()? } else { reads.clone() })?;
        if writers.is_empty() {
            return Ok(());
        }
        let possible = |points: Set, writer: Vec<Aff>| {
            let time = place.values.iter().map(|value| value.map_dims(|dim| writer[dim].clone())).collect();
            Contender { reference, carrier, is_last: false, points: unresolved.with_bound(points), writer, time }
        };
        if self.references[reference].overwrites {
            let cases = last_writers(&writers, &place.values, equal_loops)?;
            let is_bounded = place.instances.is_bounded()?;
            for Piece { domain, value: writer } in cases {
                if !is_bounded {
                    writers = writers.subtract_domain(&domain)?;
                }
                let domain = if is_widened { domain.intersect(reads)? } else { domain };
                contenders.push(Contender { is_last: true, ..possible(domain, writer) });
            }
            // A loop that only data can end has no known last iteration. For the reads after it the maximum does not
            // exist, and any of its writes may be the source.
            if is_bounded {
                return Ok(());
            }
        }
        let writers = if is_widened { writers.intersect_domain(reads)? } else { writers };
        contenders.push(possible(writers.wrap().clone(), writers.output_affs()));
        Ok(())
    }

    /// Removes from each contender the reads for which another contender is certain to write later.
    fn drop_overwritten(
        &self,
        contenders: &mut [Contender],
        equal_loops: usize,
        subtraction: Subtraction,
    ) -> Result<()> {
        for loser in 0..contenders.len() {
            for winner in (0..contenders.len()).filter(|&winner| winner != loser) {
                let (first, second) = (&contenders[loser], &contenders[winner]);
                if !second.is_last || first.reference == second.reference {
                    continue;
                }
                let writes = Ends { source: first, sink: second };
                let places = writes.map(|write| self.place_of(write.reference));
                let earlier = self.order.precedes(places, writes.map(|write| &write.time[..]), equal_loops);
                // Where an exception applies to the winner, a third write is later still and beats the loser too.
                let Ends { source: losing, sink: winning } = writes.map(|write| write.points.bound());
                let contested = losing.intersect(&winning.embed_at(losing.space().clone(), 0))?;
                subtraction.apply(&mut contenders[loser].points, &contested.constrain_any(&earlier)?)?;
            }
        }
        Ok(())
    }

    /// Turns what is left of a contender into a flow dependence. Cases of the same write reference are joined.
    fn record_flow(&self, contender: &Contender, read: RefId, flow: &mut Flow) -> Result<()> {
        let Contender { reference, carrier, points, writer, is_last, .. } = contender;
        let references = Ends { source: *reference, sink: read };
        let Ends { source, sink } = references.map(|id| self.references[id].relation.input());
        let both = match is_last {
            true => Map::from_affs(points.bound(), source.clone(), writer)?.wrap().clone(),
            false => points.bound().clone(),
        };
        // The dimensions are the read's, perhaps the element's, and the write's. A dependence has the write's first.
        let kept = Vec::from_iter((both.dims() - source.dims()..both.dims()).chain(0..sink.dims()));
        let pairs = both.project_to(Space::anonymous(kept.len()), &kept)?;
        let pairs = Map::new(source.clone(), sink.clone(), &pairs);
        let mut new = self.dependence(DependenceKind::Flow, references, *carrier, pairs);
        new.may |= !is_last;
        let is_same = |old: &&mut Factored| {
            (old.references, old.carrier, old.may) == (new.references, new.carrier, new.may)
                && old.pairs.exceptions().is_empty()
                && points.exceptions().is_empty()
        };
        if let Some(old) = flow.dependences.last_mut().filter(is_same) {
            old.pairs = old.pairs.bound().union(&new.pairs)?.into();
            return Ok(());
        }
        let places = Vec::from_iter((source.dims()..kept.len()).chain(0..source.dims()));
        let exceptions =
            points.exceptions().iter().map(|it| it.embed(new.pairs.wrap().space().clone(), &places[..it.dims()]));
        flow.dependences.push(new.with_pairs(Difference::new(new.pairs.clone(), exceptions.collect())));
        Ok(())
    }
}

/// Returns, for each read, the iterators of the one of its `writers` that runs last. `iterations` gives the iteration
/// of each loop around the write, and all writers of one read agree in the outermost `equal_loops`.
fn last_writers(writers: &Map, iterations: &[Aff], equal_loops: usize) -> Result<Vec<Piece<Vec<Aff>>>> {
    if iterations.iter().enumerate().all(|(dim, value)| *value == Aff::dim(dim)) {
        return Ok(writers.lexmax_pw_multi_aff()?.into_pieces());
    }
    // The loops do not simply run over the iterators. So we put the time in front of the iterators, maximise both
    // together, and drop the time again.
    let (reads, loops) = (writers.input().dims(), iterations.len() - equal_loops);
    let time = Vec::from_iter(iterations[equal_loops..].iter().map(|value| value.shift_dims(reads)));
    let timed = Map::from_affs(writers.wrap(), Space::anonymous(loops), &time)?;
    let (outputs, dims) = (writers.output().dims(), timed.wrap().dims());
    let time_first = Vec::from_iter((0..reads).chain(reads + loops..dims).chain(reads..reads + loops));
    let timed = timed.wrap().embed(Space::anonymous(dims), &time_first);
    let cases = Map::new(writers.input().clone(), Space::anonymous(loops + outputs), &timed).lexmax_pw_multi_aff()?;
    let mut pieces = cases.into_pieces();
    for piece in &mut pieces {
        piece.value.drain(..loops);
    }
    Ok(pieces)
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    /// Lists the pairs of maps between statements with one iterator, such as `S1 R2`.
    fn listed<'a>(maps: impl Iterator<Item = &'a Map>) -> Vec<String> {
        let pairs = maps.flat_map(|map| {
            let text = |pair: Vec<i64>| format!("{}{} {}{}", map.input().name(), pair[0], map.output().name(), pair[1]);
            map.wrap().points_i64(usize::MAX).unwrap().into_iter().map(text)
        });
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort();
        pairs
    }

    #[test]
    fn the_example_at_the_top_of_this_file() {
        let program = "
            for (i = 0; i < 6; i++) {
              if (i == 5) P: x = 0;
              R: B[i] = x;
              if (i >= 1) S: x = 1;
              if (i == 3) T: x = 2;
            }";
        let scop = Rc::new(crate::read::read(program).scops.remove(0));
        let analysis = Dependences::new(scop.clone(), scop.schedule.as_ref().unwrap(), &[]).unwrap();

        let raw = analysis.memory().iter().filter(|dependence| dependence.kind == DependenceKind::Raw);
        assert_eq!(listed(raw.map(|raw| &raw.pairs)).len(), 13);
        let flow = analysis.flow().unwrap();
        assert_eq!(listed(flow.iter().map(|flow| flow.pairs.bound())), ["P5 R5", "S1 R2", "S2 R3", "T3 R4"]);
        assert!(flow.iter().all(|flow| !flow.may));
        let [(_, live_in)] = analysis.live_in(flow[0].array).unwrap() else { panic!("only `x` is read") };
        assert_eq!(live_in.bound().domain().unwrap().points_i64(usize::MAX).unwrap(), [[0], [1]]);
    }
}
