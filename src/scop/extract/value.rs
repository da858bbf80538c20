//! Piecewise quasi-affine integer values, as trees of `min`, `max` and choices with affine expressions at the leaves.
//!
//! `min` and `max` are not split into cases until that is unavoidable, so that bounds made of them give convex domains.
//! Arithmetic is pushed down to the leaves: `i < min(n, m)` becomes `min(n - i - 1, m - i - 1) >= 0`, which is the
//! conjunction of two constraints. Splitting on `n <= m` would give a union of two sets.

use presburger::{Aff, Atom, Constraint, Int, Name, PwAff, Set};

use crate::budget;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Affine(Aff),
    Min(Box<[Value; 2]>),
    Max(Box<[Value; 2]>),
    /// The first value where the condition holds, and the second elsewhere. The condition is a disjunction of
    /// conjunctions.
    Choice(Vec<Vec<Constraint>>, Box<[Value; 2]>),
}

impl Value {
    pub fn constant(value: impl Into<Int>) -> Value {
        Value::Affine(Aff::constant(value))
    }

    /// Returns the value that is `then` on `holds`, and `otherwise` on the rest of `within`.
    pub fn choice(within: &Set, holds: &Set, then: Value, otherwise: Value) -> presburger::Result<Value> {
        Ok(if holds.is_empty() {
            otherwise
        } else if then == otherwise || within.is_subset(holds)? {
            then
        } else {
            Value::Choice(holds.gist(within)?.disjuncts(), [then, otherwise].into())
        })
    }

    pub fn min(a: Value, b: Value) -> Value {
        match a.minus(&b).as_constant() {
            Some(difference) if difference.is_negative() => a,
            Some(_) => b,
            None => Value::Min([a, b].into()),
        }
    }

    pub fn max(a: Value, b: Value) -> Value {
        match a.minus(&b).as_constant() {
            Some(difference) if difference.is_negative() => b,
            Some(_) => a,
            None => Value::Max([a, b].into()),
        }
    }

    pub fn as_aff(&self) -> Option<&Aff> {
        match self {
            Value::Affine(aff) => Some(aff),
            _ => None,
        }
    }

    pub fn as_constant(&self) -> Option<&Int> {
        self.as_aff()?.as_constant()
    }

    /// Returns the parameters of the leaves.
    pub fn parameters(&self) -> Vec<Name> {
        match self {
            Value::Affine(aff) => aff.parameters(),
            Value::Min(both) | Value::Max(both) | Value::Choice(_, both) => {
                both.iter().flat_map(Value::parameters).collect()
            }
        }
    }

    /// Returns the number of leaves.
    pub fn size(&self) -> usize {
        match self {
            Value::Affine(_) => 1,
            Value::Min(both) | Value::Max(both) | Value::Choice(_, both) => both[0].size() + both[1].size(),
        }
    }

    /// Applies a monotone function to every leaf. A decreasing function, such as negation, swaps `min` and `max`.
    fn map(&self, is_decreasing: bool, change: &dyn Fn(&Aff) -> Value) -> Value {
        let each =
            |both: &[Value; 2]| Box::new([both[0].map(is_decreasing, change), both[1].map(is_decreasing, change)]);
        match (self, is_decreasing) {
            (Value::Affine(aff), _) => change(aff),
            (Value::Min(both), false) | (Value::Max(both), true) => Value::Min(each(both)),
            (Value::Min(both), true) | (Value::Max(both), false) => Value::Max(each(both)),
            (Value::Choice(condition, both), _) => Value::Choice(condition.clone(), each(both)),
        }
    }

    pub fn plus(&self, other: &Value) -> Value {
        self.map(false, &|left| other.map(false, &|right| Value::Affine(left + right)))
    }

    pub fn minus(&self, other: &Value) -> Value {
        self.plus(&other.negated())
    }

    pub fn offset(&self, amount: impl Into<Int>) -> Value {
        self.plus(&Value::constant(amount))
    }

    pub fn negated(&self) -> Value {
        self.times(&Int::from(-1))
    }

