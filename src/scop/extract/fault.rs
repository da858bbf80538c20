//! The ways in which extraction can fail.

use crate::source::{Diagnostic, Span};

/// The reason why an expression is not a quasi-affine function of the counters and parameters.
#[derive(Clone, Copy)]
pub(super) struct Inexact {
    pub span: Span,
    /// The end of a sentence whose subject is the expression, such as "depends on data".
    pub cause: &'static str,
}

pub(super) enum Fault {
    /// An expression has no exact value. The caller usually recovers by over-approximating.
    Inexact(Inexact),
    /// The code cannot be modelled at all, so the statement is left out of the scop.
    Refused(Diagnostic),
    OutOfBudget,
}

impl Fault {
    pub fn refused(span: Span, message: impl Into<String>) -> Fault {
        Fault::Refused(Diagnostic::warning(span, message))
    }
}

impl From<presburger::Error> for Fault {
    fn from(error: presburger::Error) -> Fault {
        crate::budget::debug_assert_no_mismatch(&error);
        Fault::OutOfBudget
    }
}

pub(super) type Attempt<T> = Result<T, Fault>;

/// Moves an [`Inexact`] fault into the inner result, where the caller can handle it, and leaves other faults to be
/// propagated.
pub(super) fn if_exact<T>(attempt: Attempt<T>) -> Attempt<Result<T, Inexact>> {
    match attempt {
        Err(Fault::Inexact(why)) => Ok(Err(why)),
        other => other.map(Ok),
    }
}
