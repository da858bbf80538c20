//! The table that the simplex method pivots, in exact fractions.

use super::Row;
use crate::poly::budget::spend;
use crate::poly::{Int, Result};

/// `numerator / denominator`, with a positive denominator.
#[derive(Clone, Debug)]
pub(super) struct Fraction {
    pub numerator: Row,
    pub denominator: Int,
}

impl Fraction {
    /// Replaces the quantity in `column` by `value`, in which that column already has its new meaning.
    fn substitute(&mut self, column: usize, value: &Fraction) {
        if !self.numerator.involves(column) {
            return;
        }
        let factor = std::mem::take(&mut self.numerator.coefficients[column]);
        self.numerator.scale_and_add(&value.denominator, &value.numerator, &factor);
        self.denominator *= &value.denominator;
        self.reduce();
    }

    pub fn reduce(&mut self) {
        if self.denominator.is_one() {
            return;
        }
        let common = self.numerator.coefficient_gcd().gcd(&self.numerator.constant).gcd(&self.denominator);
        if !common.is_one() {
            self.numerator.divide_rounding_down(&common);
            self.denominator = self.denominator.trunc_div(&common);
        }
    }
}

impl From<Row> for Fraction {
    fn from(numerator: Row) -> Fraction {
        Fraction { numerator, denominator: Int::ONE }
    }
}

/// Each row gives one quantity in terms of those in the columns, which are zero at the current vertex.
#[derive(Clone, Debug)]
pub(super) struct Tableau {
    /// Quantities that must not be negative.
    pub constraints: Vec<Fraction>,
    /// Quantities that are only watched: the original variables and the objective.
    pub watched: Vec<Fraction>,
}

impl Tableau {
    /// Exchanges the quantities of constraint `row` and of `column`.
    pub fn pivot(&mut self, row: usize, column: usize) -> Result<()> {
        spend(2 * (self.constraints.len() + self.watched.len()))?;
        let Fraction { mut numerator, denominator } = self.constraints[row].clone();
        let pivot = std::mem::replace(&mut numerator.coefficients[column], -denominator);
        if pivot.is_positive() {
            numerator.negate();
        }
        let solved = Fraction { numerator, denominator: pivot.abs() };
        for other in self.constraints.iter_mut().chain(&mut self.watched) {
            other.substitute(column, &solved);
        }
        self.constraints[row] = solved;
        Ok(())
    }
}
