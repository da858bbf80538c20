//! The values of expressions: rational, piecewise, and with `min` and `max` kept whole,
//! so that `i <= min(a, b)` stays one convex piece.

use super::formula::Formula;
use super::tokens::Comparison;
use crate::poly::{Aff, Atom, Constraint, Int, OutOfBudget, Result, budget};

/// What making one fraction costs, which also bounds how many there can be.
const STEPS_A_FRACTION: usize = 20;
/// Each `mod` names its operand twice, so nesting them doubles the size of an expression.
const MOST_ATOMS: usize = 5_000;
const MOST_CASES: usize = 5_000;

#[derive(Clone)]
pub(super) struct Fraction {
    pub numerator: Aff,
    pub denominator: Int,
}

#[derive(Clone)]
enum Total {
    Plain(Fraction),
    Extreme { is_min: bool, operands: Vec<Total> },
}

/// Cases whose conditions exclude one another. Where none holds there is no value.
#[derive(Clone, Default)]
pub(super) struct Value(Vec<(Formula, Total)>);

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

impl Total {
    /// Applies a function that keeps the order of values, or if `reverses` turns it round.
    fn map(&self, reverses: bool, change: &dyn Fn(&Fraction) -> Result<Total>) -> Result<Total> {
        match self {
            Total::Plain(fraction) => {
                let size = atoms(&fraction.numerator);
                budget::spend(STEPS_A_FRACTION + size)?;
                if size > MOST_ATOMS { Err(OutOfBudget) } else { change(fraction) }
            }
            Total::Extreme { is_min, operands } => {
                let operands = operands.iter().map(|operand| operand.map(reverses, change)).collect::<Result<_>>()?;
                Ok(Total::Extreme { is_min: *is_min != reverses, operands })
            }
        }
    }

    fn is_non_negative(&self) -> Formula {
        match self {
            Total::Plain(fraction) => Formula::Holds(Constraint::non_negative(fraction.numerator.clone())),
            Total::Extreme { is_min: true, operands } => Formula::all(operands.iter().map(Total::is_non_negative)),
            Total::Extreme { operands, .. } => Formula::any(operands.iter().map(Total::is_non_negative).collect()),
        }
    }

    fn cases(&self) -> Result<Vec<(Formula, Fraction)>> {
        let (is_min, operands) = match self {
            Total::Plain(fraction) => return Ok(vec![(Formula::always(), fraction.clone())]),
            Total::Extreme { is_min, operands } => (*is_min, operands),
        };
        let sign = Int::from(if is_min { -1 } else { 1 });
        let mut all = Vec::new();
        for (position, operand) in operands.iter().enumerate() {
            for (condition, own) in operand.cases()? {
                // It beats the operands before it, and is no worse than those after it.
                let mut conditions = vec![condition];
                for (rival_position, rival) in operands.iter().enumerate().filter(|rival| rival.0 != position) {
                    let margin = i64::from(rival_position < position);
                    let lead =
                        |rival: &Fraction| own.plus(&rival.times(&Int::from(-1))).times(&sign).numerator - margin;
                    let leads = rival.map(!is_min, &|rival| Ok(Total::Plain(Fraction::whole(lead(rival)))))?;
                    conditions.push(leads.is_non_negative());
                }
                all.push((Formula::all(conditions), own));
            }
        }
        Ok(all)
    }
}

impl From<Aff> for Value {
    fn from(aff: Aff) -> Value {
        Value(vec![(Formula::always(), Total::Plain(Fraction::whole(aff)))])
    }
}

impl Value {
    /// Every case with a plain value.
    pub fn cases(&self) -> Result<Vec<(Formula, Fraction)>> {
        let mut all = Vec::new();
        for (condition, total) in &self.0 {
            all.extend(total.cases()?.into_iter().map(|(inner, fraction)| (condition.and(&inner), fraction)));
        }
        Ok(all)
    }

    pub fn only_where(&self, condition: &Formula) -> Result<Value> {
        budget::spend(self.0.iter().map(|case| STEPS_A_FRACTION + case.0.conjuncts().len()).sum())?;
        Ok(Value(self.0.iter().map(|(own, total)| (own.and(condition), total.clone())).collect()))
    }

    pub fn is_defined(&self) -> Formula {
        Formula::any(self.0.iter().map(|case| case.0.clone()).collect())
    }

    /// Adds the cases of a value that is defined elsewhere.
    pub fn or(mut self, other: Value) -> Result<Value> {
        self.0.extend(other.0);
        if self.0.len() > MOST_CASES { Err(OutOfBudget) } else { Ok(self) }
    }

    fn pairwise(&self, other: &Value, combine: &dyn Fn(&Total, &Total) -> Result<Total>) -> Result<Value> {
        if self.0.len() * other.0.len() > MOST_CASES {
            return Err(OutOfBudget);
        }
        let mut cases = Vec::new();
        for (condition, total) in &self.0 {
            for (other_condition, other_total) in &other.0 {
                budget::spend(condition.conjuncts().len() + other_condition.conjuncts().len())?;
                cases.push((condition.and(other_condition), combine(total, other_total)?));
            }
        }
        Ok(Value(cases))
    }

    fn map(&self, reverses: bool, change: &dyn Fn(&Fraction) -> Fraction) -> Result<Value> {
        let change = |fraction: &Fraction| Ok(Total::Plain(change(fraction)));
        let cases = self.0.iter().map(|(condition, total)| Ok((condition.clone(), total.map(reverses, &change)?)));
        Ok(Value(cases.collect::<Result<_>>()?))
    }

    pub fn plus(&self, other: &Value) -> Result<Value> {
        self.pairwise(other, &|left, right| left.map(false, &|a| right.map(false, &|b| Ok(Total::Plain(a.plus(b))))))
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
        let plain = Value(self.cases()?.into_iter().map(|(condition, part)| (condition, Total::Plain(part))).collect());
        plain.map(false, &|Fraction { numerator, denominator }| Fraction {
            numerator: numerator.modulo(&(denominator * divisor)),
            denominator: denominator.clone(),
        })
    }

    pub fn extreme(&self, other: &Value, is_min: bool) -> Result<Value> {
        let copy = |total: &Total| total.map(false, &|fraction| Ok(Total::Plain(fraction.clone())));
        self.pairwise(other, &|left, right| {
            let mut operands = match copy(left)? {
                Total::Extreme { is_min: same, operands } if same == is_min => operands,
                single => vec![single],
            };
            operands.push(copy(right)?);
            Ok(Total::Extreme { is_min, operands })
        })
    }

    /// As in isl, a strict comparison adds 1 before denominators are cleared.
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
            lead.0.iter().map(|(condition, total)| condition.and(&total.is_non_negative())).collect()
        }))
    }
}
