//! Chooses C identifiers for the variables that generated code introduces.

use rustc_hash::FxHashSet;

use crate::scop::{Node, Scop};

const RESERVED: &str = "auto break case char const continue default do double else enum extern float for goto if inline \
    int long register restrict return short signed sizeof static struct switch typedef union unsigned void volatile \
    while min max floord ceild";

/// The names that already mean something in the code.
pub(super) struct TakenNames(FxHashSet<String>);

impl TakenNames {
    /// Starts with the reserved words and the names of the parameters and statements.
    pub fn new(scop: &Scop) -> TakenNames {
        let mut names: FxHashSet<String> = RESERVED.split_whitespace().map(String::from).collect();
        names.extend(scop.parameters.iter().cloned());
        names.extend(scop.statements.iter().map(|statement| statement.name.clone()));
        TakenNames(names)
    }

    /// Does the same as [`TakenNames::new`], and adds the names that the bodies of the computations use.
    pub fn with_bodies(scop: &Scop) -> TakenNames {
        let mut names = TakenNames::new(scop);
        let computations = scop.statements.iter().filter(|statement| !statement.is_bookkeeping());
        for (_, node) in computations.flat_map(|statement| &statement.body).flat_map(|body| body.nodes()) {
            if let Node::Variable(name) | Node::Call(name, _) | Node::Parameter(name) = node {
                names.insert(name.clone());
            }
        }
        names
    }

    pub fn insert(&mut self, name: String) {
        self.0.insert(name);
    }

    /// Turns `wanted` into a C identifier, and numbers it if it is taken or is among `also`.
    pub fn fresh(&self, wanted: &str, also: &[String]) -> String {
        let stem: String = wanted.chars().filter(|&c| c.is_alphanumeric() || c == '_').collect();
        let stem = if stem.starts_with(|c: char| !c.is_ascii_digit()) { stem } else { format!("c{stem}") };
        crate::names::fresh(&stem, "_", |name| self.0.contains(name) || also.iter().any(|other| other == name))
    }
}
