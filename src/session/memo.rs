//! A bounded store of recent results.

use std::any::Any;
use std::panic::Location;
use std::rc::Rc;

/// The place in the code that asks, which tells one cache from another.
pub(super) type Site = &'static Location<'static>;

struct Entry {
    site: Site,
    /// Fingerprints of the text, and of all else that the value depends on.
    text: u64,
    key: u64,
    value: Rc<dyn Any>,
}

/// Entries lie in the order of their last use, oldest first.
#[derive(Default)]
pub(super) struct Memo {
    entries: Vec<Entry>,
}

impl Memo {
    /// Enough for undo, and for the figures of a page that are in view together.
    const TEXTS_KEPT: usize = 3;

    pub fn get(&mut self, site: Site, text: u64, key: u64) -> Option<Rc<dyn Any>> {
        let found = self.entries.iter().position(|entry| (entry.site, entry.text, entry.key) == (site, text, key))?;
        self.entries[found..].rotate_left(1);
        self.entries.last().map(|entry| entry.value.clone())
    }

    /// Keeps at most `capacity` values for `site`.
    pub fn insert(&mut self, site: Site, text: u64, key: u64, value: Rc<dyn Any>, capacity: usize) {
        self.entries.push(Entry { site, text, key, value });
        let mut recent_texts = Vec::new();
        let mut kept_for_site = 0;
        self.entries.reverse();
        self.entries.retain(|entry| {
            if recent_texts.len() < Memo::TEXTS_KEPT && !recent_texts.contains(&entry.text) {
                recent_texts.push(entry.text);
            }
            kept_for_site += usize::from(entry.site == site);
            recent_texts.contains(&entry.text) && (entry.site != site || kept_for_site <= capacity)
        });
        self.entries.reverse();
    }
}
