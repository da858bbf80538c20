//! The first pass: turns the members of a cluster into items, and their edges into links.
//!
//! This is where the cluster becomes acyclic. An edge back to the cluster's header ends at the terminal
//! [`Terminal::Repeat`], and an edge to a node outside the loop ends at a [`Terminal::Exit`]. Inner loops have been
//! laid out already, so each is one item, with a port wherever an edge leaves its bottom. For `while (b) c; d` the
//! loop's cluster has the items `b` and `c`, and the links `b → c`, `b → Exit(d)` and `c → Repeat`.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::cluster::{Cluster, Extent, ItemId, ItemKind, Terminal, TerminalId};
use super::cluster_tree::{ClusterId, ClusterTree};
use super::fan::{self, Arm};
use super::graph::{NodeId, Prominence, RouteId};
use super::placed::{BorderPoint, Outline};
use crate::cfg::CfgLoopId;

/// How the arms of some nodes are to be reordered: each pair takes the arm at one position and puts it at another.
pub(super) type ArmOrders = FxHashMap<NodeId, Vec<(usize, usize)>>;

/// Builds the cluster of `cluster_id`. `inner` gives the loops inside it.
pub(super) fn cluster<'a>(
    tree: &'a ClusterTree,
    cluster_id: ClusterId,
    inner: &'a dyn Fn(ClusterId) -> &'a Outline,
    orders: &'a ArmOrders,
    label_width: impl Fn(&[RouteId]) -> Option<i32>,
) -> Cluster {
    let loop_id = match cluster_id {
        ClusterId::Root => None,
        ClusterId::Loop(id) => Some(id),
    };
    let cluster = Cluster { loop_id, ..Cluster::default() };
    let mut builder = ClusterBuilder { tree, inner, orders, cluster, terminal_for: FxHashMap::default() };
    builder.add_items(cluster_id);
    let arms: IndexVec<ItemId, _> = builder.cluster.items.indices().map(|item| builder.arms(item)).collect();
    let mut cluster = builder.cluster;
    fan::add_links(&mut cluster, &arms, label_width);
    cluster
}

struct ClusterBuilder<'a> {
    tree: &'a ClusterTree<'a>,
    inner: &'a dyn Fn(ClusterId) -> &'a Outline,
    orders: &'a ArmOrders,
    cluster: Cluster,
    /// The terminal at which the edges to each node end in this cluster.
    terminal_for: FxHashMap<NodeId, TerminalId>,
}

impl ClusterBuilder<'_> {
    fn add_items(&mut self, cluster_id: ClusterId) {
        let tree = self.tree;
        let header = self.cluster.loop_id.map(|id| tree.loops.header(id));
        let first = header.unwrap_or(tree.graph.entry);
        let others = tree.members.of(cluster_id).iter().copied().filter(|&member| member != first);
        for member in std::iter::once(first).chain(others) {
            let item = match tree.loops.headed_by(member) {
                Some(inner_loop) if Some(member) != header => self.add_loop(inner_loop),
                _ => self.add_node(member),
            };
            self.terminal_for.insert(member, self.cluster.items[item].terminal);
        }
        if let Some(header) = header {
            self.terminal_for.insert(header, self.cluster.terminals.push(Terminal::Repeat));
        }
        for &node in tree.side_entries.of(cluster_id) {
            self.cluster.add_item(ItemKind::SideEntry(node), Extent::default(), Prominence::Main);
        }
    }

    fn add_node(&mut self, id: NodeId) -> ItemId {
        let node = self.tree.graph.nodes[id];
        let extent = Extent { left: node.width / 2, right: node.width - node.width / 2, height: node.height };
        self.cluster.add_item(ItemKind::Node(id), extent, node.prominence)
    }

    fn add_loop(&mut self, id: CfgLoopId) -> ItemId {
        let header = self.tree.loops.header(id);
        let inner = (self.inner)(ClusterId::Loop(id));
        let item = self.cluster.add_item(ItemKind::Loop(id), inner.extent, self.tree.graph.nodes[header].prominence);
        for entry in &inner.side_entries {
            let terminal = self.cluster.terminals.push(Terminal::Item { item, offset: entry.x });
            self.terminal_for.insert(entry.target, terminal);
            self.cluster.items[item].side_terminals.push(terminal);
        }
        item
    }

    /// Returns the terminal for edges to `node`. A node that has none yet lies outside this cluster, so it gets an
    /// exit.
    fn terminal_towards(&mut self, node: NodeId) -> TerminalId {
        *self.terminal_for.entry(node).or_insert_with(|| self.cluster.terminals.push(Terminal::Exit(node)))
    }

    /// Returns the ways out of an item from left to right, each with the terminal at which it ends.
    fn arms(&mut self, item: ItemId) -> Vec<(Arm, TerminalId)> {
        let graph = self.tree.graph;
        let mut arms = match self.cluster.items[item].kind {
            ItemKind::Node(node) => fan::arms_of(self.tree.edges_from.of(node), graph),
            ItemKind::Loop(id) => {
                let arm = |exit: &BorderPoint| Arm { target: exit.target, port: exit.x, ..Arm::default() };
                (self.inner)(ClusterId::Loop(id)).exits.iter().map(arm).collect()
            }
            ItemKind::SideEntry(target) => vec![Arm { target, ..Arm::default() }],
            ItemKind::Label(_) | ItemKind::Fork => Vec::new(),
        };
        if self.cluster.items[item].prominence == Prominence::Main {
            for arm in &mut arms {
                arm.is_aside |= graph.nodes[arm.target].prominence == Prominence::Aside;
            }
        }
        let mut routed = Vec::with_capacity(arms.len());
        for arm in arms {
            let terminal = self.terminal_towards(arm.target);
            routed.push((arm, terminal));
        }
        // The labels tell the arms of a fan apart, so they may be reordered. Back edges run up the left side of the
        // loop, so arms that repeat it go on the left, and arms that leave it go on the right.
        let in_fan = routed.partition_point(|(arm, _)| arm.is_in_fan);
        routed[..in_fan].sort_by_key(|&(_, terminal)| match self.cluster.terminals[terminal] {
            Terminal::Repeat => 0,
            Terminal::Item { .. } => 1,
            Terminal::Exit(_) => 2,
        });
        if let ItemKind::Node(node) = self.cluster.items[item].kind {
            for &(from, to) in self.orders.get(&node).into_iter().flatten() {
                let arm = routed.remove(from);
                routed.insert(to, arm);
            }
        }
        routed
    }
}
