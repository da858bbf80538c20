//! Quasi-affine expressions made ready to be evaluated millions of times.

use crate::poly::{Aff, Atom, Constraint};

pub(super) struct Formula {
    constant: i64,
    /// A dimension and its factor.
    terms: Vec<(usize, i64)>,
    /// A numerator, its divisor, and the factor of their floor.
    floors: Vec<(Formula, i64, i64)>,
}

impl Formula {
    /// `None` if the expression has a parameter or a number beyond 64 bits.
    pub fn new(aff: &Aff) -> Option<Formula> {
        let mut formula = Formula { constant: aff.constant_term().to_i64()?, terms: Vec::new(), floors: Vec::new() };
        for (atom, factor) in aff.terms() {
            let factor = factor.to_i64()?;
            match atom {
                Atom::Dim(dim) => formula.terms.push((*dim, factor)),
                Atom::Floor(numerator, divisor) => {
                    formula.floors.push((Formula::new(numerator)?, divisor.to_i64()?, factor))
                }
                Atom::Param(_) => return None,
            }
        }
        Some(formula)
    }

    /// Exact if the value and each floor's numerator fit 64 bits.
    pub fn evaluate(&self, point: &[i64]) -> i64 {
        let mut sum = self.constant;
        for &(dim, factor) in &self.terms {
            sum = sum.wrapping_add(factor.wrapping_mul(point[dim]));
        }
        for (numerator, divisor, factor) in &self.floors {
            sum = sum.wrapping_add(factor.wrapping_mul(numerator.evaluate(point).div_euclid(*divisor)));
        }
        sum
    }
}

/// A conjunction of constraints.
pub(super) struct Condition(Vec<Formula>);

impl Condition {
    pub fn new(constraints: &[Constraint]) -> Option<Condition> {
        let halves = |constraint: &Constraint| {
            let opposite = constraint.is_equality.then(|| -&constraint.aff);
            opposite.into_iter().chain([constraint.aff.clone()])
        };
        constraints.iter().flat_map(halves).map(|aff| Formula::new(&aff)).collect::<Option<_>>().map(Condition)
    }

    pub fn holds(&self, point: &[i64]) -> bool {
        self.0.iter().all(|formula| formula.evaluate(point) >= 0)
    }
}
