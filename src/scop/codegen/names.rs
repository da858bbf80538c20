//! Chooses C identifiers for the variables that generated code introduces.

use rustc_hash::FxHashSet;

use crate::language::Language;
use crate::scop::{Node, Scop};

const RESERVED: &str = "auto break case char const continue default do double else enum extern float for goto if inline \
    int long register restrict return short signed sizeof static struct switch typedef union unsigned void volatile \
    while min max floord ceild";

/// The names that already mean something in the code.
pub(super) struct TakenNames(FxHashSet<String>, Language);

impl TakenNames {
    /// Starts with the reserved words and the names of the parameters and statements.
    pub fn new(scop: &Scop) -> TakenNames {
        let mut names: FxHashSet<String> = RESERVED.split_whitespace().map(String::from).collect();
        names.extend(scop.parameters.iter().cloned());
        names.extend(scop.statements.iter().map(|statement| statement.name.clone()));
        TakenNames(names, scop.language())
    }

    /// Does the same as [`TakenNames::new`], and adds the names that the bodies of the computations use.
    pub fn with_bodies(scop: &Scop) -> TakenNames {
        let mut names = TakenNames::new(scop);
        let computations = scop.statements.iter().filter(|statement| !statement.is_bookkeeping());
        for body in computations.flat_map(|statement| &statement.body) {
            for (_, node) in body.nodes() {
                if let Node::Variable(name) | Node::Call(name, _) | Node::Parameter(name) = node {
                    names.0.insert(name.clone());
                }
            }
            names.0.extend(body.written_names().map(String::from));
        }
        for frame in scop.frame.iter().filter(|_| scop.language() != Language::C) {
            // No new loop is to overwrite a counter whose last value matters, since it may run where the old one did not.
            let kept = frame.final_values.iter().flat_map(|value| value.body.nodes());
            names.0.extend(
                kept.filter_map(|(_, node)| if let Node::Variable(name) = node { Some(name.clone()) } else { None }),
            );
            names.0.extend(frame.other_names.iter().cloned());
        }
        // A member's name follows a `.` or a `->`, and is no variable.
        for text in scop.frame.iter().flat_map(|frame| frame.spellings.values()) {
            let operands = text.split([' ', '(', ')', '*']).filter_map(|operand| operand.split(['.', '-', '[']).next());
            names.0.extend(operands.map(String::from));
        }
        names
    }

    /// Takes and returns a name like `wanted` that the text `surrounding` does not contain either.
    pub fn reserve(&mut self, wanted: &str, surrounding: &str) -> String {
        let name =
            crate::names::fresh(&self.fresh(wanted, &[]), "_", |it| self.0.contains(it) || surrounding.contains(it));
        self.0.insert(name.clone());
        name
    }

    /// Turns `wanted` into a C identifier, and numbers it if it is taken or is among `also`.
    pub fn fresh(&self, wanted: &str, also: &[String]) -> String {
        let stem: String = wanted.chars().filter(|&c| c.is_alphanumeric() || c == '_').collect();
        let stem = if stem.starts_with(|c: char| !c.is_ascii_digit()) { stem } else { format!("c{stem}") };
        crate::names::fresh(&stem, "_", |name| match self.1 {
            Language::Fortran => self.0.iter().chain(also).any(|other| other.eq_ignore_ascii_case(name)),
            _ => self.0.contains(name) || also.iter().any(|other| other == name),
        })
    }
}
