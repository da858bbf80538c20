//! The symbol table: what each name means at the current point.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Expr, Type, VarId};
use crate::read::c::scopes::Scopes;

/// What a name is declared as. All of these share one namespace, so each can hide the others.
#[derive(Clone)]
pub(super) enum Binding {
    Variable(VarId),
    Type(Type),
    Enumerator(i128),
    /// The variable of `for (auto &x : v)`, which stands for the current element.
    Element(Expr),
}

/// A name as it is written, such as `n` or `std::vector<int>::size_type`.
#[derive(Default)]
pub(super) struct Name {
    /// The namespace or class directly in front of it, which is `vector` in the second example.
    pub owner: Option<String>,
    /// The last part. It is empty for a parameter without a name.
    pub last: String,
    /// All parts, without template arguments.
    pub qualified: String,
    /// The index of the `<` that follows the last part, if one does.
    pub arguments: Option<usize>,
}

impl Name {
    pub fn plain(name: &str) -> Name {
        Name { last: name.into(), qualified: name.into(), ..Name::default() }
    }
}

#[derive(Default)]
pub(super) struct Symbols {
    pub scopes: Scopes<Binding>,
    /// The variables and functions that are one and the same wherever they are declared, and the undeclared ones.
    pub linked: FxHashMap<String, VarId>,
    /// What each finished namespace, class and enumeration declares, by its own name.
    pub members: FxHashMap<String, Vec<(String, Binding)>>,
    /// The namespaces and classes around the current point, outermost first.
    pub owners: Vec<String>,
    /// The undeclared names that have been used as types.
    pub header_types: FxHashSet<String>,
    /// The classes whose `operator()` gives an element.
    pub matrices: FxHashSet<String>,
    /// The methods that only return an integer field, by class and name, with their types.
    pub getters: FxHashMap<(String, String), Type>,
}

impl Symbols {
    pub fn get(&self, name: &Name) -> Option<&Binding> {
        let Some(owner) = &name.owner else { return self.scopes.get(&name.last) };
        let member = self.members.get(owner).and_then(|all| all.iter().rfind(|member| member.0 == name.last));
        member.map(|member| &member.1).or_else(|| self.scopes.get(&name.last).filter(|_| self.owners.contains(owner)))
    }

    /// Makes the members of `owner` known without their qualifier.
    pub fn import(&mut self, owner: &str) {
        self.scopes.declare_all(self.members.get(owner).cloned().unwrap_or_default());
    }
}
