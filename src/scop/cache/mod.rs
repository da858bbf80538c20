//! Simulates one level of cache on the accesses of a run.
//!
//! [`Addresses`] lays out the arrays as C would and turns each access into a formula for its address. A [`Simulation`]
//! then evaluates these formulas for one innermost loop after another and feeds the lines to an LRU cache. With four elements
//! in a line, a sweep along a row of `A` misses on `A[0][0]` and then hits three times.
//!
//! A write loads its line just as a read does. Each variable starts on a line of its own. Scalars are assumed to stay
//! in registers, and an access is left out if its element is not known for every instance.

mod addresses;
mod geometry;
mod layout;
mod lru;
mod simulation;
mod sweeps;
#[cfg(test)]
mod tests;

pub(crate) use addresses::Addresses;
pub(crate) use geometry::Geometry;
pub(crate) use simulation::{Simulation, Tally};
