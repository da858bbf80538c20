//! A bounded store of results, each with the input that it was computed from and the fields of it that were read.

use std::any::{Any, TypeId};
use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::input::{Input, Reads};

/// Results are kept for this many texts, which is enough for undo and for the figures that a page shows together.
const TEXTS_KEPT: usize = 3;
/// The number of results that are kept of a function that has no argument but the input.
const RESULTS_WITHOUT_KEY: usize = 3;
const RESULTS_WITH_KEY: usize = 16;

struct Entry {
    key: Box<dyn Any>,
    input: Rc<Input>,
    reads: Reads,
    value: Rc<dyn Any>,
}

#[derive(Default)]
pub(super) struct Cache {
    /// The results of each function, the most recently used first.
    functions: FxHashMap<TypeId, VecDeque<Entry>>,
    /// The most recently used first.
    texts: VecDeque<Rc<str>>,
}

impl Cache {
    /// Marks `text` as the most recently used one, and drops all results for a text that this pushes out.
    ///
    /// Returns the cache's own copy of the text, so that later comparisons are of addresses and not of megabytes.
    pub fn use_text(&mut self, text: Rc<str>) -> Rc<str> {
        let position = self.texts.iter().position(|known| Rc::ptr_eq(known, &text) || *known == text);
        let text = position.and_then(|position| self.texts.remove(position)).unwrap_or(text);
        self.texts.push_front(text.clone());
        for oldest in self.texts.split_off(self.texts.len().min(TEXTS_KEPT)) {
            for entries in self.functions.values_mut() {
                entries.retain(|entry| !Rc::ptr_eq(&entry.input.text, &oldest));
            }
        }
        text
    }

    /// Finds a result of `function` for `key` that still holds for `input`, and returns it with what it read.
    pub fn get<K: PartialEq + 'static>(
        &mut self,
        function: TypeId,
        key: &K,
        input: &Input,
    ) -> Option<(Rc<dyn Any>, Reads)> {
        let entries = self.functions.get_mut(&function)?;
        let holds =
            |entry: &Entry| entry.key.downcast_ref() == Some(key) && entry.input.agrees_with(input, entry.reads);
        let entry = entries.remove(entries.iter().position(holds)?)?;
        let result = (entry.value.clone(), entry.reads);
        entries.push_front(entry);
        Some(result)
    }

    pub fn insert<K: 'static>(&mut self, function: TypeId, key: K, input: Rc<Input>, reads: Reads, value: Rc<dyn Any>) {
        let entries = self.functions.entry(function).or_default();
        entries.push_front(Entry { key: Box::new(key), input, reads, value });
        entries.truncate(if size_of::<K>() == 0 { RESULTS_WITHOUT_KEY } else { RESULTS_WITH_KEY });
    }
}
