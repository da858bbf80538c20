//! The ways out of an item.
//!
//! All edges from one node to the same target form one *arm*. A two-way branch has a port for each arm. A switch has a
//! single port, from which its arms spread as a *fan*, each passing a label. A wide fan is wrapped into rows, which
//! read like lines of text. Each row branches off the stem at a *fork*:
//!
//! ```text
//! switch
//!   ├──┬────┬────┐
//!   │  0    1    2
//!   │  └────┴────┴──┐
//!   ├──┬────┬────┐  │
//!   │  3    4    5  │
//! ```
//!
//! Labels and forks are items like any other, so the later passes find room for them without special rules.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};

use super::cluster::{BorderCrossing, Cluster, Extent, ItemId, ItemKind, Link, LinkId, TerminalId};
use super::graph::{LayoutGraph, NodeId, RouteId, Side};
use super::spacing::{LABEL_HEIGHT, LABEL_INDENT};

/// A node with more arms than this gets a fan.
const MOST_PORTS: usize = 3;
const MOST_UNWRAPPED_ARMS: usize = 8;
/// The next row starts below the items that belong to this one. Only so many are looked for, to keep the time linear.
const MOST_ITEMS_IN_ROW: usize = 400;

/// All edges from one item to one node.
#[derive(Clone, Debug, Default)]
pub(super) struct Arm {
    pub target: NodeId,
    /// How far to the right of the axis the arm leaves an inner loop. A node's ports are placed later, by `rank`.
    pub port: i32,
    /// The edges that start with this arm. It is empty if the arm only carries edges on from another cluster.
    pub edges: Vec<RouteId>,
    pub is_in_fan: bool,
    pub is_aside: bool,
}

/// An arm, and the terminal at which it ends.
type RoutedArm = (Arm, TerminalId);

/// Groups the edges that leave one node into arms, and orders them from left to right. Those in a fan come first.
pub(super) fn arms_of(leaving: &[RouteId], graph: &LayoutGraph) -> Vec<Arm> {
    let edges = &graph.edges;
    let mut by_target = leaving.to_vec();
    by_target.sort_by_key(|&edge| edges[edge].to);
    let arm = |parallel: &[RouteId]| Arm {
        target: edges[parallel[0]].to,
        edges: parallel.to_vec(),
        is_aside: parallel.iter().all(|&edge| edges[edge].side == Side::Aside),
        ..Arm::default()
    };
    let mut arms: Vec<_> = by_target.chunk_by(|&a, &b| edges[a].to == edges[b].to).map(arm).collect();
    arms.sort_by_key(|arm| (arm.edges.iter().map(|&edge| edges[edge].side).max(), arm.edges[0]));

    let needs_label = |arm: &Arm| arm.edges.len() > 1 || edges[arm.edges[0]].needs_label;
    if arms.len() > MOST_PORTS || arms.iter().any(needs_label) {
        let last_keeps_its_port = arms.last().is_some_and(|last| last.is_aside && !needs_label(last));
        let in_fan = arms.len() - usize::from(last_keeps_its_port);
        arms[..in_fan].iter_mut().for_each(|arm| arm.is_in_fan = true);
    }
    arms
}

/// Returns how many of a node's arms, from the left, may be reordered. Those of a wrapped fan keep the order of their cases.
pub(super) fn movable_arms(leaving: &[RouteId], graph: &LayoutGraph) -> usize {
    let arms = if leaving.len() > 10 * MOST_UNWRAPPED_ARMS { Vec::new() } else { arms_of(leaving, graph) };
    match arms.partition_point(|arm| arm.is_in_fan) {
        0 => arms.len(),
        in_fan @ ..=MOST_UNWRAPPED_ARMS => in_fan,
        _ => 0,
    }
}

/// Adds the links for the arms of every item that the cluster has so far, with the labels and forks that they need.
pub(super) fn add_links(
    cluster: &mut Cluster,
    arms: &IndexVec<ItemId, Vec<RoutedArm>>,
    label_width: impl Fn(&[RouteId]) -> Option<i32>,
) {
    let mut arrivals = index_vec![Arrivals::default(); arms.len()];
    for item in arms.iter().flatten().filter_map(|&(_, terminal)| cluster.item_at(terminal)) {
        arrivals[item].expected += 1;
    }
    let mut linker = Linker { cluster, label_width };
    for (item, leaving) in arms.iter_enumerated() {
        let (fan, ported) = leaving.split_at(leaving.partition_point(|(arm, _)| arm.is_in_fan));
        let start = Junction { item, reached_by: None };
        // The links of one item must be added together, so the ported arms come before any link that leaves a label.
        if fan.len() > MOST_UNWRAPPED_ARMS {
            let rows = wrap(linker.cluster, item, fan, arms, &mut arrivals);
            let fork = linker.add_fork(start);
            linker.add_ported(start, ported);
            linker.add_rows(fork, fan, rows);
        } else {
            let labels = linker.add_labels(start, fan);
            linker.add_ported(start, ported);
            linker.leave_labels(&labels, fan);
        }
    }
}

/// An item from which arms go on. A label or a fork also has the link by which they got there.
#[derive(Clone, Copy)]
struct Junction {
    item: ItemId,
    reached_by: Option<LinkId>,
}

struct Linker<'a, F> {
    cluster: &'a mut Cluster,
    label_width: F,
}

