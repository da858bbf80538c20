//! Integer programs over non-negative unknowns, with the lexicographic minimum as their objective.
//!
//! The method is Gomory's: the dual simplex starts at the origin, which is the least point of all, and moves to the least
//! point that also satisfies one more violated constraint, until none is left. A fractional coordinate then gives a *cut*,
//! a constraint that excludes that point and no integer one. For `x + 2y >= 3` it moves to `(0, 3/2)`, and a cut gives `(0, 2)`.
//!
//! Only the unknowns have rows in the tableau. A constraint gets one when it is violated, and loses it after the pivot.
//! So a program with thousands of constraints, of which few matter, is cheap.

use std::cmp::Ordering;

use crate::budget::spend;
use crate::solver::{Fraction, Row, Tableau};
use crate::{Int, Result};

/// Linear inequalities on numbered unknowns, all of which are non-negative integers.
///
/// ```
/// let mut program = presburger::IntegerProgram::new(2);
/// program.require(vec![(0, 1), (1, 2)], -3);
/// assert_eq!(program.lexmin()?, Some(vec![0, 2]));
/// program.require(vec![(1, -1)], 1);
/// assert_eq!(program.lexmin()?, Some(vec![1, 1]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct IntegerProgram {
    unknowns: usize,
    inequalities: Vec<(Vec<(usize, i64)>, i64)>,
}

impl IntegerProgram {
    /// Creates a program that asks only that no unknown is negative.
    pub fn new(unknowns: usize) -> IntegerProgram {
        IntegerProgram { unknowns, inequalities: (0..unknowns).map(|unknown| (vec![(unknown, 1)], 0)).collect() }
    }

    /// Asks that `constant` plus the `terms` is not negative. A term is an unknown with its factor.
    pub fn require(&mut self, terms: Vec<(usize, i64)>, constant: i64) {
        self.inequalities.push((terms, constant));
    }

    /// Returns the lexicographically least solution, if there is any. If the rational solutions are unbounded and hold no
    /// integer one, only a [`budget`](crate::budget) may end the search.
    pub fn lexmin(&self) -> Result<Option<Vec<i64>>> {
        let tracked = (0..self.unknowns).map(|unknown| Row::variable(self.unknowns, unknown).into()).collect();
        let mut tableau = Tableau { slacks: Vec::new(), tracked };
        while let Some(violated) = self.violated(&tableau.tracked)?.or_else(|| cut(&tableau.tracked)) {
            let Some(column) = least_column(&violated.numerator, &tableau.tracked) else { return Ok(None) };
            tableau.slacks = vec![violated];
            tableau.pivot(0, column)?;
        }
        let values = tableau.tracked.iter().map(|row| row.numerator.constant.trunc_div(&row.denominator).try_to_i64());
        values.collect::<Result<_>>().map(Some)
    }

    /// Returns the row of the first inequality that the current point violates.
    fn violated(&self, unknowns: &[Fraction]) -> Result<Option<Fraction>> {
        spend(self.inequalities.len() / 4)?;
        let denominator = unknowns.iter().fold(Int::ONE, |common, row| common.lcm(&row.denominator));
        let scales = Vec::from_iter(unknowns.iter().map(|row| denominator.trunc_div(&row.denominator)));
        let point = Vec::from_iter(unknowns.iter().zip(&scales).map(|(row, scale)| &row.numerator.constant * scale));
        let is_violated = |(terms, constant): &&(Vec<(usize, i64)>, i64)| {
            let mut value = &denominator * *constant;
            terms.iter().for_each(|&(unknown, factor)| value.add_product(&point[unknown], &factor.into()));
            value.is_negative()
        };
        Ok(self.inequalities.iter().find(is_violated).map(|(terms, constant)| {
            let mut numerator = Row::zero(self.unknowns).plus(&denominator * *constant);
            for &(unknown, factor) in terms {
                numerator.add_multiple(&unknowns[unknown].numerator, &(&scales[unknown] * factor));
            }
            let mut row = Fraction { numerator, denominator: denominator.clone() };
            row.reduce();
            row
        }))
    }
}

/// Returns the cut of the first fractional unknown: the fractional parts of its terms must make up what its value lacks.
fn cut(unknowns: &[Fraction]) -> Option<Fraction> {
    let Fraction { numerator, denominator } =
        unknowns.iter().find(|row| !row.numerator.constant.is_multiple_of(&row.denominator))?;
    let coefficients = numerator.coefficients.iter().map(|entry| entry.modulo(denominator)).collect();
    let constant = -(-&numerator.constant).modulo(denominator);
    Some(Fraction { numerator: Row { coefficients, constant }, denominator: denominator.clone() })
}

/// Returns the column that mends the `violated` row at the least lexicographic growth of the unknowns.
fn least_column(violated: &Row, unknowns: &[Fraction]) -> Option<usize> {
    let gains = &violated.coefficients;
    (0..gains.len()).filter(|&column| gains[column].is_positive()).min_by(|&a, &b| {
        let rows = unknowns.iter().map(|row| &row.numerator.coefficients);
        let mut orders = rows.map(|row| (&row[a] * &gains[b]).cmp(&(&row[b] * &gains[a])));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    })
}
