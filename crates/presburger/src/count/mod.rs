//! Counting the points of a set without visiting them: in all, behind each point of a projection, or as a function of
//! the parameters.
//!
//! A set is split into disjoint polyhedra. `counter` splits each into independent factors, and `summation`, which
//! explains the method, turns each factor into `term`s that are cheap to evaluate. For people to read, `cases` turns the
//! terms into one `quasi`-polynomial for each range of the parameters, which `factor` writes as a product.

mod cardinality;
mod cases;
mod counter;
mod factor;
mod polynomial;
mod quasi;
mod sets;
mod summation;
mod term;
#[cfg(test)]
mod tests;

pub use cardinality::Count;
pub(crate) use counter::{Counter, count};
pub use quasi::QPolynomial;
pub use sets::{Axis, PwQPolynomial};