    pub fn times(&self, factor: &Int) -> Value {
        self.map(factor.is_negative(), &|aff| Value::Affine(aff * factor))
    }

    /// Divides and rounds down. The divisor must be positive, as it must for `ceil_div` and `modulo`.
    pub fn floor_div(&self, divisor: &Int) -> Value {
        self.map(false, &|aff| Value::Affine(aff.floor_div(divisor)))
    }

    pub fn ceil_div(&self, divisor: &Int) -> Value {
        self.negated().floor_div(divisor).negated()
    }

    pub fn modulo(&self, divisor: &Int) -> Value {
        self.by_cases().map(false, &|aff| Value::Affine(aff.modulo(divisor)))
    }

    /// Rewrites every `min` and `max` as a choice. This is needed before applying a function that is not monotone, such
    /// as a remainder.
    fn by_cases(&self) -> Value {
        let (both, is_min) = match self {
            Value::Affine(_) => return self.clone(),
            Value::Choice(condition, both) => {
                return Value::Choice(condition.clone(), [both[0].by_cases(), both[1].by_cases()].into());
            }
            Value::Min(both) => (both, true),
            Value::Max(both) => (both, false),
        };
        let second = both[1].by_cases();
        both[0].by_cases().map(false, &|a| {
            second.map(false, &|b| {
                let first_wins = if is_min { Constraint::at_most(a, b) } else { Constraint::at_most(b, a) };
                Value::Choice(vec![vec![first_wins]], [Value::Affine(a.clone()), Value::Affine(b.clone())].into())
            })
        })
    }

    /// Returns the part of `within` where the value is at least 0.
    pub fn non_negative(&self, within: &Set) -> presburger::Result<Set> {
        budget::spend(1)?;
        match self {
            Value::Affine(aff) => within.constrain(&[Constraint::non_negative(aff.clone())]),
            Value::Min(both) => both[1].non_negative(&both[0].non_negative(within)?),
            Value::Max(both) => both[0].non_negative(within)?.union(&both[1].non_negative(within)?),
            Value::Choice(condition, both) => {
                let holds = within.constrain_any(condition)?;
                both[0].non_negative(&holds)?.union(&both[1].non_negative(&within.subtract(&holds)?)?)
            }
        }
    }

    pub fn negative(&self, within: &Set) -> presburger::Result<Set> {
        self.negated().offset(-1).non_negative(within)
    }

    pub fn zero(&self, within: &Set) -> presburger::Result<Set> {
        let mut zeros = Set::empty(within.space().clone());
        for piece in self.on(within)?.pieces() {
            zeros = zeros.union(&piece.domain.constrain(&[Constraint::zero(piece.value.clone())])?)?;
        }
        Ok(zeros)
    }

    /// Converts the value into a piecewise affine function on `within`, with disjoint pieces.
    pub fn on(&self, within: &Set) -> presburger::Result<PwAff> {
        let mut function = PwAff::empty(within.space().clone());
        let mut pending = vec![(self, within.clone())];
        while let Some((value, domain)) = pending.pop() {
            let (first, both) = match value {
                Value::Affine(aff) => {
                    function.add_piece(domain, aff.clone())?;
                    continue;
                }
                _ if domain.is_empty() => continue,
                Value::Min(both) => (both[1].minus(&both[0]).non_negative(&domain)?, both),
                Value::Max(both) => (both[0].minus(&both[1]).non_negative(&domain)?, both),
                Value::Choice(condition, both) => (domain.constrain_any(condition)?, both),
            };
            pending.extend([(&both[1], domain.subtract(&first)?), (&both[0], first)]);
        }
        Ok(function)
    }
}

pub(super) fn used_parameters(set: &Set) -> Vec<Name> {
    set.drop_unused_parameters().parameters().to_vec()
}

/// Returns the value as an affine expression, if it depends on no counter.
pub(super) fn invariant(value: &Value) -> Option<&Aff> {
    value.as_aff().filter(|aff| !aff.any_atom(&mut |atom| matches!(atom, Atom::Dim(_))))
}
