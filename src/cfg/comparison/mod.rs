//! How one graph differs from another, as after a compiler's pass.
//!
//! [`matching`] pairs the blocks, [`lines`] compares the text of each pair, and the edges follow from the blocks.

mod lines;
mod matching;
#[cfg(test)]
mod tests;
mod words;

use std::hash::{Hash, Hasher};

use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHasher};
use serde::{Deserialize, Serialize};

pub(crate) use lines::LineChange;
pub(crate) use matching::match_blocks;
pub(crate) use words::{annotation_length, significant_words};

use super::graph::Cfg;
use super::ids::{BlockId, EdgeId};

pub(crate) struct Comparison {
    /// What each block of the old graph has become.
    pub successor_of: IndexVec<BlockId, Option<BlockId>>,
    /// What each block of the new graph was.
    pub origin_of: IndexVec<BlockId, Option<BlockId>>,
    /// The lines of each block of the new graph, with those that it has lost.
    pub lines: IndexVec<BlockId, Vec<LineChange>>,
    /// What each edge of the new graph was.
    pub edge_origins: IndexVec<EdgeId, Option<EdgeId>>,
    /// These are edges of the old graph.
    pub removed_edges: Vec<EdgeId>,
    pub tally: Tally,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counts {
    pub added: usize,
    pub removed: usize,
    pub changed: usize,
}

/// An edge has changed if it joins the same blocks but is of another kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub blocks: Counts,
    pub edges: Counts,
    pub lines: Counts,
}

impl Comparison {
    pub fn new(old: &Cfg, new: &Cfg) -> Comparison {
        let successor_of = match_blocks(old, new);
        let mut origin_of = index_vec![None; new.blocks.len()];
        for (before, after) in successor_of.iter_enumerated() {
            after.iter().for_each(|&after| origin_of[after] = Some(before));
        }
        let lines = lines::compare(old, new, &origin_of);
        let (edge_origins, removed_edges) = match_edges(old, new, &successor_of);
        let mut comparison =
            Comparison { successor_of, origin_of, lines, edge_origins, removed_edges, tally: Tally::default() };
        comparison.tally = comparison.count(old, new);
        comparison
    }

    /// Whether a block of the new graph was in the old one with other lines.
    pub fn is_changed(&self, block: BlockId) -> bool {
        self.origin_of[block].is_some() && self.lines[block].iter().any(|line| !matches!(line, LineChange::Kept(_)))
    }

    pub fn removed_blocks(&self) -> impl Iterator<Item = BlockId> {
        self.successor_of.indices().filter(|&block| self.successor_of[block].is_none())
    }

    fn count(&self, old: &Cfg, new: &Cfg) -> Tally {
        let lost = self.removed_blocks().flat_map(|block| &old.blocks[block].lines);
        let mut lines = Counts { removed: lost.count(), ..Counts::default() };
        for line in self.lines.iter().flatten() {
            match line {
                LineChange::Kept(_) => {}
                LineChange::Added(_) => lines.added += 1,
                LineChange::Removed(_) => lines.removed += 1,
                LineChange::Changed { .. } => lines.changed += 1,
            }
        }
        let blocks = Counts {
            added: self.origin_of.iter().filter(|origin| origin.is_none()).count(),
            removed: self.removed_blocks().count(),
            changed: new.blocks.indices().filter(|&block| self.is_changed(block)).count(),
        };
        let kept =
            self.edge_origins.iter().zip(&new.edges).filter_map(|(origin, edge)| Some((&old.edges[(*origin)?], edge)));
        let edges = Counts {
            added: self.edge_origins.iter().filter(|origin| origin.is_none()).count(),
            removed: self.removed_edges.len(),
            changed: kept.filter(|(before, after)| before.kind != after.kind).count(),
        };
        Tally { blocks, edges, lines }
    }
}

/// Pairs the edges that join the same blocks, those of the same kind first.
fn match_edges(
    old: &Cfg,
    new: &Cfg,
    successor_of: &IndexVec<BlockId, Option<BlockId>>,
) -> (IndexVec<EdgeId, Option<EdgeId>>, Vec<EdgeId>) {
    let mut origins = index_vec![None; new.edges.len()];
    let mut unmatched = Vec::from_iter(old.edges.indices());
    for minds_kind in [true, false] {
        let mut waiting: FxHashMap<_, Vec<EdgeId>> = FxHashMap::default();
        for (id, edge) in new.edges.iter_enumerated().rev().filter(|(id, _)| origins[*id].is_none()) {
            waiting.entry((Some(edge.from), Some(edge.to), minds_kind.then_some(&edge.kind))).or_default().push(id);
        }
        unmatched.retain(|&id| {
            let edge = &old.edges[id];
            let key = (successor_of[edge.from], successor_of[edge.to], minds_kind.then_some(&edge.kind));
            waiting.get_mut(&key).and_then(Vec::pop).map(|partner| origins[partner] = Some(id)).is_none()
        });
    }
    (origins, unmatched)
}

/// Returns a number that is the same for two graphs exactly if they have the same blocks, instructions and edges, but for
/// the chance of a collision. The order of the blocks does not count.
pub(crate) fn fingerprint(cfg: &Cfg) -> u64 {
    let hash = |value: &dyn Fn(&mut FxHasher)| {
        let mut hasher = FxHasher::default();
        value(&mut hasher);
        hasher.finish()
    };
    let blocks = cfg.blocks.iter().map(|block| {
        hash(&|hasher| {
            block.id.hash(hasher);
            block.lines.iter().flat_map(|line| significant_words(line)).for_each(|word| word.hash(hasher));
        })
    });
    let edges =
        cfg.edges.iter().map(|edge| hash(&|hasher| (&cfg.blocks[edge.from].id, &cfg.blocks[edge.to].id).hash(hasher)));
    blocks.chain(edges).fold(0, u64::wrapping_add)
}
