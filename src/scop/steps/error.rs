//! The reasons why a step cannot be applied.

use serde::{Deserialize, Serialize};

use super::step::{LoopName, Operand};
use crate::source::Span;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StepError {
    /// The step does not fit the schedule.
    Rejected(Box<Rejection>),
    /// A computation on integer sets failed, so it is not known whether the step fits.
    Sets(presburger::Error),
}

/// A reason why a step does not fit a schedule. Whether its result would be legal is a separate question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Rejection {
    /// The operand names a statement that does not exist.
    UnknownStatement {
        operand: Operand,
        statements: FirstFew<String>,
    },
    /// The operand names a bookkeeping statement, which steps do not act on.
    BookkeepingStatement {
        operand: Operand,
        statements: FirstFew<String>,
    },
    /// The schedule has no loop at all, or none around the operand's statement.
    NoLoops {
        operand: LoopName,
    },
    /// None of the `loops` that the operand could mean has its name.
    UnknownLoop {
        operand: LoopName,
        loops: FirstFew<LoopName>,
    },
    /// Parts of the operand's statement lie in `count` different loops of that name.
    StatementInSeveralLoops {
        operand: LoopName,
        count: usize,
    },
    /// Several loops have the operand's name, and it names no statement that would tell them apart.
    AmbiguousLoop {
        operand: LoopName,
        candidates: FirstFew<LoopName>,
    },
    /// A step on two loops of a nest was given one loop twice.
    SameLoop {
        first: LoopName,
        second: LoopName,
    },
    /// Neither loop lies inside the other.
    NotNested {
        first: LoopName,
        second: LoopName,
    },
    /// The statement lies in the outer loop but not in the inner one.
    ImperfectNest {
        statement: String,
        outer: LoopName,
        inner: LoopName,
    },
    /// A loop lies between two loops that are to be tiled together.
    NotAdjacent {
        outer: LoopName,
        inner: LoopName,
    },
    /// The step would make a nest more than `limit` loops deep.
    TooDeep {
        limit: usize,
    },
    /// The loop's body is a single statement or loop.
    NothingToDistribute {
        operand: LoopName,
    },
    /// `fuse` was given one loop twice.
    FuseSameLoop {
        first: LoopName,
        second: LoopName,
    },
    /// The loops to fuse do not lie directly in the same loop.
    FuseDifferentParents {
        first: LoopName,
        second: LoopName,
    },
    /// Something else runs between the loops to fuse.
    FuseNotNeighbours {
        first: LoopName,
        second: LoopName,
    },
    /// A node below the loop, such as a guard or an extension, refers to the loops by position. `kind` is isl's name
    /// for that node.
    NodeDependsOnLoops {
        kind: String,
    },
    /// An expression has a name that is none of those `names` that it may use.
    UnknownName {
        operand: Operand,
        name: String,
        names: FirstFew<String>,
    },
    NotAffine {
        operand: Operand,
    },
    /// The matrix would give several instances the same time.
    Singular,
    /// A whole schedule gives the statement two time vectors.
    NamedTwice {
        operand: Operand,
    },
    /// A whole schedule gives these statements no time vector.
    LeftOut {
        statements: FirstFew<String>,
    },
    /// The statement does not lie in exactly one part of the body, or shares that with one that was named before it.
    NoPartOfItsOwn {
        operand: Operand,
    },
    /// The loop to vectorise holds the loop `inner`.
    NotInnermost {
        operand: LoopName,
        inner: String,
    },
    /// The tree no longer holds the loop.
    LoopGone,
    /// The search for steps cannot handle a statement that runs at several leaves of the tree.
    SplitStatement {
        statement: String,
    },
}

/// The start of a list that may be too long for a message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FirstFew<T> {
    pub items: Vec<T>,
    /// The length of the whole list.
    pub total: usize,
}

impl<T> FirstFew<T> {
    /// Applies `describe` to the first few entries of `list`.
    pub(super) fn of<E>(list: &[E], describe: impl Fn(&E) -> T) -> FirstFew<T> {
        const MOST: usize = 12;
        FirstFew { items: list.iter().take(MOST).map(describe).collect(), total: list.len() }
    }
}

impl Rejection {
    /// Returns the place in the script of the operand at fault, or `None` if the step as a whole is at fault.
    pub fn span(&self) -> Option<Span> {
        match self {
            Rejection::UnknownStatement { operand, .. }
            | Rejection::BookkeepingStatement { operand, .. }
            | Rejection::UnknownName { operand, .. }
            | Rejection::NotAffine { operand }
            | Rejection::NamedTwice { operand }
            | Rejection::NoPartOfItsOwn { operand } => Some(operand.span),
            Rejection::NoLoops { operand }
            | Rejection::UnknownLoop { operand, .. }
            | Rejection::StatementInSeveralLoops { operand, .. }
            | Rejection::AmbiguousLoop { operand, .. } => Some(operand.span),
            _ => None,
        }
    }
}

impl From<Rejection> for StepError {
    fn from(rejection: Rejection) -> StepError {
        StepError::Rejected(Box::new(rejection))
    }
}

impl From<presburger::Error> for StepError {
    fn from(error: presburger::Error) -> StepError {
        StepError::Sets(error)
    }
}
