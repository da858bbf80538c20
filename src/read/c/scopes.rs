//! What each name means in nested scopes.

use rustc_hash::FxHashMap;

pub(super) struct Scopes<T> {
    /// For each name, what it means in each scope that declares it, innermost last.
    meanings: FxHashMap<String, Vec<T>>,
    declared: Vec<String>,
}

/// The place at which a scope was entered.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

impl<T> Default for Scopes<T> {
    fn default() -> Self {
        Scopes { meanings: FxHashMap::default(), declared: Vec::new() }
    }
}

impl<T> Scopes<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.meanings.get(name)?.last()
    }

    pub fn declare(&mut self, name: &str, meaning: T) {
        self.declare_for_good(name, meaning);
        self.declared.push(name.into());
    }

    /// Gives a name that means nothing so far a meaning that outlasts all scopes.
    pub fn declare_for_good(&mut self, name: &str, meaning: T) {
        self.meanings.entry(name.into()).or_default().push(meaning);
    }

    pub fn enter(&self) -> Mark {
        Mark(self.declared.len())
    }

    /// Forgets what has been declared since `mark`.
    pub fn leave(&mut self, mark: Mark) {
        for name in self.declared.split_off(mark.0) {
            self.meanings.entry(name).or_default().pop();
        }
    }
}
