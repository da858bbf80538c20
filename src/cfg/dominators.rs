//! Dominator trees.
//!
//! Block `a` *dominates* block `b` if every path from the root to `b` passes through `a`. The dominators of `b` form a
//! chain, and the nearest one other than `b` itself is its *immediate dominator*. These links make a tree:
//!
//! ```text
//!   graph:  r → a → b → c       dominator tree:    r
//!           r → b                                 /|\
//!           a → c                                a b c
//! ```
//!
//! The tree is found by the simple form of the algorithm in Lengauer and Tarjan, "A fast algorithm for finding
//! dominators in a flowgraph" (1979), in O(m log n) time for m edges and n blocks:
//!
//! 1. Number the blocks in depth-first preorder. Here that is r = 0, a = 1, b = 2, c = 3.
//! 2. From the last block to the first, find each block's *semidominator*: the lowest-numbered block from which a path
//!    leads to it through higher-numbered blocks only. It is the highest point at which a detour can leave the search
//!    tree and still arrive at the block. Here semi(a) = r, semi(b) = r and semi(c) = a.
//! 3. For each block `w`, look at the search tree's path from just below semi(w) down to `w`, and take the block `u` on
//!    it whose semidominator is lowest. If that is semi(w) too, no detour avoids semi(w), so it is the immediate
//!    dominator. Otherwise `w` has the same immediate dominator as `u`. For c the path is b, c. Since semi(b) = r lies
//!    above a, the detour r → b avoids a, and c gets b's immediate dominator, r.

use super::adjacency::Adjacency;
use super::depth_first::DepthFirstForest;
use super::ids::BlockId;

/// Blocks that cannot be reached from the root are not in the tree. They dominate nothing and nothing dominates them.
#[derive(Clone, Debug)]
pub(crate) struct DominatorTree {
    tree: DepthFirstForest<BlockId>,
}

impl DominatorTree {
    pub fn new(successors: &Adjacency<BlockId>, root: BlockId) -> DominatorTree {
        let search = DepthFirstForest::new(successors, &[root]);
        let parents = immediate_dominators(&search, &successors.reversed());
        let branches = (1..parents.len()).map(|number| (search.preorder[parents[number]], search.preorder[number]));
        DominatorTree { tree: DepthFirstForest::new(&Adjacency::new(successors.vertex_count(), branches), &[root]) }
    }

    /// Whether the block is in the tree, which means that some path leads to it from the root.
    pub fn contains(&self, block: BlockId) -> bool {
        self.tree.is_visited(block)
    }

    /// Returns the block's immediate dominator. The root and unreachable blocks have none.
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        self.tree.parent(block)
    }

    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        self.tree.is_ancestor(a, b)
    }

    pub fn strictly_dominates(&self, a: BlockId, b: BlockId) -> bool {
        a != b && self.dominates(a, b)
    }

    /// Returns the block's dominators other than itself, nearest first.
    pub fn strict_dominators(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(self.immediate(block), |&block| self.immediate(block))
    }

    /// Returns the block and all blocks that it dominates, in the tree's preorder.
    pub fn subtree(&self, block: BlockId) -> &[BlockId] {
        self.tree.subtree(block)
    }
}

/// Carries out steps 2 and 3. Blocks are identified by their preorder numbers throughout, also in the result.
fn immediate_dominators(search: &DepthFirstForest<BlockId>, predecessors: &Adjacency<BlockId>) -> Vec<usize> {
    let count = search.preorder.len();
    let mut forest = LinkEvalForest::new(count);
    let mut dominator = vec![0; count];
    // A block waits in the bucket of its semidominator until the whole path between the two is in the forest. It is in
    // one bucket only, so all buckets can be linked lists through one vector.
    let (mut buckets, mut next_in_bucket) = (vec![None; count], vec![None; count]);
    for number in (1..count).rev() {
        let block = search.preorder[number];
        for &predecessor in predecessors.of(block).iter().filter(|&&predecessor| search.is_visited(predecessor)) {
            let lowest = forest.eval(search.number(predecessor));
            forest.semi[number] = forest.semi[number].min(forest.semi[lowest]);
        }
        next_in_bucket[number] = buckets[forest.semi[number]].replace(number);
        let parent = search.parent(block).map_or(0, |parent| search.number(parent));
        forest.link(parent, number);
        while let Some(waiting) = buckets[parent] {
            buckets[parent] = next_in_bucket[waiting];
            let lowest = forest.eval(waiting);
            dominator[waiting] = if forest.semi[lowest] < forest.semi[waiting] { lowest } else { parent };
        }
    }
    // Where a block shares its immediate dominator with another, only that other block has been noted so far.
    for number in 1..count {
        if dominator[number] != forest.semi[number] {
            dominator[number] = dominator[dominator[number]];
        }
    }
    dominator
}

/// The part of the search tree that has been processed so far. Its operations have the paper's names.
struct LinkEvalForest {
    /// Each block's semidominator, or the block itself until it has been processed.
    semi: Vec<usize>,
    /// At first a block's parent. Path compression moves it up, so that no long path is walked twice.
    ancestor: Vec<Option<usize>>,
    /// The block with the lowest semidominator on the path from each block up to, but not including, its `ancestor`.
    lowest: Vec<usize>,
    /// The `(block, ancestor)` links that `eval` is compressing. It stands in for the paper's recursion.
    path: Vec<(usize, usize)>,
}

impl LinkEvalForest {
    fn new(count: usize) -> LinkEvalForest {
        let identity = || (0..count).collect();
        LinkEvalForest { semi: identity(), ancestor: vec![None; count], lowest: identity(), path: Vec::new() }
    }

    fn link(&mut self, parent: usize, child: usize) {
        self.ancestor[child] = Some(parent);
    }

    /// Returns the block with the lowest semidominator on the path from `start` up to, but not including, the root of
    /// its tree. If `start` is a root, returns `start`.
    fn eval(&mut self, start: usize) -> usize {
        let mut block = start;
        while let Some(above) = self.ancestor[block].filter(|&above| self.ancestor[above].is_some()) {
            self.path.push((block, above));
            block = above;
        }
        while let Some((block, above)) = self.path.pop() {
            if self.semi[self.lowest[above]] < self.semi[self.lowest[block]] {
                self.lowest[block] = self.lowest[above];
            }
            self.ancestor[block] = self.ancestor[above];
        }
        self.lowest[start]
    }
}
