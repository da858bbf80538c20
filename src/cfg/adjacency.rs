//! Lists of numbers, one for each node, in two flat arrays.

#[derive(Clone, Debug)]
pub(crate) struct Adjacency {
    // Unlike a `Vec`, a slice is indexed without a call even where little is inlined.
    starts: Box<[usize]>,
    values: Box<[usize]>,
}

impl Adjacency {
    /// Groups `(node, value)` pairs by node, keeping their order.
    pub fn new(nodes: usize, pairs: impl Iterator<Item = (usize, usize)>) -> Adjacency {
        Adjacency::group(nodes, &pairs.collect::<Vec<_>>())
    }

    fn group(nodes: usize, pairs: &[(usize, usize)]) -> Adjacency {
        let mut starts = vec![0; nodes + 1].into_boxed_slice();
        for &(node, _) in pairs {
            starts[node] += 1;
        }
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        let mut values = vec![0; pairs.len()].into_boxed_slice();
        for &(node, value) in pairs.iter().rev() {
            starts[node] -= 1;
            values[starts[node]] = value;
        }
        Adjacency { starts, values }
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn of(&self, node: usize) -> &[usize] {
        &self.values[self.starts[node]..self.starts[node + 1]]
    }

    pub fn reversed(&self) -> Adjacency {
        let mut pairs = Vec::with_capacity(self.values.len());
        for from in 0..self.nodes() {
            for &to in self.of(from) {
                pairs.push((to, from));
            }
        }
        Adjacency::group(self.nodes(), &pairs)
    }

    /// Which nodes a path from `start` reaches.
    pub fn reached_from(&self, start: usize) -> Vec<bool> {
        let mut reached = vec![false; self.nodes()];
        let mut todo = vec![start];
        while let Some(node) = todo.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                todo.extend(self.of(node));
            }
        }
        reached
    }

    /// The nodes of an acyclic graph, each before its successors.
    pub fn topological_order(&self) -> Vec<usize> {
        let mut waiting = vec![0; self.nodes()];
        for &to in &self.values {
            waiting[to] += 1;
        }
        let mut order: Vec<usize> = (0..self.nodes()).filter(|&node| waiting[node] == 0).collect();
        let mut done = 0;
        while let Some(&node) = order.get(done) {
            done += 1;
            for &to in self.of(node) {
                waiting[to] -= 1;
                if waiting[to] == 0 {
                    order.push(to);
                }
            }
        }
        debug_assert_eq!(order.len(), self.nodes(), "the graph has a cycle");
        order
    }
}
