//! Execution order from top to bottom, and the straight way through it.

use super::level::{Level, What};
use super::{PORT_GAP, Reachability};
use crate::cfg::Adjacency;

/// Each item's rank. Also sets the links' ports, and which links go straight.
pub(super) fn assign(level: &mut Level) -> Vec<usize> {
    let linked = (0..level.links.len()).filter_map(|link| Some((level.links[link].from, level.target(link)?)));
    let below = Adjacency::new(level.items.len(), linked.chain(level.stacked.iter().copied()));
    let order = below.topological_order();
    let ranks = ranks(level, &below, &order);
    let mut ahead = vec![0; level.items.len()];
    for &item in order.iter().rev() {
        let normal = level.items[item].links.clone().filter(|&link| !level.links[link].is_exception);
        ahead[item] = normal.filter_map(|link| level.target(link)).map(|next| ahead[next] + 1).max().unwrap_or(0);
        let straight = straight_link(level, item, &ranks, &ahead);
        if let Some(link) = straight {
            level.links[link].goes_straight = true;
        }
        if matches!(level.items[item].what, What::Node(_)) {
            place_ports(level, item, straight);
        }
    }
    ranks
}

/// Items are as high as they can be, but dead code sinks to just above what it leads to.
fn ranks(level: &Level, below: &Adjacency<usize>, order: &[usize]) -> Vec<usize> {
    let mut ranks = vec![0; level.items.len()];
    for &item in order {
        for &next in below.of(item) {
            ranks[next] = ranks[next].max(ranks[item] + 1);
        }
    }
    if !level.is_loop {
        for &item in order.iter().rev().filter(|&&item| level.items[item].reachability == Reachability::Unreachable) {
            ranks[item] = below.of(item).iter().map(|&next| ranks[next] - 1).min().unwrap_or(ranks[item]);
        }
    }
    ranks
}

/// The link that starts the longest way on; of several, the middle one.
fn straight_link(level: &Level, item: usize, ranks: &[usize], ahead: &[usize]) -> Option<usize> {
    let links = level.items[item].links.clone();
    if level.items[item].what == What::Fork {
        return Some(links.start);
    }
    let length = |link: usize| {
        let next = level.target(link).filter(|&next| ranks[next] == ranks[item] + 1)?;
        (!level.links[link].is_exception).then_some(ahead[next])
    };
    let longest = links.clone().filter_map(length).max()?;
    let candidates = links.filter(|&link| length(link) == Some(longest));
    candidates.clone().nth((candidates.count() - 1) / 2)
}

/// The straight link leaves on the axis, and the others beside it.
fn place_ports(level: &mut Level, item: usize, straight: Option<usize>) {
    let (range, half_width) = (level.items[item].links.clone(), level.items[item].left);
    let links = &mut level.links[range.clone()];
    let sharing = links.iter().filter(|link| link.is_in_fan).count().saturating_sub(1);
    let port = |position: usize| position.saturating_sub(sharing) as i32;
    let middle = port(straight.map_or(0, |link| link - range.start));
    let furthest = middle.max(port(links.len().saturating_sub(1)) - middle).max(1);
    let gap = PORT_GAP.min((half_width - PORT_GAP / 4) / furthest);
    for (position, link) in links.iter_mut().enumerate() {
        link.port = (port(position) - middle) * gap;
    }
}
