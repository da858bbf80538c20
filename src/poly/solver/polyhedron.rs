//! Conjunctions of linear constraints on integer variables, as dense rows.

use super::Row;
use crate::poly::budget::spend;
use crate::poly::{Int, Result};

/// The integer points where every equality is zero and no inequality is negative.
/// Its emptiness and optima are in `feasibility` and `simplex`.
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

    /// The polyhedron over `variables` variables in which variable `k` has become `places[k]`.
    pub(super) fn moved(&self, variables: usize, places: &[usize]) -> Polyhedron {
        let moved = |rows: &[Row]| rows.iter().map(|row| row.moved(variables, places)).collect();
        Polyhedron { variables, equalities: moved(&self.equalities), inequalities: moved(&self.inequalities) }
    }

    /// The inequalities, and each equality as two.
    pub fn half_spaces(&self) -> Vec<Row> {
        let halves = self.equalities.iter().flat_map(|row| [row.clone(), row.negated()]);
        halves.chain(self.inequalities.iter().cloned()).collect()
    }

    /// The cheap clean-up: divides rows by their gcd, rounding inequalities down; drops the trivial ones and the weaker
    /// of two parallel ones; turns two opposite ones into an equality. `false` if it finds that there is no point.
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

    fn merge_parallel_rows(&mut self) -> bool {
        let rows = &mut self.inequalities;
        let mut directions: Vec<i64> = Vec::with_capacity(rows.len());
        while directions.len() < rows.len() {
            let next = directions.len();
            let direction = rows[next].direction_hash();
            match (0..next).find(|&k| directions[k] == direction && rows[k].coefficients == rows[next].coefficients) {
                Some(twin) => {
                    let constant = rows.swap_remove(next).constant;
                    if constant < rows[twin].constant {
                        rows[twin].constant = constant;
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

    /// Changes the variables from `first` on, unimodularly, until one of them can be solved for in `equality` or is
    /// the only one left, and returns it. `equality` is not among the rows.
    pub(super) fn isolate(&mut self, equality: &mut Row, first: usize) -> Result<Option<usize>> {
        loop {
            if let Some(offset) = equality.coefficients[first..].iter().rposition(Int::is_unit) {
                return Ok(Some(first + offset));
            }
            let Some((pivot, value)) = equality.euclid_step(&|variable| variable >= first) else { return Ok(None) };
            let Some(value) = value else { return Ok(Some(pivot)) };
            spend(value.involved().count() - 1 + self.inequalities.len())?;
            equality.substitute(pivot, &value);
            self.substitute(pivot, &value);
        }
    }

    /// Replaces `variable` by `value` in every row.
    pub fn substitute(&mut self, variable: usize, value: &Row) {
        self.rows_mut().for_each(|row| row.substitute(variable, value));
    }

    /// Leaves `variable` unconstrained by Fourier-Motzkin elimination. The result holds the shadow of every integer
    /// point, and possibly more.
    pub fn eliminate(&mut self, variable: usize) -> Result<()> {
        match self.equalities.iter().position(|row| row.involves(variable)) {
            Some(position) => {
                let equality = self.equalities.swap_remove(position);
                self.cancel(variable, &equality);
                Ok(())
            }
            None => self.combine_bounds(variable, Shadow::Real),
        }
    }

    /// Replaces the inequalities on `variable` by the combinations of its lower with its upper bounds.
    pub(super) fn combine_bounds(&mut self, variable: usize, shadow: Shadow) -> Result<()> {
        let bounds: Vec<Row> = self.inequalities.extract_if(.., |row| row.involves(variable)).collect();
        let side = |sign| bounds.iter().filter(move |row| row.coefficients[variable].sign() == sign);
        spend(bounds.len() + 4 * side(1).count() * side(-1).count())?;
        for lower in side(1) {
            self.inequalities.extend(side(-1).map(|upper| shadow.of(lower, upper, variable)));
        }
        Ok(())
    }

    /// What eliminating `variable` from the inequalities would do; `None` if none involves it.
    pub(super) fn elimination_of(&self, variable: usize) -> Option<Elimination> {
        let (mut bounds, mut steep) = ([0, 0], [false, false]);
        for coefficient in self.inequalities.iter().map(|row| &row.coefficients[variable]) {
            if !coefficient.is_zero() {
                let side = usize::from(coefficient.is_negative());
                bounds[side] += 1;
                steep[side] |= !coefficient.is_unit();
            }
        }
        let is_inexact = steep[0] && steep[1] && !self.steep_bounds_always_enclose_an_integer(variable);
        let growth = bounds[0] * bounds[1] - bounds[0] - bounds[1];
        (bounds != [0, 0]).then_some(Elimination { is_inexact, growth, variable })
    }

    fn steep_bounds_always_enclose_an_integer(&self, variable: usize) -> bool {
        let steep = |sign| {
            let is_steep =
                move |row: &&Row| row.coefficients[variable].sign() == sign && !row.coefficients[variable].is_unit();
            self.inequalities.iter().filter(is_steep)
        };
        steep(1).all(|lower| {
            steep(-1).all(|upper| {
                lower.opposes(upper) && &lower.constant + &upper.constant + 1 >= lower.coefficients[variable]
            })
        })
    }
}

/// Ordered from the most to the least attractive.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Elimination {
    /// The real shadow may hold integer points with no integer point above them.
    pub is_inexact: bool,
    /// The change in the number of inequalities.
    pub growth: isize,
    pub variable: usize,
}

/// The two shadows of Pugh's Omega test: the real one holds the exact shadow, which holds the dark one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shadow {
    Real,
    Dark,
}

impl Shadow {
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
