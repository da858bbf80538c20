//! The algorithms behind sets. They work on dense rows over numbered variables, and know nothing of spaces.
//!
//! From the bottom up: a `Row` is a linear expression, a `Polyhedron` is a conjunction of rows, and a `BasicSet` is a
//! polyhedron in which some variables stand for floors. `feasibility` decides whether a polyhedron has an integer
//! point, and nearly everything else is built on that question.

mod algebra;
mod basic_set;
mod coalesce;
mod extents;
mod feasibility;
pub(crate) mod lattice;
mod local;
mod normal_form;
mod parametric;
mod polyhedron;
mod projection;
mod quantified;
mod row;
mod screening;
mod simplex;
mod tableau;
#[cfg(test)]
mod test_support;

pub(crate) use algebra::{disjoint, first_outside, intersect, is_subset, subtract};
pub(crate) use basic_set::BasicSet;
pub(crate) use coalesce::{coalesce, gist, simple_hull};
pub(crate) use local::Local;
pub(crate) use parametric::lexmin;
pub(crate) use polyhedron::Polyhedron;
pub(crate) use projection::{project, remove_locals_involving};
pub(crate) use row::Row;
pub(crate) use simplex::Interval;
pub(crate) use tableau::{Fraction, Tableau};
