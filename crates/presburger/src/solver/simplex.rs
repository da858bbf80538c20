//! The simplex method: does a polyhedron have a rational point, and how large can a linear expression be on it?
//!
//! # Terms
//!
//! - The **slack** of an inequality `e >= 0` is the value of `e`. A point is in the polyhedron if no slack is negative.
//! - The **tableau** gives some slacks, one in each row, as linear expressions in the others, one in each column. Those
//!   in the rows are **basic** and form the **basis**. Those in the columns are **nonbasic**.
//! - The **sample point** is where all nonbasic slacks are zero, so each basic slack equals the constant of its row.
//!   The basis is **feasible** if none of these constants is negative. The sample point is then a vertex, if there are
//!   any.
//! - A **pivot** exchanges a basic and a nonbasic slack. It solves one row for one column and substitutes the result
//!   into all other rows. The column is said to **enter** the basis, and the row to **leave** it.
//! - The **ratio test** picks the row that leaves: the one that reaches zero first as the entering column grows.
//! - **Bland's rule** takes the slack with the lowest number whenever there is a choice. Then no basis is visited
//!   twice.
//!
//! # Example
//!
//! Maximise `y` subject to `s0 = x`, `s1 = y`, `s2 = x + y - 2` and `s3 = 10 - 2x - 3y` not being negative.
//!
//! First the original variables, which may have any sign, are pivoted out of the columns. Here that only renames `x`
//! and `y` to `s0` and `s1`:
//!
//! ```text
//! s2 = -2 +   s0 +   s1        sample point (0, 0)
//! s3 = 10 - 2 s0 - 3 s1
//! ```
//!
//! **Phase one** looks for a feasible basis. The row `s2` is negative, and raising `s0` raises it, so they are
//! exchanged. If a negative row had no positive coefficient, nothing could raise it, and the polyhedron would be empty.
//!
//! ```text
//! s0 = 2 +   s2 - s1           sample point (2, 0)
//! s3 = 6 - 2 s2 - s1           y = s1
//! ```
//!
//! **Phase two** raises the objective. It grows with `s1`. As `s1` grows, `s0` reaches zero at 2 and `s3` only at 6, so
//! the ratio test picks `s0`:
//!
//! ```text
//! s1 = 2 +   s2 - s0           sample point (0, 2)
//! s3 = 4 - 3 s2 + s0           y = 2 + s2 - s0
//! ```
//!
//! Now the objective grows with `s2`, which only `s3` limits. After that pivot `y = (10 - s3 - 2 s0)/3`. No coefficient
//! is positive, so the maximum is 10/3, and no integer point has `y` above 3. If no row had limited the entering
//! column, the objective would be unbounded.

use super::tableau::{Fraction, Tableau};
use super::{Polyhedron, Row};
use crate::{Int, Result};

/// The integers between the rational minimum and maximum of an expression. `None` stands for an unbounded end.
#[derive(Debug, PartialEq)]
pub(crate) struct Interval {
    pub least: Option<Int>,
    pub greatest: Option<Int>,
}

/// A tableau with a feasible basis. Each objective starts from the basis at which the last one ended.
pub(super) struct Simplex {
    tableau: Tableau,
    /// The number of the inequality whose slack is in each row.
    basic: Vec<usize>,
    /// The number of the inequality whose slack is in each column. `None` marks a direction that no inequality
    /// restricts.
    nonbasic: Vec<Option<usize>>,
}

impl Simplex {
    /// Finds a feasible basis. Returns `None` if the polyhedron has no rational point.
    pub fn new(polyhedron: &Polyhedron) -> Result<Option<Simplex>> {
        let variables = polyhedron.variables;
        let slacks: Vec<Fraction> = polyhedron.half_spaces().into_iter().map(Fraction::from).collect();
        let tracked = (0..variables).map(|variable| Row::variable(variables, variable).into()).collect();
        let mut simplex = Simplex {
            basic: (0..slacks.len()).collect(),
            nonbasic: vec![None; variables],
            tableau: Tableau { slacks, tracked },
        };
        simplex.pivot_out_free_variables()?;
        Ok(simplex.find_feasible_basis()?.then_some(simplex))
    }

    /// Replaces the original variable in each column by a slack. A small pivot keeps the denominators small.
    fn pivot_out_free_variables(&mut self) -> Result<()> {
        for column in 0..self.nonbasic.len() {
            let rows = (0..self.basic.len()).filter(|&row| self.row(row).involves(column));
            if let Some(row) = rows.min_by_key(|&row| self.row(row).coefficients[column].abs()) {
                self.tableau.pivot(row, column)?;
                // The row now holds a free variable. It may take any sign, so the row constrains nothing.
                self.tableau.slacks.swap_remove(row);
                self.nonbasic[column] = Some(self.basic.swap_remove(row));
            }
        }
        Ok(())
    }

    /// Runs phase one, and tells whether it found a feasible basis.
    fn find_feasible_basis(&mut self) -> Result<bool> {
        loop {
            let violated = (0..self.basic.len()).filter(|&row| self.row(row).constant.is_negative());
            let Some(row) = violated.min_by_key(|&row| self.basic[row]) else { return Ok(true) };
            let Some(column) = self.entering_column(self.row(row)) else { return Ok(false) };
            self.pivot(row, column)?;
        }
    }

