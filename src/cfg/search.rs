//! Depth-first search, without recursion.

use super::Adjacency;

const UNVISITED: usize = usize::MAX;

/// A depth-first forest. Searching a tree gives constant-time ancestor tests on that tree.
#[derive(Clone, Debug)]
pub(crate) struct Search {
    pub preorder: Vec<usize>,
    pub parent: Box<[Option<usize>]>,
    number: Box<[usize]>,
    /// One past the highest number in each node's subtree.
    end: Box<[usize]>,
}

impl Search {
    pub fn new(graph: &Adjacency, roots: &[usize]) -> Search {
        Search::watching(graph, roots, &mut |_, _, _| {})
    }

    /// Calls `on_edge(from, to, ancestor)` with the nearest common ancestor, for each edge within one tree.
    pub fn watching(graph: &Adjacency, roots: &[usize], on_edge: &mut dyn FnMut(usize, usize, usize)) -> Search {
        let nodes = graph.nodes();
        let mut search = Search {
            preorder: Vec::with_capacity(nodes),
            parent: vec![None; nodes].into(),
            number: vec![UNVISITED; nodes].into(),
            end: vec![0; nodes].into(),
        };
        let mut path: Vec<(usize, usize)> = Vec::new();
        for &root in roots {
            if !search.visited(root) {
                search.enter(root, &mut path);
            }
            while let Some((node, taken)) = path.last_mut() {
                let from = *node;
                let Some(&to) = graph.of(from).get(*taken) else {
                    search.end[from] = search.preorder.len();
                    path.pop();
                    continue;
                };
                *taken += 1;
                if !search.visited(to) {
                    search.parent[to] = Some(from);
                    on_edge(from, to, from);
                    search.enter(to, &mut path);
                    continue;
                }
                let older = path.partition_point(|&(above, _)| search.number[above] <= search.number[to]);
                if older > 0 {
                    on_edge(from, to, path[older - 1].0);
                }
            }
        }
        search
    }

    fn enter(&mut self, node: usize, path: &mut Vec<(usize, usize)>) {
        self.number[node] = self.preorder.len();
        self.preorder.push(node);
        path.push((node, 0));
    }

    pub fn visited(&self, node: usize) -> bool {
        self.number[node] != UNVISITED
    }

    /// The node's position in the preorder.
    pub fn number(&self, node: usize) -> usize {
        self.number[node]
    }

    /// A node counts as its own ancestor.
    pub fn is_ancestor(&self, ancestor: usize, node: usize) -> bool {
        (self.number[ancestor]..self.end[ancestor]).contains(&self.number[node])
    }

    /// The node and its descendants, in preorder.
    pub fn subtree(&self, node: usize) -> &[usize] {
        self.preorder.get(self.number[node]..self.end[node]).unwrap_or_default()
    }
}
