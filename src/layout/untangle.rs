//! Reorders the arms of branches where that removes crossings.
//!
//! Once the order of each node's arms is given, the sweep has no choice left, and it counts the crossings that it makes. So
//! this is a local search: move one arm of a branch near a crossing, sweep again, and keep the move if it has helped.
//!
//! ```text
//!   ┌→ a           ┌→ a          `a` leaves the loop on its true edge. On the left, that edge
//!   │ T├─┐F        │ F├─┐T       crosses the way back. On the right it does not.
//!   │  │ b         │  b │
//!   └──┼─┘         └──┘ │
//! ```
//!
//! A move changes only its own cluster and those around it, and needs no coordinates. The search has a budget that grows with
//! the graph, so the time stays about linear, and a graph without crossings keeps the order of its program.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::build::{self, ArmOrders};
use super::cluster::{Cluster, ItemKind, LinkId};
use super::cluster_tree::{ClusterId, ClusterTree};
use super::fan::movable_arms;
use super::graph::NodeId;
use super::placed::{BorderPoint, Outline};
use super::sweep::Arrangement;
use super::{rank, sweep};
use crate::cfg::Adjacency;

/// The search may sweep over so many items in all, and so many more for each node.
const BUDGET: usize = 40_000;
const BUDGET_PER_NODE: usize = 4;
/// So many branches above a crossing are tried.
const MOST_SUSPECTS: usize = 10;

/// What the sweep has made of one cluster.
#[derive(Clone)]
struct Swept {
    outline: Outline,
    crossings: usize,
    /// For each place with crossings, the nodes that its wires come from.
    tangles: Vec<Vec<NodeId>>,
}

/// Takes the arm at one position of a node, and puts it at another.
#[derive(Clone, Copy)]
struct Move {
    node: NodeId,
    from: usize,
    to: usize,
}

struct Search<'a> {
    tree: &'a ClusterTree<'a>,
    predecessors: Adjacency<NodeId>,
    orders: ArmOrders,
    swept: FxHashMap<ClusterId, Swept>,
    budget: usize,
}

pub(super) fn arm_orders(tree: &ClusterTree) -> ArmOrders {
    let graph = tree.graph;
    let predecessors = Adjacency::new(graph.nodes.len(), graph.edges.iter().map(|edge| (edge.to, edge.from)));
    let mut search =
        Search { tree, predecessors, orders: ArmOrders::default(), swept: FxHashMap::default(), budget: 0 };
    tree.inside_out().for_each(|id| _ = search.sweep(id));
    search.budget = BUDGET + BUDGET_PER_NODE * graph.nodes.len();
    // Some crossings go only if several branches turn at once. Such combinations are many, so they are tried last.
    for at_once in [1, 2, 3] {
        for cluster in tree.inside_out() {
            while search.improve(cluster, at_once) {}
        }
    }
    // A later move may have made an earlier one needless.
    for node in search.orders.keys().copied().sorted() {
        search.attempt(&[node], true, |orders| _ = orders.remove(&node));
    }
    search.orders
}

