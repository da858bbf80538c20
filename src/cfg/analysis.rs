//! The facts about one control-flow graph.
//!
//! Dominators, post-dominators and loops are computed at once, in almost linear time. The full table of dominance
//! frontiers or of control dependences can be quadratic in the size of the graph, so those are computed only when they
//! are asked for.

use index_vec::{IndexVec, index_vec};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::adjacency::Adjacency;
use super::depth_first::DepthFirstForest;
use super::dominators::DominatorTree;
use super::graph::{Cfg, Edge, EdgeKind};
use super::ids::BlockId;
use super::loops::{CfgLoopId, LoopForest};
use crate::budget;

/// Whether control can get from the entry to a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Reachability {
    Normal,
    /// Every path from the entry takes an exception edge.
    ExceptionOnly,
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum LoopKind {
    /// The loop can be entered only through its header.
    Natural,
    /// The loop has more than one entry.
    Irreducible,
    /// No path leads to the loop from the entry of the graph.
    Unreachable,
}

/// The size and shape of a graph, in a few numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct CfgSummary {
    pub blocks: usize,
    pub edges: usize,
    /// This is `None` if the graph is not one of control flow (see [`Cfg::is_foreign`]).
    pub flow: Option<FlowMetrics>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FlowMetrics {
    pub natural_loops: usize,
    pub irreducible_regions: usize,
    pub unreachable_blocks: usize,
    pub cyclomatic_complexity: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct CfgAnalysis {
    pub dominators: DominatorTree,
    pub loops: LoopForest<BlockId>,
    /// The dominators of the reversed graph. A graph may have many exits, so the root is a virtual exit that follows
    /// every block without successors. Its id is one more than that of the last block.
    post_dominators: DominatorTree,
    successors: Adjacency<BlockId>,
    predecessors: Adjacency<BlockId>,
    is_reached_without_exception: Vec<bool>,
}

impl CfgAnalysis {
    pub fn new(cfg: &Cfg) -> CfgAnalysis {
        let successors = cfg.successors();
        let virtual_exit = cfg.blocks.next_idx();
        let exits = cfg.blocks.indices().filter(|&block| successors.of(block).is_empty());
        let reversed = cfg.edges.iter().map(|edge| (edge.to, edge.from)).chain(exits.map(|exit| (virtual_exit, exit)));
        let predecessors = Adjacency::new(cfg.blocks.len() + 1, reversed);
        let normal_edges = cfg.edges.iter().filter(|edge| edge.kind != EdgeKind::Exception);
        let normal_successors = Adjacency::new(cfg.blocks.len(), normal_edges.map(|edge| (edge.from, edge.to)));
        CfgAnalysis {
            dominators: DominatorTree::new(&successors, cfg.entry),
            loops: LoopForest::new(&successors, cfg.entry),
            post_dominators: DominatorTree::new(&predecessors, virtual_exit),
            is_reached_without_exception: normal_successors.reached_from(cfg.entry),
            predecessors,
            successors,
        }
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.dominators.contains(block)
    }

    pub fn reachability(&self, block: BlockId) -> Reachability {
        if self.is_reached_without_exception[block.index()] {
            Reachability::Normal
        } else if self.is_reachable(block) {
            Reachability::ExceptionOnly
        } else {
            Reachability::Unreachable
        }
    }

    /// Returns the reachability to tell the user about. In a graph that is not one of control flow, the entry is only a
    /// guess, so no block is called unreachable.
    pub fn shown_reachability(&self, cfg: &Cfg, block: BlockId) -> Reachability {
        if cfg.is_foreign { Reachability::Normal } else { self.reachability(block) }
    }

    /// Whether some path leads from the block to one without successors. If not, post-dominance is undefined for it.
    pub fn reaches_an_exit(&self, block: BlockId) -> bool {
        self.post_dominators.contains(block)
    }

    /// Returns the nearest other block that lies on every path from this one to an exit.
    pub fn immediate_post_dominator(&self, block: BlockId) -> Option<BlockId> {
        let virtual_exit = BlockId::new(self.successors.vertex_count());
        self.post_dominators.immediate(block).filter(|&post_dominator| post_dominator != virtual_exit)
    }

    /// Returns the blocks at which the dominance of `block` ends. It dominates a predecessor of each of them, but does
    /// not strictly dominate the block itself. SSA form puts its φ-functions there.
    pub fn dominance_frontier(&self, block: BlockId) -> Vec<BlockId> {
        (self.dominators.subtree(block).iter())
            .flat_map(|&dominated| self.successors.of(dominated).iter().copied())
            .filter(|&successor| !self.dominators.strictly_dominates(block, successor))
            .sorted()
            .dedup()
            .collect()
    }

    /// Returns the dominance frontiers of all blocks. A block lies in the frontier of each dominator of a predecessor, up
    /// to its own immediate dominator (Cooper, Harvey and Kennedy, "A simple, fast dominance algorithm", 2001).
    pub fn dominance_frontiers(&self) -> presburger::Result<IndexVec<BlockId, Vec<BlockId>>> {
        let mut frontiers = index_vec![Vec::new(); self.successors.vertex_count()];
        for join in self.successors.vertices() {
            for &predecessor in self.predecessors.of(join).iter().filter(|&&block| self.is_reachable(block)) {
                for block in std::iter::once(predecessor).chain(self.dominators.strict_dominators(predecessor)) {
                    if self.dominators.strictly_dominates(block, join) || frontiers[block].last() == Some(&join) {
                        break;
                    }
                    budget::spend(1)?;
                    frontiers[block].push(join);
                }
            }
        }
        Ok(frontiers)
    }

    /// Returns the reachable blocks in the order of a well-arranged listing. Only back edges lead to an earlier block,
    /// and the blocks of a loop stand together. It is a reverse postorder, regrouped by the loop forest.
    pub fn reading_order(&self, entry: BlockId) -> Vec<BlockId> {
        let count = self.successors.vertex_count();
        // The search finishes the later successor first, so that the reverse order follows the text where it can.
        let later_first = |from| self.successors.of(from).iter().sorted().rev().map(move |&to| (from, to));
        let successors = Adjacency::new(count, self.successors.vertices().flat_map(later_first));
        let order = DepthFirstForest::new(&successors, &[entry]).reverse_postorder();
        let parent = |block: BlockId| self.loops.around(block).map(|id| self.loops.header(id));
        let members = Adjacency::new(count, order.iter().filter_map(|&block| Some((parent(block)?, block))));
        let outermost = Vec::from_iter(order.into_iter().filter(|&block| parent(block).is_none()));
        DepthFirstForest::new(&members, &outermost).preorder
    }

    /// Returns the edges that leave a loop.
    pub fn exits<'a>(&'a self, id: CfgLoopId) -> impl Iterator<Item = (BlockId, BlockId)> + 'a {
        let leaving = |&from: &BlockId| self.successors.of(from).iter().map(move |&to| (from, to));
        self.loops.blocks(id).iter().flat_map(leaving).filter(move |&(_, to)| !self.loops.contains(id, to))
    }

    /// Whether `block` is control dependent on `edge`: once the edge is taken the block is certain to run, whereas
    /// another way out of the same branch may avoid it. The definition is that of Ferrante, Ottenstein and Warren,
    /// "The program dependence graph and its use in optimization" (1987).
    pub fn is_control_dependent(&self, block: BlockId, edge: &Edge) -> bool {
        self.post_dominators.dominates(block, edge.to) && !self.post_dominators.strictly_dominates(block, edge.from)
    }

    /// Whether the edge returns to the header of a loop that contains its source. The loop may be irreducible.
    pub fn is_back_edge(&self, edge: &Edge) -> bool {
        self.loops.headed_by(edge.to).is_some_and(|id| self.loops.contains(id, edge.from))
    }

    pub fn loop_kind(&self, id: CfgLoopId) -> LoopKind {
        let header = self.loops.header(id);
        // A latch is the source of a back edge. If a path gets to one without passing the header, it must have entered
        // the loop somewhere else.
        let mut latches = self.predecessors.of(header).iter().filter(|&&block| self.loops.contains(id, block));
        if !self.is_reachable(header) {
            LoopKind::Unreachable
        } else if latches.all(|&latch| self.dominators.dominates(header, latch)) {
            LoopKind::Natural
        } else {
            LoopKind::Irreducible
        }
    }

    pub fn count_loops(&self, kind: LoopKind) -> usize {
        self.loops.ids().filter(|&id| self.loop_kind(id) == kind).count()
    }

    pub fn is_irreducible(&self) -> bool {
        self.count_loops(LoopKind::Irreducible) > 0
    }

    /// Returns the natural loop of a loop's header, with the header first. Its latches are those predecessors of the
    /// header that the header dominates, and its body is every block that reaches a latch without passing the header.
    /// The result is empty if there is no such latch.
    pub fn natural_loop(&self, id: CfgLoopId) -> Vec<BlockId> {
        let header = self.loops.header(id);
        let dominated_predecessors = |block: BlockId| {
            self.predecessors.of(block).iter().copied().filter(|&before| self.dominators.dominates(header, before))
        };
        let mut worklist: Vec<_> = dominated_predecessors(header).collect();
        if worklist.is_empty() {
            return Vec::new();
        }
        if self.loop_kind(id) == LoopKind::Natural {
            return self.loops.blocks(id).to_vec();
        }
        // The header of an irreducible region can have a natural loop too, which is a part of the region.
        let mut body = vec![header];
        let mut is_in_body = vec![false; self.loops.blocks(id).len()];
        is_in_body[0] = true;
        while let Some(block) = worklist.pop() {
            if !std::mem::replace(&mut is_in_body[self.loops.position_in(id, block)], true) {
                body.push(block);
                worklist.extend(dominated_predecessors(block));
            }
        }
        body
    }

    /// Returns McCabe's measure for the reachable part of the graph. It is counted as one more than the number of
    /// decisions, which gives the same result however many exits there are.
    pub fn cyclomatic_complexity(&self) -> usize {
        let reachable = self.successors.vertices().filter(|&block| self.is_reachable(block));
        1 + reachable.map(|block| self.successors.of(block).len().saturating_sub(1)).sum::<usize>()
    }

    /// Sums up `cfg`, which must be the graph that was analysed.
    pub fn summary(&self, cfg: &Cfg) -> CfgSummary {
        let flow = (!cfg.is_foreign).then(|| FlowMetrics {
            natural_loops: self.count_loops(LoopKind::Natural),
            irreducible_regions: self.count_loops(LoopKind::Irreducible),
            unreachable_blocks: cfg.blocks.indices().filter(|&block| !self.is_reachable(block)).count(),
            cyclomatic_complexity: self.cyclomatic_complexity(),
        });
        CfgSummary { blocks: cfg.blocks.len(), edges: cfg.edges.len(), flow }
    }
}
