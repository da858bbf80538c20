//! How much work a computation on integer sets may do before its answer is "unknown".
//!
//! Work is counted in steps and not in seconds, so that an answer is the same on every machine.

pub(crate) use presburger::budget::{fresh, spend, within};

/// The limit for work that a picture waits for. It lasts a second or two.
pub(crate) const PICTURE: u64 = 50_000_000;
/// The limit for proofs and searches. It lasts about ten seconds.
pub(crate) const PROOF: u64 = 400_000_000;
/// For work that sets limits of its own, or whose cost is known to be moderate.
pub(crate) const UNLIMITED: u64 = u64::MAX;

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
