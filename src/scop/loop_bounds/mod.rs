//! Reads the bounds of a loop off a projection of the instances inside it.
//!
//! A schedule does not store loop bounds. To recover them, the instances are projected onto the loop and the loops
//! around it, and the constraints that mention the loop itself are its bounds. For `0 <= j <= i < n` with `j` as the
//! outer loop, the projection onto `j` is `0 <= j < n`, and the projection onto both loops bounds `i` by `j <= i < n`.
//!
//! In every function here, the loop is the last dimension of the projection.

mod bound;
mod range;
mod stride;

pub(crate) use bound::{Bound, Side};
pub(crate) use range::{CoveringRange, covering_range, stated_range};
