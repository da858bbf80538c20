//! Dominator trees, by the simple form of Lengauer and Tarjan, "A fast algorithm for finding dominators in a
//! flowgraph" (1979).

use super::{Adjacency, Search};

/// `a` dominates `b` if every path from the root to `b` passes `a`. Nodes that no path reaches are not in the tree.
#[derive(Clone, Debug)]
pub(crate) struct Dominators {
    tree: Search,
}

impl Dominators {
    pub fn new(successors: &Adjacency, root: usize) -> Dominators {
        let search = Search::new(successors, &[root]);
        let parents = immediate_dominators(&search, &successors.reversed());
        let branches = (1..parents.len()).map(|number| (search.preorder[parents[number]], search.preorder[number]));
        Dominators { tree: Search::new(&Adjacency::new(successors.nodes(), branches), &[root]) }
    }

    pub fn reaches(&self, node: usize) -> bool {
        self.tree.visited(node)
    }

    pub fn immediate(&self, node: usize) -> Option<usize> {
        self.tree.parent[node]
    }

    pub fn dominates(&self, a: usize, b: usize) -> bool {
        self.tree.is_ancestor(a, b)
    }

    pub fn strictly_dominates(&self, a: usize, b: usize) -> bool {
        a != b && self.dominates(a, b)
    }

    /// The strict dominators of a node, nearest first.
    pub fn above(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.immediate(node), |&node| self.immediate(node))
    }

    /// The node and all that it dominates, in the tree's preorder.
    pub fn subtree(&self, node: usize) -> &[usize] {
        self.tree.subtree(node)
    }
}

/// Works on preorder numbers throughout, also in its result.
fn immediate_dominators(search: &Search, predecessors: &Adjacency) -> Vec<usize> {
    let count = search.preorder.len();
    let mut forest = Forest::new(count);
    let mut dominator = vec![0; count];
    // Each node waits in one bucket, so the buckets are linked lists.
    let (mut buckets, mut next_in_bucket) = (vec![None; count], vec![None; count]);
    for number in (1..count).rev() {
        let node = search.preorder[number];
        for &before in predecessors.of(node).iter().filter(|&&before| search.visited(before)) {
            let lowest = forest.lowest_above(search.number(before));
            forest.semi[number] = forest.semi[number].min(forest.semi[lowest]);
        }
        next_in_bucket[number] = buckets[forest.semi[number]].replace(number);
        let parent = search.parent[node].map_or(0, |parent| search.number(parent));
        forest.ancestor[number] = Some(parent);
        while let Some(waiting) = buckets[parent] {
            buckets[parent] = next_in_bucket[waiting];
            let lowest = forest.lowest_above(waiting);
            dominator[waiting] = if forest.semi[lowest] < forest.semi[waiting] { lowest } else { parent };
        }
    }
    for number in 1..count {
        if dominator[number] != forest.semi[number] {
            dominator[number] = dominator[dominator[number]];
        }
    }
    dominator
}

/// The part of the search tree handled so far, with compressed paths.
struct Forest {
    semi: Box<[usize]>,
    ancestor: Box<[Option<usize>]>,
    lowest: Box<[usize]>,
    path: Vec<(usize, usize)>,
}

impl Forest {
    fn new(count: usize) -> Forest {
        Forest {
            semi: (0..count).collect(),
            ancestor: vec![None; count].into(),
            lowest: (0..count).collect(),
            path: vec![],
        }
    }

    /// The node with the least semidominator on the path from `start` up to, but without, its root.
    fn lowest_above(&mut self, start: usize) -> usize {
        let mut node = start;
        while let Some(above) = self.ancestor[node].filter(|&above| self.ancestor[above].is_some()) {
            self.path.push((node, above));
            node = above;
        }
        while let Some((node, above)) = self.path.pop() {
            if self.semi[self.lowest[above]] < self.semi[self.lowest[node]] {
                self.lowest[node] = self.lowest[above];
            }
            self.ancestor[node] = self.ancestor[above];
        }
        self.lowest[start]
    }
}
