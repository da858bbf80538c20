//! The loop forest and the dominator tree as outlines: flat lists in preorder, in which each row has a depth.

use index_vec::{IndexVec, index_vec};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::adjacency::Adjacency;
use super::analysis::CfgAnalysis;
use super::depth_first::DepthFirstForest;
use super::graph::Cfg;
use super::ids::BlockId;
use super::relations::{BlockNote, ListedBlock};
use super::text::short_name;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum OutlineKind {
    /// There is a row for each reachable block.
    Dominators,
    /// There is a row for the header of each loop.
    Loops,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CfgOutlineRow {
    /// A root has depth 0.
    pub depth: usize,
    pub entry: ListedBlock,
    /// The two ends of each edge that leaves the loop.
    pub exits: Vec<[ListedBlock; 2]>,
    pub has_more_exits: bool,
}

/// `order` has all blocks, in the order in which siblings are to be listed.
pub(crate) fn outline(cfg: &Cfg, analysis: &CfgAnalysis, kind: OutlineKind, order: &[BlockId]) -> Vec<CfgOutlineRow> {
    const MOST_EXITS: usize = 12;
    let (dominators, loops) = (&analysis.dominators, &analysis.loops);
    // This is `None` for a block that has no row.
    let parent = |block: BlockId| match kind {
        OutlineKind::Dominators => dominators.contains(block).then(|| dominators.immediate(block)),
        OutlineKind::Loops => loops.is_header(block).then(|| loops.around(block).map(|id| loops.header(id))),
    };
    let children = Adjacency::new(cfg.blocks.len(), order.iter().filter_map(|&block| Some((parent(block)??, block))));
    let roots = Vec::from_iter(order.iter().copied().filter(|&block| parent(block) == Some(None)));
    // In preorder a parent comes before its children, so its depth is known by the time that they need it.
    let mut depths: IndexVec<BlockId, usize> = index_vec![0; cfg.blocks.len()];
    let row = |block: BlockId| {
        depths[block] = parent(block).flatten().map_or(0, |parent| depths[parent] + 1);
        let own = loops.headed_by(block).filter(|_| kind == OutlineKind::Loops);
        let note = own.map(|id| BlockNote::LoopHeader { blocks: loops.blocks(id).len(), kind: analysis.loop_kind(id) });
        let mut exits = own.into_iter().flat_map(|id| analysis.exits(id)).unique();
        let named = |block: BlockId| ListedBlock { block, title: short_name(&cfg.blocks[block]), note: None };
        let listed = exits.by_ref().take(MOST_EXITS).map(|(from, to)| [named(from), named(to)]).collect();
        CfgOutlineRow {
            depth: depths[block],
            entry: ListedBlock::new(cfg, block, note),
            exits: listed,
            has_more_exits: exits.next().is_some(),
        }
    };
    DepthFirstForest::new(&children, &roots).preorder.into_iter().map(row).collect()
}
