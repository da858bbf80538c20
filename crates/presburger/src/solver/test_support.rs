//! Short ways to write rows in tests.

use super::{Polyhedron, Row};
use crate::Int;

/// Returns the row with the given coefficients, followed by its constant.
pub(super) fn row(entries: &[i64]) -> Row {
    let (constant, coefficients) = entries.split_last().unwrap();
    Row { coefficients: coefficients.iter().copied().map(Int::from).collect(), constant: Int::from(*constant) }
}

/// Returns the polyhedron with the given inequalities, each written as for [`row`].
pub(super) fn polyhedron<const ENTRIES: usize>(inequalities: &[[i64; ENTRIES]]) -> Polyhedron {
    let inequalities = inequalities.iter().map(|entries| row(entries)).collect();
    Polyhedron { variables: ENTRIES - 1, equalities: Vec::new(), inequalities }
}
