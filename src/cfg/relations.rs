//! How one block is related to the others, as lists that can be shown without the graph at hand.

use serde::{Deserialize, Serialize};

use super::analysis::{CfgAnalysis, LoopKind, Reachability};
use super::graph::{Cfg, EdgeKind};
use super::ids::{BlockId, EdgeId};
use super::text::short_title;

/// A block as an entry of a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ListedBlock {
    pub block: BlockId,
    pub title: String,
    pub note: Option<BlockNote>,
}

impl ListedBlock {
    pub(super) fn new(cfg: &Cfg, block: BlockId, note: Option<BlockNote>) -> ListedBlock {
        ListedBlock { block, title: short_title(&cfg.blocks[block]), note }
    }
}

/// Why a block is in a list, where the list itself does not say enough.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum BlockNote {
    /// The block is at one end of this edge.
    Edge { id: EdgeId, kind: EdgeKind, is_back_edge: bool },
    /// The block is the header of a loop of so many blocks.
    LoopHeader { blocks: usize, kind: LoopKind },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum BlockRelation {
    Predecessors,
    Successors,
    /// The blocks that strictly dominate this one, nearest first.
    Dominators,
    /// The blocks that this one strictly dominates.
    Dominated,
    /// The branches that decide whether this block runs, each with the edge on which it does.
    ControlDependences,
    DominanceFrontier,
    ImmediatePostDominator,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BlockRelations {
    pub reachability: Reachability,
    pub is_loop_header: bool,
    /// Post-dominance and control dependence are defined only for a block that reaches an exit.
    pub reaches_an_exit: bool,
    predecessors: Vec<ListedBlock>,
    successors: Vec<ListedBlock>,
    dominators: Vec<ListedBlock>,
    dominated: Vec<ListedBlock>,
    control_dependences: Vec<ListedBlock>,
    dominance_frontier: Vec<ListedBlock>,
    immediate_post_dominator: Option<ListedBlock>,
}

impl BlockRelations {
    pub fn new(cfg: &Cfg, analysis: &CfgAnalysis, block: BlockId) -> BlockRelations {
        let listed = |block: BlockId| ListedBlock::new(cfg, block, None);
        let end_of = |id: EdgeId, end: BlockId| {
            let edge = &cfg.edges[id];
            let note = BlockNote::Edge { id, kind: edge.kind.clone(), is_back_edge: analysis.is_back_edge(edge) };
            ListedBlock::new(cfg, end, Some(note))
        };
        let edges = || cfg.edges.iter_enumerated();
        let controlling =
            edges().filter(|(_, edge)| analysis.is_reachable(edge.from) && analysis.is_control_dependent(block, edge));
        BlockRelations {
            reachability: analysis.shown_reachability(cfg, block),
            is_loop_header: analysis.loops.is_header(block),
            reaches_an_exit: analysis.reaches_an_exit(block),
            predecessors: edges()
                .filter(|(_, edge)| edge.to == block)
                .map(|(id, edge)| end_of(id, edge.from))
                .collect(),
            successors: edges().filter(|(_, edge)| edge.from == block).map(|(id, edge)| end_of(id, edge.to)).collect(),
            dominators: analysis.dominators.strict_dominators(block).map(listed).collect(),
            dominated: analysis.dominators.subtree(block).iter().skip(1).copied().map(listed).collect(),
            control_dependences: controlling.map(|(id, edge)| end_of(id, edge.from)).collect(),
            dominance_frontier: analysis.dominance_frontier(block).into_iter().map(listed).collect(),
            immediate_post_dominator: analysis.immediate_post_dominator(block).map(listed),
        }
    }

    pub fn blocks(&self, relation: BlockRelation) -> &[ListedBlock] {
        match relation {
            BlockRelation::Predecessors => &self.predecessors,
            BlockRelation::Successors => &self.successors,
            BlockRelation::Dominators => &self.dominators,
            BlockRelation::Dominated => &self.dominated,
            BlockRelation::ControlDependences => &self.control_dependences,
            BlockRelation::DominanceFrontier => &self.dominance_frontier,
            BlockRelation::ImmediatePostDominator => self.immediate_post_dominator.as_slice(),
        }
    }

    /// Returns the edges on which the block is control dependent.
    pub fn controlling_edges(&self) -> impl Iterator<Item = EdgeId> {
        self.control_dependences.iter().filter_map(|branch| match branch.note {
            Some(BlockNote::Edge { id, .. }) => Some(id),
            _ => None,
        })
    }
}
