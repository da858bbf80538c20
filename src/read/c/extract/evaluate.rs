//! Evaluates integer expressions symbolically as [`Value`]s, and conditions as sets of iterations.
//!
//! Evaluation follows C. Division truncates towards zero, so `i / 2` is `floor(i/2)` where `i >= 0` and `-floor(-i/2)`
//! elsewhere. Unsigned arithmetic is treated as that of the integers, and the points at which the two would differ are
//! recorded as overflow conditions.
//!
//! A condition that depends on data is bracketed by two sets. `i < n && A[i] > 0` may hold where `i < n`, and must hold
//! nowhere.

use presburger::{Int, Set};

use super::extractor::Extractor;
use super::fault::{Attempt, Fault, Inexact, if_exact};
use super::names::Var;
use super::state::{OverflowCondition, VariableState};
use super::value::Value;
use crate::read::c::constant::{self, Builtin};
use crate::read::c::syntax::{Expr, ExprKind, IntegerType, Scalar};
use crate::source::Span;

const MAX_CASES: usize = 64;
const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

/// The value of an integer expression.
#[derive(Clone)]
pub(super) struct Integer {
    pub value: Value,
    /// Whether its type is unsigned. `value` is then right only where it is not negative.
    pub unsigned: bool,
}

impl From<Value> for Integer {
    fn from(value: Value) -> Integer {
        Integer { value, unsigned: false }
    }
}

/// An over-approximation and an under-approximation of the iterations in which a condition holds. They are equal unless
/// `inexact` is set.
pub(super) struct Truth {
    pub may_hold: Set,
    pub must_hold: Set,
    pub inexact: Option<Inexact>,
}

impl Truth {
    fn exact(set: Set) -> Truth {
        Truth { may_hold: set.clone(), must_hold: set, inexact: None }
    }

    pub fn negated(&self, within: &Set) -> Attempt<Truth> {
        let may_hold = within.subtract(&self.must_hold)?;
        let must_hold = if self.inexact.is_none() { may_hold.clone() } else { within.subtract(&self.may_hold)? };
        Ok(Truth { may_hold, must_hold, inexact: self.inexact })
    }
}

fn inexact<T>(span: Span, cause: &'static str) -> Attempt<T> {
    Err(Fault::Inexact(Inexact { span, cause }))
}

