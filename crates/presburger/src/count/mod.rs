//! Counting the points of a set without visiting them: in all, behind each point of a projection, or as a function of
//! the parameters.
//!
//! A set is split into disjoint polyhedra. `counter` splits each into independent factors, and `summation`, which
//! explains the method, turns each factor into `term`s that are cheap to evaluate.

mod cardinality;
mod counter;
mod polynomial;
mod sets;
mod summation;
mod term;
#[cfg(test)]
mod tests;

pub use cardinality::Count;
pub(crate) use counter::{Counter, count};
pub use sets::{Axis, PwQPolynomial};
