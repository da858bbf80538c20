//! Changes of variables that map the integer points one to one.

use super::budget::spend;
use super::{Polyhedron, Result, Row};

/// Finds a unimodular change of the free variables after which `row` involves only one of them, and returns that one;
/// `None` if it involves none. The change is made in `row`, and reported to `replace` as a series of substitutions.
pub(super) fn concentrate(
    row: &mut Row,
    is_free: &[bool],
    replace: &mut dyn FnMut(usize, &Row) -> Result<()>,
) -> Result<Option<usize>> {
    loop {
        spend(1)?;
        let (pivot, value) = match row.euclid_step(&|variable| is_free[variable]) {
            None => return Ok(None),
            Some((pivot, Some(value))) => (pivot, value),
            Some((pivot, None)) if row.coefficients[pivot].is_positive() => return Ok(Some(pivot)),
            Some((pivot, None)) => (pivot, Row::variable(row.coefficients.len(), pivot).negated()),
        };
        row.substitute(pivot, &value);
        replace(pivot, &value)?;
    }
}

/// A polyhedron without equalities whose points map to those of another one in lexicographic order: a stride has
/// become a coefficient of `outputs`. This is the Hermite normal form, without the reduction off the diagonal.
#[derive(Clone)]
pub(super) struct Compressed {
    pub polyhedron: Polyhedron,
    /// The original coordinates. Each involves at most one variable more than those before it, the next in order,
    /// and grows with that one.
    pub outputs: Vec<Row>,
}

impl Compressed {
    /// Keeps the first `dims` variables as outputs; they must determine the others. `None` if there is plainly no point.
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
            if let Some(pivot) = concentrate(&mut equality, &is_free, &mut |old, new| form.substitute(old, new))? {
                form.substitute(pivot, &Row::zero(variables).plus(-equality.constant))?;
            }
        }
        let mut order = Vec::new();
        for position in 0..variables {
            let mut output = form.outputs[position].clone();
            if let Some(pivot) = concentrate(&mut output, &is_free, &mut |old, new| form.substitute(old, new))? {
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

/// The row over `variables` alone, in that order.
pub(super) fn select(row: &Row, variables: &[usize]) -> Row {
    let coefficient = |&variable: &usize| row.coefficients.get(variable).cloned().unwrap_or_default();
    Row { coefficients: variables.iter().map(coefficient).collect(), constant: row.constant.clone() }
}