impl Extractor<'_> {
    /// Evaluates an integer expression, or fails with [`Fault::Inexact`]. The result is valid only for the iterations
    /// in `within`.
    pub(super) fn integer(&mut self, expr: &Expr, within: &Set) -> Attempt<Integer> {
        match &expr.kind {
            ExprKind::Integer { value, unsigned, .. } => {
                Ok(Integer { value: Value::constant(*value), unsigned: *unsigned })
            }
            ExprKind::Name(_) => self.named(expr),
            ExprKind::Prefix("+" | "-" | "~", _) => self.signed(expr, within),
            ExprKind::Prefix("!", _) => self.zero_or_one(expr, within),
            ExprKind::Chain(_, rest) if is_test(rest[0].0) => self.zero_or_one(expr, within),
            ExprKind::Chain(first, rest) => self.chain(first, rest, within),
            ExprKind::Conditional(parts) => self.conditional(parts, within),
            ExprKind::Cast(to, operand) => self.cast(to.scalar(), operand, within),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, expr.span, within),
            ExprKind::Member { .. } if let Some((parameter, unsigned)) = self.member_parameter(expr)? => {
                Ok(Integer { value: Value::Affine(parameter), unsigned })
            }
            ExprKind::Literal(_) => inexact(expr.span, "is no integer constant"),
            ExprKind::Assign(..) | ExprKind::Postfix(..) | ExprKind::Prefix("++" | "--", _) => {
                inexact(expr.span, "changes a variable")
            }
            _ => inexact(expr.span, "depends on data"),
        }
    }

    fn named(&mut self, expr: &Expr) -> Attempt<Integer> {
        match self.names.variable(expr) {
            Some(variable) => self.current_value(variable, expr.span),
            None => inexact(expr.span, "depends on data"),
        }
    }

    pub(super) fn current_value(&mut self, variable: Var, span: Span) -> Attempt<Integer> {
        let unsigned = self.integer_type(variable).is_some_and(|of| of.unsigned && of.bits >= 32);
        match self.state(variable, span)? {
            VariableState::Known(value) => Ok(Integer { value, unsigned }),
            _ if self.usage.may_be_integer(variable, self.names) => inexact(span, "changes as the program runs"),
            _ => inexact(span, "is no integer"),
        }
    }

    fn signed(&mut self, expr: &Expr, within: &Set) -> Attempt<Integer> {
        let operand = self.integer(expr.kind.operands()[0], within)?;
        let value = match expr.kind {
            ExprKind::Prefix("-", _) => operand.value.negated(),
            ExprKind::Prefix("~", _) => operand.value.negated().offset(-1),
            _ => operand.value,
        };
        Ok(Integer { value, unsigned: operand.unsigned })
    }

    fn zero_or_one(&mut self, expr: &Expr, within: &Set) -> Attempt<Integer> {
        let truth = self.truth(expr, within)?;
        truth.inexact.map_or(Ok(()), |why| inexact(why.span, why.cause))?;
        Ok(Value::choice(within, &truth.must_hold, Value::constant(1), Value::constant(0))?.into())
    }

    fn chain(&mut self, first: &Expr, rest: &[(&str, Expr)], within: &Set) -> Attempt<Integer> {
        let mut left = self.integer(first, within)?;
        for (operator, operand) in rest {
            let right = self.integer(operand, within)?;
            left = self.arithmetic(operator, &left, &right, first.span.to(operand.span), within)?;
        }
        Ok(left)
    }

    pub(super) fn arithmetic(
        &mut self,
        operator: &str,
        left: &Integer,
        right: &Integer,
        span: Span,
        within: &Set,
    ) -> Attempt<Integer> {
        let unsigned = left.unsigned || right.unsigned;
        let (a, b) = (&left.value, &right.value);
        if !matches!(operator, "+" | "-" | "*" | "<<" | "&") {
            self.require_no_wraparound(&[left, right], span, within)?;
        }
        limit_cases(&[a, b], span)?;
        if matches!(operator, "*" | "/" | "%" | "<<" | ">>") && b.as_constant().is_none() {
            match (operator, a.as_constant()) {
                ("*", Some(_)) => {}
                ("*", None) => [a, b].into_iter().for_each(|factor| self.request_constant(factor)),
                _ => self.request_constant(b),
            }
        }
        let small = |value: &Value| value.as_constant()?.to_i64().map(i128::from);
        let power = small(b).filter(|bits| (0..64).contains(bits)).map(|bits| Int::from(1_i128 << bits));
        let folded = small(a).zip(small(b)).and_then(|(a, b)| constant::arithmetic(operator, a, b));
        let value = match (operator, a.as_constant(), b.as_constant(), power) {
            _ if let Some(value) = folded => Value::constant(value),
            ("+", ..) => a.plus(b),
            ("-", ..) => a.minus(b),
            ("*", _, Some(factor), _) => a.times(factor),
            ("*", Some(factor), ..) => b.times(factor),
            ("*", ..) => return inexact(span, "multiplies two variables"),
            ("/" | "%", _, Some(divisor), _) if !divisor.is_zero() => self.divided(operator, a, divisor, within)?,
            ("/" | "%", _, Some(_), _) => return inexact(span, "divides by zero"),
            ("/" | "%", ..) => return inexact(span, "divides by a variable"),
            ("<<", .., Some(power)) => a.times(&power),
            (">>", .., Some(power)) => a.floor_div(&power),
            ("&", ..) if let Some(mask) = small(b).filter(|mask| *mask >= 0 && mask & (mask + 1) == 0) => {
                a.modulo(&Int::from(mask + 1))
            }
            _ => return inexact(span, "is not affine"),
        };
        Ok(Integer { value, unsigned })
    }

    /// Evaluates `/` or `%` by a non-zero constant. C rounds towards zero, so a negative dividend needs a case of its
    /// own.
    fn divided(&self, operator: &str, dividend: &Value, divisor: &Int, within: &Set) -> Attempt<Value> {
        let size = divisor.abs();
        let result = |value: &Value| match operator {
            "%" => value.modulo(&size),
            _ => value.floor_div(&size).times(&divisor.sign().into()),
        };
        let within = within.intersect_params(&self.scop.context)?;
        let mut rounds_down = dividend.non_negative(&within)?;
        if dividend.offset(-1).non_negative(&within)?.is_empty() {
            rounds_down = Set::empty(within.space().clone());
        }
        Ok(Value::choice(&within, &rounds_down, result(dividend), result(&dividend.negated()).negated())?)
    }

    /// Evaluates `?:`. The pattern `a < b ? a : b` and its variants become a minimum or a maximum, which keeps loop
    /// bounds convex.
    fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3], within: &Set) -> Attempt<Integer> {
        let truth = self.truth(condition, within)?;
        truth.inexact.map_or(Ok(()), |why| inexact(why.span, why.cause))?;
        if let ExprKind::Chain(left, rest) = &condition.kind
            && let [(operator @ ("<" | "<=" | ">" | ">="), right)] = rest.as_slice()
            && let Some(is_swapped) = [false, true].into_iter().find(|&is_swapped| {
                let (first, second) = if is_swapped { (otherwise, then) } else { (then, otherwise) };
                left.is_same_as(first) && right.is_same_as(second)
            })
        {
            let (a, b) = (self.integer(left, within)?, self.integer(right, within)?);
            let is_minimum = operator.starts_with('<') != is_swapped;
            let value = if is_minimum { Value::min(a.value, b.value) } else { Value::max(a.value, b.value) };
            return Ok(Integer { value, unsigned: a.unsigned || b.unsigned });
        }
        let a = self.integer(then, &truth.must_hold)?;
        let b = self.integer(otherwise, &within.subtract(&truth.must_hold)?)?;
        limit_cases(&[&a.value, &b.value], condition.span)?;
        Ok(Integer {
            value: Value::choice(within, &truth.must_hold, a.value, b.value)?,
            unsigned: a.unsigned || b.unsigned,
        })
    }

    fn cast(&mut self, to: Option<Scalar>, operand: &Expr, within: &Set) -> Attempt<Integer> {
        let Some(Scalar::Integer(to)) = to else {
            return inexact(operand.span, "is cast to a type that is no integer");
        };
        let operand_value = self.integer(operand, within)?;
        if !self.out_of_range(&operand_value.value, Some(to), within)?.is_empty() && to.bits < 32 {
            return inexact(operand.span, "may not fit the type that it is cast to");
        }
        if to.bits > 32 {
            self.require_no_wraparound(&[&operand_value], operand.span, within)?;
        }
        Ok(Integer { value: operand_value.value, unsigned: to.unsigned && to.bits >= 32 })
    }

    fn call(&mut self, callee: &Expr, arguments: &[Expr], span: Span, within: &Set) -> Attempt<Integer> {
        match (self.names.builtin(callee), arguments) {
            (Some(builtin), [a, b]) => {
                let (a, b) = (self.integer(a, within)?, self.integer(b, within)?);
                self.require_no_wraparound(&[&a, &b], span, within)?;
                limit_cases(&[&a.value, &b.value], span)?;
                if matches!(builtin, Builtin::FloorDivide | Builtin::CeilDivide) {
                    self.request_constant(&b.value);
                }
                let value = match (builtin, b.value.as_constant().filter(|divisor| divisor.is_positive())) {
                    (Builtin::Min, _) => Value::min(a.value, b.value),
                    (Builtin::Max, _) => Value::max(a.value, b.value),
                    (Builtin::FloorDivide, Some(divisor)) => a.value.floor_div(divisor),
                    (Builtin::CeilDivide, Some(divisor)) => a.value.ceil_div(divisor),
                    _ => return inexact(span, "does not divide by a positive constant"),
                };
                Ok(Integer { value, unsigned: a.unsigned || b.unsigned })
            }
            (None, [a]) if callee.name() == Some("abs") && !self.names.knows("abs") => {
                let a = self.integer(a, within)?.value;
                limit_cases(&[&a, &a], span)?;
                Ok(Value::max(a.negated(), a).into())
            }
            _ => inexact(span, "calls a function"),
        }
    }

    /// Evaluates a condition on the iterations in `within`. Both sets of the result are subsets of `within`.
    pub(super) fn truth(&mut self, expr: &Expr, within: &Set) -> Attempt<Truth> {
        let exact = match &expr.kind {
            ExprKind::Prefix("!", operand) => return self.truth(operand, within)?.negated(within),
            ExprKind::Chain(_, rest) if rest[0].0 == "&&" => return self.conjunction(&expr.kind.operands(), within),
            ExprKind::Chain(_, rest) if rest[0].0 == "||" => return self.disjunction(&expr.kind.operands(), within),
            ExprKind::Chain(first, rest) if is_test(rest[0].0) => self.comparisons(first, rest, within),
            _ => self.integer(expr, within).and_then(|value| Ok(within.subtract(&value.value.zero(within)?)?)),
        };
        Ok(if_exact(exact)?.map_or_else(
            |why| Truth {
                may_hold: within.clone(),
                must_hold: Set::empty(within.space().clone()),
                inexact: Some(Inexact { span: expr.span, ..why }),
            },
            Truth::exact,
        ))
    }

    fn conjunction(&mut self, operands: &[&Expr], within: &Set) -> Attempt<Truth> {
        let mut conjunction = Truth::exact(within.clone());
        for operand in operands {
            let next = self.truth(operand, &conjunction.may_hold)?;
            let must_hold = if conjunction.inexact.is_none() {
                next.must_hold
            } else {
                conjunction.must_hold.intersect(&next.must_hold)?
            };
            conjunction = Truth { may_hold: next.may_hold, must_hold, inexact: conjunction.inexact.or(next.inexact) };
        }
        Ok(conjunction)
    }

    fn disjunction(&mut self, operands: &[&Expr], within: &Set) -> Attempt<Truth> {
        let mut disjunction = Truth::exact(Set::empty(within.space().clone()));
        let mut undecided = within.clone();
        for operand in operands {
            let next = self.truth(operand, &undecided)?;
            undecided = undecided.subtract(&next.must_hold)?;
            let (may_hold, must_hold) =
                (disjunction.may_hold.union(&next.may_hold)?, disjunction.must_hold.union(&next.must_hold)?);
            disjunction = Truth { may_hold, must_hold, inexact: disjunction.inexact.or(next.inexact) };
        }
        Ok(disjunction)
    }

    fn comparisons(&mut self, first: &Expr, rest: &[(&str, Expr)], within: &Set) -> Attempt<Set> {
        let mut left = self.integer(first, within)?;
        let mut holds = within.clone();
        for (position, (operator, operand)) in rest.iter().enumerate() {
            let span = first.span.to(operand.span);
            if position > 0 {
                self.warn(
                    span,
                    "C compares from the left, so the first comparison's 0 or 1 is compared next; use `&&`",
                );
                left = Value::choice(within, &holds, Value::constant(1), Value::constant(0))?.into();
            }
            let right = self.integer(operand, within)?;
            self.require_no_wraparound(&[&left, &right], span, within)?;
            limit_cases(&[&left.value, &right.value], span)?;
            let excess = left.value.minus(&right.value);
            holds = match *operator {
                "<" => excess.negative(within)?,
                "<=" => excess.negated().non_negative(within)?,
                ">" => excess.negated().negative(within)?,
                ">=" => excess.non_negative(within)?,
                "==" => excess.zero(within)?,
                _ => excess.negative(within)?.union(&excess.negated().negative(within)?)?,
            };
        }
        Ok(holds)
    }

    /// Records an overflow condition wherever an operand is negative, if any operand is unsigned. C converts all the
    /// operands to unsigned in that case.
    fn require_no_wraparound(&mut self, operands: &[&Integer], span: Span, within: &Set) -> Attempt<()> {
        if operands.iter().any(|operand| operand.unsigned) {
            for operand in operands {
                self.overflow_conditions.push(OverflowCondition { points: operand.value.negative(within)?, span });
            }
        }
        Ok(())
    }

    /// Returns the iterations in which `value` does not fit `of_type`. Values are assumed to stay below 2^31, so only
    /// narrow types have an upper limit.
    pub(super) fn out_of_range(&self, value: &Value, of_type: Option<IntegerType>, within: &Set) -> Attempt<Set> {
        let mut outside = Set::empty(within.space().clone());
        let within = within.intersect_params(&self.scop.context)?;
        if let Some(of_type) = of_type.filter(|of| of.unsigned || of.bits < 32) {
            outside = value.offset(-of_type.lowest()).negative(&within)?;
            if of_type.bits < 32 {
                outside = outside.union(&value.negated().offset(of_type.highest()).negative(&within)?)?;
            }
        }
        Ok(outside)
    }
}

fn is_test(operator: &str) -> bool {
    COMPARISONS.contains(&operator) || matches!(operator, "&&" | "||")
}

/// Fails as inexact if combining the operands would give too many pieces.
fn limit_cases(operands: &[&Value], span: Span) -> Attempt<()> {
    let cases: usize = operands.iter().map(|operand| operand.size()).product();
    if cases > MAX_CASES { inexact(span, "has too many cases") } else { Ok(()) }
}
