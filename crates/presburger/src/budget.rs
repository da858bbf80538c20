//! Limits on the work that a computation may do.
//!
//! Many operations on sets take exponential time at worst. Inside [`within`] or [`fresh`] they count their steps, and
//! return [`Error::Budget`] when the steps run out. A step is about one operation on one row of a matrix, and a
//! current processor takes some tens of millions in a second. Unlike a timeout, a count of steps gives the same
//! outcome on every machine. Outside these two functions, work is unlimited.
//!
//! ```
//! use presburger::{Error, Set, budget};
//!
//! let set: Set = "{ [i, j] : 0 <= j <= i < 100 and (i + j) mod 3 = 0 }".parse()?;
//! assert_eq!(budget::within(10, || set.count()), Err(Error::Budget));
//! assert_eq!(budget::within(100_000, || set.count())?.to_string(), "1684");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Why the budget belongs to the thread
//!
//! Every layer draws on the budget, down to the product of two big integers. Passing it as an argument would put it in
//! every signature and rule out operators such as `+`. Storing it in the sets, as isl does with its context, would tie
//! each set to one computation and one thread. So the count is thread-local and sets are plain values. A thread that
//! the computation starts has no limit until it sets its own.

use std::cell::Cell;

use crate::{Error, Result};

thread_local! {
    static STEPS_LEFT: Cell<u64> = const { Cell::new(u64::MAX) };
}

/// Runs `work` with at most `steps` steps. They also count against any enclosing limit, so `work` gets fewer if
/// that has fewer left. The enclosing limit is back in force afterwards, even if `work` panics.
pub fn within<T>(steps: u64, work: impl FnOnce() -> T) -> T {
    struct GiveBack(u64);
    impl Drop for GiveBack {
        fn drop(&mut self) {
            STEPS_LEFT.set(STEPS_LEFT.get() + self.0);
        }
    }
    let withheld = GiveBack(STEPS_LEFT.get().saturating_sub(steps));
    STEPS_LEFT.set(STEPS_LEFT.get() - withheld.0);
    work()
}

/// Runs `work` with exactly `steps` steps, whatever an enclosing limit has left, and charges nothing to that limit.
/// The enclosing limit is back in force afterwards, even if `work` panics.
///
/// Use it for a result that will be cached, which must not depend on what was computed before it.
///
/// ```
/// use presburger::budget::{fresh, spend, within};
///
/// within(10, || {
///     assert!(fresh(1_000, || spend(1_000)).is_ok());
///     assert!(spend(10).is_ok());
///     assert!(spend(1).is_err());
/// });
/// ```
pub fn fresh<T>(steps: u64, work: impl FnOnce() -> T) -> T {
    struct Restore(u64);
    impl Drop for Restore {
        fn drop(&mut self) {
            STEPS_LEFT.set(self.0);
        }
    }
    let _enclosing = Restore(STEPS_LEFT.replace(steps));
    work()
}

/// Charges `steps` to the current limit, so that the caller's own loops can share it with the operations on sets.
///
/// # Errors
///
/// [`Error::Budget`] if fewer steps are left. The limit then stays exhausted.
#[inline]
pub fn spend(steps: usize) -> Result<()> {
    let left = STEPS_LEFT.get().checked_sub(steps as u64);
    STEPS_LEFT.set(left.unwrap_or(0));
    if left.is_some() { Ok(()) } else { Err(Error::Budget) }
}
