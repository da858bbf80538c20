//! Polynomials with rational coefficients over variables of any ordered type, and their sums over intervals.

use crate::aff::merge_like_terms;
use crate::budget::spend;
use crate::solver::Row;
use crate::{Int, Result};

/// The variables of a product, sorted and with repeats: `x0² x3` is `[0, 0, 3]`.
type Monomial<V = usize> = Vec<V>;

/// A sum of monomials with integer coefficients, divided by one positive denominator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Polynomial<V = usize> {
    /// The terms are sorted, no monomial is repeated, and no coefficient is zero.
    pub terms: Vec<(Monomial<V>, Int)>,
    pub denominator: Int,
}

impl<V: Clone + Ord> Polynomial<V> {
    pub fn constant(value: Int) -> Self {
        Polynomial::collect(vec![(Vec::new(), value)], Int::ONE)
    }

    pub fn collect(mut terms: Vec<(Monomial<V>, Int)>, mut denominator: Int) -> Self {
        merge_like_terms(&mut terms);
        if !denominator.is_one() {
            let common = terms.iter().fold(denominator.clone(), |common, (_, coefficient)| common.gcd(coefficient));
            terms.iter_mut().for_each(|(_, coefficient)| *coefficient = coefficient.trunc_div(&common));
            denominator = denominator.trunc_div(&common);
        }
        Polynomial { terms, denominator }
    }

    pub fn involves(&self, variable: V) -> bool {
        self.terms.iter().any(|(monomial, _)| monomial.contains(&variable))
    }

    /// Returns `self + factor * other`.
    pub fn plus(&self, other: &Self, factor: i64) -> Self {
        let denominator = self.denominator.lcm(&other.denominator);
        let mut terms = Vec::with_capacity(self.terms.len() + other.terms.len());
        for (part, factor) in [(self, 1), (other, factor)] {
            let scale = denominator.trunc_div(&part.denominator) * factor;
            terms.extend(part.terms.iter().map(|(monomial, coefficient)| (monomial.clone(), coefficient * &scale)));
        }
        Polynomial::collect(terms, denominator)
    }

    pub fn times(&self, other: &Self) -> Result<Self> {
        spend(8 * self.terms.len() * other.terms.len())?;
        let mut terms = Vec::with_capacity(self.terms.len() * other.terms.len());
        for (left, a) in &self.terms {
            for (right, b) in &other.terms {
                let mut monomial = [&left[..], &right[..]].concat();
                monomial.sort();
                terms.push((monomial, a * b));
            }
        }
        Ok(Polynomial::collect(terms, &self.denominator * &other.denominator))
    }

    /// Returns the coefficient of each power of `variable`, starting with the zeroth.
    pub fn by_powers_of(&self, variable: V) -> Vec<Self> {
        let mut powers = vec![Vec::new()];
        for (monomial, coefficient) in &self.terms {
            let rest: Monomial<V> = monomial.iter().filter(|&factor| *factor != variable).cloned().collect();
            let power = monomial.len() - rest.len();
            powers.resize(powers.len().max(power + 1), Vec::new());
            powers[power].push((rest, coefficient.clone()));
        }
        powers.into_iter().map(|terms| Polynomial::collect(terms, self.denominator.clone())).collect()
    }

    /// Returns the polynomial in which each variable is replaced by its `value`.
    pub fn composed<W: Clone + Ord>(&self, value: &dyn Fn(&V) -> Polynomial<W>) -> Result<Polynomial<W>> {
        let mut sum = Polynomial::constant(Int::ZERO);
        for (monomial, coefficient) in &self.terms {
            let start = Polynomial::collect(vec![(Vec::new(), coefficient.clone())], self.denominator.clone());
            sum = sum.plus(&monomial.iter().try_fold(start, |product, variable| product.times(&value(variable)))?, 1);
        }
        Ok(sum)
    }
}

impl Polynomial {
    fn linear(row: &Row) -> Polynomial {
        let terms = row.involved().map(|variable| (vec![variable], row.coefficients[variable].clone()));
        Polynomial::collect(terms.chain([(Vec::new(), row.constant.clone())]).collect(), Int::ONE)
    }

    /// Replaces `variable` by `value`, which may involve it.
    pub fn substitute(&mut self, variable: usize, value: &Row) -> Result<()> {
        if self.involves(variable) {
            let value = Polynomial::linear(value);
            let mut powers = self.by_powers_of(variable).into_iter().rev();
            *self =
                powers.try_fold(Polynomial::constant(Int::ZERO), |high, low| Ok(high.times(&value)?.plus(&low, 1)))?;
        }
        Ok(())
    }

    /// Returns the sum over `first <= variable < end`. The result is valid wherever `first <= end`.
    ///
    /// Sums of powers follow from the binomial theorem: the differences `(x + 1)^(k+1) - x^(k+1)` add up to `end^(k+1)
    /// - first^(k+1)`, and each is the sum of `C(k + 1, j) x^j` over `j <= k`.
    pub fn sum(&self, variable: usize, first: &Row, end: &Row) -> Result<Polynomial> {
        let (first, end) = (Polynomial::linear(first), Polynomial::linear(end));
        let (mut first_power, mut end_power) = (Polynomial::constant(Int::ONE), Polynomial::constant(Int::ONE));
        let mut power_sums: Vec<Polynomial> = Vec::new();
        let mut total = Polynomial::constant(Int::ZERO);
        for (power, coefficient) in (0i64..).zip(self.by_powers_of(variable)) {
            (first_power, end_power) = (first_power.times(&first)?, end_power.times(&end)?);
            let mut sum = end_power.plus(&first_power, -1);
            let mut binomial = Int::ONE;
            for (lower, lower_sum) in (0i64..).zip(&power_sums) {
                sum = sum.plus(&lower_sum.times(&Polynomial::constant(binomial.clone()))?, -1);
                binomial = (binomial * (power + 1 - lower)).trunc_div(&Int::from(lower + 1));
            }
            sum.denominator *= &Int::from(power + 1);
            total = total.plus(&coefficient.times(&sum)?, 1);
            power_sums.push(sum);
        }
        Ok(total)
    }

    /// Returns the polynomial in which variable `k` has become variable `place(k)`.
    pub fn renumbered(&self, place: &dyn Fn(usize) -> usize) -> Polynomial {
        let renumber = |(monomial, coefficient): &(Monomial, Int)| {
            let mut monomial: Monomial = monomial.iter().map(|&variable| place(variable)).collect();
            monomial.sort();
            (monomial, coefficient.clone())
        };
        Polynomial::collect(self.terms.iter().map(renumber).collect(), self.denominator.clone())
    }

    /// Returns the value at a point, which must be one where that value is an integer.
    pub fn evaluate(&self, values: &[Int]) -> Int {
        let mut numerator = Int::ZERO;
        for (monomial, coefficient) in &self.terms {
            match &monomial[..] {
                [] => numerator.add_product(coefficient, &Int::ONE),
                [only] => numerator.add_product(coefficient, &values[*only]),
                [first, second, others @ ..] => {
                    let mut product = coefficient * &values[*first];
                    others.iter().for_each(|&variable| product *= &values[variable]);
                    numerator.add_product(&product, &values[*second]);
                }
            }
        }
        if self.denominator.is_one() { numerator } else { numerator.trunc_div(&self.denominator) }
    }
}
