//! The value of an expression while it is being read.
//!
//! It may be rational, as `i/2` is, and piecewise, as `i > 0 ? i : 0` is. A `min` or `max` is kept whole for as long as
//! possible, so that `i <= min(a, b)` becomes one conjunction of two constraints and not two cases.

use super::formula::Formula;
use super::tokens::Comparison;
use crate::{Aff, Atom, Constraint, Error, Int, Result, budget};

/// The steps that making one fraction costs. The budget thereby also limits the memory that fractions take.
const STEPS_PER_FRACTION: usize = 20;
/// Each `mod` names its operand twice, so nesting them doubles the size of an expression.
const MAX_ATOMS: usize = 5_000;
const MAX_CASES: usize = 5_000;

#[derive(Clone)]
pub(super) struct Fraction {
    pub numerator: Aff,
    pub denominator: Int,
}

/// An expression that has a value everywhere: a fraction, or the minimum or maximum of other expressions.
#[derive(Clone)]
enum Expression {
    Plain(Fraction),
    Extreme { is_min: bool, operands: Vec<Expression> },
}

/// Expressions, each with the condition under which it applies. The conditions exclude one another, and where none
/// holds there is no value.
#[derive(Clone, Default)]
pub(super) struct Value(Vec<(Formula, Expression)>);

impl Fraction {
    fn whole(numerator: Aff) -> Fraction {
        Fraction { numerator, denominator: Int::ONE }
    }

    fn plus(&self, other: &Fraction) -> Fraction {
        if self.denominator == other.denominator {
            return Fraction { numerator: &self.numerator + &other.numerator, denominator: self.denominator.clone() };
        }
        let denominator = self.denominator.lcm(&other.denominator);
        let scaled = |part: &Fraction| &part.numerator * &denominator.trunc_div(&part.denominator);
        Fraction { numerator: scaled(self) + scaled(other), denominator }
    }

    fn times(&self, factor: &Int) -> Fraction {
        Fraction { numerator: &self.numerator * factor, denominator: self.denominator.clone() }
    }
}

fn atoms(aff: &Aff) -> usize {
    aff.terms().iter().map(|(atom, _)| if let Atom::Floor(inner, _) = atom { 1 + atoms(inner) } else { 1 }).sum()
}

impl Expression {
    /// Applies a monotonic function to each fraction. If it `reverses` the order of values, minima become maxima and
    /// the other way round.
    fn map(&self, reverses: bool, change: &dyn Fn(&Fraction) -> Result<Expression>) -> Result<Expression> {
        match self {
            Expression::Plain(fraction) => {
                let size = atoms(&fraction.numerator);
                budget::spend(STEPS_PER_FRACTION + size)?;
                if size > MAX_ATOMS { Err(Error::Budget) } else { change(fraction) }
            }
            Expression::Extreme { is_min, operands } => {
                let operands = operands.iter().map(|operand| operand.map(reverses, change)).collect::<Result<_>>()?;
                Ok(Expression::Extreme { is_min: *is_min != reverses, operands })
            }
        }
    }

    fn is_non_negative(&self) -> Formula {
        match self {
            Expression::Plain(fraction) => Formula::Holds(Constraint::non_negative(fraction.numerator.clone())),
            Expression::Extreme { is_min: true, operands } => {
                Formula::all(operands.iter().map(Expression::is_non_negative))
            }
            Expression::Extreme { operands, .. } => {
                Formula::any(operands.iter().map(Expression::is_non_negative).collect())
            }
        }
    }

    /// Splits each minimum and maximum into cases, one for each operand being the extreme one.
    fn cases(&self) -> Result<Vec<(Formula, Fraction)>> {
        let (is_min, operands) = match self {
            Expression::Plain(fraction) => return Ok(vec![(Formula::always(), fraction.clone())]),
            Expression::Extreme { is_min, operands } => (*is_min, operands),
        };
        let sign = Int::from(if is_min { -1 } else { 1 });
        let mut cases = Vec::new();
        for (position, operand) in operands.iter().enumerate() {
            for (condition, candidate) in operand.cases()? {
                // A tie goes to the earliest operand, so this one must beat those before it and match those after it.
                let mut conditions = vec![condition];
                for (rival_position, rival) in operands.iter().enumerate().filter(|rival| rival.0 != position) {
                    let margin = i64::from(rival_position < position);
                    let lead =
                        |rival: &Fraction| candidate.plus(&rival.times(&Int::from(-1))).times(&sign).numerator - margin;
                    let leads = rival.map(!is_min, &|rival| Ok(Expression::Plain(Fraction::whole(lead(rival)))))?;
                    conditions.push(leads.is_non_negative());
                }
                cases.push((Formula::all(conditions), candidate));
            }
        }
        Ok(cases)
    }
}

impl From<Aff> for Value {
    fn from(aff: Aff) -> Value {
        Value(vec![(Formula::always(), Expression::Plain(Fraction::whole(aff)))])
    }
}

impl Value {
    /// Returns the value as cases without minima or maxima.
    pub fn cases(&self) -> Result<Vec<(Formula, Fraction)>> {
        let mut cases = Vec::new();
        for (condition, expression) in &self.0 {
            cases.extend(expression.cases()?.into_iter().map(|(inner, fraction)| (condition.and(&inner), fraction)));
        }
        Ok(cases)
    }

