//! The loop forest and the dominator tree as outlines: flat lists in preorder, in which each row has a depth.

use index_vec::{IndexVec, index_vec};
use serde::{Deserialize, Serialize};

use super::analysis::CfgAnalysis;
use super::graph::{BlockId, Cfg};
use super::relations::{BlockNote, ListedBlock};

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
}

pub(crate) fn outline(cfg: &Cfg, analysis: &CfgAnalysis, kind: OutlineKind) -> Vec<CfgOutlineRow> {
    // In preorder a parent comes before its children, so its depth is known by the time that they need it.
    let mut depths: IndexVec<BlockId, usize> = index_vec![0; cfg.blocks.len()];
    let mut row = |block: BlockId, parent: Option<BlockId>, note: Option<BlockNote>| {
        depths[block] = parent.map_or(0, |parent| depths[parent] + 1);
        CfgOutlineRow { depth: depths[block], entry: ListedBlock::new(cfg, block, note) }
    };
    let (dominators, loops) = (&analysis.dominators, &analysis.loops);
    match kind {
        OutlineKind::Dominators => {
            dominators.subtree(cfg.entry).iter().map(|&block| row(block, dominators.immediate(block), None)).collect()
        }
        OutlineKind::Loops => {
            let loop_row = |id| {
                let note = BlockNote::LoopHeader { blocks: loops.blocks(id).len(), kind: analysis.loop_kind(id) };
                row(loops.header(id), loops.parent(id).map(|parent| loops.header(parent)), Some(note))
            };
            loops.ids().map(loop_row).collect()
        }
    }
}
