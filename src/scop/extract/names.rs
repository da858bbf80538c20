//! Keeps the names of statements the same in all models of a function.
//!
//! The statements of the basic model are numbered in order. Any other model gives each statement the name that the one at
//! the same place has there, and numbers its further statements from where those end.

use rustc_hash::FxHashMap;

use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    /// The names of the statements at each place. A macro may put several at one.
    by_span: FxHashMap<Span, Vec<String>>,
    /// The loops that are a single statement. The first statement inside such a loop inherits its name.
    whole_loops: Vec<(Span, String)>,
    /// No name has this number or a greater one.
    pub next_number: usize,
}

impl Names {
    pub fn insert(&mut self, span: Span, name: &str, is_whole_loop: bool) {
        self.by_span.entry(span).or_default().push(name.into());
        self.whole_loops.extend(is_whole_loop.then(|| (span, name.into())));
    }

    /// Yields the names that a statement at `span` may take, the best first.
    pub fn candidates(&self, span: Span) -> impl Iterator<Item = &String> {
        let around = self.whole_loops.iter().filter(move |(whole, _)| whole.to(span) == *whole);
        self.by_span.get(&span).into_iter().flatten().chain(around.map(|(_, name)| name))
    }

    pub fn append(&mut self, other: Names) {
        other.by_span.into_iter().for_each(|(span, names)| self.by_span.entry(span).or_default().extend(names));
        self.whole_loops.extend(other.whole_loops);
        self.next_number = self.next_number.max(other.next_number);
    }

    pub fn agrees_with(&self, other: &Names) -> bool {
        self.by_span == other.by_span
    }
}
