//! Cuts the graph into clusters: one for each loop, and the root for the whole graph.
//!
//! The members of a cluster are the nodes that lie directly in it, and the loops directly inside it. In the graph
//! `a → b → c → b → d`, the root has the members `a`, the loop at `b`, and `d`. The loop has `b` and `c`.

use super::graph::{LayoutGraph, NodeId, RouteId, TooTangled};
use crate::cfg::{Adjacency, CfgLoopId, LoopForest};

/// An edge takes a link in every cluster that it passes through, so the work grows with the borders that edges cross.
const MOST_BORDER_CROSSINGS: usize = 1_000_000;

/// Identifies a cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum ClusterId {
    /// The whole graph.
    Root,
    Loop(CfgLoopId),
}

impl From<Option<CfgLoopId>> for ClusterId {
    fn from(id: Option<CfgLoopId>) -> ClusterId {
        id.map_or(ClusterId::Root, ClusterId::Loop)
    }
}

// Clusters are numbered so that they can index an `Adjacency`.
impl From<ClusterId> for usize {
    fn from(cluster_id: ClusterId) -> usize {
        match cluster_id {
            ClusterId::Root => 0,
            ClusterId::Loop(id) => id.index() + 1,
        }
    }
}

impl From<usize> for ClusterId {
    fn from(number: usize) -> ClusterId {
        number.checked_sub(1).map_or(ClusterId::Root, |id| ClusterId::Loop(CfgLoopId::new(id)))
    }
}

pub(super) struct ClusterTree<'a> {
    pub graph: &'a LayoutGraph,
    pub loops: LoopForest<NodeId>,
    pub edges_from: Adjacency<NodeId, RouteId>,
    /// The nodes of each cluster and the headers of the loops directly inside it. A loop's own header is left out.
    pub members: Adjacency<ClusterId, NodeId>,
    /// The nodes of each loop, other than its header, to which edges lead from outside. Only irreducible loops have
    /// any.
    pub side_entries: Adjacency<ClusterId, NodeId>,
}

impl<'a> ClusterTree<'a> {
    pub fn new(graph: &'a LayoutGraph) -> Result<ClusterTree<'a>, TooTangled> {
        let count = graph.nodes.len();
        let successors = Adjacency::new(count, graph.edges.iter().map(|edge| (edge.from, edge.to)));
        let loops = LoopForest::new(&successors, graph.entry);
        let mut side_entries = Vec::new();
        let mut exits = 0;
        for edge in &graph.edges {
            let entered = loops.enclosing(edge.to).take_while(|&id| !loops.contains(id, edge.from));
            side_entries
                .extend(entered.filter(|&id| loops.header(id) != edge.to).map(|id| (ClusterId::Loop(id), edge.to)));
            exits += loops.enclosing(edge.from).take_while(|&id| !loops.contains(id, edge.to)).count();
            if exits + side_entries.len() > MOST_BORDER_CROSSINGS {
                return Err(TooTangled);
            }
        }
        side_entries.sort();
        side_entries.dedup();
        let cluster_count = loops.ids().len() + 1;
        Ok(ClusterTree {
            graph,
            edges_from: Adjacency::new(count, graph.edges.iter_enumerated().map(|(id, edge)| (edge.from, id))),
            members: Adjacency::new(
                cluster_count,
                graph.nodes.indices().map(|node| (ClusterId::from(loops.around(node)), node)),
            ),
            side_entries: Adjacency::new(cluster_count, side_entries),
            loops,
        })
    }

    /// Yields all clusters, each after those inside it.
    pub fn inside_out(&self) -> impl Iterator<Item = ClusterId> + use<> {
        self.loops.ids().rev().map(ClusterId::Loop).chain([ClusterId::Root])
    }
}
