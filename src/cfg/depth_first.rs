//! Depth-first search.
//!
//! The search numbers vertices in the order in which it first meets them, which is called preorder. The descendants of
//! a vertex then have consecutive numbers, so "is `a` an ancestor of `b`?" is a test of whether `b`'s number lies in
//! `a`'s interval:
//!
//! ```text
//!     a         vertex    a     b     c     d
//!    / \        interval  0..4  1..3  2..3  3..4
//!   b   d
//!   |
//!   c
//! ```
//!
//! The dominator tree and the loop forest are both stored as the result of such a search, to get this test.

use super::adjacency::{Adjacency, Vertex};

const UNVISITED: usize = usize::MAX;

/// The trees that a depth-first search walks, one for each root that it starts from.
#[derive(Clone, Debug)]
pub(super) struct DepthFirstForest<V> {
    pub preorder: Vec<V>,
    parent: Vec<Option<V>>,
    /// Each vertex's position in `preorder`, or `UNVISITED`.
    number: Vec<usize>,
    /// One more than the highest number in each vertex's subtree.
    subtree_end: Vec<usize>,
}

/// An edge whose two ends lie in the same tree of the forest.
#[derive(Clone, Copy)]
pub(super) struct SearchedEdge<V> {
    pub from: V,
    pub to: V,
    /// The deepest vertex that has both ends in its subtree.
    pub common_ancestor: V,
}

/// A vertex on the path from the root to where the search stands.
struct OpenVertex<V> {
    vertex: V,
    edges_followed: usize,
}

impl<V: Vertex> DepthFirstForest<V> {
    /// Searches from each root in turn, skipping those that an earlier search has reached.
    pub fn new(successors: &Adjacency<V>, roots: &[V]) -> Self {
        Self::visiting_edges(successors, roots, |_| {})
    }

    /// Searches like [`Self::new`], and passes each edge that stays within one tree to `visit`.
    pub fn visiting_edges(successors: &Adjacency<V>, roots: &[V], mut visit: impl FnMut(SearchedEdge<V>)) -> Self {
        let count = successors.vertex_count();
        let mut forest = DepthFirstForest {
            preorder: Vec::with_capacity(count),
            parent: vec![None; count],
            number: vec![UNVISITED; count],
            subtree_end: vec![0; count],
        };
        let mut path = Vec::new();
        for &root in roots {
            if !forest.is_visited(root) {
                forest.enter(root, &mut path);
            }
            while let Some(open) = path.last_mut() {
                let from = open.vertex;
                let Some(&to) = successors.of(from).get(open.edges_followed) else {
                    forest.subtree_end[from.index()] = forest.preorder.len();
                    path.pop();
                    continue;
                };
                open.edges_followed += 1;
                if !forest.is_visited(to) {
                    forest.parent[to.index()] = Some(from);
                    visit(SearchedEdge { from, to, common_ancestor: from });
                    forest.enter(to, &mut path);
                    continue;
                }
                // The vertices on the path that were entered no later than `to` are its ancestors. If there are none,
                // `to` lies in an earlier tree.
                let ancestors = path.partition_point(|open| forest.number(open.vertex) <= forest.number(to));
                if let Some(deepest) = path[..ancestors].last() {
                    visit(SearchedEdge { from, to, common_ancestor: deepest.vertex });
                }
            }
        }
        forest
    }

    fn enter(&mut self, vertex: V, path: &mut Vec<OpenVertex<V>>) {
        self.number[vertex.index()] = self.preorder.len();
        self.preorder.push(vertex);
        path.push(OpenVertex { vertex, edges_followed: 0 });
    }

    /// Returns the visited vertices, starting with the one that the search finished last.
    pub fn reverse_postorder(&self) -> Vec<V> {
        let mut order = self.preorder.clone();
        order.sort_by_key(|vertex| (std::cmp::Reverse(self.subtree_end[vertex.index()]), self.number(*vertex)));
        order
    }

    pub fn is_visited(&self, vertex: V) -> bool {
        self.number(vertex) != UNVISITED
    }

    /// Returns the position of a visited vertex in the preorder.
    pub fn number(&self, vertex: V) -> usize {
        self.number[vertex.index()]
    }

    pub fn parent(&self, vertex: V) -> Option<V> {
        self.parent[vertex.index()]
    }

    /// Whether `vertex` lies in the subtree of `ancestor`. Every visited vertex is its own ancestor.
    pub fn is_ancestor(&self, ancestor: V, vertex: V) -> bool {
        (self.number(ancestor)..self.subtree_end[ancestor.index()]).contains(&self.number(vertex))
    }

    /// Returns the vertex and its descendants in preorder, or nothing if the vertex was not visited.
    pub fn subtree(&self, vertex: V) -> &[V] {
        self.preorder.get(self.number(vertex)..self.subtree_end[vertex.index()]).unwrap_or_default()
    }
}
