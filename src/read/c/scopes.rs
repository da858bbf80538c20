//! A symbol table for nested scopes.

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

impl<T> Scopes<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        self.meanings.get(name)?.last()
    }

    pub fn declare(&mut self, name: &str, meaning: T) {
        self.declare_globally(name, meaning);
        self.declared.push(name.into());
    }

    /// Declares a name so that it outlasts all scopes. The name must not be declared yet.
    pub fn declare_globally(&mut self, name: &str, meaning: T) {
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
