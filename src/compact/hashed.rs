//! A hash map and a hash set. All types of key and value share the code of the table.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};

/// Entries come in the order of their insertion, as long as none is removed.
#[derive(Clone, Debug)]
pub(crate) struct CompactMap<K, V> {
    entries: Vec<(K, V)>,
    chains: Chains,
}

impl<K, V> Default for CompactMap<K, V> {
    fn default() -> Self {
        CompactMap { entries: Vec::new(), chains: Chains::default() }
    }
}

impl<K: Hash + Eq, V> CompactMap<K, V> {
    fn position<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<usize>
    where
        K: Borrow<Q>,
    {
        self.chains.find(hash(key), &|position| self.entries[position].0.borrow() == key)
    }

    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        Some(&self.entries[self.position(key)?].1)
    }

    pub fn contains_key<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.position(key).is_some()
    }

    pub fn remove<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let position = self.position(key)?;
        self.chains.swap_remove(position);
        Some(self.entries.swap_remove(position).1)
    }

    /// Gives the value that is replaced.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.position(&key) {
            Some(position) => Some(std::mem::replace(&mut self.entries[position].1, value)),
            None => {
                self.push(key, value);
                None
            }
        }
    }

    pub fn get_or_insert(&mut self, key: K, value: V) -> &mut V {
        let position = self.position(&key).unwrap_or_else(|| self.push(key, value));
        &mut self.entries[position].1
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_insert(key, V::default())
    }

    fn push(&mut self, key: K, value: V) -> usize {
        self.chains.push(hash(&key));
        self.entries.push((key, value));
        self.entries.len() - 1
    }

    pub fn entries(&self) -> &[(K, V)] {
        &self.entries
    }

    pub fn into_entries(self) -> Vec<(K, V)> {
        self.entries
    }
}

impl<K: Hash + Eq, V> Extend<(K, V)> for CompactMap<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}

impl<K: Hash + Eq, V> FromIterator<(K, V)> for CompactMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = CompactMap::default();
        map.extend(entries);
        map
    }
}

#[derive(Clone, Debug)]
pub(crate) struct CompactSet<K>(CompactMap<K, ()>);

impl<K> Default for CompactSet<K> {
    fn default() -> Self {
        CompactSet(CompactMap::default())
    }
}

impl<K: Hash + Eq> CompactSet<K> {
    pub fn contains<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.0.contains_key(key)
    }

    /// Whether the key is new.
    pub fn insert(&mut self, key: K) -> bool {
        self.0.insert(key, ()).is_none()
    }

    pub fn remove(&mut self, key: &K) {
        self.0.remove(key);
    }

    pub fn len(&self) -> usize {
        self.0.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = &K> {
        self.0.entries.iter().map(|(key, ())| key)
    }
}

impl<K: Hash + Eq> Extend<K> for CompactSet<K> {
    fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
        for key in keys {
            self.insert(key);
        }
    }
}

impl<K: Hash + Eq> FromIterator<K> for CompactSet<K> {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut set = CompactSet::default();
        set.extend(keys);
        set
    }
}

fn hash(key: &(impl Hash + ?Sized)) -> u32 {
    let mut hasher = Multiplicative(0);
    key.hash(&mut hasher);
    hasher.finish() as u32
}

/// A few instructions a byte. The standard hasher resists chosen keys only when seeded at random, and WebAssembly has
/// no such seed.
#[derive(Default)]
pub(crate) struct Multiplicative(u64);

impl Hasher for Multiplicative {
    #[inline(never)]
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_u64(byte.into());
        }
    }

    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        self.0 = (self.0.rotate_left(5) ^ word).wrapping_mul(GOLDEN_RATIO);
    }

    /// A product's upper bits are the well-mixed ones, and tables index by the lower ones.
    fn finish(&self) -> u64 {
        self.0.rotate_left(26)
    }
}

/// For each bucket, a linked list of the positions whose hashes fall into it.
#[derive(Clone, Debug, Default)]
struct Chains {
    /// None, or a power of two of them.
    buckets: Vec<Option<usize>>,
    /// For each position, its hash and the next position in its bucket.
    links: Vec<(u32, Option<usize>)>,
}

impl Chains {
    fn bucket(&self, hash: u32) -> usize {
        hash as usize & self.buckets.len().wrapping_sub(1)
    }

    #[inline(never)]
    fn find(&self, hash: u32, is_match: &dyn Fn(usize) -> bool) -> Option<usize> {
        let mut position = (*self.buckets.get(self.bucket(hash))?)?;
        loop {
            let (other, next) = self.links[position];
            if other == hash && is_match(position) {
                return Some(position);
            }
            position = next?;
        }
    }

    #[inline(never)]
    fn push(&mut self, hash: u32) {
        let mut first_unlinked = self.links.len();
        self.links.push((hash, None));
        if self.links.len() > self.buckets.len() {
            self.buckets = vec![None; (2 * self.buckets.len()).max(8)];
            first_unlinked = 0;
        }
        (first_unlinked..self.links.len()).for_each(|position| self.link(position));
    }

    /// As [`Vec::swap_remove`].
    #[inline(never)]
    fn swap_remove(&mut self, position: usize) {
        let last = self.links.len() - 1;
        self.unlink(last);
        if position != last {
            self.unlink(position);
            self.links.swap(position, last);
            self.link(position);
        }
        self.links.pop();
    }

    fn link(&mut self, position: usize) {
        let bucket = self.bucket(self.links[position].0);
        self.links[position].1 = self.buckets[bucket].replace(position);
    }

    fn unlink(&mut self, position: usize) {
        let (hash, next) = self.links[position];
        let bucket = self.bucket(hash);
        let chain = std::iter::successors(self.buckets[bucket], |&other| self.links[other].1);
        match chain.take_while(|&other| other != position).last() {
            Some(previous) => self.links[previous].1 = next,
            None => self.buckets[bucket] = next,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn agrees_with_the_standard_map() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut ours, mut standard) = (CompactMap::default(), HashMap::new());
        for value in 0..20_000 {
            let key = random.usize(..=value / 20).to_string();
            match random.u8(..4) {
                0 => assert_eq!(ours.get(&key), standard.get(&key)),
                1 => assert_eq!(ours.remove(&key), standard.remove(&key)),
                2 => assert_eq!(ours.insert(key.clone(), value), standard.insert(key, value)),
                _ => assert_eq!(ours.get_or_insert(key.clone(), value), standard.entry(key).or_insert(value)),
            }
        }
        assert_eq!(HashMap::from_iter(ours.into_entries()), standard);
    }

    #[test]
    fn regular_keys_are_spread_over_the_buckets() {
        let addresses = (0..4096_usize).map(|number| hash(&(number << 12)));
        let names = (0..4096).map(|number| hash(&format!("Node0x{:x}", number * 128)));
        for hashes in [Vec::from_iter(addresses), Vec::from_iter(names)] {
            let mut loads = [0; 4096];
            hashes.iter().for_each(|&hash| loads[hash as usize % 4096] += 1);
            assert!(loads.iter().all(|&load| load <= 12));
        }
    }
}
