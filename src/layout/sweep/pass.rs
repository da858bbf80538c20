//! The sweep's main loop. At each rank, the line first arrives at the items and then departs from them.

use super::arrangement::{Arrangement, ExitWire, Jog, RelativeX, Stacked, TrackId};
use super::front::{Footprint, Occupant};
use super::line::SweepLine;
use super::rare_cases::{clear_row, lead_to_side_terminal, neighbour_for_detached};
use crate::cfg::Adjacency;
use crate::layout::cluster::{Cluster, ENTRY_ITEM, ItemId, ItemKind, LinkId, Terminal};
use crate::layout::rank::Ranks;
use crate::layout::spacing::{ABOVE_NODE, WIRE_MARGIN};

pub(in crate::layout) fn arrange(cluster: &Cluster, ranks: &Ranks) -> Arrangement {
    let mut line = SweepLine::new(cluster, ranks);
    let rank_count = ranks.iter().max().map_or(0, |last| last + 1);
    let items_by_rank = Adjacency::new(rank_count, ranks.iter_enumerated().map(|(item, &rank)| (rank, item)));
    for rank in 0..rank_count {
        arrive(&mut line, items_by_rank.of(rank));
        line.rank = rank;
        depart(&mut line, items_by_rank.of(rank));
    }
    leave_loop(&mut line);
    line.arrangement
}

/// Merges the wires to each item of a rank, and puts the item in the place of their trunk.
fn arrive(line: &mut SweepLine, items: &[ItemId]) {
    let cluster = line.cluster;
    for &fork in items.iter().filter(|&&item| cluster.items[item].kind == ItemKind::Fork) {
        clear_row(line, fork);
    }
    let trunks: Vec<_> = items.iter().map(|&item| line.gather(cluster.items[item].terminal)).collect();
    for (&item, trunk) in items.iter().zip(&trunks) {
        if let Some(trunk) = trunk.map(Occupant::Wire) {
            line.insert_item(item, Some(trunk), line.front.column(trunk));
            line.front.remove(trunk);
        }
    }
    // No wire leads to the entry, to a side entry or to the start of detached code, so each of them opens a new column.
    for (&item, _) in items.iter().zip(&trunks).filter(|(_, trunk)| trunk.is_none()) {
        let neighbour = neighbour_for_detached(line, item).or(line.front.last());
        let column = line.new_column(neighbour.map(|neighbour| RelativeX::on(line.front.column(neighbour))));
        line.insert_item(item, neighbour, column);
    }
    // The wires to side terminals are still in the front. Recording the separations now makes them come down beside the
    // items, where they cannot run into another terminal.
    line.record_separations();
    for &item in items {
        for &terminal in &cluster.items[item].side_terminals {
            lead_to_side_terminal(line, terminal);
        }
    }
    line.arrangement.top_to_bottom.extend(items.iter().map(|&item| Stacked::Item(item)));
    if cluster.is_loop() && items.first() == Some(&ENTRY_ITEM) {
        open_lane(line);
    }
    line.record_separations();
}

/// Starts the lane of the back edges at the far left, with room for an arrowhead between it and the header.
fn open_lane(line: &mut SweepLine) {
    let column = line.new_column(Some(RelativeX::on(line.arrangement.item_columns[ENTRY_ITEM])));
    let lane = line.lane();
    line.arrangement.wires[lane].column = column;
    line.front.insert(None, Occupant::Wire(lane), Footprint { column, left: 0, right: ABOVE_NODE - WIRE_MARGIN });
}

/// Replaces the items of a rank by their wires.
fn depart(line: &mut SweepLine, items: &[ItemId]) {
    let first_track = line.arrangement.track_count;
    for &item in items {
        let mut previous = Occupant::Item(item);
        for link in line.cluster.items[item].links() {
            let column = if line.cluster.links[link].goes_straight {
                line.arrangement.item_columns[item]
            } else {
                line.new_column(Some(line.port_of(link)))
            };
            line.insert_wire(link, Some(previous), column);
            previous = Occupant::Wire(link);
        }
        line.front.remove(Occupant::Item(item));
    }
    merge_neighbours(line);
    for &item in items {
        jog_from_ports(line, item);
    }
    line.arrangement.top_to_bottom.push(Stacked::Channel(first_track..line.arrangement.track_count));
    line.record_separations();
}

/// Merges each run of neighbouring wires that are bound for the same terminal.
fn merge_neighbours(line: &mut SweepLine) {
    for changed in line.front.take_changed().into_iter().filter_map(Occupant::wire) {
        let terminal = line.terminal_of(changed);
        let in_run = |neighbour: Option<Occupant>| neighbour?.wire().filter(|&wire| line.terminal_of(wire) == terminal);
        let on_left = |&wire: &LinkId| in_run(line.front.previous(Occupant::Wire(wire)));
        let on_right = |&wire: &LinkId| in_run(line.front.next(Occupant::Wire(wire)));
        if !line.is_running(changed) || on_right(&changed).is_none() {
            continue;
        }
        let leftmost = std::iter::successors(Some(changed), on_left).last();
        let run: Vec<_> = std::iter::successors(leftmost, on_right).collect();
        let (trunk, track) = (line.trunk_among(&run).unwrap_or(changed), line.new_track());
        for &wire in run.iter().filter(|&&wire| wire != trunk) {
            // A wire that has only just started goes straight from its port to the trunk, and never uses its column.
            let from = if line.is_new(wire) { line.port_of(wire) } else { line.x_of(wire) };
            line.join_trunk(wire, from, trunk, track);
        }
        if line.is_new(trunk) {
            jog_from_port(line, trunk, track);
        }
    }
}

/// Leads each of an item's wires that has not moved yet from its port to its column. A fan shares one track.
fn jog_from_ports(line: &mut SweepLine, item: ItemId) {
    let mut fan_track = None;
    for link in line.cluster.items[item].links() {
        if line.is_running(link) && line.arrangement.wires[link].jogs.is_empty() {
            let track = if line.cluster.links[link].is_in_fan {
                *fan_track.get_or_insert_with(|| line.new_track())
            } else {
                line.new_track()
            };
            jog_from_port(line, link, track);
        }
    }
}

fn jog_from_port(line: &mut SweepLine, link: LinkId, track: TrackId) {
    let jog = Jog { track, from: line.port_of(link), to: line.x_of(link) };
    line.arrangement.wires[link].jogs.push(jog);
}

/// Below the last rank, sends the remaining back edges to the lane, and merges the wires that leave for the same node.
fn leave_loop(line: &mut SweepLine) {
    let cluster = line.cluster;
    for terminal in cluster.terminals.indices().filter(|&terminal| cluster.item_at(terminal).is_none()) {
        line.gather(terminal);
    }
    let exit = |wire: LinkId| match cluster.terminals[line.terminal_of(wire)?] {
        Terminal::Exit(target) => Some(ExitWire { wire, target }),
        Terminal::Item { .. } | Terminal::Repeat => None,
    };
    line.arrangement.exits = line.front.iter().filter_map(Occupant::wire).filter_map(exit).collect();
}
