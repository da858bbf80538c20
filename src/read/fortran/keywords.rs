//! Recognises the statements that begin and end a unit, and the names of types.

use super::lex::Line;
use crate::read::lowering::{Kind, Token};

pub(super) const PREFIXES: [&str; 6] = ["pure", "impure", "elemental", "recursive", "non_recursive", "module"];

const UNITS: [&str; 6] = ["subroutine", "function", "program", "module", "submodule", "procedure"];

pub(super) fn is_type(word: &str) -> bool {
    ["integer", "real", "double", "complex", "logical", "character", "type", "class"].contains(&word)
}

/// Returns the position of the keyword, if the statement begins a unit.
pub(super) fn unit_keyword(line: &Line) -> Option<usize> {
    let is_named = |at: usize| line.tokens.get(at + 1).is_some_and(|name| name.kind == Kind::Name);
    let is_procedure =
        |&(at, token): &(usize, &Token)| (token.is("subroutine") || token.is("function")) && is_named(at);
    match line.word(0) {
        "end" | "" => None,
        word if PREFIXES.contains(&word) || is_type(word) || UNITS[..2].contains(&word) => {
            let keyword = Token::outermost(&line.tokens).find(is_procedure).map(|(at, _)| at);
            keyword
                .or((word == "module" && is_named(0))
                    .then_some(usize::from(line.word(1) == "procedure" && is_named(1))))
        }
        "block" if line.word(1) == "data" => Some(1),
        word => (word == "program" || word == "submodule").then_some(0),
    }
}

pub(super) fn ends_unit(line: &Line) -> bool {
    line.word(0) == "end" && (line.tokens.len() == 1 || UNITS.contains(&line.word(1)) || line.word(2) == "data")
}
