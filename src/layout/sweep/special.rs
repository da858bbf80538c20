//! The sweep's rarer events: a new row of a wrapped switch, a side entry to a loop, and dead code.

use super::{Dock, Move, Place, Reachability, Step, Sweep, What};

/// How far to look for the place where dead code joins the living.
const LONGEST_SEARCH: usize = 64;

impl Sweep<'_> {
    /// Before a new row, bundles the wires that leave the row above and frees them from their columns. They can then
    /// go round the new row without dragging the old one along.
    pub(super) fn clear_row(&mut self, fork: usize) {
        let level = self.level;
        let stem = self.arriving.of(level.items[fork].docks.start)[0];
        let above = level.links[stem].from;
        if level.items[above].what != What::Fork {
            return;
        }
        let leaves_row = |&slot: &usize| {
            level.links.get(slot).is_some_and(|link| !link.is_in_fan && self.ranks[link.from] > self.ranks[above])
        };
        let row = std::iter::successors(self.front.next(stem), |&slot| self.front.next(slot)).take_while(leaves_row);
        let mut by_dock: Vec<_> = row.map(|wire| (level.links[wire].dock, wire)).collect();
        by_dock.sort();
        let bundle = |same: &[(usize, usize)]| self.merge_across(&same.iter().map(|pair| pair.1).collect::<Vec<_>>());
        let trunks: Vec<_> = by_dock.chunk_by(|a, b| a.0 == b.0).filter_map(bundle).collect();

        let first_track = self.order.tracks;
        for wire in trunks {
            let (from, previous) = (Place::on(self.front.column(wire)), self.front.previous(wire));
            let (column, track) = (self.new_column(Some(from)), self.new_track());
            self.front.remove(wire);
            self.run_wire(wire, previous, column);
            self.order.wires[wire].moves.push(Move { track, from, to: Place::on(column) });
        }
        self.order.steps.push(Step::Channel(first_track..self.order.tracks));
        self.front.record_gaps(&mut self.order.gaps);
    }

    pub(super) fn lead_to_side_dock(&mut self, dock: usize, column: usize) {
        let Dock::Item { offset, .. } = self.level.docks[dock] else { return };
        let track = self.new_track();
        self.order.steps.push(Step::Crossing(track));
        for wire in self.wires_to(dock) {
            self.end_wire(wire, Move { track, from: Place::on(self.front.column(wire)), to: Place { column, offset } });
        }
    }

    /// For dead code, the item or wire that is on its way to the first living item that the dead code leads to.
    pub(super) fn beside_successor(&self, item: usize) -> Option<usize> {
        let level = self.level;
        let is_dead = |item: usize| level.items[item].reachability == Reachability::Unreachable;
        let first_target = |&item: &usize| level.items[item].links.clone().find_map(|link| level.target(link));
        let mut ahead = std::iter::successors(Some(item).filter(|&item| is_dead(item)), first_target);
        let mut living = ahead.by_ref().take(LONGEST_SEARCH).find(|&item| !is_dead(item))?;
        for _ in 0..LONGEST_SEARCH {
            let links = self.arriving.of(level.items[living].docks.start);
            let mut links = links.iter().take(LONGEST_SEARCH).copied().filter(|&link| !is_dead(level.links[link].from));
            let mut slots = links.clone().flat_map(|link| [link, self.slot_of(level.links[link].from)]);
            if let Some(slot) = slots.find(|&slot| self.front.contains(slot)) {
                return Some(slot);
            }
            living = level.links[links.next()?].from;
        }
        None
    }
}