    /// Tells whether all coordinates of the sample point are integers.
    pub fn is_at_an_integer_point(&self) -> bool {
        self.tableau.tracked.iter().all(|value| value.numerator.constant.is_multiple_of(&value.denominator))
    }

    /// Returns the rational minimum of `objective` rounded up, and its maximum rounded down.
    pub fn range(&mut self, objective: &Row) -> Result<Interval> {
        Ok(Interval {
            least: self.maximum(&objective.negated())?.map(|value| -value),
            greatest: self.maximum(objective)?,
        })
    }

    /// Runs phase two. Returns the floor of the objective's rational maximum, or `None` if it is unbounded.
    pub fn maximum(&mut self, objective: &Row) -> Result<Option<Int>> {
        // The objective is given in the original variables, and must be rewritten in terms of the columns.
        let mut goal = Fraction::from(Row::zero(self.nonbasic.len()).plus(&objective.constant));
        for variable in objective.involved() {
            let value = &self.tableau.tracked[variable];
            let factor = &objective.coefficients[variable] * &goal.denominator;
            goal.numerator.scale_and_add(&value.denominator, &value.numerator, &factor);
            goal.denominator *= &value.denominator;
            goal.reduce();
        }
        // An unrestricted direction can be followed either way, and one of the two raises the objective for ever.
        if goal.numerator.involved().any(|column| self.nonbasic[column].is_none()) {
            return Ok(None);
        }
        let place = self.tableau.tracked.len();
        self.tableau.tracked.push(goal);
        while let Some(column) = self.entering_column(&self.tableau.tracked[place].numerator) {
            let Some(row) = self.ratio_test(column) else {
                self.tableau.tracked.pop();
                return Ok(None);
            };
            self.pivot(row, column)?;
        }
        Ok(self.tableau.tracked.pop().map(|goal| goal.numerator.constant.floor_div(&goal.denominator)))
    }

    /// Returns the numerator of a basic slack. The denominator is positive, so the numerator has the same signs.
    fn row(&self, row: usize) -> &Row {
        &self.tableau.slacks[row].numerator
    }

    /// Returns a column whose growth raises `row`, chosen by Bland's rule.
    fn entering_column(&self, row: &Row) -> Option<usize> {
        row.involved()
            .filter(|&column| row.coefficients[column].is_positive())
            .min_by_key(|&column| self.nonbasic[column])
    }

    /// Returns the row that reaches zero first as `column` grows, or `None` if no row falls.
    fn ratio_test(&self, column: usize) -> Option<usize> {
        let falling = (0..self.basic.len()).filter(|&row| self.row(row).coefficients[column].is_negative());
        falling.min_by(|&a, &b| {
            let (first, second) = (self.row(a), self.row(b));
            // A row `c - k s` reaches zero at `s = c/k`. The two ratios are compared by cross-multiplying, and the
            // sides are swapped because the stored coefficients are `-k`.
            let order =
                (&second.constant * &first.coefficients[column]).cmp(&(&first.constant * &second.coefficients[column]));
            order.then(self.basic[a].cmp(&self.basic[b]))
        })
    }

    fn pivot(&mut self, row: usize, column: usize) -> Result<()> {
        if let Some(label) = &mut self.nonbasic[column] {
            std::mem::swap(label, &mut self.basic[row]);
        }
        self.tableau.pivot(row, column)
    }
}

impl Polyhedron {
    /// Returns the range of `objective` over the rational points, or `None` if there are no such points.
    pub fn rational_range(&self, objective: &Row) -> Result<Option<Interval>> {
        Simplex::new(self)?.map(|mut simplex| simplex.range(objective)).transpose()
    }

    /// Tells whether the polyhedron, which must not be empty, is bounded for all values of its first `fixed` variables.
    ///
    /// The directions in which one can move for ever form the recession cone, whose constraints are the polyhedron's
    /// with the constants dropped. The polyhedron is bounded if that cone is only the origin.
    pub(crate) fn is_bounded_given(&self, fixed: usize) -> Result<bool> {
        let mut cone = self.clone();
        for row in cone.rows_mut() {
            row.coefficients[..fixed].fill(Int::ZERO);
            row.constant = Int::ZERO;
        }
        let Some(mut rays) = Simplex::new(&cone)? else { return Ok(true) };
        for variable in fixed..self.variables {
            let range = rays.range(&Row::variable(self.variables, variable))?;
            if range.least.is_none() || range.greatest.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::test_support::{polyhedron, row};

    #[test]
    fn the_example_passes_through_the_tableaux_shown() -> Result<()> {
        let mut simplex = Simplex::new(&polyhedron(&[[1, 0, 0], [0, 1, 0], [1, 1, -2], [-2, -3, 10]]))?.unwrap();
        assert_eq!((&simplex.basic[..], &simplex.nonbasic[..]), (&[3, 0][..], &[Some(2), Some(1)][..]));
        assert_eq!([simplex.row(0), simplex.row(1)], [&row(&[-2, -1, 6]), &row(&[1, -1, 2])]);
        assert_eq!(simplex.ratio_test(1).map(|row| simplex.basic[row]), Some(0));

        assert_eq!(simplex.maximum(&row(&[0, 1, 0]))?, Some(3.into()));
        assert_eq!(simplex.nonbasic, [Some(3), Some(0)]);
        let y = &simplex.tableau.tracked[1];
        assert_eq!((&y.numerator, &y.denominator), (&row(&[-1, -2, 10]), &Int::from(3)));
        Ok(())
    }
}
