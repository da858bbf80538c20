//! Why a query has no answer.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::source::Diagnostic;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// Which of a document's texts a span lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Origin {
    Text,
    Schedule,
    Steps,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Failure {
    /// One of the document's texts is at fault, at this place.
    Located(Origin, Diagnostic),
    /// The question has no answer for this input; the sentence says why.
    Refused(String),
    /// No exact answer was found within the budget.
    Unknown,
}

impl Failure {
    pub fn refused(reason: impl Into<String>) -> Failure {
        Failure::Refused(reason.into())
    }
}

impl From<presburger::Error> for Failure {
    fn from(error: presburger::Error) -> Failure {
        crate::budget::debug_assert_no_mismatch(&error);
        match error {
            presburger::Error::Budget => Failure::Unknown,
            other => Failure::Refused(other.to_string()),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Failure::Located(_, diagnostic) => &diagnostic.message,
            Failure::Refused(reason) => reason,
            Failure::Unknown => "unknown: no exact answer was found within the work budget",
        })
    }
}
