//! Limits that keep any text from exhausting the stack or the reader's patience.

/// How deeply brackets may be nested.
pub const MAX_NESTING: usize = 200;
/// How many dimensions a set, or the input of a map, may have in a text. A map may have four times as many in all.
pub const MAX_DIMENSIONS: usize = 32;

/// Returns the budget for reading `text`: a fraction of a second, and more for a long text.
pub(super) fn steps_for(text: &str) -> u64 {
    10_000_000 + 200 * text.len() as u64
}
