//! Value-based flow, after Feautrier's "Dataflow analysis of array and scalar references" (1991), made lazily as
//! in Maslov's "Lazy array data-flow dependence analysis" (1994): the writes nearest to a read are tried first, and
//! only the reads that these leave without a value go on to the next loop out.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use presburger::{Aff, Map, Piece, PwMultiAff, Result, Set, Space};

use super::sites::Site;
use super::{Dependence, DependenceKind, Dependences};
use crate::scop::{ArrayId, PlaceId, RefId};

#[derive(Default)]
pub(super) struct Flow {
    dependences: Vec<Dependence>,
    /// By site: the instances that may get a value from before the region, and the elements that they read.
    live_in: Vec<(RefId, Map)>,
}

/// Sorts the writes of a read from the last to run to the first. Those with equal keys interleave.
type Nearness = Reverse<(usize, usize, usize)>;

/// Writes or kills of one site that run before reads of the same element.
struct Candidate {
    site: RefId,
    carrier: Option<usize>,
    /// From the read to the write.
    writers: Map,
}

/// A part of a candidate that is left once it has been compared with itself.
struct Contender {
    site: RefId,
    carrier: Option<usize>,
    /// The read's dimensions, followed by the write's unless that is the last one and certain.
    points: Set,
    /// The iterators of the write, and the values of its loops, in terms of `points`.
    writer: Vec<Aff>,
    time: Vec<Aff>,
    is_last: bool,
}

impl Dependences {
    /// For each read, the last write before it with no kill between; and the uncertain writes since.
    pub fn flow(&self) -> Result<&[Dependence]> {
        Ok(&self.all_flow()?.dependences)
    }

    /// The reads that may get a value from before the region: each site, and its map from instances to elements.
    pub fn live_in(&self) -> Result<&[(RefId, Map)]> {
        Ok(&self.all_flow()?.live_in)
    }

    /// The writes whose values may be seen after the region, like [`Dependences::live_in`].
    pub fn live_out(&self, is_wanted: &dyn Fn(ArrayId) -> bool) -> Result<Vec<(RefId, Map)>> {
        let mut live = Vec::new();
        for (id, site) in self.sites.iter_enumerated() {
            if !site.writes || !self.scop.arrays[site.memory.0].live_out || !is_wanted(site.memory.0) {
                continue;
            }
            let write = site.per_element()?;
            let mut lasting = write.relation.domain()?;
            for later in self.sites.iter().filter(|later| later.memory == site.memory && later.overwrites) {
                for (_, pairs) in self.forward(&write, later)?.iter().rev() {
                    lasting = lasting.subtract(&pairs.domain()?)?;
                }
            }
            live.extend((!lasting.is_empty()).then_some((id, site.restricted(&lasting)?)));
        }
        Ok(live)
    }

    /// The place and the array of a site.
    pub fn site(&self, id: RefId) -> (PlaceId, ArrayId) {
        (self.sites[id].place, self.sites[id].memory.0)
    }

    /// The places that read or write an array.
    pub fn users(&self, array: ArrayId) -> Vec<PlaceId> {
        let sites = self.sites.iter().filter(|site| site.memory.0 == array && !site.kills);
        let mut places = Vec::from_iter(sites.map(|site| site.place));
        places.dedup();
        places
    }

    fn all_flow(&self) -> Result<&Flow> {
        let compute = || {
            let mut flow = Flow::default();
            for read in self.sites.indices().filter(|&site| self.sites[site].reads > 0) {
                self.flow_into(read, &mut flow)?;
            }
            Ok(flow)
        };
        self.flow.get_or_init(compute).as_ref().map_err(Clone::clone)
    }

    fn forward(&self, first: &Site, second: &Site) -> Result<Vec<(Option<usize>, Map)>> {
        Ok(self.order.split(&self.conflict(first, second)?, (first.place, second.place), (true, false))?.forward)
    }

    fn flow_into(&self, read: RefId, flow: &mut Flow) -> Result<()> {
        let site = self.sites[read].per_element()?;
        let mut waiting = site.relation.domain()?;
        for (nearness, candidates) in self.candidates(read, &site)? {
            let mut contenders = Vec::new();
            for candidate in candidates {
                self.contend(candidate, &waiting, nearness.0.0 / 2, &mut contenders)?;
            }
            let served: Vec<Set> = contenders.iter().filter(|it| it.is_last).map(|it| it.points.clone()).collect();
            self.drop_overwritten(&mut contenders, nearness.0.0 / 2)?;
            for contender in contenders.iter().filter(|it| self.sites[it.site].writes && !it.points.is_empty()) {
                self.record_flow(contender, read, flow)?;
            }
            for reads in served {
                waiting = waiting.subtract(&reads)?;
            }
            if waiting.is_empty() {
                return Ok(());
            }
        }
        if self.scop.arrays[site.memory.0].declared_depth.is_none() {
            flow.live_in.push((read, self.sites[read].restricted(&waiting)?));
        }
        Ok(())
    }

    fn candidates(&self, read: RefId, per_element: &Site) -> Result<BTreeMap<Nearness, Vec<Candidate>>> {
        let is_unchanged = per_element.relation.input() == self.sites[read].relation.input();
        let mut candidates: BTreeMap<Nearness, Vec<Candidate>> = BTreeMap::new();
        let mut add = |site: RefId, carrier, pairs: &Map| {
            let nearness = self.nearness((self.sites[site].place, per_element.place), carrier);
            candidates.entry(nearness).or_default().push(Candidate { site, carrier, writers: pairs.reverse() });
        };
        if is_unchanged {
            let known = self.memory.iter().filter(|it| it.kind == DependenceKind::Raw && it.references.1 == read);
            known.for_each(|raw| add(raw.references.0, raw.carrier, &raw.pairs));
        }
        for (id, site) in self.sites.iter_enumerated().filter(|(_, site)| site.memory == per_element.memory) {
            if site.kills || (site.writes && !is_unchanged) {
                self.forward(site, per_element)?.iter().for_each(|(carrier, pairs)| add(id, *carrier, pairs));
            }
        }
        Ok(candidates)
    }

