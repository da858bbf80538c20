//! Integer values that are quasi-affine piece by piece. `min` and `max` stay whole, so that bounds made of them give
//! convex domains.

use crate::poly::{self, Aff, Constraint, Int, PwAff, Set, budget};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Plain(Aff),
    Least(Box<[Value; 2]>),
    Greatest(Box<[Value; 2]>),
    /// The first value where one of the conjunctions holds, elsewhere the second.
    Choice(Vec<Vec<Constraint>>, Box<[Value; 2]>),
}

impl Value {
    pub fn constant(value: impl Into<Int>) -> Value {
        Value::Plain(Aff::constant(value))
    }

    /// `then` on `holds` and `otherwise` on the rest of `within`.
    pub fn choice(within: &Set, holds: &Set, then: Value, otherwise: Value) -> poly::Result<Value> {
        Ok(if holds.is_empty() {
            otherwise
        } else if then == otherwise || within.is_subset(holds)? {
            then
        } else {
            Value::Choice(holds.gist(within)?.pieces(), [then, otherwise].into())
        })
    }

    pub fn extreme(is_least: bool, a: Value, b: Value) -> Value {
        match a.minus(&b).as_constant() {
            Some(difference) if difference.is_negative() == is_least => a,
            Some(_) => b,
            None if is_least => Value::Least([a, b].into()),
            None => Value::Greatest([a, b].into()),
        }
    }

    pub fn as_aff(&self) -> Option<&Aff> {
        match self {
            Value::Plain(aff) => Some(aff),
            _ => None,
        }
    }

    pub fn as_constant(&self) -> Option<&Int> {
        self.as_aff()?.as_constant()
    }

    /// The number of affine expressions in it.
    pub fn size(&self) -> usize {
        match self {
            Value::Plain(_) => 1,
            Value::Least(both) | Value::Greatest(both) | Value::Choice(_, both) => both[0].size() + both[1].size(),
        }
    }

    /// Applies a function that never falls, or with `falls` one that never rises.
    fn map(&self, falls: bool, change: &dyn Fn(&Aff) -> Value) -> Value {
        let each = |both: &[Value; 2]| Box::new([both[0].map(falls, change), both[1].map(falls, change)]);
        match (self, falls) {
            (Value::Plain(aff), _) => change(aff),
            (Value::Least(both), false) | (Value::Greatest(both), true) => Value::Least(each(both)),
            (Value::Least(both), true) | (Value::Greatest(both), false) => Value::Greatest(each(both)),
            (Value::Choice(condition, both), _) => Value::Choice(condition.clone(), each(both)),
        }
    }

    pub fn plus(&self, other: &Value) -> Value {
        self.map(false, &|left| other.map(false, &|right| Value::Plain(left + right)))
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
        self.map(factor.is_negative(), &|aff| Value::Plain(aff * factor))
    }

    /// The divisor is positive, here and below.
    pub fn floor_div(&self, divisor: &Int) -> Value {
        self.map(false, &|aff| Value::Plain(aff.floor_div(divisor)))
    }

    pub fn ceil_div(&self, divisor: &Int) -> Value {
        self.negated().floor_div(divisor).negated()
    }

    pub fn modulo(&self, divisor: &Int) -> Value {
        self.by_cases().map(false, &|aff| Value::Plain(aff.modulo(divisor)))
    }

    /// The same value without `min` and `max`, which only monotone functions pass through.
    fn by_cases(&self) -> Value {
        let (both, is_least) = match self {
            Value::Plain(_) => return self.clone(),
            Value::Choice(condition, both) => {
                return Value::Choice(condition.clone(), [both[0].by_cases(), both[1].by_cases()].into());
            }
            Value::Least(both) => (both, true),
            Value::Greatest(both) => (both, false),
        };
        let second = both[1].by_cases();
        both[0].by_cases().map(false, &|a| {
            second.map(false, &|b| {
                let first_wins = if is_least { Constraint::at_most(a, b) } else { Constraint::at_most(b, a) };
                Value::Choice(vec![vec![first_wins]], [Value::Plain(a.clone()), Value::Plain(b.clone())].into())
            })
        })
    }

    /// The part of `within` where the value is at least 0.
    pub fn non_negative(&self, within: &Set) -> poly::Result<Set> {
        budget::spend(1)?;
        match self {
            Value::Plain(aff) => within.constrain(&[Constraint::non_negative(aff.clone())]),
            Value::Least(both) => both[1].non_negative(&both[0].non_negative(within)?),
            Value::Greatest(both) => Ok(both[0].non_negative(within)?.union(&both[1].non_negative(within)?)),
            Value::Choice(condition, both) => {
                let holds = within.constrain_any(condition)?;
                Ok(both[0].non_negative(&holds)?.union(&both[1].non_negative(&within.subtract(&holds)?)?))
            }
        }
    }

    pub fn negative(&self, within: &Set) -> poly::Result<Set> {
        self.negated().offset(-1).non_negative(within)
    }

    pub fn zero(&self, within: &Set) -> poly::Result<Set> {
        let mut all = Set::empty(within.tuple().clone());
        for (domain, aff) in self.on(within)?.cases {
            all = all.union(&domain.constrain(&[Constraint::zero(aff)])?);
        }
        Ok(all)
    }

    pub fn on(&self, within: &Set) -> poly::Result<PwAff> {
        let mut function = PwAff { tuple: within.tuple().clone(), cases: Vec::new() };
        let mut pending = vec![(self, within.clone())];
        while let Some((value, domain)) = pending.pop() {
            let (first, both) = match value {
                Value::Plain(aff) => {
                    function.add_case(domain, aff.clone());
                    continue;
                }
                _ if domain.is_empty() => continue,
                Value::Least(both) => (both[1].minus(&both[0]).non_negative(&domain)?, both),
                Value::Greatest(both) => (both[0].minus(&both[1]).non_negative(&domain)?, both),
                Value::Choice(condition, both) => (domain.constrain_any(condition)?, both),
            };
            pending.extend([(&both[1], domain.subtract(&first)?), (&both[0], first)]);
        }
        Ok(function)
    }
}