impl<F: Fn(&[RouteId]) -> Option<i32>> Linker<'_, F> {
    /// Adds the arms that have ports of their own.
    fn add_ported(&mut self, from: Junction, arms: &[RoutedArm]) {
        let crossed_loop = match self.cluster.items[from.item].kind {
            ItemKind::Loop(id) => Some(id),
            ItemKind::SideEntry(_) => self.cluster.loop_id,
            _ => None,
        };
        for routed in arms {
            let link = self.add_last_link(from, routed);
            if let Some(loop_id) = crossed_loop {
                self.cluster.onward_links.insert(BorderCrossing { loop_id, target: routed.0.target }, link);
            }
        }
    }

    /// Adds the link that takes an arm to its terminal.
    fn add_last_link(&mut self, from: Junction, (arm, terminal): &RoutedArm) -> LinkId {
        let link = Link { port: arm.port, is_aside: arm.is_aside, ..Link::new(from.item, *terminal, from.reached_by) };
        let link = self.cluster.add_link(link);
        self.cluster.last_links.extend(arm.edges.iter().map(|&edge| (edge, link)));
        link
    }

    /// Adds a label or a fork, and the link of the fan that leads to it.
    fn branch(&mut self, from: Junction, kind: ItemKind, extent: Extent) -> Junction {
        let item = self.cluster.add_item(kind, extent, self.cluster.items[from.item].prominence);
        let link = Link { is_in_fan: true, ..Link::new(from.item, self.cluster.items[item].terminal, from.reached_by) };
        Junction { item, reached_by: Some(self.cluster.add_link(link)) }
    }

    fn add_fork(&mut self, from: Junction) -> Junction {
        self.branch(from, ItemKind::Fork, Extent::default())
    }

    fn add_labels(&mut self, from: Junction, arms: &[RoutedArm]) -> Vec<Junction> {
        let add = |(arm, _): &RoutedArm| {
            let beside_wire = |width| Extent { left: 0, right: LABEL_INDENT + width, height: LABEL_HEIGHT };
            let extent = (self.label_width)(&arm.edges).map(beside_wire).unwrap_or_default();
            self.branch(from, ItemKind::Label(arm.edges.clone()), extent)
        };
        arms.iter().map(add).collect()
    }

    fn leave_labels(&mut self, labels: &[Junction], arms: &[RoutedArm]) {
        for (&label, arm) in labels.iter().zip(arms) {
            self.add_last_link(label, arm);
        }
    }

    fn add_rows(&mut self, mut fork: Junction, fan: &[RoutedArm], rows: Vec<FanRow>) {
        for row in rows {
            let next_fork = (row.arms.end < fan.len()).then(|| self.add_fork(fork));
            let labels = self.add_labels(fork, &fan[row.arms.clone()]);
            self.leave_labels(&labels, &fan[row.arms]);
            if let Some(next_fork) = next_fork {
                let above = row.items.into_iter().chain(labels.iter().map(|label| label.item));
                self.cluster.stacked.extend(above.map(|item| (item, next_fork.item)));
                fork = next_fork;
            }
        }
    }
}

struct FanRow {
    /// The positions of the row's arms in the fan.
    arms: Range<usize>,
    /// The items that can be reached only through this row and those above it. The next row starts below them.
    items: Vec<ItemId>,
}

/// Counts the arms that lead to one item, to tell when a fan has covered all the ways to it.
#[derive(Clone, Default)]
struct Arrivals {
    expected: usize,
    /// The item whose fan has most recently reached this one. `arrived` counts only the arms from that fan.
    fan: Option<ItemId>,
    arrived: usize,
}

impl Arrivals {
    /// Counts one more arm, and returns whether the fan has now arrived by all of them.
    fn arrive_from(&mut self, fan: ItemId) -> bool {
        self.arrived = if self.fan.replace(fan) == Some(fan) { self.arrived + 1 } else { 1 };
        self.arrived == self.expected
    }
}

/// Breaks the fan of the item `from` into rows, so that its cases fill a roughly square area. A case stays in the row
/// of the case that falls through to it, unless the row would become twice as long as it should be.
fn wrap(
    cluster: &Cluster,
    from: ItemId,
    fan: &[RoutedArm],
    arms: &IndexVec<ItemId, Vec<RoutedArm>>,
    arrivals: &mut IndexVec<ItemId, Arrivals>,
) -> Vec<FanRow> {
    let columns = (fan.len() / 2).isqrt().max(4);
    let mut rows = Vec::new();
    let mut row = FanRow { arms: 0..0, items: Vec::new() };
    for (position, &(_, terminal)) in fan.iter().enumerate() {
        let is_fallen_into = cluster.item_at(terminal).is_some_and(|item| arrivals[item].fan == Some(from));
        if row.arms.len() >= 2 * columns || row.arms.len() >= columns && !is_fallen_into {
            rows.push(std::mem::replace(&mut row, FanRow { arms: position..position, items: Vec::new() }));
        }
        row.arms.end += 1;
        let mut worklist = Vec::from_iter(cluster.item_at(terminal));
        while let Some(item) = worklist.pop().filter(|_| row.items.len() < MOST_ITEMS_IN_ROW) {
            if arrivals[item].arrive_from(from) {
                row.items.push(item);
                worklist.extend(
                    arms[item].iter().take(MOST_ITEMS_IN_ROW).filter_map(|&(_, terminal)| cluster.item_at(terminal)),
                );
            }
        }
    }
    rows.push(row);
    rows
}
