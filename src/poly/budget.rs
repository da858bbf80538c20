//! The work limit of everything that may take exponential time.
//!
//! It is counted in steps, not seconds, so an answer is the same on every machine. A step is about one operation on
//! one row of a matrix.

use std::cell::Cell;
use std::fmt;

/// For work that a picture waits for: a second or two.
pub(crate) const PICTURE: u64 = 50_000_000;
/// For proofs and searches: ten seconds or so.
pub(crate) const PROOF: u64 = 400_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OutOfBudget;

pub(crate) type Result<T> = std::result::Result<T, OutOfBudget>;

impl fmt::Display for OutOfBudget {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("no exact answer was found within the work limit")
    }
}

thread_local! {
    static STEPS_LEFT: Cell<u64> = const { Cell::new(u64::MAX) };
}

/// Runs `work` with at most `steps`, which also count against any enclosing limit.
pub(crate) fn within<T>(steps: u64, work: impl FnOnce() -> T) -> T {
    let withheld = STEPS_LEFT.get().saturating_sub(steps);
    STEPS_LEFT.set(STEPS_LEFT.get() - withheld);
    let result = work();
    STEPS_LEFT.set(STEPS_LEFT.get() + withheld);
    result
}

pub(crate) fn spend(steps: usize) -> Result<()> {
    let left = STEPS_LEFT.get().checked_sub(steps as u64);
    STEPS_LEFT.set(left.unwrap_or(0));
    left.map(drop).ok_or(OutOfBudget)
}
