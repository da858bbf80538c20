//! A set-associative cache that evicts the least recently used line.
//!
//! The slots of each set form a circular linked list from the newest line to the oldest, and a hash table finds the slot
//! of a line. A hit moves its slot to the front. A miss overwrites the oldest slot, which is next to the newest in the
//! circle, so only the set's head has to move. Both take constant time whatever the associativity is.
//!
//! Nearly all of a simulation's time goes into this file. The table's chains therefore run through the slots themselves, so
//! that a miss allocates nothing and moves no entry.

const NONE: u32 = u32::MAX;

pub(super) struct Lru {
    slots: Vec<Slot>,
    /// The slot of the newest line in each set.
    newest: Vec<u32>,
    /// The first slot of each chain of the hash table. Their number is a power of two.
    buckets: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Slot {
    line: u64,
    /// It is `NONE` while the slot is empty.
    bucket: u32,
    next_in_bucket: u32,
    older: u32,
    newer: u32,
}

impl Lru {
    /// Creates an empty cache. The number of `sets` must be a power of two.
    pub fn new(sets: u32, ways: u32) -> Lru {
        let slot = |slot: u32| {
            let neighbour = |distance| slot / ways * ways + (slot + distance) % ways;
            Slot { line: 0, bucket: NONE, next_in_bucket: NONE, older: neighbour(1), newer: neighbour(ways - 1) }
        };
        let (slots, newest) = ((0..sets * ways).map(slot).collect(), (0..sets).map(|set| set * ways).collect());
        // So few lines share a bucket that the processor nearly always guesses right where a search ends.
        Lru { slots, newest, buckets: vec![NONE; (16 * (sets * ways) as usize).next_power_of_two()] }
    }

    #[inline]
    fn bucket_of(&self, line: u64) -> usize {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        (line.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - self.buckets.len().trailing_zeros())) as usize
    }

    #[inline]
    fn find(&self, line: u64) -> Option<u32> {
        let mut slot = self.buckets[self.bucket_of(line)];
        while self.slots.get(slot as usize)?.line != line {
            slot = self.slots[slot as usize].next_in_bucket;
        }
        Some(slot)
    }

    /// Makes `line` the newest of its set, and returns whether it was in the cache already.
    #[inline]
    pub fn touch(&mut self, line: u64) -> bool {
        let set = line as usize & (self.newest.len() - 1);
        let (newest, hit) = (self.newest[set], self.find(line));
        let oldest = self.slots[newest as usize].newer;
        match hit {
            Some(slot) if slot == newest || slot == oldest => {}
            Some(slot) => {
                let Slot { older, newer, .. } = self.slots[slot as usize];
                self.link(newer, older);
                self.link(oldest, slot);
                self.link(slot, newest);
            }
            None => self.load(oldest, line),
        }
        self.newest[set] = hit.unwrap_or(oldest);
        hit.is_some()
    }

    #[inline]
    fn load(&mut self, slot: u32, line: u64) {
        let Slot { bucket, next_in_bucket, .. } = self.slots[slot as usize];
        match self.buckets.get_mut(bucket as usize) {
            None => {}
            Some(first) if *first == slot => *first = next_in_bucket,
            Some(&mut mut before) => {
                while self.slots[before as usize].next_in_bucket != slot {
                    before = self.slots[before as usize].next_in_bucket;
                }
                self.slots[before as usize].next_in_bucket = next_in_bucket;
            }
        }
        let bucket = self.bucket_of(line);
        let next_in_bucket = std::mem::replace(&mut self.buckets[bucket], slot);
        let own = &mut self.slots[slot as usize];
        (own.line, own.bucket, own.next_in_bucket) = (line, bucket as u32, next_in_bucket);
    }

    pub fn holds(&self, line: u64) -> bool {
        self.find(line).is_some()
    }

    #[inline]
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
