//! Adjacency lists, stored in compressed sparse row form.
//!
//! All lists lie one after the other in a single vector, and a second vector says where each begins. The edges
//! 0 → 1, 0 → 2 and 2 → 1 are stored as `values = [1, 2, 1]` and `starts = [0, 2, 2, 3]`. This takes two allocations
//! however many vertices there are.

use std::marker::PhantomData;

/// A type that numbers the vertices of a graph from zero, such as a block's id or a plain `usize`.
pub(crate) trait Vertex: Copy + Eq + From<usize> + Into<usize> {
    fn index(self) -> usize {
        self.into()
    }
}

impl<V: Copy + Eq + From<usize> + Into<usize>> Vertex for V {}

/// A list of values for each vertex. The values are usually the vertex's successors, but may be anything else that
/// belongs to it, such as the ids of its edges.
#[derive(Clone, Debug)]
pub(crate) struct Adjacency<V, T = V> {
    /// The list of vertex `v` is `values[starts[v]..starts[v + 1]]`.
    starts: Vec<usize>,
    values: Vec<T>,
    vertex: PhantomData<V>,
}

impl<V: Vertex, T: Copy> Adjacency<V, T> {
    /// Groups `(vertex, value)` pairs by vertex. The values of one vertex keep their order.
    pub fn new(vertex_count: usize, pairs: impl IntoIterator<Item = (V, T)>) -> Self {
        let pairs: Vec<_> = pairs.into_iter().collect();
        // This is a counting sort. First `starts` is made to hold the end of each list.
        let mut starts = vec![0; vertex_count + 1];
        for &(vertex, _) in &pairs {
            starts[vertex.index()] += 1;
        }
        for vertex in 0..vertex_count {
            starts[vertex + 1] += starts[vertex];
        }
        // Then each list is filled from its end, which leaves `starts` at its beginning.
        let mut values: Vec<_> = pairs.iter().map(|&(_, value)| value).collect();
        for &(vertex, value) in pairs.iter().rev() {
            starts[vertex.index()] -= 1;
            values[starts[vertex.index()]] = value;
        }
        Adjacency { starts, values, vertex: PhantomData }
    }

    pub fn vertex_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn vertices(&self) -> impl Iterator<Item = V> + use<V, T> {
        (0..self.vertex_count()).map(V::from)
    }

    pub fn of(&self, vertex: V) -> &[T] {
        &self.values[self.starts[vertex.index()]..self.starts[vertex.index() + 1]]
    }
}

impl<V: Vertex> Adjacency<V> {
    /// Returns the same graph with every edge turned round.
    pub fn reversed(&self) -> Self {
        let edges = self.vertices().flat_map(|from| self.of(from).iter().map(move |&to| (to, from)));
        Adjacency::new(self.vertex_count(), edges)
    }

    /// Returns, for each vertex, whether some path leads to it from `start`.
    pub fn reached_from(&self, start: V) -> Vec<bool> {
        let mut is_reached = vec![false; self.vertex_count()];
        let mut worklist = vec![start];
        while let Some(vertex) = worklist.pop() {
            if !std::mem::replace(&mut is_reached[vertex.index()], true) {
                worklist.extend(self.of(vertex));
            }
        }
        is_reached
    }

    /// Orders the vertices so that each comes before its successors, by Kahn's algorithm. The graph must be acyclic.
    pub fn topological_order(&self) -> Vec<V> {
        let mut unlisted_predecessors = vec![0; self.vertex_count()];
        for &to in &self.values {
            unlisted_predecessors[to.index()] += 1;
        }
        let mut order: Vec<V> = self.vertices().filter(|vertex| unlisted_predecessors[vertex.index()] == 0).collect();
        let mut done = 0;
        while let Some(&vertex) = order.get(done) {
            done += 1;
            for &to in self.of(vertex) {
                unlisted_predecessors[to.index()] -= 1;
                if unlisted_predecessors[to.index()] == 0 {
                    order.push(to);
                }
            }
        }
        debug_assert_eq!(order.len(), self.vertex_count(), "the graph has a cycle");
        order
    }
}
