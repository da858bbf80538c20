//! Linear expressions over numbered variables, stored densely.

use crate::{Aff, Int};

/// The expression `coefficients · variables + constant`. As an inequality it says that this is not negative, and as an
/// equality that it is zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    pub coefficients: Vec<Int>,
    pub constant: Int,
}

/// What Euclid's algorithm does next to the coefficients of a row.
pub(super) enum EuclidStep {
    /// `pivot` is the only free variable that the row involves.
    Done { pivot: usize },
    /// Substituting `value` for `pivot` reduces the other free coefficients modulo that of `pivot`.
    Substitute { pivot: usize, value: Row },
}

impl Row {
    /// The expression 0 over `variables` variables.
    pub fn zero(variables: usize) -> Row {
        Row { coefficients: std::iter::repeat_with(|| Int::ZERO).take(variables).collect(), constant: Int::ZERO }
    }

    /// The expression that is just `variable`, over `variables` variables.
    pub fn variable(variables: usize, variable: usize) -> Row {
        let mut row = Row::zero(variables);
        row.coefficients[variable] = Int::ONE;
        row
    }

    #[inline]
    pub fn involves(&self, variable: usize) -> bool {
        !self.coefficients[variable].is_zero()
    }

    /// Returns the variables whose coefficient is not zero, in order.
    pub fn involved(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.coefficients.len()).filter(|&variable| self.involves(variable))
    }

    pub fn last_involved(&self) -> Option<usize> {
        self.coefficients.iter().rposition(|coefficient| !coefficient.is_zero())
    }

    /// Returns the value when the first variables have `values` and any others are zero.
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

    /// Returns the inequality that holds at exactly the integer points at which this one fails: `e >= 0` becomes `-e -
    /// 1 >= 0`.
    pub fn complement(&self) -> Row {
        self.negated().plus(-1)
    }

    /// Tells whether the coefficients are the negatives of those of `other`, so that the two inequalities bound one
    /// expression from both sides.
    pub fn opposes(&self, other: &Row) -> bool {
        self.coefficients.iter().zip(&other.coefficients).all(|(a, b)| a.is_negative_of(b))
    }

    /// Tells whether the inequality `other` has the same coefficients as this one and is no stronger.
    pub(super) fn plainly_implies(&self, other: &Row) -> bool {
        self.constant <= other.constant && self.coefficients == other.coefficients
    }

    /// Sets the row to `scale * self + factor * other`.
    pub fn scale_and_add(&mut self, scale: &Int, other: &Row, factor: &Int) {
        if !scale.is_one() {
            self.change_entries(&|entry| entry * scale);
        }
        self.add_multiple(other, factor);
    }

    /// Adds `factor * other`. The row `other` may have fewer variables.
    pub fn add_multiple(&mut self, other: &Row, factor: &Int) {
        for (entry, added) in self.coefficients.iter_mut().zip(&other.coefficients) {
            if !added.is_zero() {
                entry.add_product(added, factor);
            }
        }
        self.constant.add_product(&other.constant, factor);
    }

    /// Makes the coefficient of `variable` zero by adding a multiple of `equality`. The row is scaled only by a
    /// positive number, so an inequality keeps its meaning.
    #[inline]
    pub fn cancel(&mut self, variable: usize, equality: &Row) {
        if self.involves(variable) {
            let (entry, pivot) = (&self.coefficients[variable], &equality.coefficients[variable]);
            let common = pivot.gcd(entry);
            let factor = entry.trunc_div(&common) * -pivot.sign();
            self.scale_and_add(&pivot.abs().trunc_div(&common), equality, &factor);
        }
    }

    /// Replaces `variable` by `value`.
    pub fn substitute(&mut self, variable: usize, value: &Row) {
        let factor = std::mem::take(&mut self.coefficients[variable]);
        if !factor.is_zero() {
            self.add_multiple(value, &factor);
        }
    }

    /// Returns the next step of Euclid's algorithm on the coefficients of the free variables, or `None` if all of them
    /// are zero.
    ///
    /// The pivot is the variable with the smallest coefficient. In `7x + 3y` it is `y`, and substituting `y - 2x` for
    /// it leaves `x + 3y`. Such a substitution is unimodular: it maps the integer points onto themselves one to one.
    pub(super) fn euclid_step(&self, is_free: &dyn Fn(usize) -> bool) -> Option<EuclidStep> {
        let free = Vec::from_iter(self.involved().filter(|&variable| is_free(variable)));
        let pivot = *free.iter().rev().min_by_key(|&&variable| self.coefficients[variable].abs())?;
        if free.len() == 1 {
            return Some(EuclidStep::Done { pivot });
        }
        let mut value = Row::variable(self.coefficients.len(), pivot);
        for &other in free.iter().filter(|&&other| other != pivot) {
            value.coefficients[other] = -self.coefficients[other].floor_div(&self.coefficients[pivot]);
        }
        Some(EuclidStep::Substitute { pivot, value })
    }

    /// Returns the greatest common divisor of the coefficients, which is zero for a constant row.
    #[inline]
    pub fn coefficient_gcd(&self) -> Int {
        if self.coefficients.iter().any(Int::is_unit) {
            return Int::ONE;
        }
        self.coefficients.iter().fold(Int::ZERO, |common, coefficient| coefficient.gcd(&common))
    }

    /// Divides an equality by the gcd of its coefficients. Returns `false` if it has no integer solution.
    pub(super) fn reduce_as_equality(&mut self) -> bool {
        let common = self.coefficient_gcd();
        if common.is_zero() || common.is_one() {
            return common.is_one() || self.constant.is_zero();
        }
        let is_solvable = self.constant.is_multiple_of(&common);
        self.divide_rounding_down(&common);
        is_solvable
    }

    /// Returns the row as an expression in which variable `k` stands for `variables[k]`. Later variables are left out.
    pub(super) fn to_aff(&self, variables: &[Aff]) -> Aff {
        let (mut terms, mut constant) = (Vec::new(), self.constant.clone());
        for (factor, variable) in self.coefficients.iter().zip(variables).filter(|(factor, _)| !factor.is_zero()) {
            terms.extend(variable.terms().iter().map(|(atom, coefficient)| (atom.clone(), coefficient * factor)));
            constant.add_product(variable.constant_term(), factor);
        }
        Aff::from_terms(terms, constant)
    }

    pub fn divide_rounding_down(&mut self, divisor: &Int) {
        self.change_entries(&|entry| entry.floor_div(divisor));
    }

    /// Returns the row over `variables` variables in which variable `k` has become `places[k]`.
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

    /// Returns a hash that is linear in the coefficients. Parallel rows get the same hash, and opposite rows get
    /// opposite ones.
    #[inline]
    pub(super) fn direction_hash(&self) -> i64 {
        const ODD_MULTIPLIER: i64 = 0x2545_F491_4F6C_DD1D;
        self.coefficients.iter().fold(0, |hash: i64, coefficient| {
            let word = coefficient.to_i64().filter(|&word| word != i64::MIN).unwrap_or(0);
            hash.wrapping_mul(ODD_MULTIPLIER).wrapping_add(word)
        })
    }

    /// Returns the coefficients, followed by the constant.
    pub fn entries(&self) -> impl Iterator<Item = &Int> {
        self.coefficients.iter().chain([&self.constant])
    }

    /// Applies `change` to the coefficients and the constant. Most coefficients are zero and are skipped, so `change`
    /// must map zero to zero.
    pub(super) fn change_entries(&mut self, change: &dyn Fn(&Int) -> Int) {
        for entry in &mut self.coefficients {
            if !entry.is_zero() {
                *entry = change(entry);
            }
        }
        self.constant = change(&self.constant);
    }
}
