//! Sweeps a line down the ranks, to settle what lies left of what.
//!
//! Each link is a vertical wire that takes its source's place on the line, so ports keep their sides. Wires to one
//! dock merge as soon as they are neighbours, which costs no crossing; the rest cross over at the last moment, when
//! most of what lay between them has ended. Items and wires that continue each other share a column.

mod front;
mod special;

use std::ops::Range;

use super::level::{Dock, Level, What};
use super::{ABOVE_BLOCK, Reachability, WIRE_MARGIN};
use crate::cfg::Adjacency;
use front::{Footprint, Front};

/// An x, as a distance from a column.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub column: usize,
    pub offset: i32,
}

impl Place {
    fn on(column: usize) -> Place {
        Place { column, offset: 0 }
    }

    pub fn x(self, columns: &[i32]) -> i32 {
        columns[self.column] + self.offset
    }
}

/// The least distance between two columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub left: usize,
    pub right: usize,
    pub width: i32,
}

/// A move along a horizontal track. Moves on one track share their start or their end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub track: usize,
    pub from: Place,
    pub to: Place,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Wire {
    pub column: usize,
    /// From top to bottom. Tracks are numbered in that order too.
    pub moves: Vec<Move>,
    /// The wire that the last move joins.
    pub trunk: Option<usize>,
}

/// What lies next, from top to bottom.
#[derive(Debug)]
pub(super) enum Step {
    Item(usize),
    /// Tracks that cross no wire, if they are stacked in the right order.
    Channel(Range<usize>),
    /// A track that crosses wires.
    Crossing(usize),
}

#[derive(Debug, Default)]
pub(super) struct Order {
    /// Where each column would like to be: under the port that it starts from.
    pub columns: Vec<Option<Place>>,
    pub gaps: Vec<Gap>,
    pub item_columns: Vec<usize>,
    /// One for each link, and in a loop one more: the lane up its left side.
    pub wires: Vec<Wire>,
    pub tracks: usize,
    pub steps: Vec<Step>,
    /// The wires that leave the bottom of the loop, from left to right, each with the node that it is bound for.
    pub exits: Vec<(usize, usize)>,
}

pub(super) fn order(level: &Level, ranks: &[usize]) -> Order {
    let wires = level.links.len() + usize::from(level.is_loop);
    let mut sweep = Sweep {
        level,
        ranks,
        rank: 0,
        front: Front::new(wires + level.items.len()),
        arriving: Adjacency::new(level.docks.len(), level.links.iter().map(|link| link.dock).zip(0..)),
        repeat: level.docks.iter().position(|&dock| dock == Dock::Repeat),
        order: Order {
            item_columns: vec![0; level.items.len()],
            wires: vec![Wire::default(); wires],
            ..Order::default()
        },
    };
    let rows = Adjacency::new(ranks.iter().max().map_or(0, |last| last + 1), ranks.iter().copied().zip(0..));
    for rank in 0..rows.vertex_count() {
        sweep.arrive(rows.of(rank));
        sweep.rank = rank;
        sweep.depart(rows.of(rank));
    }
    sweep.leave_loop();
    sweep.order
}

/// The slots of the front are the wires and then the items.
struct Sweep<'a> {
    level: &'a Level,
    ranks: &'a [usize],
    /// The last rank whose wires have started.
    rank: usize,
    front: Front,
    /// For each dock, its links.
    arriving: Adjacency<usize>,
    repeat: Option<usize>,
    order: Order,
}

