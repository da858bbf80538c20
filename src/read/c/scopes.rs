//! A symbol table for nested scopes.

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub(super) struct Scopes<T> {
    /// For each name, its meaning in each open scope that declares it, innermost last.
    meanings: FxHashMap<String, Vec<T>>,
    /// The names in order of declaration, so that leaving a scope can undo its declarations.
    declared: Vec<String>,
}

/// The state of the table when a scope was entered, to be passed to [`Scopes::leave`].
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

impl<T> Default for Scopes<T> {
    fn default() -> Self {
        Scopes { meanings: FxHashMap::default(), declared: Vec::new() }
    }
}

impl<T: Clone> Scopes<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.all(name).last()
    }

    /// Returns the meanings of a name in all open scopes, innermost last.
    pub fn all(&self, name: &str) -> &[T] {
        self.meanings.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn declare(&mut self, name: &str, meaning: T) {
        self.meanings.entry(name.into()).or_default().push(meaning);
        self.declared.push(name.into());
    }

    pub fn declare_all(&mut self, declarations: Vec<(String, T)>) {
        declarations.into_iter().for_each(|(name, meaning)| self.declare(&name, meaning));
    }

    pub fn enter(&self) -> Mark {
        Mark(self.declared.len())
    }

    /// Returns each name that has been declared since `mark`, with its present meaning.
    pub fn since(&self, mark: Mark) -> Vec<(String, T)> {
        self.declared[mark.0..]
            .iter()
            .unique()
            .filter_map(|name| Some((name.clone(), self.get(name)?.clone())))
            .collect()
    }

    /// Forgets what has been declared since `mark`, and returns it.
    pub fn leave(&mut self, mark: Mark) -> Vec<(String, T)> {
        let declarations = self.since(mark);
        for name in self.declared.split_off(mark.0) {
            self.meanings.entry(name).or_default().pop();
        }
        declarations
    }
}
