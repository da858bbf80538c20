//! The algorithms behind sets, on dense rows over numbered variables. Names and tuples do not reach here.

mod algebra;
mod feasibility;
mod normal_form;
mod parametric;
mod piece;
mod polyhedron;
mod projection;
mod quantified;
mod row;
mod screening;
mod simplex;
mod simplify;
mod tableau;

pub(super) use algebra::{disjoint, intersect, is_subset, subtract};
pub(super) use parametric::lexmin;
pub(super) use piece::Piece;
pub(crate) use polyhedron::Polyhedron;
pub(super) use projection::{project, relax};
pub(crate) use row::Row;
pub(super) use simplify::{gist, hull, simplify};
