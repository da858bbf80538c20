//! A linear expression over numbered variables.

use crate::poly::{Aff, Int};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    pub coefficients: Vec<Int>,
    pub constant: Int,
}

impl Row {
    pub fn zero(variables: usize) -> Row {
        Row { coefficients: std::iter::repeat_with(|| Int::ZERO).take(variables).collect(), constant: Int::ZERO }
    }

    pub fn variable(variables: usize, variable: usize) -> Row {
        let mut row = Row::zero(variables);
        row.coefficients[variable] = Int::ONE;
        row
    }

    #[inline(always)]
    pub fn involves(&self, variable: usize) -> bool {
        !self.coefficients[variable].is_zero()
    }

    /// The variables with a coefficient other than zero, in order.
    pub fn involved(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.coefficients.len()).filter(|&variable| self.involves(variable))
    }

    pub fn last_involved(&self) -> Option<usize> {
        self.coefficients.iter().rposition(|coefficient| !coefficient.is_zero())
    }

    /// The value where the first variables have `values` and the others are zero.
    pub fn evaluate(&self, values: &[Int]) -> Int {
        let mut sum = self.constant.clone();
        for (factor, value) in self.coefficients.iter().zip(values) {
            sum.add_product(factor, value);
        }
        sum
    }

    pub fn negated(&self) -> Row {
        let mut row = self.clone();
        row.negate();
        row
    }

    pub fn negate(&mut self) {
        self.change_entries(&|entry| -entry);
    }

    pub fn plus(mut self, constant: impl Into<Int>) -> Row {
        self.constant += constant.into();
        self
    }

    /// The inequality that holds of exactly the integer points where this one fails.
    pub fn complement(&self) -> Row {
        self.negated().plus(-1)
    }

    /// Are its coefficients the negatives of the other's?
    pub fn opposes(&self, other: &Row) -> bool {
        self.coefficients.iter().zip(&other.coefficients).all(|(a, b)| a.is_negative_of(b))
    }

    /// As inequalities: is `other` parallel to this one and no stronger?
    pub(super) fn plainly_implies(&self, other: &Row) -> bool {
        self.constant <= other.constant && self.coefficients == other.coefficients
    }

    /// `self = own_factor * self + factor * other`
    pub fn scale_and_add(&mut self, own_factor: &Int, other: &Row, factor: &Int) {
        if !own_factor.is_one() {
            self.change_entries(&|entry| entry * own_factor);
        }
        self.add_multiple(other, factor);
    }

    /// `other` may be shorter.
    pub fn add_multiple(&mut self, other: &Row, factor: &Int) {
        for (entry, added) in self.coefficients.iter_mut().zip(&other.coefficients) {
            if !added.is_zero() {
                entry.add_product(added, factor);
            }
        }
        self.constant.add_product(&other.constant, factor);
    }

    /// Makes the coefficient of `variable` zero with a multiple of `equality`. Keeps the sign of the row's value.
    #[inline]
    pub fn cancel(&mut self, variable: usize, equality: &Row) {
        if self.involves(variable) {
            let (own, theirs) = (&self.coefficients[variable], &equality.coefficients[variable]);
            let common = theirs.gcd(own);
            let factor = own.trunc_div(&common) * -theirs.sign();
            self.scale_and_add(&theirs.abs().trunc_div(&common), equality, &factor);
        }
    }

    /// Replaces `variable` by `value`.
    pub fn substitute(&mut self, variable: usize, value: &Row) {
        let factor = std::mem::take(&mut self.coefficients[variable]);
        if !factor.is_zero() {
            self.add_multiple(value, &factor);
        }
    }

    /// One step of Euclid's algorithm on the coefficients of the variables that are free. It gives the variable with
    /// the smallest, and unless that is the only one, what to substitute for it so that the others become smaller still.
    pub fn euclid_step(&self, is_free: &dyn Fn(usize) -> bool) -> Option<(usize, Option<Row>)> {
        let free = Vec::from_iter(self.involved().filter(|&variable| is_free(variable)));
        let pivot = *free.iter().rev().min_by_key(|&&variable| self.coefficients[variable].abs())?;
        let value = (free.len() > 1).then(|| {
            let mut value = Row::variable(self.coefficients.len(), pivot);
            for &other in free.iter().filter(|&&other| other != pivot) {
                value.coefficients[other] = -self.coefficients[other].floor_div(&self.coefficients[pivot]);
            }
            value
        });
        Some((pivot, value))
    }

    /// The two inequalities that make `variable` the floor of this row over `divisor`.
    pub fn floor_bounds(mut self, variable: usize, divisor: &Int) -> [Row; 2] {
        self.coefficients[variable] -= divisor;
        [self.negated().plus(divisor - 1), self]
    }

    /// Zero for a constant row.
    #[inline]
    pub fn coefficient_gcd(&self) -> Int {
        if self.coefficients.iter().any(Int::is_unit) {
            return Int::ONE;
        }
        self.coefficients.iter().fold(Int::ZERO, |common, coefficient| coefficient.gcd(&common))
    }

    /// Divides an equality by the gcd of its coefficients; `false` if it has no integer solution.
    pub(super) fn reduce_as_equality(&mut self) -> bool {
        let common = self.coefficient_gcd();
        if common.is_zero() || common.is_one() {
            return common.is_one() || self.constant.is_zero();
        }
        let is_solvable = self.constant.is_multiple_of(&common);
        self.divide_rounding_down(&common);
        is_solvable
    }

    /// The row with the first variables replaced by `variables`, and the others left out.
    pub(super) fn to_aff(&self, variables: &[Aff]) -> Aff {
        let mut sum = Aff::constant(&self.constant);
        for (factor, variable) in self.coefficients.iter().zip(variables) {
            if !factor.is_zero() {
                sum = sum.plus_multiple(variable, factor);
            }
        }
        sum
    }

    pub fn divide_rounding_down(&mut self, divisor: &Int) {
        self.change_entries(&|entry| entry.floor_div(divisor));
    }

    /// The row over `variables` variables in which variable `k` has become `places[k]`.
    pub(super) fn moved(&self, variables: usize, places: &[usize]) -> Row {
        let mut row = Row::zero(variables);
        for (coefficient, &place) in self.coefficients.iter().zip(places) {
            if !coefficient.is_zero() {
                row.coefficients[place].add_product(coefficient, &Int::ONE);
            }
        }
        row.constant = self.constant.clone();
        row
    }

    /// Linear in the coefficients, so that parallel rows hash alike and opposite rows to opposite numbers.
    #[inline]
    pub(super) fn direction_hash(&self) -> i64 {
        const ODD_MULTIPLIER: i64 = 0x2545_F491_4F6C_DD1D;
        self.coefficients.iter().fold(0, |hash: i64, coefficient| {
            let word = coefficient.to_i64().filter(|&word| word != i64::MIN).unwrap_or(0);
            hash.wrapping_mul(ODD_MULTIPLIER).wrapping_add(word)
        })
    }

    /// The coefficients, then the constant.
    pub(super) fn entries(&self) -> impl Iterator<Item = &Int> {
        self.coefficients.iter().chain([&self.constant])
    }

    /// Applies `change` to the coefficients and the constant. Rows are sparse, so it passes over the zeros.
    pub(super) fn change_entries(&mut self, change: &dyn Fn(&Int) -> Int) {
        for entry in &mut self.coefficients {
            if !entry.is_zero() {
                *entry = change(entry);
            }
        }
        self.constant = change(&self.constant);
    }
}