impl Sweep<'_> {
    fn lane(&self) -> usize {
        self.level.links.len()
    }

    fn slot_of(&self, item: usize) -> usize {
        self.order.wires.len() + item
    }

    fn dock_of(&self, slot: usize) -> Option<usize> {
        self.level.links.get(slot).map(|link| link.dock).or(self.repeat.filter(|_| slot == self.lane()))
    }

    fn new_column(&mut self, wish: Option<Place>) -> usize {
        self.order.columns.push(wish);
        self.order.columns.len() - 1
    }

    fn new_track(&mut self) -> usize {
        self.order.tracks += 1;
        self.order.tracks - 1
    }

    fn port(&self, link: usize) -> Place {
        let link = &self.level.links[link];
        Place { column: self.order.item_columns[link.from], offset: link.port }
    }

    fn is_new(&self, wire: usize) -> bool {
        self.level.links.get(wire).is_some_and(|link| self.ranks[link.from] == self.rank)
    }

    /// Gathers the wires to each item of a rank, and puts the items in their places.
    fn arrive(&mut self, items: &[usize]) {
        let level = self.level;
        items.iter().filter(|&&item| level.items[item].what == What::Fork).for_each(|&fork| self.clear_row(fork));
        let trunks: Vec<_> = items.iter().map(|&item| self.gather(level.items[item].docks.start)).collect();
        for (&item, &trunk) in items.iter().zip(&trunks) {
            if let Some(trunk) = trunk {
                self.put(item, Some(trunk), self.front.column(trunk));
                self.front.remove(trunk);
            }
        }
        for (&item, _) in items.iter().zip(&trunks).filter(|(_, trunk)| trunk.is_none()) {
            let neighbour = self.beside_successor(item).or(self.front.last());
            let column = self.new_column(neighbour.map(|slot| Place::on(self.front.column(slot))));
            self.put(item, neighbour, column);
        }
        // Wires to side docks first come down beside the items, where no dock can lie under them.
        self.front.record_gaps(&mut self.order.gaps);
        for &item in items {
            let column = self.order.item_columns[item];
            level.items[item].docks.clone().skip(1).for_each(|dock| self.lead_to_side_dock(dock, column));
        }
        self.order.steps.extend(items.iter().map(|&item| Step::Item(item)));
        if self.level.is_loop && items.first() == Some(&0) {
            let column = self.new_column(Some(Place::on(self.order.item_columns[0])));
            let lane = self.lane();
            self.order.wires[lane].column = column;
            self.front.insert(None, lane, Footprint { column, left: 0, right: ABOVE_BLOCK - WIRE_MARGIN });
        }
        self.front.record_gaps(&mut self.order.gaps);
    }

    fn put(&mut self, item: usize, previous: Option<usize>, column: usize) {
        let placed = &self.level.items[item];
        let (left, right) = (placed.left + placed.side_margin(), placed.right + placed.side_margin());
        self.front.insert(previous, self.slot_of(item), Footprint { column, left, right });
        self.order.item_columns[item] = column;
    }

    fn wires_to(&self, dock: usize) -> Vec<usize> {
        let lane = (Some(dock) == self.repeat).then_some(self.lane());
        self.arriving.of(dock).iter().copied().filter(|&wire| self.front.contains(wire)).chain(lane).collect()
    }

    /// Merges all wires to a dock, across whatever lies between them, and returns their trunk.
    fn gather(&mut self, dock: usize) -> Option<usize> {
        match *self.arriving.of(dock) {
            [only] if Some(dock) != self.repeat => self.front.contains(only).then_some(only),
            _ => self.merge_across(&self.wires_to(dock)),
        }
    }

    fn merge_across(&mut self, wires: &[usize]) -> Option<usize> {
        let trunk = self.trunk_among(wires)?;
        if wires.len() > 1 {
            let track = self.new_track();
            self.order.steps.push(Step::Crossing(track));
            self.merge(wires, trunk, track, false);
        }
        Some(trunk)
    }

    /// The wire that the others join: the one that keeps the oldest column going straight into the next rank, or else
    /// the oldest. The oldest is also the outermost, which keeps exception handlers to the side.
    fn trunk_among(&self, wires: &[usize]) -> Option<usize> {
        let seniority = |&wire: &usize| {
            let Some(link) = self.level.links.get(wire) else { return (0, 0) };
            let reachability = |item: usize| self.level.items[item].reachability;
            let target = self.level.target(wire);
            let is_short = target.is_some_and(|to| self.ranks[to] == self.ranks[link.from] + 1);
            let class = match reachability(link.from) {
                Reachability::Unreachable => 3,
                from if is_short && target.map(reachability) == Some(from) => 1,
                _ => 2,
            };
            (class, self.order.wires[wire].column)
        };
        wires.iter().copied().min_by_key(seniority)
    }

    fn merge(&mut self, wires: &[usize], trunk: usize, track: usize, from_ports: bool) {
        let to = Place::on(self.front.column(trunk));
        for &wire in wires.iter().filter(|&&wire| wire != trunk) {
            let is_direct = from_ports && self.is_new(wire);
            let from = if is_direct { self.port(wire) } else { Place::on(self.front.column(wire)) };
            self.end_wire(wire, Move { track, from, to });
            self.order.wires[wire].trunk = Some(trunk);
        }
    }

    fn end_wire(&mut self, wire: usize, last: Move) {
        self.order.wires[wire].moves.push(last);
        self.front.remove(wire);
    }

    /// Replaces the items of a rank by their wires.
    fn depart(&mut self, items: &[usize]) {
        let first_track = self.order.tracks;
        for &item in items {
            let mut previous = self.slot_of(item);
            for link in self.level.items[item].links.clone() {
                let column = if self.level.links[link].goes_straight {
                    self.order.item_columns[item]
                } else {
                    self.new_column(Some(self.port(link)))
                };
                self.run_wire(link, Some(previous), column);
                previous = link;
            }
            self.front.remove(self.slot_of(item));
        }
        self.merge_neighbours();
        items.iter().for_each(|&item| self.jog_from(item));
        self.order.steps.push(Step::Channel(first_track..self.order.tracks));
        self.front.record_gaps(&mut self.order.gaps);
    }

    fn run_wire(&mut self, wire: usize, previous: Option<usize>, column: usize) {
        self.order.wires[wire].column = column;
        self.front.insert(previous, wire, Footprint { column, left: WIRE_MARGIN, right: WIRE_MARGIN });
    }

    fn merge_neighbours(&mut self) {
        for slot in self.front.take_changed() {
            let dock = self.dock_of(slot);
            let has_dock = |&other: &usize| self.dock_of(other) == dock;
            if !self.front.contains(slot) || self.front.next(slot).filter(has_dock).is_none() {
                continue;
            }
            let leftmost = std::iter::successors(Some(slot), |&at| self.front.previous(at).filter(has_dock)).last();
            let run: Vec<_> = std::iter::successors(leftmost, |&at| self.front.next(at).filter(has_dock)).collect();
            let (trunk, track) = (self.trunk_among(&run).unwrap_or(slot), self.new_track());
            self.merge(&run, trunk, track, true);
            if self.is_new(trunk) {
                self.jog(trunk, track);
            }
        }
    }

    fn jog_from(&mut self, item: usize) {
        let mut fan_track = None;
        for link in self.level.items[item].links.clone() {
            if self.front.contains(link) && self.order.wires[link].moves.is_empty() {
                let track = match self.level.links[link].is_in_fan {
                    true => *fan_track.get_or_insert_with(|| self.new_track()),
                    false => self.new_track(),
                };
                self.jog(link, track);
            }
        }
    }

    fn jog(&mut self, link: usize, track: usize) {
        let to = Place::on(self.order.wires[link].column);
        let from = self.port(link);
        self.order.wires[link].moves.push(Move { track, from, to });
    }

    /// Sends the last back edges to the lane, and makes one wire of all that leave for the same node.
    fn leave_loop(&mut self) {
        for dock in (0..self.level.docks.len()).filter(|&dock| self.level.item_at(dock).is_none()) {
            self.gather(dock);
        }
        let bound_for = |wire: usize| match self.level.docks[self.dock_of(wire)?] {
            Dock::Exit(node) => Some((node, wire)),
            Dock::Item { .. } | Dock::Repeat => None,
        };
        self.order.exits = self.front.iter().filter_map(bound_for).collect();
    }
}
