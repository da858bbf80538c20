//! The second pass: assigns each item to a layer, and chooses which links go straight down.
//!
//! An item's *rank* is the length of the longest path that leads to it, so every link goes downwards. Of the links
//! from an item to the next rank, the one with the longest path ahead of it goes straight on. The bulk of a procedure
//! thus forms one column, and early exits stand beside it:
//!
//! ```text
//!   rank 0    a            a → b goes straight on, since the path b → c
//!             ├────┐       is longer than any from `fail`.
//!   rank 1    b   fail
//!             │
//!   rank 2    c
//! ```

use index_vec::{IndexVec, index_vec};

use super::cluster::{Cluster, ItemId, ItemKind, LinkId};
use super::graph::Prominence;
use super::spacing::PORT_GAP;
use crate::cfg::Adjacency;

pub(super) type Ranks = IndexVec<ItemId, usize>;

/// Returns each item's rank. Also marks the links that go straight on, and sets the ports of all nodes.
pub(super) fn assign(cluster: &mut Cluster) -> Ranks {
    let linked = cluster.links.iter().filter_map(|link| Some((link.from, cluster.item_at(link.terminal)?)));
    let below = Adjacency::new(cluster.items.len(), linked.chain(cluster.stacked.iter().copied()));
    let top_down = below.topological_order();
    let ranks = ranks(cluster, &below, &top_down);
    let mut length_ahead: IndexVec<ItemId, usize> = index_vec![0; cluster.items.len()];
    for &item in top_down.iter().rev() {
        let main_links = cluster.items[item].links().filter(|&link| !cluster.links[link].is_aside);
        let successors = main_links.filter_map(|link| cluster.target(link));
        length_ahead[item] = successors.map(|next| length_ahead[next] + 1).max().unwrap_or(0);
        let straight = straight_link(cluster, item, &ranks, &length_ahead);
        if let Some(link) = straight {
            cluster.links[link].goes_straight = true;
        }
        if matches!(cluster.items[item].kind, ItemKind::Node(_)) {
            place_ports(cluster, item, straight);
        }
    }
    ranks
}

/// Puts each item as high as it can be. Detached items would all end up at the top, far from where they join the
/// rest, so they then sink to just above the items that they lead to.
fn ranks(cluster: &Cluster, below: &Adjacency<ItemId>, top_down: &[ItemId]) -> Ranks {
    let mut ranks: Ranks = index_vec![0; cluster.items.len()];
    for &item in top_down {
        for &next in below.of(item) {
            ranks[next] = ranks[next].max(ranks[item] + 1);
        }
    }
    if !cluster.is_loop() {
        for &item in top_down.iter().rev().filter(|&&item| cluster.items[item].prominence == Prominence::Detached) {
            ranks[item] = below.of(item).iter().map(|&next| ranks[next] - 1).min().unwrap_or(ranks[item]);
        }
    }
    ranks
}

/// Returns the link to the next rank that has the longest path ahead of it. If several tie, returns the middle one.
/// From a fork it is always the stem, which is its first link, that goes straight on.
fn straight_link(
    cluster: &Cluster,
    item: ItemId,
    ranks: &Ranks,
    length_ahead: &IndexVec<ItemId, usize>,
) -> Option<LinkId> {
    let mut links = cluster.items[item].links();
    if cluster.items[item].kind == ItemKind::Fork {
        return links.next();
    }
    let length = |link: LinkId| {
        let next = cluster.target(link).filter(|&next| ranks[next] == ranks[item] + 1)?;
        (!cluster.links[link].is_aside).then_some(length_ahead[next])
    };
    let longest = links.clone().filter_map(length).max()?;
    let candidates = links.filter(|&link| length(link) == Some(longest));
    candidates.clone().nth((candidates.count() - 1) / 2)
}

/// Puts the port of the straight link on the node's axis, and spaces the others evenly beside it.
fn place_ports(cluster: &mut Cluster, item: ItemId, straight: Option<LinkId>) {
    let (links, half_width) = (cluster.items[item].links(), cluster.items[item].extent.left);
    // The links of a fan come first, and all share port number 0.
    let sharing = links.clone().filter(|&link| cluster.links[link].is_in_fan).count().saturating_sub(1);
    let port_number = |position: usize| position.saturating_sub(sharing) as i32;
    let on_axis = port_number(links.clone().position(|link| Some(link) == straight).unwrap_or(0));
    let furthest = on_axis.max(port_number(links.len().saturating_sub(1)) - on_axis).max(1);
    let spacing = PORT_GAP.min((half_width - PORT_GAP / 4) / furthest);
    for (position, link) in links.enumerate() {
        cluster.links[link].port = (port_number(position) - on_axis) * spacing;
    }
}