    /// Returns the value restricted to the points at which `condition` holds.
    pub fn only_where(&self, condition: &Formula) -> Result<Value> {
        budget::spend(self.0.iter().map(|case| STEPS_PER_FRACTION + case.0.conjuncts().len()).sum())?;
        Ok(Value(self.0.iter().map(|(guard, expression)| (guard.and(condition), expression.clone())).collect()))
    }

    pub fn is_defined(&self) -> Formula {
        Formula::any(self.0.iter().map(|case| case.0.clone()).collect())
    }

    /// Adds the cases of `other`, which must have no value where this one has.
    pub fn or(mut self, other: Value) -> Result<Value> {
        self.0.extend(other.0);
        if self.0.len() > MAX_CASES { Err(Error::Budget) } else { Ok(self) }
    }

    fn pairwise(
        &self,
        other: &Value,
        combine: &dyn Fn(&Expression, &Expression) -> Result<Expression>,
    ) -> Result<Value> {
        if self.0.len() * other.0.len() > MAX_CASES {
            return Err(Error::Budget);
        }
        let mut cases = Vec::new();
        for (condition, expression) in &self.0 {
            for (other_condition, other_expression) in &other.0 {
                budget::spend(condition.conjuncts().len() + other_condition.conjuncts().len())?;
                cases.push((condition.and(other_condition), combine(expression, other_expression)?));
            }
        }
        Ok(Value(cases))
    }

    fn map(&self, reverses: bool, change: &dyn Fn(&Fraction) -> Fraction) -> Result<Value> {
        let change = |fraction: &Fraction| Ok(Expression::Plain(change(fraction)));
        let cases =
            self.0.iter().map(|(condition, expression)| Ok((condition.clone(), expression.map(reverses, &change)?)));
        Ok(Value(cases.collect::<Result<_>>()?))
    }

    pub fn plus(&self, other: &Value) -> Result<Value> {
        self.pairwise(other, &|left, right| {
            left.map(false, &|a| right.map(false, &|b| Ok(Expression::Plain(a.plus(b)))))
        })
    }

    pub fn times(&self, factor: &Int) -> Result<Value> {
        self.map(factor.is_negative(), &|fraction| fraction.times(factor))
    }

    pub fn negated(&self) -> Result<Value> {
        self.times(&Int::from(-1))
    }

    pub fn over(&self, divisor: &Int) -> Result<Value> {
        self.map(false, &|part| Fraction {
            numerator: part.numerator.clone(),
            denominator: &part.denominator * divisor,
        })
    }

    pub fn floor(&self) -> Result<Value> {
        self.map(false, &|fraction| Fraction::whole(fraction.numerator.floor_div(&fraction.denominator)))
    }

    pub fn ceil(&self) -> Result<Value> {
        self.map(false, &|fraction| Fraction::whole(fraction.numerator.ceil_div(&fraction.denominator)))
    }

    pub fn modulo(&self, divisor: &Int) -> Result<Value> {
        let plain =
            Value(self.cases()?.into_iter().map(|(condition, part)| (condition, Expression::Plain(part))).collect());
        plain.map(false, &|Fraction { numerator, denominator }| Fraction {
            numerator: numerator.modulo(&(denominator * divisor)),
            denominator: denominator.clone(),
        })
    }

    pub fn extreme(&self, other: &Value, is_min: bool) -> Result<Value> {
        let copy = |expression: &Expression| expression.map(false, &|fraction| Ok(Expression::Plain(fraction.clone())));
        self.pairwise(other, &|left, right| {
            let mut operands = match copy(left)? {
                Expression::Extreme { is_min: same, operands } if same == is_min => operands,
                single => vec![single],
            };
            operands.push(copy(right)?);
            Ok(Expression::Extreme { is_min, operands })
        })
    }

    /// Returns the formula `self comparison other`. As in isl, a strict comparison adds 1 before the denominators are
    /// cleared.
    pub fn compare(&self, comparison: Comparison, other: &Value) -> Result<Formula> {
        let lead = match comparison {
            Comparison::Less => return self.plus(&Aff::constant(1).into())?.compare(Comparison::AtMost, other),
            Comparison::Greater => return other.compare(Comparison::Less, self),
            Comparison::AtLeast => return other.compare(Comparison::AtMost, self),
            Comparison::Unequal => {
                let sides = [Comparison::Less, Comparison::Greater].map(|side| self.compare(side, other));
                return Ok(Formula::any(sides.into_iter().collect::<Result<_>>()?));
            }
            Comparison::AtMost | Comparison::Equal => other.plus(&self.negated()?)?,
        };
        Ok(Formula::any(if comparison == Comparison::Equal {
            let is_zero = |fraction: Fraction| Formula::Holds(Constraint::zero(fraction.numerator));
            lead.cases()?.into_iter().map(|(condition, fraction)| condition.and(&is_zero(fraction))).collect()
        } else {
            lead.0.iter().map(|(condition, expression)| condition.and(&expression.is_non_negative())).collect()
        }))
    }
}
