//! Translates between the selection, which all views share, and the blocks and nodes of a figure.

use super::model::CfgFigure;
use crate::cfg::BlockId;
use crate::layout::NodeId;
use crate::scene::target::Target;

impl CfgFigure {
    /// Returns the blocks that a target stands for: the block that it names, or those that hold its statement.
    pub(super) fn blocks_of(&self, target: &Target) -> Vec<BlockId> {
        match target {
            Target::Block { procedure, id } if *procedure == self.procedure => {
                Vec::from_iter(self.blocks.position(|block| block.id == *id))
            }
            Target::Statement { name } | Target::Instance { statement: name, .. } => {
                self.nodes.iter().filter(|node| node.has_statement(name)).map(|node| node.first_block).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Returns the block that is selected. If a selected statement lies in several blocks, returns the first.
    pub fn selected_block(&self, selection: Option<&Target>) -> Option<BlockId> {
        self.blocks_of(selection?).first().copied()
    }

    pub(super) fn nodes_of(&self, target: Option<&Target>) -> Vec<NodeId> {
        target.iter().flat_map(|target| self.blocks_of(target)).map(|block| self.blocks[block].node).collect()
    }

    /// Returns the target that selects a block, or `None` if the figure has no such block.
    pub fn block_target(&self, block: BlockId) -> Option<Target> {
        Some(Target::Block { procedure: self.procedure.clone(), id: self.blocks.get(block)?.id.clone() })
    }

    /// Returns the target that selects a node, or one row of it. If a statement lies there and in no other node, the
    /// target is the statement, so that it lights up in the other views too.
    pub(super) fn node_target(&self, id: NodeId, row: Option<usize>) -> Target {
        let node = &self.nodes[id];
        let statement = node
            .statements
            .iter()
            .find(|statement| row.is_none_or(|row| statement.line.is_some() && statement.line == node.rows[row].line));
        let is_in_one_node = |name: &str| self.nodes.iter().filter(|node| node.has_statement(name)).count() == 1;
        match statement.filter(|statement| !node.is_folded_loop && is_in_one_node(&statement.name)) {
            Some(statement) => Target::Statement { name: statement.name.clone() },
            None => Target::Block { procedure: self.procedure.clone(), id: self.block_id(id) },
        }
    }
}