impl Search<'_> {
    /// Sweeps a cluster, and returns what was known of it before.
    fn sweep(&mut self, id: ClusterId) -> Option<Swept> {
        let mut cluster = build::cluster(self.tree, id, &|inner| &self.swept[&inner].outline, &self.orders, |_| None);
        let ranks = rank::assign(&mut cluster);
        let arrangement = sweep::arrange(&cluster, &ranks);
        self.budget = self.budget.saturating_sub(cluster.items.len() + cluster.links.len() / 2 + 5);
        let swept = self.summary(&cluster, &arrangement);
        self.swept.insert(id, swept)
    }

    fn summary(&self, cluster: &Cluster, arrangement: &Arrangement) -> Swept {
        let point = |(position, target): (usize, NodeId)| BorderPoint { target, x: position as i32 + 1 };
        let side_entries = cluster
            .items
            .iter()
            .filter_map(|item| if let ItemKind::SideEntry(target) = item.kind { Some(target) } else { None });
        let outline = Outline {
            side_entries: side_entries.enumerate().map(point).collect(),
            exits: arrangement.exits.iter().map(|exit| exit.target).enumerate().map(point).collect(),
            ..Outline::default()
        };
        let source = |&wire: &LinkId| {
            let first =
                std::iter::successors(cluster.links.get(wire), |link| Some(&cluster.links[link.previous?])).last()?;
            match cluster.items[first.from].kind {
                ItemKind::Node(node) => Some(node),
                ItemKind::Loop(id) => self.tree.loops.blocks(id).last().copied(),
                _ => None,
            }
        };
        let tangles = arrangement.tangles.iter().map(|wires| wires.iter().filter_map(source).collect()).collect();
        Swept { outline, crossings: arrangement.crossings, tangles }
    }

    /// Returns the moves of the branches that lie nearest above these nodes.
    fn moves_near(&self, nodes: &[NodeId]) -> Vec<Move> {
        let (mut pending, mut seen) = (VecDeque::from_iter(nodes.iter().copied()), FxHashSet::default());
        let upwards = std::iter::from_fn(|| {
            let node = pending.pop_front()?;
            let is_new = seen.insert(node);
            pending.extend(self.predecessors.of(node).iter().filter(|_| is_new).take(MOST_SUSPECTS));
            Some(is_new.then_some(node))
        });
        let arms = upwards
            .take(10 * MOST_SUSPECTS)
            .flatten()
            .map(|node| (node, movable_arms(self.tree.edges_from.of(node), self.tree.graph)));
        let moves = arms.filter(|(_, count)| *count > 1).take(MOST_SUSPECTS).flat_map(|(node, count)| {
            // Moving an arm one place to the left is the same as moving its neighbour to the right.
            (0..count)
                .cartesian_product(0..count)
                .filter(|(from, to)| to > from || to + 1 < *from)
                .map(move |(from, to)| Move { node, from, to })
        });
        moves.collect()
    }

    /// Tries so many moves at once at each tangle of a cluster, and tells whether any have helped.
    fn improve(&mut self, cluster: ClusterId, at_once: usize) -> bool {
        let mut has_helped = false;
        let mut position = 0;
        while let Some(tangle) = self.swept[&cluster].tangles.get(position).filter(|_| self.budget > 0) {
            let moves = self.moves_near(tangle);
            let mut trials = (1..=at_once).flat_map(|count| moves.iter().copied().combinations(count));
            let helps = trials.any(|moves| {
                let nodes = Vec::from_iter(moves.iter().map(|it| it.node));
                self.budget > 0
                    && self.attempt(&nodes, false, |orders| {
                        moves.iter().for_each(|it| orders.entry(it.node).or_default().push((it.from, it.to)))
                    })
            });
            has_helped |= helps;
            position += usize::from(!helps);
        }
        has_helped
    }

    /// Makes a `change` to the orders of these nodes, and keeps it if there are then fewer crossings, or as many if a tie will do.
    fn attempt(&mut self, nodes: &[NodeId], takes_tie: bool, change: impl FnOnce(&mut ArmOrders)) -> bool {
        let old_orders = Vec::from_iter(nodes.iter().map(|&node| (node, self.orders.get(&node).cloned())));
        change(&mut self.orders);
        let own = |&node: &NodeId| ClusterId::from(self.tree.loops.enclosing(node).next());
        // A loop has a higher number than the loops around it, so the highest is the next to sweep.
        let mut pending = Vec::from_iter(nodes.iter().map(own).sorted().dedup());
        let (mut replaced, mut before, mut after) = (Vec::new(), 0, 0);
        while let Some(id) = pending.pop() {
            let Some(old) = self.sweep(id) else { continue };
            let new = &self.swept[&id];
            (before, after) = (before + old.crossings, after + new.crossings);
            if let ClusterId::Loop(inner) = id
                && !old.outline.exits.iter().map(|it| it.target).eq(new.outline.exits.iter().map(|it| it.target))
                && let outer = ClusterId::from(self.tree.loops.parent(inner))
                && let Err(position) = pending.binary_search(&outer)
            {
                pending.insert(position, outer);
            }
            replaced.push((id, old));
        }
        let is_kept = after < before || takes_tie && after == before;
        if !is_kept {
            self.swept.extend(replaced);
            for (node, order) in old_orders {
                match order {
                    Some(order) => self.orders.insert(node, order),
                    None => self.orders.remove(&node),
                };
            }
        }
        is_kept
    }
}
