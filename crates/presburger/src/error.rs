//! The reasons why an operation has no answer.

use std::fmt;

use crate::{Name, Space};

/// The result of an operation on sets.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation has no answer.
///
/// ```
/// use presburger::{Error, Set};
///
/// let naturals: Set = "{ [i] : i >= 0 }".parse()?;
/// assert_eq!(naturals.points(3), Err(Error::Unbounded));
/// let below_n: Set = "[n] -> { [i] : 0 <= i < n }".parse()?;
/// assert_eq!(below_n.count(), Err(Error::MissingParameter("n".into())));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The answer takes more work than is allowed: the [`budget`](crate::budget) ran out, or a count would have had
    /// to hold more cases in memory than its fixed limit.
    Budget,
    /// The operation needs finitely many points, and the set has infinitely many.
    Unbounded,
    /// A number does not fit the machine integer that the caller asked for.
    Overflow,
    /// The answer depends on this parameter, which was given no value.
    MissingParameter(Name),
    /// An operand lies in the wrong space.
    SpaceMismatch {
        /// The space that the operation needs.
        expected: Space,
        /// The space of the operand.
        found: Space,
    },
}

impl Error {
    pub(crate) fn mismatch(expected: &Space, found: &Space) -> Error {
        Error::SpaceMismatch { expected: expected.clone(), found: found.clone() }
    }
}

/// Fails unless an operand's space, `found`, is the one that is `expected`.
pub(crate) fn check_space(expected: &Space, found: &Space) -> Result<()> {
    if expected == found { Ok(()) } else { Err(Error::mismatch(expected, found)) }
}

/// Fails unless a list of `length` coordinates or expressions has one for each dimension of `space`.
pub(crate) fn check_length(space: &Space, length: usize) -> Result<()> {
    if space.dims() == length { Ok(()) } else { Err(Error::mismatch(space, &Space::anonymous(length))) }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Budget => formatter.write_str("no exact answer was found within the work limit"),
            Error::Unbounded => formatter.write_str("the set has infinitely many points"),
            Error::Overflow => formatter.write_str("a number does not fit in 64 bits"),
            Error::MissingParameter(name) => write!(formatter, "the parameter `{name}` has no value"),
            Error::SpaceMismatch { expected, found } => {
                write!(formatter, "expected the space `{expected}`, found `{found}`")
            }
        }
    }
}

impl std::error::Error for Error {}
