//! A pair of dependent instances in words.

use crate::scop::deps::{DependenceKind, Pair};

/// Says why the source has to run first: `S(0) writes A[1], which S(1) then reads`.
pub(crate) fn need(pair: &Pair) -> String {
    let (first, second) = match (pair.kind, pair.may) {
        (DependenceKind::Flow | DependenceKind::Raw, false) => ("writes", "then reads"),
        (DependenceKind::Flow | DependenceKind::Raw, true) => ("may write", "may then read"),
        (DependenceKind::War, false) => ("reads", "then overwrites"),
        (DependenceKind::War, true) => ("may read", "may then overwrite"),
        (DependenceKind::Waw, false) => ("writes", "then overwrites"),
        (DependenceKind::Waw, true) => ("may write", "may then overwrite"),
    };
    let values = Vec::from_iter(pair.parameters.iter().map(|(name, value)| format!("{name} = {value}")));
    let at =
        if pair.at_values_in_use || values.is_empty() { String::new() } else { format!(" (at {})", values.join(", ")) };
    format!("{} {first} {}, which {} {second}{at}", pair.source, pair.element, pair.sink)
}
