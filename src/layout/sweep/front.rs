//! The items and wires that the sweep line meets, from left to right.
//!
//! The front is a doubly linked list that remembers where it has changed. The work for one rank is then proportional
//! to what starts or ends there, however many long wires pass by.

use super::arrangement::{ColumnId, Separation};
use crate::layout::cluster::{ItemId, LinkId};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Occupant {
    Wire(LinkId),
    Item(ItemId),
}

impl Occupant {
    pub fn wire(self) -> Option<LinkId> {
        match self {
            Occupant::Wire(wire) => Some(wire),
            Occupant::Item(_) => None,
        }
    }
}

/// The column that an occupant stands in, and the room that it takes on each side of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Footprint {
    pub column: ColumnId,
    pub left: i32,
    pub right: i32,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    previous: Option<Occupant>,
    next: Option<Occupant>,
    is_present: bool,
    footprint: Footprint,
}

pub(super) struct Front {
    /// The slots of all wires, followed by those of all items.
    slots: Vec<Slot>,
    wire_count: usize,
    first: Option<Occupant>,
    last: Option<Occupant>,
    /// The occupants that have got a new right neighbour since [`Front::record_separations`] was last called.
    unspaced: Vec<Occupant>,
    /// The occupants that have got a new right neighbour since [`Front::take_changed`] was last called.
    changed: Vec<Occupant>,
}

impl Front {
    pub fn new(wire_count: usize, item_count: usize) -> Front {
        let slots = vec![Slot::default(); wire_count + item_count];
        Front { slots, wire_count, first: None, last: None, unspaced: Vec::new(), changed: Vec::new() }
    }

    fn position(&self, occupant: Occupant) -> usize {
        match occupant {
            Occupant::Wire(wire) => wire.index(),
            Occupant::Item(item) => self.wire_count + item.index(),
        }
    }

    fn slot(&self, occupant: Occupant) -> &Slot {
        &self.slots[self.position(occupant)]
    }

    fn slot_mut(&mut self, occupant: Occupant) -> &mut Slot {
        let position = self.position(occupant);
        &mut self.slots[position]
    }

    pub fn contains(&self, occupant: Occupant) -> bool {
        self.slot(occupant).is_present
    }

    pub fn previous(&self, occupant: Occupant) -> Option<Occupant> {
        self.slot(occupant).previous
    }

    pub fn next(&self, occupant: Occupant) -> Option<Occupant> {
        self.slot(occupant).next
    }

    pub fn last(&self) -> Option<Occupant> {
        self.last
    }

    pub fn iter(&self) -> impl Iterator<Item = Occupant> {
        std::iter::successors(self.first, |&occupant| self.next(occupant))
    }

    pub fn column(&self, occupant: Occupant) -> ColumnId {
        self.slot(occupant).footprint.column
    }

    /// Inserts an occupant to the right of `previous`, or at the far left if that is `None`.
    pub fn insert(&mut self, previous: Option<Occupant>, occupant: Occupant, footprint: Footprint) {
        let next = previous.map_or(self.first, |previous| self.next(previous));
        *self.slot_mut(occupant) = Slot { is_present: true, footprint, ..Slot::default() };
        self.join(previous, Some(occupant));
        self.join(Some(occupant), next);
    }

    pub fn remove(&mut self, occupant: Occupant) {
        self.slot_mut(occupant).is_present = false;
        self.join(self.previous(occupant), self.next(occupant));
    }

    /// Makes two occupants neighbours. `None` stands for an end of the front.
    fn join(&mut self, left: Option<Occupant>, right: Option<Occupant>) {
        match left {
            Some(left) => self.slot_mut(left).next = right,
            None => self.first = right,
        }
        match right {
            Some(right) => self.slot_mut(right).previous = left,
            None => self.last = left,
        }
        self.unspaced.extend(left);
        self.changed.extend(left);
    }

    /// Returns the occupants that have got a new right neighbour since the last call. Some may have left the front.
    pub fn take_changed(&mut self) -> Vec<Occupant> {
        std::mem::take(&mut self.changed)
    }

    /// Adds a separation for each pair of occupants that have become neighbours since the last call.
    pub fn record_separations(&mut self, separations: &mut Vec<Separation>) {
        self.unspaced.sort();
        self.unspaced.dedup();
        for &occupant in self.unspaced.iter().filter(|&&occupant| self.contains(occupant)) {
            if let Some(next) = self.next(occupant) {
                let (left, right) = (self.slot(occupant).footprint, self.slot(next).footprint);
                separations.push(Separation { left: left.column, right: right.column, width: left.right + right.left });
            }
        }
        self.unspaced.clear();
    }
}
