//! The points of a bounded set in lexicographic order: one after the other, or by their number.

mod coordinate;
mod cursor;
mod points;
mod ranking;
#[cfg(test)]
mod tests;

pub use points::{Scan, Segment};
pub use ranking::Ranking;
