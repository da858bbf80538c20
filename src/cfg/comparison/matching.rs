//! Finds the blocks of one graph again in another, although a pass may have renamed and rewritten them.
//!
//! Each candidate pair has a score, made of how many lines the two blocks share, whether they have the same name, and
//! whether they are neighbours of a pair that is matched already. The best pair is taken, which makes its neighbours
//! candidates, and so on. A line is compared by its shape, in which local names are blanked. So if a pass turns
//! `4: %5 = load …` into `3: %4 = load …`, the blocks 4 and 3 are matched, and the numbers count for little.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use index_vec::{IndexVec, index_vec};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::words::{defined_name, hash, is_numbered, shape};
use crate::cfg::adjacency::Adjacency;
use crate::cfg::graph::{Block, Cfg};
use crate::cfg::ids::{BlockId, EdgeId};

/// Scores are in hundredths of what identical text is worth.
const LEAST_SCORE: usize = 45;
const SAME_NAME: usize = 150;
const SAME_NUMBER: usize = 15;
/// This is given twice: for the share of the predecessors that are matched with each other, and for that of the successors.
const SAME_NEIGHBOURS: usize = 45;
const SAME_KIND_OF_EDGE: usize = 5;
/// A line that more blocks have, or a neighbour with more edges, would make quadratically many candidates.
const MOST_ALIKE: usize = 8;

/// What is known of one of the two graphs.
struct Side<'a> {
    cfg: &'a Cfg,
    /// The shapes of each block's lines and the names that they define, sorted.
    features: IndexVec<BlockId, Vec<u64>>,
    /// The neighbours of each block with the edges to them: first the successors, then the predecessors.
    neighbours: [Adjacency<BlockId, (BlockId, EdgeId)>; 2],
    partner: IndexVec<BlockId, Option<BlockId>>,
}

impl<'a> Side<'a> {
    fn new(cfg: &'a Cfg) -> Side<'a> {
        let features = |block: &Block| {
            let names = block.lines.iter().filter_map(|line| defined_name(line)).filter(|name| !is_numbered(name));
            let names = names.map(|name| hash([name].into_iter()));
            block.lines.iter().map(|line| shape(line)).chain(names).sorted_unstable().collect()
        };
        let (count, edges) = (cfg.blocks.len(), || cfg.edges.iter_enumerated());
        let successors = Adjacency::new(count, edges().map(|(id, edge)| (edge.from, (edge.to, id))));
        let predecessors = Adjacency::new(count, edges().map(|(id, edge)| (edge.to, (edge.from, id))));
        let features = cfg.blocks.iter().map(features).collect();
        Side { cfg, features, neighbours: [successors, predecessors], partner: index_vec![None; count] }
    }

    /// Lists the blocks under each of their features, under their whole text, and under their names.
    fn index(&self) -> FxHashMap<u64, Vec<BlockId>> {
        let mut index: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (id, features) in self.features.iter_enumerated() {
            let whole = features.iter().fold(1, |sum: u64, feature| sum.wrapping_add(*feature));
            let keys = [whole, hash(["block", self.cfg.blocks[id].title()].into_iter())];
            features.iter().dedup().chain(&keys).for_each(|key| index.entry(*key).or_default().push(id));
        }
        index
    }
}

fn score(old: &Side, new: &Side, a: BlockId, b: BlockId) -> usize {
    let (ours, theirs) = (&old.features[a], &new.features[b]);
    let shared = ours.iter().merge_join_by(theirs, Ord::cmp).filter(|pair| pair.is_both()).count();
    // Two blocks of nothing but a jump are alike, yet that says little. The 1 discounts them.
    let text = 200 * shared / (ours.len() + theirs.len() + 1);
    let name = match old.cfg.blocks[a].title() {
        title if title != new.cfg.blocks[b].title() => 0,
        title if is_numbered(title.trim_end_matches([' ', '>'])) => SAME_NUMBER,
        _ => SAME_NAME,
    };
    let agreement = |direction: usize| {
        let (ours, theirs) = (old.neighbours[direction].of(a), new.neighbours[direction].of(b));
        let (ours, theirs) = (&ours[..ours.len().min(MOST_ALIKE)], &theirs[..theirs.len().min(MOST_ALIKE)]);
        let worth = |&(neighbour, edge): &(BlockId, EdgeId)| {
            let partner = if neighbour == a { Some(b) } else { old.partner[neighbour] };
            let same = theirs.iter().filter(|(other, _)| partner == Some(*other));
            let is_alike = same.map(|(_, other)| old.cfg.edges[edge].kind == new.cfg.edges[*other].kind).max();
            is_alike.map_or(0, |is_alike| SAME_NEIGHBOURS - if is_alike { 0 } else { SAME_KIND_OF_EDGE })
        };
        ours.iter().map(worth).sum::<usize>() / ours.len().max(theirs.len()).max(1)
    };
    text + name + agreement(0) + agreement(1)
}

/// Returns for each block of `old` the block of `new` that it has become.
pub(crate) fn match_blocks(old: &Cfg, new: &Cfg) -> IndexVec<BlockId, Option<BlockId>> {
    let (mut old, mut new) = (Side::new(old), Side::new(new));
    let (ours, theirs) = (old.index(), new.index());
    let alike = ours.iter().filter_map(|(key, ours)| Some((ours, theirs.get(key)?)));
    let rare = alike.filter(|(ours, theirs)| ours.len().max(theirs.len()) <= MOST_ALIKE);
    let pairs = rare.flat_map(|(ours, theirs)| ours.iter().copied().cartesian_product(theirs.iter().copied()));
    let scored = pairs.sorted_unstable().dedup().map(|(a, b)| (score(&old, &new, a, b), Reverse((a, b))));
    let mut candidates: BinaryHeap<_> = scored.collect();
    candidates.push((usize::MAX, Reverse((old.cfg.entry, new.cfg.entry))));
    while let Some((_, Reverse((a, b)))) = candidates.pop().filter(|(score, _)| *score >= LEAST_SCORE) {
        if old.partner[a].is_some() || new.partner[b].is_some() {
            continue;
        }
        (old.partner[a], new.partner[b]) = (Some(b), Some(a));
        for direction in 0..2 {
            let (ours, theirs) = (old.neighbours[direction].of(a), new.neighbours[direction].of(b));
            for (position, &(a, _)) in ours.iter().enumerate().filter(|(_, it)| old.partner[it.0].is_none()) {
                // Of the many cases of a switch, only those at about the same position are tried.
                let near = theirs.iter().skip(position.saturating_sub(MOST_ALIKE)).take(2 * MOST_ALIKE);
                let free = near.map(|it| it.0).filter(|&b| new.partner[b].is_none());
                candidates.extend(free.map(|b| (score(&old, &new, a, b), Reverse((a, b)))));
            }
        }
    }
    old.partner
}
