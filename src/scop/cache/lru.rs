//! A set-associative cache that evicts the least recently used line.
//!
//! The slots of each set form a circular linked list from the newest line to the oldest, and a hash map finds the slot
//! of a line. A hit moves its slot to the front. A miss overwrites the oldest slot, which is next to the newest in the
//! circle, so only the set's head has to move. Both take constant time whatever the associativity is.

use rustc_hash::FxHashMap;

pub(super) struct Lru {
    slots: Vec<Slot>,
    /// The slot of the newest line in each set.
    newest: Vec<u32>,
    slot_of: FxHashMap<u64, u32>,
}

#[derive(Clone, Copy)]
struct Slot {
    line: Option<u64>,
    older: u32,
    newer: u32,
}

impl Lru {
    /// Creates an empty cache. The number of `sets` must be a power of two.
    pub fn new(sets: u32, ways: u32) -> Lru {
        let slot = |slot: u32| {
            let neighbour = |distance| slot / ways * ways + (slot + distance) % ways;
            Slot { line: None, older: neighbour(1), newer: neighbour(ways - 1) }
        };
        let (slots, newest) = ((0..sets * ways).map(slot).collect(), (0..sets).map(|set| set * ways).collect());
        Lru { slots, newest, slot_of: FxHashMap::default() }
    }

    /// Makes `line` the newest of its set, and returns whether it was in the cache already.
    pub fn touch(&mut self, line: u64) -> bool {
        let set = line as usize & (self.newest.len() - 1);
        let newest = self.newest[set];
        if self.slots[newest as usize].line == Some(line) {
            return true;
        }
        let oldest = self.slots[newest as usize].newer;
        let hit = self.slot_of.get(&line).copied();
        match hit {
            Some(slot) if slot == oldest => {}
            Some(slot) => {
                let Slot { older, newer, .. } = self.slots[slot as usize];
                self.link(newer, older);
                self.link(oldest, slot);
                self.link(slot, newest);
            }
            None => {
                if let Some(evicted) = self.slots[oldest as usize].line.replace(line) {
                    self.slot_of.remove(&evicted);
                }
                self.slot_of.insert(line, oldest);
            }
        }
        self.newest[set] = hit.unwrap_or(oldest);
        hit.is_some()
    }

    pub fn holds(&self, line: u64) -> bool {
        self.slot_of.contains_key(&line)
    }

    fn link(&mut self, newer: u32, older: u32) {
        self.slots[newer as usize].older = older;
        self.slots[older as usize].newer = newer;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_behaves_like_lists_in_order_of_use() {
        let mut rng = fastrand::Rng::with_seed(5);
        for (sets, ways) in [(1, 1), (1, 2), (1, 7), (4, 1), (2, 3), (8, 4)] {
            let (mut cache, mut lists) = (Lru::new(sets, ways), vec![Vec::new(); sets as usize]);
            for _ in 0..2000 {
                let line = rng.u64(..u64::from(2 * sets * ways));
                let list = &mut lists[(line % u64::from(sets)) as usize];
                let is_hit = list.contains(&line);
                assert_eq!((cache.holds(line), cache.touch(line)), (is_hit, is_hit));
                list.retain(|&other| other != line);
                list.insert(0, line);
                list.truncate(ways as usize);
            }
        }
    }
}
