//! The graph, cut into levels: one for each loop, and one for the whole. A level's scope is its loop's header.

use super::{Edge, Node, TooTangled};
use crate::cfg::{Adjacency, LoopForest};

const MOST_BORDER_CROSSINGS: usize = 1_000_000;

pub(super) struct Nest<'a> {
    pub nodes: &'a [Node],
    pub edges: &'a [Edge],
    pub entry: usize,
    pub loops: LoopForest<usize>,
    /// For each node, the edges that leave it.
    pub leaving: Adjacency<usize>,
    /// For each scope, its nodes and the headers of the loops right inside it, but not its own header.
    pub members: Adjacency<usize>,
    /// For each loop, the nodes other than its header that edges from outside lead to.
    pub side_entries: Adjacency<usize>,
}

impl<'a> Nest<'a> {
    pub fn new(nodes: &'a [Node], edges: &'a [Edge], entry: usize) -> Result<Nest<'a>, TooTangled> {
        let top = nodes.len();
        let loops = LoopForest::new(&Adjacency::new(top, edges.iter().map(|edge| (edge.from, edge.to))), entry);
        let mut side_entries = Vec::new();
        let mut crossings = 0;
        for edge in edges {
            let entered = loops.enclosing(edge.to).take_while(|&header| !loops.contains(header, edge.from));
            side_entries.extend(entered.filter(|&header| header != edge.to).map(|header| (header, edge.to)));
            crossings += loops.enclosing(edge.from).take_while(|&header| !loops.contains(header, edge.to)).count();
            if crossings + side_entries.len() > MOST_BORDER_CROSSINGS {
                return Err(TooTangled);
            }
        }
        side_entries.sort();
        side_entries.dedup();
        Ok(Nest {
            nodes,
            edges,
            entry,
            leaving: Adjacency::new(top, edges.iter().map(|edge| edge.from).zip(0..)),
            members: Adjacency::new(top + 1, (0..top).map(|node| (loops.parent(node).unwrap_or(top), node))),
            side_entries: Adjacency::new(top + 1, side_entries.into_iter()),
            loops,
        })
    }

    /// The scope of the whole graph.
    pub fn top(&self) -> usize {
        self.nodes.len()
    }

    pub fn scope_round(&self, header: usize) -> usize {
        self.loops.parent(header).unwrap_or(self.top())
    }
}
