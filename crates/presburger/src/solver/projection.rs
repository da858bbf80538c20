//! Projection, or quantifier elimination: the values of some variables for which the others have an integer solution.
//!
//! # Terms
//!
//! - The **existential** variables are those to be eliminated. The **known** variables are those that are kept, and
//!   floors of them.
//! - The **shadow** is the result. Unlike the real shadow of Fourier-Motzkin elimination, it has a point only where
//!   there is an integer point above it. `feasibility` defines those terms, and when such an elimination is exact.
//! - To **round** a bound `a x <= e` is to write it as `x <= floor(e/a)`. Both hold for the same integers, but the
//!   second has a unit coefficient. It needs a new local variable, so `e` may involve only known variables.
//!
//! # Method
//!
//! Each existential variable is eliminated by the cheapest of these means that applies:
//!
//! 1. An equality is solved for it. If that is `a x = e`, the condition that `a` divides `e` remains.
//! 2. Fourier-Motzkin elimination is used if it is exact.
//! 3. The bounds on one side are rounded, which makes Fourier-Motzkin elimination exact.
//! 4. If existential variables bound each other with non-unit coefficients, `parametric` looks for their minimum. The
//!    shadow is the union of the contexts in which there is one. Only this step splits a basic set into several.
//!
//! # Example
//!
//! Eliminate `x`, `y` and `z` from `i <= x <= z <= n and z = 2y`.
//!
//! 1. The equality gives `z`, and leaves `i <= x <= 2y <= n`.
//! 2. The bounds of `x` have unit coefficients, so its elimination is exact and leaves `i <= 2y <= n`.
//! 3. The real shadow of that is `i <= n`, which is too large: there is no `y` for `i = n = 1`. Rounding the upper
//!    bound gives `y <= floor(n/2)`. Now the elimination is exact, and the shadow is `i <= 2 floor(n/2)`.

use super::parametric;
use super::polyhedron::Shadow;
use super::quantified::Quantified;
use super::{BasicSet, Row};
use crate::{Int, Result};

/// An elimination that leaves more inequalities than this is followed by a search for redundant ones.
const MAX_UNCHECKED_ROWS: usize = 24;

/// Returns the shadow on the variables `kept`, in that order, as disjoint basic sets.
pub(crate) fn project(basic_set: &BasicSet, kept: &[usize]) -> Result<Vec<BasicSet>> {
    let mut problem = Quantified::new(basic_set, kept);
    let mut shadows = if problem.eliminate_existentials()? {
        vec![problem.take_known_rows()]
    } else {
        parametric::solve(problem)?.into_iter().map(|leaf| leaf.domain).collect()
    };
    for shadow in &mut shadows {
        shadow.normalise()?;
    }
    Ok(shadows)
}

/// Returns a superset in which no local variable depends on `variable`. Those that did are eliminated over the
/// rationals.
pub(crate) fn remove_locals_involving(basic_set: &BasicSet, variable: usize) -> Result<BasicSet> {
    let mut relaxed = basic_set.clone();
    let mut dependent = vec![variable];
    for (position, local) in (basic_set.visible()..).zip(&basic_set.locals) {
        if dependent.iter().any(|&other| local.numerator.involves(other)) {
            dependent.push(position);
            relaxed.rows.inequalities.extend(local.definition(position));
        }
    }
    for &local in dependent[1..].iter().rev() {
        relaxed.rows.eliminate(local)?;
        relaxed.rows.tighten()?;
    }
    relaxed.drop_unused_locals();
    relaxed.normalise()?;
    Ok(relaxed)
}

impl Quantified {
    /// Applies the first three means of elimination. Returns `false` if some existential variables are left.
    fn eliminate_existentials(&mut self) -> Result<bool> {
        loop {
            while self.eliminate_by_equality()? {}
            let equalities = self.rows.equalities.len();
            self.rows.tighten()?;
            if self.rows.equalities.len() > equalities || self.equality_with_existential().is_some() {
                continue;
            }
            let existential = self.first_existential()..self.rows.variables;
            let mut steps: Vec<_> = existential.filter_map(|variable| self.rows.elimination_of(variable)).collect();
            steps.sort();
            let Some(best) = steps.first() else { return Ok(true) };
            if !best.is_inexact {
                self.rows.fourier_motzkin(best.variable, Shadow::Real)?;
                if best.growth > 0 && self.rows.inequalities.len() > MAX_UNCHECKED_ROWS {
                    self.rows.tighten()?;
                    self.rows.remove_redundant()?;
                }
            } else if !steps.iter().any(|step| self.recognise_floor(step.variable))
                && !steps.iter().any(|step| self.round_bounds(step.variable, -1) || self.round_bounds(step.variable, 1))
                && !self.recognise_combined_floor()
            {
                return Ok(false);
            }
        }
    }

    /// Returns the position of an equality that involves an existential variable, with a unit coefficient if possible.
    fn equality_with_existential(&self) -> Option<usize> {
        let first = self.first_existential();
        let with = |test: fn(&Int) -> bool| {
            self.rows.equalities.iter().position(|row| row.coefficients[first..].iter().any(test))
        };
        with(Int::is_unit).or_else(|| with(|coefficient| !coefficient.is_zero()))
    }

