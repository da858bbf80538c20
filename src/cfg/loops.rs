//! The loop nesting forest of Havlak, "Nesting of reducible and irreducible loops" (1997), made almost linear as in
//! Ramalingam, "Identifying loops in almost linear time" (1999).
//!
//! An outermost loop is a strongly connected set of blocks, headed by the one that a depth-first search meets first.
//! The loops inside it are those that remain without its header. In a reducible graph these are the natural loops.

use super::{Adjacency, BlockIndex, Search};

/// A loop is known by its header.
#[derive(Clone, Debug)]
pub(crate) struct LoopForest {
    is_header: Vec<bool>,
    /// Each block hangs below the header of the innermost loop round it that it does not head itself.
    tree: Search,
}

impl LoopForest {
    /// Covers unreachable blocks too, which never share a loop with reachable ones.
    pub fn new(successors: &Adjacency, entry: BlockIndex) -> LoopForest {
        let blocks = successors.nodes();
        let predecessors = successors.reversed();
        let sources = (0..blocks).filter(|&block| predecessors.of(block).is_empty());
        let roots: Vec<_> = std::iter::once(entry).chain(sources).chain(0..blocks).collect();
        let mut edges = Vec::new();
        let search = Search::watching(successors, &roots, &mut |from, to, ancestor| edges.push((from, to, ancestor)));
        let (is_header, parent) = collapse_loops(&search, &edges);

        let in_order = || search.preorder.iter().copied();
        let children = Adjacency::new(blocks, in_order().filter_map(|block| Some((parent[block]?, block))));
        let outermost: Vec<_> = in_order().filter(|&block| parent[block].is_none()).collect();
        LoopForest { is_header, tree: Search::new(&children, &outermost) }
    }

    pub fn is_header(&self, block: BlockIndex) -> bool {
        self.is_header[block]
    }

    /// Outer loops come before the loops inside them.
    pub fn headers(&self) -> impl DoubleEndedIterator<Item = BlockIndex> {
        self.tree.preorder.iter().copied().filter(|&block| self.is_header[block])
    }

    /// The innermost loop round a block, not counting the one that it heads.
    pub fn parent(&self, block: BlockIndex) -> Option<BlockIndex> {
        self.tree.parent[block]
    }

    /// The loops that hold a block, innermost first.
    pub fn around(&self, block: BlockIndex) -> impl Iterator<Item = BlockIndex> {
        let innermost = if self.is_header[block] { Some(block) } else { self.parent(block) };
        std::iter::successors(innermost, |&header| self.parent(header))
    }

    pub fn contains(&self, header: BlockIndex, block: BlockIndex) -> bool {
        self.is_header[header] && self.tree.is_ancestor(header, block)
    }

    /// The position of a block among the [`LoopForest::blocks`] of a loop that contains it.
    pub fn position_in(&self, header: BlockIndex, block: BlockIndex) -> usize {
        self.tree.number(block) - self.tree.number(header)
    }

    /// The header first, then the other blocks, those of inner loops included.
    pub fn blocks(&self, header: BlockIndex) -> &[BlockIndex] {
        self.tree.subtree(header)
    }
}

/// Finds loops from the inside out, and shrinks each to its header. An edge counts only from the common ancestor of
/// its ends upwards, since no loop below that holds both.
fn collapse_loops(search: &Search, edges: &[(usize, usize, usize)]) -> (Vec<bool>, Vec<Option<BlockIndex>>) {
    let blocks = search.preorder.len();
    let edges_at = Adjacency::new(blocks, edges.iter().enumerate().map(|(edge, &(.., ancestor))| (ancestor, edge)));
    let mut shrunk_to: Vec<_> = (0..blocks).collect();
    let mut entered_from = vec![Vec::new(); blocks];
    let (mut is_header, mut parent) = (vec![false; blocks], vec![None; blocks]);
    let mut todo = Vec::new();
    for &header in search.preorder.iter().rev() {
        for &edge in edges_at.of(header) {
            let (from, to, _) = edges[edge];
            if to == header {
                is_header[header] = true;
                todo.push(from);
            } else {
                entered_from[representative(&mut shrunk_to, to)].push(from);
            }
        }
        while let Some(block) = todo.pop() {
            let member = representative(&mut shrunk_to, block);
            if member != header {
                shrunk_to[member] = header;
                parent[member] = Some(header);
                todo.append(&mut entered_from[member]);
            }
        }
    }
    (is_header, parent)
}

fn representative(shrunk_to: &mut [usize], mut block: usize) -> usize {
    while shrunk_to[block] != block {
        shrunk_to[block] = shrunk_to[shrunk_to[block]];
        block = shrunk_to[block];
    }
    block
}