    /// Half of the first number is the count of loops in which write and read share an iteration.
    fn nearness(&self, places: (PlaceId, PlaceId), carrier: Option<usize>) -> Nearness {
        if let Some(depth) = carrier {
            return Reverse((2 * depth + 1, 0, 0));
        }
        let (write, read) = (&self.order.places[places.0].leaf, &self.order.places[places.1].leaf);
        let fork = write.iter().zip(read).take_while(|(a, b)| a == b).count();
        Reverse((2 * self.order.shared_depth(places), fork, write[fork]))
    }

    /// Adds the last writer of each waiting read if it is certain to write, and else all of them.
    fn contend(&self, candidate: Candidate, waiting: &Set, equal: usize, all: &mut Vec<Contender>) -> Result<()> {
        let Candidate { site, carrier, writers } = candidate;
        let mut writers = writers.intersect_domain(waiting)?;
        if writers.is_empty() {
            return Ok(());
        }
        let place = &self.order.places[self.sites[site].place];
        let mut add = |points: Set, writer: Vec<Aff>, is_last: bool| {
            let time = place.values.iter().map(|value| value.map_dims(|dim| writer[dim].clone())).collect();
            all.push(Contender { site, carrier, points, writer, time, is_last });
        };
        if self.sites[site].overwrites {
            let cases = last_writers(&writers, &place.values, equal)?.into_pieces();
            if place.instances.is_bounded()? {
                cases.into_iter().for_each(|piece| add(piece.domain, piece.value, true));
                return Ok(());
            }
            // A loop that ends on data has no known last iteration, so any of its writes may be the one.
            for Piece { domain: reads, value: writer } in cases {
                writers = writers.subtract_domain(&reads)?;
                add(reads, writer, true);
            }
        }
        add(writers.wrap().clone(), writers.output_affs(), false);
        Ok(())
    }

    /// Takes from each contender the reads for which another certainly writes later.
    fn drop_overwritten(&self, contenders: &mut [Contender], equal: usize) -> Result<()> {
        for loser in 0..contenders.len() {
            for winner in (0..contenders.len()).filter(|&winner| winner != loser) {
                let (first, second) = (&contenders[loser], &contenders[winner]);
                if !second.is_last || first.site == second.site {
                    continue;
                }
                let places = (self.sites[first.site].place, self.sites[second.site].place);
                let earlier = self.order.precedes(places, (&first.time, &second.time), equal);
                let contested = first.points.intersect(&second.points.embed_at(first.points.space().clone(), 0))?;
                contenders[loser].points = first.points.subtract(&contested.constrain_any(&earlier)?)?;
            }
        }
        Ok(())
    }

    fn record_flow(&self, contender: &Contender, read: RefId, flow: &mut Flow) -> Result<()> {
        let Contender { site, carrier, points, writer, is_last, .. } = contender;
        let (source, sink) = (self.sites[*site].relation.input(), self.sites[read].relation.input());
        let both = match is_last {
            true => Map::from_affs(points, source.clone(), writer)?.wrap().clone(),
            false => points.clone(),
        };
        let kept = Vec::from_iter((both.dims() - source.dims()..both.dims()).chain(0..sink.dims()));
        let pairs = both.project_to(Space::anonymous(kept.len()), &kept)?;
        let pairs = Map::new(source.clone(), sink.clone(), &pairs);
        let mut new = self.dependence(DependenceKind::Flow, (*site, read), *carrier, pairs);
        new.may |= !is_last;
        let same =
            |old: &&mut Dependence| (old.references, old.carrier, old.may) == (new.references, new.carrier, new.may);
        match flow.dependences.last_mut().filter(same) {
            Some(old) => old.pairs = old.pairs.union(&new.pairs)?,
            None => flow.dependences.push(new),
        }
        Ok(())
    }
}

/// For each read, the iterators of the writer whose loop `values` are greatest; the first `equal` are all the same.
fn last_writers(writers: &Map, values: &[Aff], equal: usize) -> Result<PwMultiAff> {
    if values.iter().enumerate().all(|(dim, value)| *value == Aff::dim(dim)) {
        return writers.lexmax_pw_multi_aff();
    }
    let (reads, loops) = (writers.input().dims(), values.len() - equal);
    let time = Vec::from_iter(values[equal..].iter().map(|value| value.shift_dims(reads)));
    let timed = Map::from_affs(writers.wrap(), Space::anonymous(loops), &time)?;
    let (outputs, all) = (writers.output().dims(), timed.wrap().dims());
    let time_first = Vec::from_iter((0..reads).chain(reads + loops..all).chain(reads..reads + loops));
    let timed = timed.wrap().embed(Space::anonymous(all), &time_first);
    let cases = Map::new(writers.input().clone(), Space::anonymous(loops + outputs), &timed).lexmax_pw_multi_aff()?;
    let mut last = PwMultiAff::empty(writers.input().clone(), writers.output().clone());
    for Piece { domain, mut value } in cases.into_pieces() {
        last.add_piece(domain, value.split_off(loops))?;
    }
    Ok(last)
}
