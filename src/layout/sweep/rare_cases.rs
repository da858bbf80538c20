//! The sweep's rarer events: a new row of a wrapped fan, a side entry to a loop, and the start of detached code.

use itertools::Itertools;

use super::arrangement::{Jog, RelativeX, Stacked};
use super::front::Occupant;
use super::line::SweepLine;
use crate::layout::cluster::{ItemId, ItemKind, LinkId, Terminal, TerminalId};
use crate::layout::graph::Prominence;

/// How many steps to take in looking for a place for detached code. The limit keeps the time linear.
const LONGEST_SEARCH: usize = 64;

/// Makes room for the row that starts at `fork`. The wires that leave the row above are merged by terminal, and moved
/// to new columns. They can then go round the new row without dragging the items of the old row sideways.
pub(super) fn clear_row(line: &mut SweepLine, fork: ItemId) {
    let cluster = line.cluster;
    let stem = line.links_to.of(cluster.items[fork].terminal)[0];
    let above = cluster.links[stem].from;
    if cluster.items[above].kind != ItemKind::Fork {
        return;
    }
    let leaves_row = |&wire: &LinkId| {
        cluster.links.get(wire).is_some_and(|link| !link.is_in_fan && line.ranks[link.from] > line.ranks[above])
    };
    let on_right = |&occupant: &Occupant| line.front.next(occupant);
    let beside_stem = std::iter::successors(on_right(&Occupant::Wire(stem)), on_right).map_while(Occupant::wire);
    let terminal = |wire: LinkId| cluster.links[wire].terminal;
    let wires: Vec<_> = beside_stem.take_while(leaves_row).sorted_by_key(|&wire| (terminal(wire), wire)).collect();
    let bundles = wires.chunk_by(|&a, &b| terminal(a) == terminal(b));
    let trunks: Vec<_> = bundles.filter_map(|bundle| line.merge_across(bundle)).collect();

    let first_track = line.arrangement.track_count;
    for wire in trunks {
        let (from, previous) = (line.x_of(wire), line.front.previous(Occupant::Wire(wire)));
        let (column, track) = (line.new_column(Some(from)), line.new_track());
        line.front.remove(Occupant::Wire(wire));
        line.insert_wire(wire, previous, column);
        line.arrangement.wires[wire].jogs.push(Jog { track, from, to: RelativeX::on(column) });
    }
    line.arrangement.top_to_bottom.push(Stacked::Channel(first_track..line.arrangement.track_count));
    line.record_separations();
}

/// Ends the wires that enter an inner loop through one of its side entries, by moving them to just above that side
/// entry.
pub(super) fn lead_to_side_terminal(line: &mut SweepLine, terminal: TerminalId) {
    let Terminal::Item { item, offset } = line.cluster.terminals[terminal] else { return };
    let (track, to) = (line.new_track(), RelativeX { column: line.arrangement.item_columns[item], offset });
    line.arrangement.top_to_bottom.push(Stacked::Crossing(track));
    let wires = line.wires_to(terminal);
    line.count_crossings(Occupant::Item(item), &wires);
    // Side entries lie to the right of a loop's axis, so a wire from its left also crosses the edge to the header.
    let on_left = std::iter::successors(Some(Occupant::Item(item)), |&occupant| line.front.previous(occupant));
    if let Some(wire) =
        on_left.take(LONGEST_SEARCH).filter_map(Occupant::wire).find(|&it| line.terminal_of(it) == Some(terminal))
    {
        line.arrangement.crossings += 1;
        line.arrangement.tangles.push(vec![wire]);
    }
    for wire in wires {
        line.end_wire(wire, Jog { track, from: line.x_of(wire), to });
    }
}

/// Finds the occupant of the front beside which a detached item should start, so that its edges cross few others.
///
/// It follows the detached code down to the first item that is attached to the entry. From there it walks up the
/// attached links until it meets the front. Returns `None` if the item is not detached or the search fails.
pub(super) fn neighbour_for_detached(line: &SweepLine, item: ItemId) -> Option<Occupant> {
    let cluster = line.cluster;
    let is_detached = |item: ItemId| cluster.items[item].prominence == Prominence::Detached;
    let first_successor = |&item: &ItemId| cluster.items[item].links().find_map(|link| cluster.target(link));
    let ahead = std::iter::successors(Some(item).filter(|&item| is_detached(item)), first_successor);
    let mut attached = ahead.take(LONGEST_SEARCH).find(|&item| !is_detached(item))?;
    for _ in 0..LONGEST_SEARCH {
        let links = line.links_to.of(cluster.items[attached].terminal).iter().take(LONGEST_SEARCH).copied();
        let mut links = links.filter(|&link| !is_detached(cluster.links[link].from));
        let mut above = links.clone().flat_map(|link| [Occupant::Wire(link), Occupant::Item(cluster.links[link].from)]);
        if let Some(neighbour) = above.find(|&occupant| line.front.contains(occupant)) {
            return Some(neighbour);
        }
        attached = cluster.links[links.next()?].from;
    }
    None
}