    /// Eliminates one existential variable with an equality. Returns `false` if no equality involves one.
    fn eliminate_by_equality(&mut self) -> Result<bool> {
        let Some(position) = self.equality_with_existential() else { return Ok(false) };
        let mut equality = self.rows.equalities.swap_remove(position);
        equality.reduce_as_equality();
        let Some(variable) = self.rows.isolate(&mut equality, self.first_existential())? else { return Ok(false) };
        self.rows.cancel(variable, &equality);
        let stride = equality.coefficients[variable].abs();
        if !stride.is_one() {
            // The equality `e + a x = 0` has a solution if `a` divides `e`, which is written `e - a floor(e/a) = 0`.
            let mut multiple = self.known_part(&equality);
            if multiple.last_involved().is_some_and(|last| multiple.coefficients[last].is_negative()) {
                multiple.negate();
            }
            let local = self.add_local(multiple.clone(), stride.clone());
            multiple.coefficients.resize(self.rows.variables, Int::ZERO);
            multiple.coefficients[local] -= stride;
            self.rows.equalities.push(multiple);
        }
        Ok(true)
    }

    /// Tells whether `variable` is the only existential variable in `row`.
    fn has_one_existential(&self, row: &Row, variable: usize) -> bool {
        row.involved().filter(|&other| other >= self.first_existential()).eq([variable])
    }

    /// Looks for bounds `e - a < a x <= e`, or tighter ones, which leave `variable` no value but `floor(e/a)`. Adds
    /// that equality and returns `true` if it finds them.
    pub(super) fn recognise_floor(&mut self, variable: usize) -> bool {
        let rows = &self.rows.inequalities;
        let is_tight = |upper: &&Row| {
            let step = -&upper.coefficients[variable];
            step.is_positive()
                && self.has_one_existential(upper, variable)
                && rows.iter().any(|lower| lower.opposes(upper) && &lower.constant + &upper.constant < step)
        };
        let Some(upper) = rows.iter().find(is_tight) else { return false };
        let rounded = self.rounded(&upper.clone(), variable);
        self.rows.equalities.push(rounded);
        true
    }

    /// Does the same for a combination `y` of existential variables: `0 <= e + a y < a` leaves only `y = -floor(e/a)`.
    fn recognise_combined_floor(&mut self) -> bool {
        let (rows, first) = (&self.rows.inequalities, self.first_existential());
        let tight = rows.iter().find_map(|row| {
            let step = row.coefficients[first..].iter().fold(Int::ZERO, |common, coefficient| common.gcd(coefficient));
            let is_tight = |other: &Row| other.opposes(row) && &other.constant + &row.constant < step;
            (step > Int::ONE && rows.iter().any(is_tight)).then(|| (row.clone(), step))
        });
        let Some((bound, step)) = tight else { return false };
        let local = self.add_local(self.known_part(&bound), step.clone());
        let mut equality = Row::variable(self.rows.variables, local);
        for (own, coefficient) in
            equality.coefficients[self.first_existential()..].iter_mut().zip(&bound.coefficients[first..])
        {
            *own = coefficient.floor_div(&step);
        }
        self.rows.equalities.push(equality);
        true
    }

    /// Rounds the lower bounds (`side` 1) or the upper bounds (`side` -1) of `variable` that have non-unit
    /// coefficients. Returns `false` and changes nothing if one of them involves another existential variable.
    fn round_bounds(&mut self, variable: usize, side: i64) -> bool {
        let is_non_unit =
            |row: &Row| row.coefficients[variable].sign() == side && !row.coefficients[variable].is_unit();
        let non_unit =
            Vec::from_iter((0..self.rows.inequalities.len()).filter(|&row| is_non_unit(&self.rows.inequalities[row])));
        if !non_unit.iter().all(|&row| self.has_one_existential(&self.rows.inequalities[row], variable)) {
            return false;
        }
        let offset = variable - self.first_existential();
        for position in non_unit {
            let row = self.rows.inequalities[position].clone();
            self.rows.inequalities[position] = self.rounded(&row, self.first_existential() + offset);
        }
        true
    }

    /// Returns the bound `e ± a x >= 0` in the form `floor(e/a) ± x >= 0`.
    fn rounded(&mut self, bound: &Row, variable: usize) -> Row {
        let (coefficient, offset) = (&bound.coefficients[variable], variable - self.first_existential());
        let local = self.add_local(self.known_part(bound), coefficient.abs());
        let mut row = Row::variable(self.rows.variables, local);
        row.coefficients[self.first_existential() + offset] = coefficient.sign().into();
        row
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::Local;
    use crate::solver::test_support::{polyhedron, row};

    #[test]
    fn the_example_leaves_one_inequality_on_a_floor() -> Result<()> {
        // The variables are i, n, x, y and z.
        let mut rows = polyhedron(&[[-1, 0, 1, 0, 0, 0], [0, 0, -1, 0, 1, 0], [0, 1, 0, 0, -1, 0]]);
        rows.equalities.push(row(&[0, 0, 0, 2, -1, 0]));
        let shadows = project(&BasicSet { locals: Vec::new(), rows }, &[0, 1])?;
        let half_of_n = Local { numerator: row(&[0, 1, 0, 0]), denominator: 2.into() };
        assert_eq!(shadows, [BasicSet { locals: vec![half_of_n], rows: polyhedron(&[[-1, 0, 2, 0]]) }]);
        Ok(())
    }
}
