//! The reasons why no code can be generated.

use serde::{Deserialize, Serialize};

use crate::source::Diagnostic;

#[derive(Debug)]
pub(crate) enum CodegenError {
    /// The schedule cannot be written in C.
    Unbounded(Unbounded),
    /// Something in the program's text keeps the code from taking the region's place.
    Obstacle(Diagnostic),
    /// A computation on integer sets failed.
    Sets(presburger::Error),
}

/// Something that has no bound where C needs one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Unbounded {
    /// The loop with this name has no first iteration.
    Loop(String),
    /// Only data end the loop with this name, and the schedule leaves no place to test them.
    Exit(String),
    /// No size is large enough for the array with this name.
    Array(String),
}

impl From<presburger::Error> for CodegenError {
    fn from(error: presburger::Error) -> CodegenError {
        CodegenError::Sets(error)
    }
}
