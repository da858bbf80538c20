//! Linear programming over the rationals, with Bland's rule against cycling.

use super::tableau::{Fraction, Tableau};
use super::{Polyhedron, Row};
use crate::poly::{Int, Result};

/// The least and the greatest value, rounded inwards; `None` for an open end.
pub(crate) type Range = (Option<Int>, Option<Int>);

/// A vertex of a polyhedron.
pub(super) struct Simplex {
    tableau: Tableau,
    /// The inequality that each row stands for.
    row_labels: Vec<usize>,
    /// The inequality that each column stands for; `None` for a direction that no inequality restricts.
    column_labels: Vec<Option<usize>>,
}

impl Simplex {
    /// `None` if the polyhedron has no rational point.
    pub fn new(polyhedron: &Polyhedron) -> Result<Option<Simplex>> {
        let variables = polyhedron.variables;
        let constraints: Vec<Fraction> = polyhedron.half_spaces().into_iter().map(Fraction::from).collect();
        let watched = (0..variables).map(|variable| Row::variable(variables, variable).into()).collect();
        let mut simplex = Simplex {
            row_labels: (0..constraints.len()).collect(),
            column_labels: vec![None; variables],
            tableau: Tableau { constraints, watched },
        };
        for column in 0..variables {
            let rows = (0..simplex.row_labels.len()).filter(|&row| simplex.row(row).involves(column));
            if let Some(row) = rows.min_by_key(|&row| simplex.row(row).coefficients[column].abs()) {
                // The variable that this moves into the row has no sign, so it constrains nothing.
                simplex.tableau.pivot(row, column)?;
                simplex.tableau.constraints.swap_remove(row);
                simplex.column_labels[column] = Some(simplex.row_labels.swap_remove(row));
            }
        }
        loop {
            let violated = (0..simplex.row_labels.len()).filter(|&row| simplex.row(row).constant.is_negative());
            let Some(row) = violated.min_by_key(|&row| simplex.row_labels[row]) else { return Ok(Some(simplex)) };
            let Some(column) = simplex.column_that_raises(simplex.row(row)) else { return Ok(None) };
            simplex.pivot(row, column)?;
        }
    }

    pub fn is_at_an_integer_point(&self) -> bool {
        self.tableau.watched.iter().all(|value| value.numerator.constant.is_multiple_of(&value.denominator))
    }

    pub fn range(&mut self, objective: &Row) -> Result<Range> {
        Ok((self.maximum(&objective.negated())?.map(|value| -value), self.maximum(objective)?))
    }

    /// Rounded down; `None` if there is none.
    fn maximum(&mut self, objective: &Row) -> Result<Option<Int>> {
        let mut goal = Fraction::from(Row::zero(self.column_labels.len()).plus(&objective.constant));
        for variable in objective.involved() {
            let value = &self.tableau.watched[variable];
            let factor = &objective.coefficients[variable] * &goal.denominator;
            goal.numerator.scale_and_add(&value.denominator, &value.numerator, &factor);
            goal.denominator *= &value.denominator;
            goal.reduce();
        }
        if goal.numerator.involved().any(|column| self.column_labels[column].is_none()) {
            return Ok(None);
        }
        let place = self.tableau.watched.len();
        self.tableau.watched.push(goal);
        while let Some(column) = self.column_that_raises(&self.tableau.watched[place].numerator) {
            let Some(row) = self.first_to_reach_zero(column) else {
                self.tableau.watched.pop();
                return Ok(None);
            };
            self.pivot(row, column)?;
        }
        Ok(self.tableau.watched.pop().map(|goal| goal.numerator.constant.floor_div(&goal.denominator)))
    }

    fn row(&self, row: usize) -> &Row {
        &self.tableau.constraints[row].numerator
    }

    fn column_that_raises(&self, row: &Row) -> Option<usize> {
        row.involved()
            .filter(|&column| row.coefficients[column].is_positive())
            .min_by_key(|&column| self.column_labels[column])
    }

    fn first_to_reach_zero(&self, column: usize) -> Option<usize> {
        let falling = (0..self.row_labels.len()).filter(|&row| self.row(row).coefficients[column].is_negative());
        falling.min_by(|&a, &b| {
            let (first, second) = (self.row(a), self.row(b));
            let order =
                (&second.constant * &first.coefficients[column]).cmp(&(&first.constant * &second.coefficients[column]));
            order.then(self.row_labels[a].cmp(&self.row_labels[b]))
        })
    }

    fn pivot(&mut self, row: usize, column: usize) -> Result<()> {
        if let Some(label) = &mut self.column_labels[column] {
            std::mem::swap(label, &mut self.row_labels[row]);
        }
        self.tableau.pivot(row, column)
    }
}

impl Polyhedron {
    /// The range of `objective` over the rational points; `None` if there are none.
    pub fn rational_range(&self, objective: &Row) -> Result<Option<Range>> {
        Simplex::new(self)?.map(|mut simplex| simplex.range(objective)).transpose()
    }

    /// Is it bounded for all values of its first `fixed` variables?
    pub(crate) fn is_bounded_given(&self, fixed: usize) -> Result<bool> {
        let mut cone = self.clone();
        for row in cone.rows_mut() {
            row.coefficients[..fixed].fill(Int::ZERO);
            row.constant = Int::ZERO;
        }
        let Some(mut rays) = Simplex::new(&cone)? else { return Ok(true) };
        for variable in fixed..self.variables {
            if !matches!(rays.range(&Row::variable(self.variables, variable))?, (Some(_), Some(_))) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
