//! One bound of a loop, as minima and maxima of affine expressions.

use presburger::{Aff, Atom, Constraint, Int, Result, Set};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Lower,
    Upper,
}

impl Side {
    /// Returns the sign that the loop's variable has in a constraint `… >= 0` that bounds it on this side.
    pub fn sign(self) -> i64 {
        match self {
            Side::Lower => 1,
            Side::Upper => -1,
        }
    }

    pub fn opposite(self) -> Side {
        match self {
            Side::Lower => Side::Upper,
            Side::Upper => Side::Lower,
        }
    }
}

/// The loosest of some alternatives, each of which is the tightest of some values. So a lower bound is a minimum of
/// maxima, and an upper bound is a maximum of minima.
#[derive(Clone, PartialEq)]
pub(crate) struct Bound {
    pub alternatives: Vec<Vec<Aff>>,
}

impl Bound {
    /// Solves the constraints of `projection` for its last dimension, which must not occur inside a floor. Each basic
    /// set gives one alternative. Returns `None` if the dimension is unbounded on that side.
    pub fn of(projection: &Set, side: Side) -> Option<Bound> {
        let variable = Atom::Dim(projection.dims() - 1);
        let solve = |constraint: &Constraint| {
            let coefficient = constraint.aff.coefficient(&variable);
            let rest = (&constraint.aff - Aff::from(variable.clone()) * &coefficient) * -coefficient.sign();
            let applies = coefficient.sign() == side.sign() || (constraint.is_equality && !coefficient.is_zero());
            let divisor = coefficient.abs();
            // A lower bound is rounded up, and an upper bound is rounded down.
            applies.then(|| match side {
                Side::Lower => quotient(&(rest + Aff::constant(&divisor - 1)), &divisor),
                Side::Upper => quotient(&rest, &divisor),
            })
        };
        let mut alternatives: Vec<Vec<Aff>> = Vec::new();
        for conjunction in projection.disjuncts() {
            let mut values = Vec::from_iter(conjunction.iter().filter_map(solve));
            values.sort();
            values.dedup();
            if !alternatives.contains(&values) {
                alternatives.push(values);
            }
        }
        let is_bounded = !alternatives.is_empty() && alternatives.iter().all(|values| !values.is_empty());
        is_bounded.then_some(Bound { alternatives })
    }

    /// Applies `change` to every value.
    pub fn map(&self, change: &dyn Fn(&Aff) -> Aff) -> Bound {
        Bound { alternatives: self.alternatives.iter().map(|values| values.iter().map(change).collect()).collect() }
    }

    pub fn values(&self) -> impl Iterator<Item = &Aff> {
        self.alternatives.iter().flatten()
    }

    /// Drops each alternative for which another is at least as loose wherever `context` holds.
    pub(super) fn without_redundant_alternatives(mut self, side: Side, context: &Set) -> Result<Bound> {
        let covers = |loose: &[Aff], tight: &[Aff]| -> Result<bool> {
            for value in loose {
                let is_tighter = |other| Constraint::non_negative((value - other) * side.sign() - 1);
                if !context.constrain(&Vec::from_iter(tight.iter().map(is_tighter)))?.is_empty() {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        for position in (0..self.alternatives.len()).rev() {
            let candidate = self.alternatives.remove(position);
            let mut is_covered = false;
            for other in &self.alternatives {
                is_covered = is_covered || covers(other, &candidate)?;
            }
            if !is_covered {
                self.alternatives.insert(position, candidate);
            }
        }
        Ok(self)
    }
}

/// Returns `floor(dividend / divisor)`, with the terms that divide evenly moved out of the floor.
fn quotient(dividend: &Aff, divisor: &Int) -> Aff {
    let even = dividend.terms().iter().filter(|(_, factor)| factor.is_multiple_of(divisor));
    let even = Aff::from_terms(even.cloned(), Int::ZERO);
    even.floor_div(divisor) + (dividend - even).floor_div(divisor)
}
