//! Decides for each innermost perfect nest of the scheduler's tree how its loops are arranged and tiled.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;
use presburger::Result;

use super::reasoning::{NestFacts, TileFacts};
use crate::scop::locality::{Accesses, Arrangement, Arranger, Chain, Ordered, Tiling, Walk, tiling};
use crate::scop::scheduler::{Band, Hyperplane, Node};
use crate::scop::{Scop, StmtId};

/// A parallel loop that locality wants further in is cut into strips of this length, so that threads can share those.
const STRIP: i64 = 1024;
/// A deeper nest would be too deep once it is tiled.
const DEEPEST_NEST: usize = 12;

/// What to do with one perfect nest. Its loops are numbered from 0.
pub(super) struct NestPlan {
    pub statements: Vec<StmtId>,
    /// The number of loops around it, before any are tiled.
    pub depth: usize,
    pub loops: usize,
    pub tiles: Option<Tiles>,
    /// The loops from the first tiled one on, or all if none is tiled.
    pub arrangement: Rc<Arrangement>,
    /// Whether skewing has joined several sweeps into one band, which then gains nothing by it.
    pub is_skewed_in_vain: bool,
    pub facts: NestFacts,
}

#[derive(Default)]
pub(super) struct Tiles {
    pub first: usize,
    pub sizes: Vec<i64>,
    pub is_diamond: bool,
    /// Whether the first tile loop is to run over the sum of the first two, which makes the second parallel.
    pub is_wavefront: bool,
}

pub(super) struct Planner<'a> {
    pub scop: &'a Scop,
    pub accesses: &'a BTreeMap<StmtId, Accesses>,
}

impl<'a> Planner<'a> {
    /// Returns the plans in the order of the tree. Only a nest that holds the innermost long loops gets one.
    pub fn nests(&self, root: &'a Node) -> Result<Vec<NestPlan>> {
        let (mut pending, mut plans) = (vec![(root, Vec::new())], Vec::new());
        while let Some((mut node, outer)) = pending.pop() {
            let mut bands = Vec::new();
            while let Node::Band(band, body) = node {
                bands.push(band);
                node = body;
            }
            let around = outer.iter().copied().chain(bands.iter().flat_map(|band| &band.loops)).collect_vec();
            if let Some(chain) = self.chain(&bands, node, &around).filter(Chain::holds_only_short_loops) {
                plans.push(plan(self.scop, &chain, &bands, outer.len())?);
            } else if let Node::Sequence(parts) = node {
                pending.extend(parts.iter().rev().map(|part| (part, around.clone())));
            }
        }
        Ok(plans)
    }

