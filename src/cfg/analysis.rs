//! The facts about one graph. Those whose whole table can be quadratic are worked out for one block at a time.

use super::{Adjacency, BlockIndex, Cfg, Dominators, Edge, EdgeKind, LoopForest};

#[derive(Clone, Debug)]
pub(crate) struct Analysis {
    pub dominators: Dominators,
    pub loops: LoopForest,
    /// Rooted in a virtual exit, numbered after the last block, that follows all blocks without successors.
    post_dominators: Dominators,
    successors: Adjacency,
    predecessors: Adjacency,
    runs_normally: Vec<bool>,
}

impl Analysis {
    pub fn new(cfg: &Cfg) -> Analysis {
        let blocks = cfg.blocks.len();
        let ends = |edge: &Edge| (edge.from, edge.to);
        let successors = Adjacency::new(blocks, cfg.edges.iter().map(ends));
        let exits = (0..blocks).filter(|&block| successors.of(block).is_empty()).map(|block| (blocks, block));
        let backwards = Adjacency::new(blocks + 1, cfg.edges.iter().map(|edge| (edge.to, edge.from)).chain(exits));
        let normal = Adjacency::new(blocks, cfg.edges.iter().filter(|edge| edge.kind != EdgeKind::Exception).map(ends));
        Analysis {
            dominators: Dominators::new(&successors, cfg.entry),
            loops: LoopForest::new(&successors, cfg.entry),
            post_dominators: Dominators::new(&backwards, blocks),
            runs_normally: normal.reached_from(cfg.entry),
            predecessors: backwards,
            successors,
        }
    }

    fn blocks(&self) -> std::ops::Range<BlockIndex> {
        0..self.successors.nodes()
    }

    pub fn is_reachable(&self, block: BlockIndex) -> bool {
        self.dominators.reaches(block)
    }

    /// Whether the block can run, but only after an exception.
    pub fn is_exception_only(&self, block: BlockIndex) -> bool {
        self.is_reachable(block) && !self.runs_normally[block]
    }

    pub fn reaches_an_exit(&self, block: BlockIndex) -> bool {
        self.post_dominators.reaches(block)
    }

    pub fn immediate_post_dominator(&self, block: BlockIndex) -> Option<BlockIndex> {
        self.post_dominators.immediate(block).filter(|after| self.blocks().contains(after))
    }

    /// Where the block's dominance ends: it dominates a predecessor of each of these, but does not strictly dominate it.
    pub fn dominance_frontier(&self, block: BlockIndex) -> Vec<BlockIndex> {
        let mut frontier: Vec<_> = (self.dominators.subtree(block).iter())
            .flat_map(|&dominated| self.successors.of(dominated).iter().copied())
            .filter(|&next| !self.dominators.strictly_dominates(block, next))
            .collect();
        frontier.sort();
        frontier.dedup();
        frontier
    }

    /// Whether taking `edge` commits control to `block`, which another way out of the same branch may avoid
    /// (Ferrante, Ottenstein and Warren, "The program dependence graph and its use in optimization", 1987).
    pub fn is_control_dependent(&self, block: BlockIndex, edge: &Edge) -> bool {
        self.post_dominators.dominates(block, edge.to) && !self.post_dominators.strictly_dominates(block, edge.from)
    }

    /// Whether the edge returns to the header of a loop, or of an irreducible region, that holds its source.
    pub fn closes_a_cycle(&self, edge: &Edge) -> bool {
        self.loops.contains(edge.to, edge.from)
    }

    /// Whether the loop of the forest at `header` can be entered elsewhere too.
    pub fn is_irreducible_region(&self, header: BlockIndex) -> bool {
        let escapes = |&latch: &usize| self.loops.contains(header, latch) && !self.dominators.dominates(header, latch);
        self.is_reachable(header) && self.predecessors.of(header).iter().any(escapes)
    }

    pub fn is_irreducible(&self) -> bool {
        self.loops.headers().any(|header| self.is_irreducible_region(header))
    }

    /// The blocks that reach a back edge to `header` without passing it, the header first; none without a back edge.
    pub fn natural_loop(&self, header: BlockIndex) -> Vec<BlockIndex> {
        let dominated = |block: &&usize| self.dominators.dominates(header, **block);
        let mut todo: Vec<usize> = self.predecessors.of(header).iter().filter(dominated).copied().collect();
        if todo.is_empty() {
            return Vec::new();
        }
        if !self.is_irreducible_region(header) {
            return self.loops.blocks(header).to_vec();
        }
        let mut body = vec![header];
        // The natural loop lies inside the region.
        let mut seen = vec![false; self.loops.blocks(header).len()];
        seen[0] = true;
        while let Some(block) = todo.pop() {
            if !std::mem::replace(&mut seen[self.loops.position_in(header, block)], true) {
                body.push(block);
                todo.extend(self.predecessors.of(block).iter().filter(dominated));
            }
        }
        body
    }

    /// McCabe's measure of the reachable part: one more than the number of decisions, however many exits there are.
    pub fn cyclomatic_complexity(&self) -> usize {
        let reachable = self.blocks().filter(|&block| self.is_reachable(block));
        1 + reachable.map(|block| self.successors.of(block).len().saturating_sub(1)).sum::<usize>()
    }

    /// How many reachable cycles are natural loops, and how many are irreducible regions.
    pub fn cycle_counts(&self) -> (usize, usize) {
        let cycles = || self.loops.headers().filter(|&header| self.is_reachable(header));
        let irreducible = cycles().filter(|&header| self.is_irreducible_region(header)).count();
        (cycles().count() - irreducible, irreducible)
    }
}
