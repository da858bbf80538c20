//! The items and wires that a horizontal line meets, from left to right.

use super::Gap;

/// Something that stands in a column and takes room on both sides of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Footprint {
    pub column: usize,
    pub left: i32,
    pub right: i32,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    previous: usize,
    next: usize,
    is_present: bool,
    footprint: Footprint,
}

/// A doubly linked ring of numbered slots, in which the last one marks both ends.
pub(super) struct Front {
    slots: Box<[Slot]>,
    /// The slots that have had a new neighbour since the gaps were last recorded.
    unspaced: Vec<usize>,
    /// The slots that have had a new right neighbour since they were last handed out.
    changed: Vec<usize>,
}

impl Front {
    pub fn new(slots: usize) -> Front {
        let empty = Slot { previous: slots, next: slots, ..Slot::default() };
        Front { slots: vec![empty; slots + 1].into(), unspaced: Vec::new(), changed: Vec::new() }
    }

    fn ends(&self) -> usize {
        self.slots.len() - 1
    }

    pub fn contains(&self, slot: usize) -> bool {
        self.slots[slot].is_present
    }

    pub fn previous(&self, slot: usize) -> Option<usize> {
        Some(self.slots[slot].previous).filter(|&slot| slot != self.ends())
    }

    pub fn next(&self, slot: usize) -> Option<usize> {
        Some(self.slots[slot].next).filter(|&slot| slot != self.ends())
    }

    pub fn last(&self) -> Option<usize> {
        self.previous(self.ends())
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(self.next(self.ends()), |&slot| self.next(slot))
    }

    pub fn column(&self, slot: usize) -> usize {
        self.slots[slot].footprint.column
    }

    /// Without a `previous` slot, inserts at the far left.
    pub fn insert(&mut self, previous: Option<usize>, slot: usize, footprint: Footprint) {
        let previous = previous.unwrap_or(self.ends());
        let next = self.slots[previous].next;
        self.slots[slot] = Slot { is_present: true, footprint, ..Slot::default() };
        self.join(previous, slot);
        self.join(slot, next);
    }

    pub fn remove(&mut self, slot: usize) {
        self.slots[slot].is_present = false;
        self.join(self.slots[slot].previous, self.slots[slot].next);
    }

    fn join(&mut self, left: usize, right: usize) {
        (self.slots[left].next, self.slots[right].previous) = (right, left);
        self.unspaced.push(left);
        self.changed.push(left);
    }

    pub fn take_changed(&mut self) -> Vec<usize> {
        // Leaves the memory here, which would otherwise grow anew for each rank.
        let changed = self.changed.clone();
        self.changed.clear();
        changed
    }

    /// Records the room that each new pair of neighbours needs.
    pub fn record_gaps(&mut self, gaps: &mut Vec<Gap>) {
        self.unspaced.retain(|&slot| self.slots[slot].is_present);
        self.unspaced.sort();
        self.unspaced.dedup();
        for &slot in &self.unspaced {
            if let Some(next) = self.next(slot) {
                let (left, right) = (self.slots[slot].footprint, self.slots[next].footprint);
                gaps.push(Gap { left: left.column, right: right.column, width: left.right + right.left });
            }
        }
        self.unspaced.clear();
    }
}
