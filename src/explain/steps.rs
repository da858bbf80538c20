//! The reasons why a step is rejected, in words.

use std::fmt::Display;

use itertools::Itertools;

use crate::scop::steps::{FirstFew, LoopName, Rejection};

/// How a sentence sets off the names of loops and statements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quoting {
    /// As in a diagnostic: `` `i` ``.
    Backticks,
    /// As in a menu's tooltip: `i`.
    Plain,
}

/// Says why a step does not fit the schedule.
pub(crate) fn rejection(rejection: &Rejection, quote: Quoting) -> String {
    let quoted = |name: &dyn Display| match quote {
        Quoting::Backticks => format!("`{name}`"),
        Quoting::Plain => name.to_string(),
    };
    let around = |operand: &LoopName| match &operand.statement {
        Some(statement) => format!(" around {}", quoted(statement)),
        None => String::new(),
    };
    let both = |first: &LoopName, second: &LoopName| format!("{} and {}", quoted(first), quoted(second));
    match rejection {
        Rejection::UnknownStatement { operand, statements } => {
            format!("{} is not a statement; the statements are {}", quoted(operand), list(statements))
        }
        Rejection::BookkeepingStatement { operand, statements } => {
            format!("{} is only bookkeeping; the statements are {}", quoted(operand), list(statements))
        }
        Rejection::NoLoops { operand } => format!("there is no loop{}", around(operand)),
        Rejection::UnknownLoop { operand, loops } => {
            format!("there is no loop {}{}; the loops are {}", quoted(&operand.name), around(operand), list(loops))
        }
        Rejection::StatementInSeveralLoops { operand, count } => {
            format!("parts of the statement lie in {count} different loops {}", quoted(&operand.name))
        }
        Rejection::AmbiguousLoop { operand, candidates } => {
            format!("{} loops are called {}; say which: {}", candidates.total, quoted(&operand.name), list(candidates))
        }
        Rejection::SameLoop { first, second } => format!("{} are the same loop", both(first, second)),
        Rejection::NotNested { first, second } => format!("neither of {} lies inside the other", both(first, second)),
        Rejection::ImperfectNest { statement, outer, inner } => format!(
            "the nest is not perfect: {} lies in {} but not in {}; distribute or fuse first",
            quoted(statement),
            quoted(outer),
            quoted(inner)
        ),
        Rejection::NotAdjacent { outer, inner } => {
            format!("{} are not adjacent: a loop lies between them", both(outer, inner))
        }
        Rejection::TooDeep { limit } => format!("a nest can be at most {limit} loops deep"),
        Rejection::NothingToDistribute { operand } => {
            format!("{} has only one child, so there is nothing to distribute", quoted(operand))
        }
        Rejection::FuseSameLoop { first, second } => {
            format!("{} cannot be fused: they are the same loop", both(first, second))
        }
        Rejection::FuseDifferentParents { first, second } => {
            format!("{} cannot be fused: they do not lie directly in the same loop", both(first, second))
        }
        Rejection::FuseNotNeighbours { first, second } => {
            format!("{} cannot be fused: something else runs between them", both(first, second))
        }
        Rejection::NodeDependsOnLoops { kind } => format!("the {kind} node below depends on the loops as they are"),
        Rejection::UnknownName { name, names, .. } if names.total == 0 => {
            format!("{} is not known here; only numbers are", quoted(name))
        }
        Rejection::UnknownName { name, names, .. } => {
            format!("{} is not known here; the names are {}", quoted(name), list(names))
        }
        Rejection::NotAffine { operand } => {
            format!("{} is not an affine expression, such as {}", quoted(operand), quoted(&"2i + floor(n/4) - 1"))
        }
        Rejection::Singular => "the matrix is singular, so it would give several iterations the same time".to_owned(),
        Rejection::NamedTwice { operand } => format!("{} has a time already", quoted(operand)),
        Rejection::LeftOut { statements } => format!("the schedule leaves out {}", list(statements)),
        Rejection::NoPartOfItsOwn { operand } => {
            format!("{} has to lie in one part of the body, and in another than those named before it", quoted(operand))
        }
        Rejection::NotInnermost { operand, inner } => {
            format!("{} is not an innermost loop: {} lies inside it", quoted(operand), quoted(inner))
        }
        Rejection::LoopGone => "the loop is gone".to_owned(),
        Rejection::SplitStatement { statement } => {
            format!("the search needs each statement in one place, but {} is split", quoted(statement))
        }
    }
}

/// Joins the names with commas, and ends with an ellipsis if some are left out.
fn list(names: &FirstFew<impl Display>) -> String {
    let more = if names.total > names.items.len() { ", …" } else { "" };
    format!("{}{more}", names.items.iter().join(", "))
}