    /// Describes the nest of `bands` to the cost model. `around` are all the loops around its `body`.
    fn chain(&self, bands: &[&'a Band], body: &'a Node, around: &[&'a Hyperplane]) -> Option<Chain<'a>> {
        let (edges, inner) = (&bands.first()?.edges, inner_loops(body).filter(|_| around.len() <= DEEPEST_NEST)?);
        let (loops, statements) = (bands.iter().flat_map(|band| &band.loops).collect_vec(), body.statements());
        let assumed = Accesses::assumed_length(statements.iter().map(|id| &self.accesses[id]));
        let walk = |(id, inner): (&StmtId, &Vec<&'a Hyperplane>)| {
            let rows = around.iter().chain(inner).map(|found| &found.0[id]).collect_vec();
            Walk::new(*id, &self.accesses[id], &rows, around.len() - loops.len(), assumed)
        };
        Some(Chain { walks: statements.iter().zip(&inner).map(walk).collect(), loops, edges, assumed })
    }
}

/// Returns the loops within `body` around each of its statements, or `None` if some are left as written.
fn inner_loops(body: &Node) -> Option<Vec<Vec<&Hyperplane>>> {
    match body {
        Node::Band(band, body) => {
            Some(inner_loops(body)?.into_iter().map(|inner| band.loops.iter().chain(inner).collect()).collect())
        }
        Node::Sequence(parts) => parts.iter().map(inner_loops).collect::<Option<Vec<_>>>().map(|all| all.concat()),
        Node::Statement(_) => Some(vec![Vec::new()]),
        Node::AsWritten(_) => None,
    }
}

/// The best tiles for one band of a nest.
struct Candidate {
    loops: Range<usize>,
    is_diamond: bool,
    tiling: Tiling,
    arrangement: Rc<Arrangement>,
}

fn plan(scop: &Scop, chain: &Chain, bands: &[&Band], depth: usize) -> Result<NestPlan> {
    let (mut arranger, statements) = (Arranger::new(chain), chain.statements());
    let untiled = arranger.arranged(0)?;
    let untiled_orders = ordered(chain, &untiled, 0);
    let (mut candidates, mut first) = (Vec::new(), 0);
    for band in bands {
        let is_long = |level: &usize| untiled_orders.iter().any(|(walk, _)| !walk.is_short(*level));
        let end = (first..first + band.loops.len()).rfind(is_long).map_or(first, |last| last + 1);
        if end - first > 1 || band.diamond.is_some() {
            let (loops, arrangement) = (first..end.max(first + 2), arranger.arranged(first)?);
            let tiling = tiling(loops.clone(), &ordered(chain, &arrangement, first), &untiled_orders);
            candidates.push(Candidate { loops, is_diamond: band.diamond.is_some(), tiling, arrangement });
        }
        first += band.loops.len();
    }
    let best = candidates
        .into_iter()
        .min_by(|a, b| b.is_diamond.cmp(&a.is_diamond).then(a.tiling.traffic.total_cmp(&b.tiling.traffic)));
    let chosen = best.as_ref().filter(|best| best.tiling.pays() || best.is_diamond);
    let is_parallel = |outer: usize, level| arranger.is_parallel(&statements, outer, level);
    let is_buried = |(walk, order): &Ordered| !is_parallel(0, order[0]) && walk.trips[0] > STRIP as f64;
    let strip = (chosen.is_none() && is_parallel(0, 0) && untiled_orders.iter().any(is_buried)).then_some(STRIP);
    let tiles = chosen.map(|Candidate { loops, is_diamond, tiling, .. }| Tiles {
        first: loops.start,
        sizes: if *is_diamond { [&[tiling.sizes[1]; 2], &tiling.sizes[2..]].concat() } else { tiling.sizes.clone() },
        is_diamond: *is_diamond,
        is_wavefront: !(0..=loops.start).any(|level| is_parallel(level, level)),
    });
    let tile_facts = best.as_ref().map(|Candidate { loops, tiling, .. }| TileFacts {
        first: loops.start,
        sizes: tiling.sizes.clone(),
        footprint: tiling.footprint,
        traffic: tiling.traffic,
        untiled_traffic: tiling.untiled_traffic,
        is_chosen: chosen.is_some(),
        is_wavefront: tiles.as_ref().is_some_and(|tiles| tiles.is_wavefront),
    });
    let arrangement = chosen.map_or(untiled.clone(), |chosen| chosen.arrangement.clone());
    let facts = NestFacts {
        ranking: arranger.ranking(),
        tiles: tile_facts,
        strip,
        ..NestFacts::new(scop, chain, &arrangement)
    };
    let is_used = chosen.is_some() || facts.bodies.iter().any(|body| !body.jams.is_empty());
    let is_skewed_in_vain =
        !is_used && facts.bodies.len() > 1 && chain.loops[1..].iter().any(|found| found.is_skewed());
    let tiles = tiles.or(strip.map(|length| Tiles { sizes: vec![length], ..Tiles::default() }));
    Ok(NestPlan { statements, depth, loops: chain.loops.len(), tiles, arrangement, is_skewed_in_vain, facts })
}

/// Returns the statements that run most often, each with the order of all its loops. The first `outer` do not move.
fn ordered<'a>(chain: &'a Chain, arrangement: &Arrangement, outer: usize) -> Vec<Ordered<'a>> {
    let heavy = Walk::heaviest(chain.walks.iter());
    let orders = arrangement.orders().into_iter().filter_map(|(id, order)| {
        let walk = *heavy.iter().find(|walk| walk.statement == id)?;
        Some((walk, (0..outer).chain(order).chain(chain.loops.len()..walk.trips.len()).collect()))
    });
    orders.collect()
}
