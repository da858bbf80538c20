//! The tableau and the pivot, in exact fractions. `simplex` defines the terms, and `parametric` uses them too.

use super::Row;
use crate::budget::spend;
use crate::{Int, Result};

/// A linear expression with rational coefficients: `numerator / denominator`, with a positive denominator.
#[derive(Clone, Debug)]
pub(crate) struct Fraction {
    pub numerator: Row,
    pub denominator: Int,
}

impl Fraction {
    /// Replaces the variable in `column` by `value`, in which that column already stands for the variable that takes
    /// its place.
    fn substitute(&mut self, column: usize, value: &Fraction) {
        if !self.numerator.involves(column) {
            return;
        }
        let factor = std::mem::take(&mut self.numerator.coefficients[column]);
        self.numerator.scale_and_add(&value.denominator, &value.numerator, &factor);
        self.denominator *= &value.denominator;
        self.reduce();
    }

    /// Cancels the common factor of the numerator and the denominator.
    pub fn reduce(&mut self) {
        if self.denominator.is_one() {
            return;
        }
        let mut common = self.denominator.clone();
        for entry in self.numerator.coefficients.iter().chain([&self.numerator.constant]).filter(|it| !it.is_zero()) {
            common = common.gcd(entry);
            if common.is_one() {
                return;
            }
        }
        self.numerator.divide_rounding_down(&common);
        self.denominator = self.denominator.trunc_div(&common);
    }
}

impl From<Row> for Fraction {
    fn from(numerator: Row) -> Fraction {
        Fraction { numerator, denominator: Int::ONE }
    }
}

/// Rows that each give one variable in terms of the nonbasic variables, which are zero at the sample point.
#[derive(Clone, Debug)]
pub(crate) struct Tableau {
    /// The basic slacks, which must not be negative.
    pub slacks: Vec<Fraction>,
    /// The original variables and the objective. Pivots keep them up to date, but they never leave their rows.
    pub tracked: Vec<Fraction>,
}

impl Tableau {
    /// Exchanges the basic slack in `row` with the nonbasic variable in `column`.
    pub fn pivot(&mut self, row: usize, column: usize) -> Result<()> {
        spend(2 * (self.slacks.len() + self.tracked.len()))?;
        let Fraction { mut numerator, denominator } = self.slacks[row].clone();
        // Solving `d s = p t + rest` for the column's variable `t` gives `t = (rest - d s) / -p`.
        let pivot = std::mem::replace(&mut numerator.coefficients[column], -denominator);
        if pivot.is_positive() {
            numerator.negate();
        }
        let solved = Fraction { numerator, denominator: pivot.abs() };
        for other in self.slacks.iter_mut().chain(&mut self.tracked) {
            other.substitute(column, &solved);
        }
        self.slacks[row] = solved;
        Ok(())
    }
}
