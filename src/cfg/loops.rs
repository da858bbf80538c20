//! The loop nesting forest: which blocks form loops, and which loops lie inside which.
//!
//! An outermost loop is a strongly connected component that has a cycle. Its *header* is the block of it that a
//! depth-first search meets first. The loops inside it are the ones that remain when its header is taken away. In a
//! reducible graph these are exactly the natural loops, but the definition also covers cycles with several entries.
//!
//! ```text
//!   graph:  a → b → c → d → e → f       forest:  a   b   f
//!               ↑   ↑___|   |                       / \
//!               |___________|                      c   e
//!                                                  |
//!                                                  d
//! ```
//!
//! The algorithm works from the inside out, by visiting blocks in reverse preorder. An edge from a descendant back to
//! the visited block makes that block a header. Walking backwards from such edges finds the loop's body, which is then
//! collapsed into the header with a union-find structure. Above, d → c collapses d into c. Later e → b starts a walk
//! that meets e and then c, which by now stands for d as well.
//!
//! The forest is that of Havlak, "Nesting of reducible and irreducible loops" (1997). The running time is almost linear
//! by the change in Ramalingam, "Identifying loops in almost linear time" (1999).

use index_vec::IndexVec;

use super::adjacency::{Adjacency, Vertex};
use super::depth_first::{DepthFirstForest, SearchedEdge};

index_vec::define_index_type! {
    /// A loop of one [`LoopForest`]. Each loop is numbered directly before the loops inside it.
    pub(crate) struct CfgLoopId = u32;
}

/// The loops of a graph whose blocks have the type `V`.
#[derive(Clone, Debug)]
pub(crate) struct LoopForest<V> {
    headers: IndexVec<CfgLoopId, V>,
    /// The loop that each block is the header of, if any.
    headed_by: Vec<Option<CfgLoopId>>,
    /// The parent of a block is the header of the innermost loop around it, not counting a loop that it heads itself.
    tree: DepthFirstForest<V>,
}

impl<V: Vertex> LoopForest<V> {
    /// Finds all loops, including those among blocks that cannot be reached from the entry.
    pub fn new(successors: &Adjacency<V>, entry: V) -> Self {
        let predecessors = successors.reversed();
        // Unreachable code is searched from its own beginnings where it has any, so that its loops get natural headers.
        let sources = successors.vertices().filter(|&block| predecessors.of(block).is_empty());
        let roots: Vec<_> = std::iter::once(entry).chain(sources).chain(successors.vertices()).collect();
        let mut edges = Vec::new();
        let search = DepthFirstForest::visiting_edges(successors, &roots, |edge| edges.push(edge));
        let Nesting { is_header, parent } = collapse_loops(&search.preorder, edges);

        let in_order = || search.preorder.iter().copied();
        let branches = in_order().filter_map(|block| Some((parent[block.index()]?, block)));
        let children = Adjacency::new(successors.vertex_count(), branches);
        let outermost: Vec<_> = in_order().filter(|block| parent[block.index()].is_none()).collect();
        let tree = DepthFirstForest::new(&children, &outermost);

        let mut headers = IndexVec::new();
        let mut headed_by = vec![None; successors.vertex_count()];
        for &header in tree.preorder.iter().filter(|block| is_header[block.index()]) {
            headed_by[header.index()] = Some(headers.push(header));
        }
        LoopForest { headers, headed_by, tree }
    }

    /// Returns all loops. Each comes directly before the loops inside it.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = CfgLoopId> + ExactSizeIterator + use<V> {
        (0..self.headers.len()).map(CfgLoopId::new)
    }

    pub fn header(&self, id: CfgLoopId) -> V {
        self.headers[id]
    }

    /// Returns the loop whose header is `block`, if there is one.
    pub fn headed_by(&self, block: V) -> Option<CfgLoopId> {
        self.headed_by[block.index()]
    }

    pub fn is_header(&self, block: V) -> bool {
        self.headed_by(block).is_some()
    }

    /// Returns the innermost loop around a block, not counting a loop that the block heads itself.
    pub fn around(&self, block: V) -> Option<CfgLoopId> {
        self.headed_by(self.tree.parent(block)?)
    }

    /// Returns the loop that `id` lies directly inside.
    pub fn parent(&self, id: CfgLoopId) -> Option<CfgLoopId> {
        self.around(self.header(id))
    }

    /// Returns all loops that contain a block, innermost first.
    pub fn enclosing(&self, block: V) -> impl Iterator<Item = CfgLoopId> {
        std::iter::successors(self.headed_by(block).or(self.around(block)), |&id| self.parent(id))
    }

    pub fn contains(&self, id: CfgLoopId, block: V) -> bool {
        self.tree.is_ancestor(self.header(id), block)
    }

    /// Returns the position of a block among the [`Self::blocks`] of a loop that contains it.
    pub fn position_in(&self, id: CfgLoopId, block: V) -> usize {
        self.tree.number(block) - self.tree.number(self.header(id))
    }

    /// Returns the blocks of a loop, including those of its inner loops. The header comes first.
    pub fn blocks(&self, id: CfgLoopId) -> &[V] {
        self.tree.subtree(self.header(id))
    }
}

struct Nesting<V> {
    is_header: Vec<bool>,
    parent: Vec<Option<V>>,
}

/// Finds the loops from the inside out, and collapses each into its header.
///
/// An edge is ignored until the visit reaches the common ancestor of its two ends, since no loop with a deeper header
/// can contain both. This is Ramalingam's change. It saves looking at an edge again for each loop that it enters.
fn collapse_loops<V: Vertex>(preorder: &[V], edges: Vec<SearchedEdge<V>>) -> Nesting<V> {
    let count = preorder.len();
    let edges_at = Adjacency::new(count, edges.into_iter().map(|edge| (edge.common_ancestor, edge)));
    let mut collapsed_into: Vec<V> = edges_at.vertices().collect();
    let mut predecessors = vec![Vec::new(); count];
    let mut nesting = Nesting { is_header: vec![false; count], parent: vec![None; count] };
    let mut worklist = Vec::new();
    for &header in preorder.iter().rev() {
        for &SearchedEdge { from, to, .. } in edges_at.of(header) {
            if to == header {
                nesting.is_header[header.index()] = true;
                worklist.push(from);
            } else {
                predecessors[representative(&mut collapsed_into, to).index()].push(from);
            }
        }
        while let Some(block) = worklist.pop() {
            let member = representative(&mut collapsed_into, block);
            if member != header {
                collapsed_into[member.index()] = header;
                nesting.parent[member.index()] = Some(header);
                worklist.append(&mut predecessors[member.index()]);
            }
        }
    }
    nesting
}

/// Returns the header of the outermost loop so far that a block has been collapsed into, or else the block itself.
/// This is the "find" of union-find, with path halving.
fn representative<V: Vertex>(collapsed_into: &mut [V], mut block: V) -> V {
    while collapsed_into[block.index()] != block {
        let grandparent = collapsed_into[collapsed_into[block.index()].index()];
        collapsed_into[block.index()] = grandparent;
        block = grandparent;
    }
    block
}
