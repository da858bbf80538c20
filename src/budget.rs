//! How much work a computation on integer sets may do before its answer is "unknown".
//!
//! Work is counted in steps and not in seconds, so that an answer is the same on every machine.

use std::cell::Cell;

pub(crate) use presburger::budget::spend;

/// The limit for work that a picture waits for. It lasts a second or two.
pub(crate) const PICTURE: u64 = 50_000_000;
/// The limit for proofs. It lasts about two seconds.
pub(crate) const PROOF: u64 = 60_000_000;
/// The limit for a search that the user has asked for, and can cancel. It lasts about ten seconds.
pub(crate) const SEARCH: u64 = 400_000_000;
/// For work that sets limits of its own, or whose cost is known to be moderate.
pub(crate) const UNLIMITED: u64 = u64::MAX;

thread_local! {
    static PATIENCE: Cell<u64> = const { Cell::new(1) };
}

/// Runs `work` with limits that are `patience` times as high. Those below [`PICTURE`] stay as they are: they belong to
/// attempts that have a fallback, so waiting for them would answer nothing new.
pub(crate) fn with_patience<T>(patience: u32, work: impl FnOnce() -> T) -> T {
    let before = PATIENCE.replace(patience.max(1).into());
    let result = work();
    PATIENCE.set(before);
    result
}

fn scaled(steps: u64) -> u64 {
    if steps < PICTURE { steps } else { steps.saturating_mul(PATIENCE.get()) }
}

/// Runs `work` with at most `steps`, which also count against the enclosing limit.
pub(crate) fn within<T>(steps: u64, work: impl FnOnce() -> T) -> T {
    presburger::budget::within(scaled(steps), work)
}

/// Runs `work` with `steps` of its own.
pub(crate) fn fresh<T>(steps: u64, work: impl FnOnce() -> T) -> T {
    presburger::budget::fresh(scaled(steps), work)
}

/// Runs `work` [`within`] `steps`, for a caller that can do without its result.
///
/// Mismatched spaces are a bug in the caller and no reason to fall back, so debug builds panic on them.
pub(crate) fn attempt<T>(steps: u64, work: impl FnOnce() -> presburger::Result<T>) -> Option<T> {
    within(steps, work).inspect_err(debug_assert_no_mismatch).ok()
}

/// Panics in debug builds if `error` reveals a bug. Call it before turning an error into "unknown".
pub(crate) fn debug_assert_no_mismatch(error: &presburger::Error) {
    debug_assert!(!matches!(error, presburger::Error::SpaceMismatch { .. }), "{error}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patience_raises_only_the_large_limits() {
        let can_spend = |limit: u64| fresh(limit, || spend(2 * limit as usize)).is_ok();
        assert_eq!(with_patience(2, || [can_spend(PROOF), can_spend(1000)]), [true, false]);
        assert!(!can_spend(PROOF));
    }
}
