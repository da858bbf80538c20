//! The exact integer shadow of a piece.
//!
//! Hidden variables go by the cheapest exact means: an equality, Fourier-Motzkin elimination where Pugh's condition
//! makes it exact, or the same after rounding the bounds of one side into floors. Only variables that bound one
//! another with steep coefficients need the parametric solver, which splits the piece.

use super::parametric;
use super::polyhedron::Shadow;
use super::quantified::Quantified;
use super::{Piece, Row};
use crate::poly::{Int, Result};

/// An elimination that leaves more inequalities than this is followed by a search for redundant ones.
const MOST_UNCHECKED_ROWS: usize = 24;

/// Disjoint pieces over the variables `kept`, in that order.
pub(crate) fn project(piece: &Piece, kept: &[usize]) -> Result<Vec<Piece>> {
    let mut problem = Quantified::new(piece, kept);
    let mut shadows = if problem.eliminate_hidden()? {
        vec![problem.take_known_rows()]
    } else {
        parametric::solve(problem)?.into_iter().map(|leaf| leaf.domain).collect()
    };
    for shadow in &mut shadows {
        shadow.normalise()?;
    }
    Ok(shadows)
}

/// A piece that contains this one and has no floor of `variable`.
pub(crate) fn relax(piece: &Piece, variable: usize) -> Result<Piece> {
    let mut relaxed = piece.clone();
    let mut dependent = vec![variable];
    for (position, floor) in (piece.visible()..).zip(&piece.floors) {
        if dependent.iter().any(|&other| floor.numerator.involves(other)) {
            dependent.push(position);
            relaxed.rows.inequalities.extend(floor.definition(position));
        }
    }
    for &floor in dependent[1..].iter().rev() {
        relaxed.rows.eliminate(floor)?;
        relaxed.rows.tighten()?;
    }
    relaxed.drop_unused_floors();
    relaxed.normalise()?;
    Ok(relaxed)
}

impl Quantified {
    /// `false` if some hidden variables are left.
    fn eliminate_hidden(&mut self) -> Result<bool> {
        loop {
            while self.eliminate_by_equality()? {}
            let equalities = self.rows.equalities.len();
            self.rows.tighten()?;
            if self.rows.equalities.len() > equalities || self.equality_with_hidden().is_some() {
                continue;
            }
            let hidden = self.first_hidden()..self.rows.variables;
            let mut steps: Vec<_> = hidden.filter_map(|variable| self.rows.elimination_of(variable)).collect();
            steps.sort();
            let Some(best) = steps.first() else { return Ok(true) };
            if !best.is_inexact {
                self.rows.combine_bounds(best.variable, Shadow::Real)?;
                if best.growth > 0 && self.rows.inequalities.len() > MOST_UNCHECKED_ROWS {
                    self.rows.tighten()?;
                    self.rows.remove_redundant()?;
                }
            } else if !steps.iter().any(|step| self.recognise_floor(step.variable))
                && !steps.iter().any(|step| self.round_bounds(step.variable, -1) || self.round_bounds(step.variable, 1))
            {
                return Ok(false);
            }
        }
    }

    /// The position of an equality on hidden variables, with a unit coefficient if possible.
    fn equality_with_hidden(&self) -> Option<usize> {
        let first = self.first_hidden();
        let with = |test: fn(&Int) -> bool| {
            self.rows.equalities.iter().position(|row| row.coefficients[first..].iter().any(test))
        };
        with(Int::is_unit).or_else(|| with(|coefficient| !coefficient.is_zero()))
    }

    fn eliminate_by_equality(&mut self) -> Result<bool> {
        let Some(position) = self.equality_with_hidden() else { return Ok(false) };
        let mut equality = self.rows.equalities.swap_remove(position);
        equality.reduce_as_equality();
        let Some(variable) = self.rows.isolate(&mut equality, self.first_hidden())? else { return Ok(false) };
        self.rows.cancel(variable, &equality);
        let stride = equality.coefficients[variable].abs();
        if !stride.is_one() {
            // `e + a x = 0` leaves "a divides e".
            let mut multiple = self.known_part(&equality);
            if multiple.last_involved().is_some_and(|last| multiple.coefficients[last].is_negative()) {
                multiple.negate();
            }
            let floor = self.add_floor(multiple.clone(), stride.clone());
            multiple.coefficients.resize(self.rows.variables, Int::ZERO);
            multiple.coefficients[floor] -= stride;
            self.rows.equalities.push(multiple);
        }
        Ok(true)
    }

    fn hides_only(&self, row: &Row, variable: usize) -> bool {
        row.involved().filter(|&other| other >= self.first_hidden()).eq([variable])
    }

    /// Where two bounds leave room for at most one value of `variable`, that value is a floor.
    pub(super) fn recognise_floor(&mut self, variable: usize) -> bool {
        let rows = &self.rows.inequalities;
        let is_tight = |upper: &&Row| {
            let step = -&upper.coefficients[variable];
            step.is_positive()
                && self.hides_only(upper, variable)
                && rows.iter().any(|lower| lower.opposes(upper) && &lower.constant + &upper.constant < step)
        };
        let Some(upper) = rows.iter().find(is_tight) else { return false };
        let rounded = self.rounded(&upper.clone(), variable);
        self.rows.equalities.push(rounded);
        true
    }

    /// Gives the bounds of one side unit coefficients, if none of the steep ones involves another hidden variable.
    fn round_bounds(&mut self, variable: usize, side: i64) -> bool {
        let is_steep = |row: &Row| row.coefficients[variable].sign() == side && !row.coefficients[variable].is_unit();
        let steep =
            Vec::from_iter((0..self.rows.inequalities.len()).filter(|&row| is_steep(&self.rows.inequalities[row])));
        if !steep.iter().all(|&row| self.hides_only(&self.rows.inequalities[row], variable)) {
            return false;
        }
        let offset = variable - self.first_hidden();
        for position in steep {
            let row = self.rows.inequalities[position].clone();
            self.rows.inequalities[position] = self.rounded(&row, self.first_hidden() + offset);
        }
        true
    }

    /// `e ± a x` as `floor(e/a) ± x`, which is negative for the same integers.
    fn rounded(&mut self, bound: &Row, variable: usize) -> Row {
        let (coefficient, offset) = (&bound.coefficients[variable], variable - self.first_hidden());
        let floor = self.add_floor(self.known_part(bound), coefficient.abs());
        let mut row = Row::variable(self.rows.variables, floor);
        row.coefficients[self.first_hidden() + offset] = coefficient.sign().into();
        row
    }
}
