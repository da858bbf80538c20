//! Quasi-polynomials: polynomials in the parameters and in floors of them.

use std::fmt;

use super::polynomial::Polynomial;
use crate::{Aff, Atom, Bindings, Constraint, Int, Name, Result, Set};

/// A polynomial with rational coefficients in the parameters and in floors of them, such as `n floor(n/2)/3`. It is
/// displayed in isl's notation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QPolynomial(pub(super) Polynomial<Atom>);

impl From<&Aff> for QPolynomial {
    fn from(aff: &Aff) -> QPolynomial {
        let terms = aff.terms().iter().map(|(atom, coefficient)| (vec![atom.clone()], coefficient.clone()));
        QPolynomial(Polynomial::collect(terms.chain([(Vec::new(), aff.constant_term().clone())]).collect(), Int::ONE))
    }
}

impl Default for QPolynomial {
    fn default() -> QPolynomial {
        QPolynomial(Polynomial::constant(Int::ZERO))
    }
}

impl QPolynomial {
    /// Tells whether it has no terms.
    pub fn is_zero(&self) -> bool {
        self.0.terms.is_empty()
    }

    /// Tells whether it involves no parameter.
    pub fn is_constant(&self) -> bool {
        self.0.terms.iter().all(|(monomial, _)| monomial.is_empty())
    }

    /// Returns the sum of the two.
    pub fn plus(&self, other: &QPolynomial) -> QPolynomial {
        QPolynomial(self.0.plus(&other.0, 1))
    }

    /// Returns the value rounded down, or `None` if a parameter has no value.
    pub fn evaluate(&self, values: &Bindings) -> Option<Int> {
        let term = |(monomial, coefficient): &(Vec<Atom>, Int)| {
            let value = |atom: &Atom| Aff::from(atom.clone()).evaluate(&[], values);
            monomial.iter().try_fold(coefficient.clone(), |product, atom| Some(product * value(atom)?))
        };
        Some(self.0.terms.iter().map(term).sum::<Option<Int>>()?.floor_div(&self.0.denominator))
    }

    /// Returns the terms that no other outgrows, with each floor replaced by its quotient. Those of
    /// `n floor(n/2) + n + m` are `n²/2 + m`.
    pub fn leading_terms(&self) -> Result<QPolynomial> {
        let Polynomial { terms, denominator } = without_floors(&self.0)?;
        let power = |monomial: &[Atom], atom: &Atom| monomial.iter().filter(|other| *other == atom).count();
        let divides = |low: &[Atom], high: &[Atom]| low.iter().all(|atom| power(low, atom) <= power(high, atom));
        let leads = |(low, _): &&(Vec<Atom>, Int)| terms.iter().all(|(high, _)| high == low || !divides(low, high));
        Ok(QPolynomial(Polynomial::collect(terms.iter().filter(leads).cloned().collect(), denominator)))
    }

    /// Replaces atoms by expressions, also inside floors.
    pub(super) fn substitute(&self, value: &dyn Fn(&Atom) -> Option<Aff>) -> Result<QPolynomial> {
        let replaced = |atom: &Atom| value(atom).unwrap_or_else(|| Aff::from(atom.clone()).substitute(value));
        self.0.composed(&|atom| QPolynomial::from(&replaced(atom)).0).map(QPolynomial)
    }

    /// Returns the same function on `domain` as a plain polynomial, if the floors cancel there, as those of
    /// `floor(n/2) + floor((n + 1)/2)` do. Once the remainders of the parameters are fixed, each floor is linear. So it is
    /// enough that every choice of remainders gives the same polynomial.
    pub(super) fn without_needless_floors(&self, domain: &Set) -> Result<Option<QPolynomial>> {
        const MOST_CHOICES: usize = 64;
        let (mut period, mut names) = (Int::ONE, std::collections::BTreeSet::new());
        for atom in self.atoms() {
            match atom {
                Atom::Floor(numerator, _) if numerator.has_floor() => return Ok(None),
                Atom::Floor(numerator, divisor) => {
                    period = period.lcm(&divisor);
                    names.extend(numerator.parameters());
                }
                _ => {}
            }
        }
        let remainders = period.to_i64().unwrap_or(i64::MAX) as usize;
        let choices = remainders.checked_pow(names.len() as u32).filter(|choices| (2..=MOST_CHOICES).contains(choices));
        let mut common = None;
        for choice in 0..choices.unwrap_or(0) {
            let remainder = |position: u32| Int::from(choice / remainders.pow(position) % remainders);
            let values: Bindings = names.iter().cloned().zip((0..).map(remainder)).collect();
            let has = |(name, value): (&Name, &Int)| {
                Constraint::equal(&Aff::param(name.clone()).modulo(&period), &Aff::constant(value))
            };
            if domain.constrain(&Vec::from_iter(values.iter().map(has)))?.is_empty() {
                continue;
            }
            let linear = self.0.composed(&|atom| match atom {
                Atom::Floor(numerator, divisor) => {
                    let excess = numerator.evaluate(&[], &values).unwrap_or_default().modulo(divisor);
                    Polynomial::collect(
                        QPolynomial::from(&(&**numerator - Aff::constant(excess))).0.terms,
                        divisor.clone(),
                    )
                }
                _ => QPolynomial::from(&Aff::from(atom.clone())).0,
            })?;
            if *common.get_or_insert_with(|| linear.clone()) != linear {
                return Ok(None);
            }
        }
        Ok(common.map(QPolynomial))
    }

    pub(super) fn atoms(&self) -> Vec<Atom> {
        let atoms = self.0.terms.iter().flat_map(|(monomial, _)| monomial.iter().cloned());
        std::collections::BTreeSet::from_iter(atoms).into_iter().collect()
    }
}

fn without_floors(polynomial: &Polynomial<Atom>) -> Result<Polynomial<Atom>> {
    if polynomial.terms.iter().flat_map(|(monomial, _)| monomial).all(|atom| !matches!(atom, Atom::Floor(..))) {
        return Ok(polynomial.clone());
    }
    without_floors(&polynomial.composed(&|atom| match atom {
        Atom::Floor(numerator, divisor) => {
            Polynomial::collect(QPolynomial::from(&**numerator).0.terms, divisor.clone())
        }
        _ => Polynomial::collect(vec![(vec![atom.clone()], Int::ONE)], Int::ONE),
    })?)
}

impl fmt::Display for QPolynomial {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Polynomial { terms, denominator } = &self.0;
        if terms.is_empty() {
            return out.write_str("0");
        }
        for (position, (monomial, coefficient)) in terms.iter().rev().enumerate() {
            out.write_str(match (position, coefficient.is_negative()) {
                (0, false) => "",
                (0, true) => "-",
                (_, false) => " + ",
                (_, true) => " - ",
            })?;
            let common = coefficient.gcd(denominator);
            let number = match (coefficient.abs().trunc_div(&common), denominator.trunc_div(&common)) {
                (above, below) if below.is_one() => above.to_string(),
                (above, below) => format!("{above}/{below}"),
            };
            let powers = monomial.chunk_by(Atom::eq).map(|run| match (Aff::from(run[0].clone()), run.len()) {
                (base, 1) => base.to_string(),
                (base, power) => format!("{base}^{power}"),
            });
            let number = (number != "1" || monomial.is_empty()).then_some(number);
            out.write_str(&Vec::from_iter(number.into_iter().chain(powers)).join(" * "))?;
        }
        Ok(())
    }
}
