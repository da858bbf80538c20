//! One stable sort for every type and comparison.

use std::cmp::Ordering;

/// Up to this length, insertion beats allocating a permutation.
const SHORT: usize = 8;

pub(crate) trait CompactSort<T> {
    fn compact_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn compact_sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.compact_sort_by(|a, b| key(a).cmp(&key(b)));
    }

    /// For keys that are dear to make: each is made once.
    fn compact_sort_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn compact_sort(&mut self)
    where
        T: Ord,
    {
        self.compact_sort_by(T::cmp);
    }
}

impl<T> CompactSort<T> for [T] {
    fn compact_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering) {
        sort(self.len(), &mut (self, compare));
    }

    fn compact_sort_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys = self.iter().map(key).collect();
        sort(self.len(), &mut Keyed { items: self, keys });
    }
}

trait Places {
    fn compare(&mut self, a: usize, b: usize) -> Ordering;
    fn swap(&mut self, a: usize, b: usize);
}

impl<T, F: FnMut(&T, &T) -> Ordering> Places for (&mut [T], F) {
    fn compare(&mut self, a: usize, b: usize) -> Ordering {
        self.1(&self.0[a], &self.0[b])
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.0.swap(a, b);
    }
}

struct Keyed<'a, T, K> {
    items: &'a mut [T],
    keys: Vec<K>,
}

impl<T, K: Ord> Places for Keyed<'_, T, K> {
    fn compare(&mut self, a: usize, b: usize) -> Ordering {
        self.keys[a].cmp(&self.keys[b])
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.items.swap(a, b);
        self.keys.swap(a, b);
    }
}

#[inline(never)]
fn sort(length: usize, places: &mut dyn Places) {
    if length <= SHORT {
        for mut at in 1..length {
            while at > 0 && places.compare(at, at - 1).is_lt() {
                places.swap(at, at - 1);
                at -= 1;
            }
        }
        return;
    }
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_unstable_by(|&a, &b| places.compare(a, b).then(a.cmp(&b)));
    for start in 0..length {
        let mut at = start;
        while sources[at] != start {
            places.swap(at, sources[at]);
            let settled = at;
            at = std::mem::replace(&mut sources[settled], settled);
        }
        sources[at] = at;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let mut ours: Vec<(u8, usize)> = (0..length).map(|at| (random.u8(..12), at)).collect();
            let (mut standard, mut cached) = (ours.clone(), ours.clone());
            cached.compact_sort_by_cached_key(|item| item.0);
            ours.compact_sort_by_key(|item| item.0);
            standard.sort_by_key(|item| item.0);
            assert_eq!([ours, cached], [standard.clone(), standard]);
        }
    }
}
