//! The blocks and edges that stand out, because of the selection or a search.

use index_vec::{IndexVec, index_vec};

use super::model::CfgFigure;
use super::style::Dominance;
use crate::cfg::dataflow::{Chain, LiveRange};
use crate::cfg::text::Needle;
use crate::cfg::{BlockId, BlockRelation, BlockRelations, EdgeId};
use crate::layout::NodeId;
use crate::views::cfg::variable::VariableLife;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Highlights {
    /// The blocks that strictly dominate the selected block.
    pub dominators: Vec<BlockId>,
    /// The blocks that the selected block strictly dominates.
    pub dominated: Vec<BlockId>,
    /// The edges on which the selected block is control dependent.
    pub controlling_edges: Vec<EdgeId>,
    /// The edges of a path that shows an answer to be wrong.
    pub path: Vec<EdgeId>,
    /// The dominance frontier of the selected block.
    pub frontier: Vec<BlockId>,
    /// Where the clicked variable is live, and its chains.
    pub life: Option<(LiveRange, Vec<Chain>)>,
    pub needle: Option<Needle>,
    /// The blocks in which the needle occurs.
    pub matches: Vec<BlockId>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct NodeHighlight {
    pub dominance: Option<Dominance>,
    pub is_in_frontier: bool,
    pub is_match: bool,
}

impl Highlights {
    /// Returns the highlights for a selected block that has these relations, without any search.
    pub fn of_selection(relations: &BlockRelations) -> Highlights {
        let blocks = |relation| relations.blocks(relation).iter().map(|listed| listed.block).collect();
        Highlights {
            dominators: blocks(BlockRelation::Dominators),
            dominated: blocks(BlockRelation::Dominated),
            frontier: blocks(BlockRelation::DominanceFrontier),
            controlling_edges: relations.controlling_edges().collect(),
            ..Highlights::default()
        }
    }

    /// Returns the highlights for a variable. Those for the selected block would only get in their way.
    pub fn of_variable(life: &VariableLife) -> Highlights {
        let needle = Some(Needle::Name(life.name.clone()));
        Highlights { life: Some((life.range.clone(), life.chains.clone())), needle, ..Highlights::default() }
    }

    /// Returns how each node stands out. For a moment after an edit the highlights still belong to the old graph, so
    /// blocks that the figure does not have are ignored.
    pub(super) fn by_node(&self, figure: &CfgFigure) -> IndexVec<NodeId, NodeHighlight> {
        let node_of = |&block: &BlockId| Some(figure.blocks.get(block)?.node);
        let mut nodes = index_vec![NodeHighlight::default(); figure.nodes.len()];
        for (blocks, dominance) in [(&self.dominated, Dominance::Dominated), (&self.dominators, Dominance::Dominator)] {
            blocks.iter().filter_map(node_of).for_each(|node| nodes[node].dominance = Some(dominance));
        }
        self.frontier.iter().filter_map(node_of).for_each(|node| nodes[node].is_in_frontier = true);
        self.matches.iter().filter_map(node_of).for_each(|node| nodes[node].is_match = true);
        nodes
    }
}
