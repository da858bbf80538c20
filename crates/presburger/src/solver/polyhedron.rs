//! Conjunctions of linear constraints on integer variables, and the elementary steps that simplify them.
//!
//! `feasibility` defines the terms of elimination that are used here.

use super::row::{EuclidStep, Row};
use crate::budget::spend;
use crate::{Int, Result};

/// The integer points at which every equality is zero and no inequality is negative.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Polyhedron {
    pub variables: usize,
    pub equalities: Vec<Row>,
    pub inequalities: Vec<Row>,
}

impl Polyhedron {
    pub fn universe(variables: usize) -> Polyhedron {
        Polyhedron { variables, equalities: Vec::new(), inequalities: Vec::new() }
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.equalities.iter().chain(&self.inequalities)
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut Row> {
        self.equalities.iter_mut().chain(&mut self.inequalities)
    }

    /// Adds an unconstrained last variable and returns its position.
    pub fn add_variable(&mut self) -> usize {
        self.rows_mut().for_each(|row| row.coefficients.push(Int::ZERO));
        self.variables += 1;
        self.variables - 1
    }

    pub(super) fn append(&mut self, mut other: Polyhedron) {
        self.equalities.append(&mut other.equalities);
        self.inequalities.append(&mut other.inequalities);
    }

    pub(super) fn and(mut self, other: &Polyhedron) -> Polyhedron {
        self.append(other.clone());
        self
    }

    pub(super) fn with_inequality(&self, extra: Row) -> Polyhedron {
        let inequalities = self.inequalities.iter().cloned().chain([extra]).collect();
        Polyhedron { variables: self.variables, equalities: self.equalities.clone(), inequalities }
    }

    /// Returns the polyhedron over `variables` variables in which variable `k` has become `places[k]`.
    pub(super) fn moved(&self, variables: usize, places: &[usize]) -> Polyhedron {
        let moved = |rows: &[Row]| rows.iter().map(|row| row.moved(variables, places)).collect();
        Polyhedron { variables, equalities: moved(&self.equalities), inequalities: moved(&self.inequalities) }
    }

    /// Returns all constraints as inequalities. Each equality gives two.
    pub fn half_spaces(&self) -> Vec<Row> {
        let halves = self.equalities.iter().flat_map(|row| [row.clone(), row.negated()]);
        halves.chain(self.inequalities.iter().cloned()).collect()
    }

    /// Simplifies the constraints one or two at a time, and returns `false` if that shows the polyhedron to be empty.
    ///
    /// Each row is divided by the gcd of its coefficients, so that `2x >= 1` becomes `x >= 1`. Constant rows are
    /// dropped, and so is the weaker of two parallel inequalities. Two opposite ones that leave no gap become an
    /// equality.
    pub fn tighten(&mut self) -> Result<bool> {
        let rows = self.equalities.len() + self.inequalities.len();
        spend(1 + rows + rows * rows / 64)?;
        let mut is_possible = true;
        self.equalities.retain_mut(|row| {
            is_possible &= row.reduce_as_equality();
            row.last_involved().is_some()
        });
        self.inequalities.retain_mut(|row| {
            let common = row.coefficient_gcd();
            if common.is_zero() {
                is_possible &= !row.constant.is_negative();
            } else if !common.is_one() {
                row.divide_rounding_down(&common);
            }
            !common.is_zero()
        });
        Ok(is_possible && self.merge_parallel_rows())
    }

    /// Does the part of `tighten` that compares two inequalities. Returns `false` if two contradict each other.
    fn merge_parallel_rows(&mut self) -> bool {
        let rows = &mut self.inequalities;
        let mut directions: Vec<i64> = Vec::with_capacity(rows.len());
        while directions.len() < rows.len() {
            let next = directions.len();
            let direction = rows[next].direction_hash();
            match (0..next).find(|&k| directions[k] == direction && rows[k].coefficients == rows[next].coefficients) {
                Some(parallel) => {
                    let constant = rows.swap_remove(next).constant;
                    if constant < rows[parallel].constant {
                        rows[parallel].constant = constant;
                    }
                }
                None => directions.push(direction),
            }
        }
        let mut current = 0;
        while current < rows.len() {
            let backwards = directions[current].wrapping_neg();
            let opposite =
                (current + 1..rows.len()).find(|&k| directions[k] == backwards && rows[k].opposes(&rows[current]));
            match opposite.map(|other| (other, (&rows[other].constant + &rows[current].constant).sign())) {
                Some((_, -1)) => return false,
                Some((other, 0)) => {
                    rows.swap_remove(other);
                    directions.swap_remove(other);
                    self.equalities.push(rows.swap_remove(current));
                    directions.swap_remove(current);
                }
                _ => current += 1,
            }
        }
        true
    }

    /// Removes `variable` from every row by adding multiples of `equality`, which must involve it.
    pub fn cancel(&mut self, variable: usize, equality: &Row) {
        self.rows_mut().for_each(|row| row.cancel(variable, equality));
    }

    /// Changes the variables from `first` on by Euclid's algorithm, until one has a unit coefficient in `equality` or
    /// is the only one left in it, and returns that one. Returns `None` if `equality` involves none of them. It must
    /// not be one of the polyhedron's own rows.
    pub(super) fn isolate(&mut self, equality: &mut Row, first: usize) -> Result<Option<usize>> {
        loop {
            if let Some(offset) = equality.coefficients[first..].iter().rposition(Int::is_unit) {
                return Ok(Some(first + offset));
            }
            let (pivot, value) = match equality.euclid_step(&|variable| variable >= first) {
                None => return Ok(None),
                Some(EuclidStep::Done { pivot }) => return Ok(Some(pivot)),
                Some(EuclidStep::Substitute { pivot, value }) => (pivot, value),
            };
            spend(value.involved().count() - 1 + self.inequalities.len())?;
            equality.substitute(pivot, &value);
            self.substitute(pivot, &value);
        }
    }

    /// Replaces `variable` by `value` in every row.
    pub fn substitute(&mut self, variable: usize, value: &Row) {
        self.rows_mut().for_each(|row| row.substitute(variable, value));
    }

    /// Eliminates `variable` over the rationals, so that no row involves it. The result contains the projection of
    /// every integer point, and possibly more.
    pub fn eliminate(&mut self, variable: usize) -> Result<()> {
        match self.equalities.iter().position(|row| row.involves(variable)) {
            Some(position) => {
                let equality = self.equalities.swap_remove(position);
                self.cancel(variable, &equality);
                Ok(())
            }
            None => self.fourier_motzkin(variable, Shadow::Real),
        }
    }

    /// Replaces the inequalities on `variable` by the combinations of its lower with its upper bounds.
    pub(super) fn fourier_motzkin(&mut self, variable: usize, shadow: Shadow) -> Result<()> {
        let bounds: Vec<Row> = self.inequalities.extract_if(.., |row| row.involves(variable)).collect();
        let side = |sign| bounds.iter().filter(move |row| row.coefficients[variable].sign() == sign);
        spend(bounds.len() + 4 * side(1).count() * side(-1).count())?;
        for lower in side(1) {
            self.inequalities.extend(side(-1).map(|upper| shadow.of(lower, upper, variable)));
        }
        Ok(())
    }

    /// Predicts what Fourier-Motzkin elimination of `variable` would do. Returns `None` if no inequality involves it.
    pub(super) fn elimination_of(&self, variable: usize) -> Option<Elimination> {
        let (mut bounds, mut non_unit) = ([0, 0], [false, false]);
        for coefficient in self.inequalities.iter().map(|row| &row.coefficients[variable]) {
            if !coefficient.is_zero() {
                let side = usize::from(coefficient.is_negative());
                bounds[side] += 1;
                non_unit[side] |= !coefficient.is_unit();
            }
        }
        let is_inexact = non_unit[0] && non_unit[1] && !self.non_unit_bounds_enclose_an_integer(variable);
        let growth = bounds[0] * bounds[1] - bounds[0] - bounds[1];
        (bounds != [0, 0]).then_some(Elimination { is_inexact, growth, variable })
    }

    /// Tells whether each pair of non-unit bounds has the form `e <= a x <= e + w` with `w >= a - 1`, as the definition
    /// of a floor does. Such a range always holds a multiple of `a`, so the elimination is exact.
    fn non_unit_bounds_enclose_an_integer(&self, variable: usize) -> bool {
        let non_unit = |sign| {
            let is_non_unit =
                move |row: &&Row| row.coefficients[variable].sign() == sign && !row.coefficients[variable].is_unit();
            self.inequalities.iter().filter(is_non_unit)
        };
        non_unit(1).all(|lower| {
            non_unit(-1).all(|upper| {
                lower.opposes(upper) && &lower.constant + &upper.constant + 1 >= lower.coefficients[variable]
            })
        })
    }
}

/// The cost of eliminating one variable. The derived order puts the best elimination first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Elimination {
    /// The real shadow may hold integer points with no integer point above them.
    pub is_inexact: bool,
    /// The change in the number of inequalities.
    pub growth: isize,
    pub variable: usize,
}

/// The two shadows of the Omega test. The real shadow contains the exact projection, which contains the dark shadow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shadow {
    Real,
    Dark,
}

impl Shadow {
    /// Returns the inequality that a lower and an upper bound on `variable` contribute to this shadow.
    fn of(self, lower: &Row, upper: &Row, variable: usize) -> Row {
        let (a, b) = (&lower.coefficients[variable], -&upper.coefficients[variable]);
        let mut row = lower.clone();
        row.scale_and_add(&b, upper, a);
        if self == Shadow::Dark {
            row.constant -= (a - 1) * (b - 1);
        }
        row
    }
}
