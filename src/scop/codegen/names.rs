//! C names for the variables that generated code introduces.

use rustc_hash::FxHashSet;

use crate::scop::{Node, Scop};

const RESERVED: &str = "auto break case char const continue default do double else enum extern float for goto if inline \
    int long register restrict return short signed sizeof static struct switch typedef union unsigned void volatile \
    while min max floord ceild";

/// The names that mean something else in the code.
pub(super) struct Taken(FxHashSet<String>);

impl Taken {
    /// With `bodies`, also those that the statements' texts use.
    pub fn new(scop: &Scop, bodies: bool) -> Taken {
        let mut names: FxHashSet<String> = RESERVED.split_whitespace().map(String::from).collect();
        names.extend(scop.parameters.iter().map(|name| name.to_string()));
        for statement in &scop.statements {
            names.insert(statement.name.clone());
            let body = statement.body.iter().filter(|_| bodies && !statement.is_bookkeeping());
            for (_, node) in body.flat_map(|body| body.nodes()) {
                if let Node::Variable(name) | Node::Call(name, _) | Node::Parameter(name) = node {
                    names.insert(name.clone());
                }
            }
        }
        Taken(names)
    }

    pub fn insert(&mut self, name: String) {
        self.0.insert(name);
    }

    /// `wanted` as an identifier, numbered if it is taken or among `also`.
    pub fn free(&self, wanted: &str, also: &[String]) -> String {
        let stem: String = wanted.chars().filter(|&c| c.is_alphanumeric() || c == '_').collect();
        let stem = if stem.starts_with(|c: char| !c.is_ascii_digit()) { stem } else { format!("c{stem}") };
        crate::names::fresh(&stem, "_", |name| self.0.contains(name) || also.iter().any(|other| other == name))
    }
}
