//! Changes of variables that map the integer points one to one.
//!
//! Variable compression uses them to remove equalities. The points of `{ [i] : i = 3q + 1 and 0 <= i <= 10 }` lie on a
//! lattice. With `i = 3t + 1` they become `0 <= t <= 3`, where every integer is a point, so a loop over `t` need test
//! nothing.

use super::row::EuclidStep;
use super::{Polyhedron, Row};
use crate::Result;
use crate::budget::spend;

/// Finds a unimodular change of the free variables after which `row` involves only one of them, with a positive
/// coefficient, and returns that one. Returns `None` if it involves none. The change is made in `row`, and reported to
/// `replace` as a series of substitutions.
pub(crate) fn reduce_to_one_variable(
    row: &mut Row,
    is_free: &[bool],
    replace: &mut dyn FnMut(usize, &Row) -> Result<()>,
) -> Result<Option<usize>> {
    loop {
        spend(1)?;
        let (pivot, value) = match row.euclid_step(&|variable| is_free[variable]) {
            None => return Ok(None),
            Some(EuclidStep::Substitute { pivot, value }) => (pivot, value),
            Some(EuclidStep::Done { pivot }) if row.coefficients[pivot].is_positive() => return Ok(Some(pivot)),
            Some(EuclidStep::Done { pivot }) => (pivot, Row::variable(row.coefficients.len(), pivot).negated()),
        };
        row.substitute(pivot, &value);
        replace(pivot, &value)?;
    }
}

/// A polyhedron without equalities, and a map from its points to those of the original one that keeps their
/// lexicographic order. The matrix of that map is in Hermite normal form, except that the entries off the diagonal are
/// not reduced.
#[derive(Clone)]
pub(crate) struct Compressed {
    pub polyhedron: Polyhedron,
    /// The original coordinates in terms of the new variables. Each involves at most one variable that the earlier ones
    /// do not. That is the next variable in order, and its coefficient is positive.
    pub outputs: Vec<Row>,
}

impl Compressed {
    /// Compresses `polyhedron`, keeping its first `dims` variables as outputs. They must determine the others. Returns
    /// `None` if it turns out to have no point.
    pub fn new(polyhedron: Polyhedron, dims: usize) -> Result<Option<Compressed>> {
        let variables = polyhedron.variables;
        let outputs = (0..variables).map(|variable| Row::variable(variables, variable)).collect();
        let mut form = Compressed { polyhedron, outputs };
        let mut is_free = vec![true; variables];
        loop {
            if !form.polyhedron.tighten()? {
                return Ok(None);
            }
            let Some(mut equality) = form.polyhedron.equalities.pop() else { break };
            // Tightening left coprime coefficients, so the one that remains is 1.
            if let Some(pivot) =
                reduce_to_one_variable(&mut equality, &is_free, &mut |old, new| form.substitute(old, new))?
            {
                form.substitute(pivot, &Row::zero(variables).plus(-equality.constant))?;
            }
        }
        let mut order = Vec::new();
        for position in 0..variables {
            let mut output = form.outputs[position].clone();
            if let Some(pivot) =
                reduce_to_one_variable(&mut output, &is_free, &mut |old, new| form.substitute(old, new))?
            {
                is_free[pivot] = false;
                order.push(pivot);
            }
        }
        form.outputs.truncate(dims);
        form.polyhedron.variables = order.len();
        for row in form.polyhedron.rows_mut().chain(&mut form.outputs) {
            *row = select(row, &order);
        }
        Ok(Some(form))
    }

    pub fn substitute(&mut self, variable: usize, value: &Row) -> Result<()> {
        self.polyhedron.substitute(variable, value);
        self.outputs.iter_mut().for_each(|row| row.substitute(variable, value));
        spend(self.polyhedron.inequalities.len() + self.outputs.len())
    }
}

/// Returns the row with only the coefficients of `variables`, in that order.
pub(crate) fn select(row: &Row, variables: &[usize]) -> Row {
    let coefficient = |&variable: &usize| row.coefficients.get(variable).cloned().unwrap_or_default();
    Row { coefficients: variables.iter().map(coefficient).collect(), constant: row.constant.clone() }
}
