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
use super::state::{OverflowCondition, VariableState};
use super::value::{Value, invariant};
use crate::ir::{Binary, Builtin, Expr, ExprKind, IntegerType, Math, Routine, Unary, VarId};
use crate::source::Span;

const MAX_CASES: usize = 64;
const IN_DOUBT: &str = "involves a type that is not defined here, and may be no integer";

/// The value of an integer expression.
#[derive(Clone)]
pub(super) struct Integer {
    pub value: Value,
    /// If this is unsigned, `value` is right only where it is not negative.
    pub of_type: IntegerType,
}

impl From<Value> for Integer {
    fn from(value: Value) -> Integer {
        Integer { value, of_type: IntegerType::INT }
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
        // Pinning a parameter is of no use if the expression stays inexact.
        let pins = self.pins.len();
        self.evaluate(expr, within).inspect_err(|_| self.pins.truncate(pins))
    }

    fn evaluate(&mut self, expr: &Expr, within: &Set) -> Attempt<Integer> {
        match &expr.kind {
            ExprKind::Unary(operator, operand) if let Some(change) = self.embedded_change(expr) => {
                let Integer { value, of_type } = self.integer(operand, within)?;
                let is_before = matches!(operator, Unary::PreIncrement | Unary::PreDecrement);
                Ok(Integer { value: value.offset(if is_before { change } else { 0 }), of_type })
            }
            ExprKind::Integer { value, of_type, .. } => {
                Ok(Integer { value: Value::constant(*value), of_type: *of_type })
            }
            ExprKind::Variable(variable) => self.current_value(*variable, expr.span),
            ExprKind::Unary(operator @ (Unary::Negate | Unary::Complement), operand) => {
                let Integer { value, of_type } = self.integer(operand, within)?;
                Ok(Integer { value: value.negated().offset(-i32::from(*operator == Unary::Complement)), of_type })
            }
            ExprKind::Unary(Unary::Not, _) => self.zero_or_one(expr, within),
            ExprKind::Chain(_, rest) if rest[0].0.is_test() => self.zero_or_one(expr, within),
            ExprKind::Chain(first, rest) => self.chain(first, rest, within),
            ExprKind::Conditional(parts) => self.conditional(parts, within),
            ExprKind::Cast(to, operand) => self.cast(to.integer(), operand, within),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, expr.span, within),
            ExprKind::Member { .. } if let Some((parameter, of_type)) = self.member_parameter(expr)? => {
                Ok(Integer { value: Value::Affine(parameter), of_type })
            }
            ExprKind::Length(vector, accessor)
                if let Some(parameter) = self.length_parameter(vector, accessor, expr.span)? =>
            {
                let of_type = accessor.of_type.integer().map_or(IntegerType::INT, IntegerType::promoted);
                Ok(Integer { value: Value::Affine(parameter), of_type })
            }
            ExprKind::Literal(_) => inexact(expr.span, "is no integer constant"),
            ExprKind::Member { .. } if self.usage.is_doubtful(expr) => inexact(expr.span, IN_DOUBT),
            _ if expr.assigned_operand().is_some() => inexact(expr.span, "changes a variable"),
            _ => inexact(expr.span, "depends on data"),
        }
    }

    pub(super) fn current_value(&mut self, variable: VarId, span: Span) -> Attempt<Integer> {
        let of_type = self.integer_type(variable).map_or(IntegerType::INT, IntegerType::promoted);
        match self.state(variable, span)? {
            VariableState::Known(value) | VariableState::Computed(value) => Ok(Integer { value, of_type }),
            VariableState::Polynomial(value) => match self.linearised(&value, span)? {
                Some(value) => Ok(Integer { value: Value::Affine(value), of_type }),
                None => inexact(span, "multiplies two variables"),
            },
            _ if self.usage.integers.is_in_doubt(&(variable, vec![""])) => inexact(span, IN_DOUBT),
            _ if self.usage.shapes.may_be_integer(variable) => inexact(span, "changes as the program runs"),
            _ => inexact(span, "is no integer"),
        }
    }

    fn zero_or_one(&mut self, expr: &Expr, within: &Set) -> Attempt<Integer> {
        let truth = self.truth(expr, within)?;
        truth.inexact.map_or(Ok(()), |why| inexact(why.span, why.cause))?;
        Ok(Value::choice(within, &truth.must_hold, Value::constant(1), Value::constant(0))?.into())
    }

    fn chain(&mut self, first: &Expr, rest: &[(Binary, Expr)], within: &Set) -> Attempt<Integer> {
        let mut left = self.integer(first, within)?;
        for (operator, operand) in rest {
            let right = self.integer(operand, within)?;
            left = self.arithmetic(*operator, &left, &right, first.span.to(operand.span), within)?;
        }
        Ok(left)
    }

    pub(super) fn arithmetic(
        &mut self,
        operator: Binary,
        left: &Integer,
        right: &Integer,
        span: Span,
        within: &Set,
    ) -> Attempt<Integer> {
        let of_type = operator.operand_type(left.of_type, right.of_type);
        let (a, b) = (&left.value, &right.value);
        // These operators give the same remainder whether or not their operands have wrapped around, unless they widen them.
        let is_widened =
            [left, right].iter().any(|operand| operand.of_type.unsigned && operand.of_type.bits < of_type.bits);
        if is_widened && !of_type.unsigned
            || !matches!(
                operator,
                Binary::Add | Binary::Subtract | Binary::Multiply | Binary::ShiftLeft | Binary::BitAnd
            )
        {
            self.require_no_wraparound(&[left, right], span, within)?;
        }
        limit_cases(&[a, b], span)?;
        if matches!(
            operator,
            Binary::Multiply | Binary::Divide | Binary::Remainder | Binary::ShiftLeft | Binary::ShiftRight
        ) && b.as_constant().is_none()
            && (operator != Binary::Multiply || a.as_constant().is_none())
        {
            return Ok(Integer { value: self.nonaffine(operator, [left, right], span, within)?, of_type });
        }
        let small = |value: &Value| value.as_constant()?.to_i64().map(i128::from);
        let power = small(b).filter(|bits| (0..64).contains(bits)).map(|bits| Int::from(1_i128 << bits));
        let folded = small(a).zip(small(b)).filter(|_| !operator.is_test()).and_then(|(a, b)| operator.apply(a, b));
        let value = match (operator, a.as_constant(), b.as_constant(), power) {
            _ if let Some(value) = folded => Value::constant(value),
            (Binary::Add, ..) => a.plus(b),
            (Binary::Subtract, ..) => a.minus(b),
            (Binary::Multiply, _, Some(factor), _) => a.times(factor),
            (Binary::Multiply, Some(factor), ..) => b.times(factor),
            (Binary::Divide | Binary::Remainder, _, Some(divisor), _) if !divisor.is_zero() => {
                self.divided(operator, a, divisor, within)?
            }
            (Binary::Divide | Binary::Remainder, ..) => return inexact(span, "divides by zero"),
            (Binary::ShiftLeft, .., Some(power)) => a.times(&power),
            (Binary::ShiftRight, .., Some(power)) => a.floor_div(&power),
            (Binary::BitAnd, ..) if let Some(mask) = small(b).filter(|mask| *mask >= 0 && mask & (mask + 1) == 0) => {
                a.modulo(&Int::from(mask + 1))
            }
            _ => return inexact(span, "is not affine"),
        };
        Ok(Integer { value, of_type })
    }

    /// Evaluates a product, a quotient or a shift whose operands are not constant.
    fn nonaffine(&mut self, operator: Binary, mut operands: [&Integer; 2], span: Span, within: &Set) -> Attempt<Value> {
        let [a, b] = operands.map(|operand| &operand.value);
        if operator == Binary::Multiply {
            self.request_factors(a, b)
        } else {
            self.request_constant(b)
        }
        if let Some(value) = self.derived_value(operator, [a, b], span)? {
            return Ok(Value::Affine(value));
        }
        if operator == Binary::Multiply && invariant(b).is_none() {
            operands.reverse();
        }
        let pinned = match invariant(&operands[1].value).filter(|_| self.may_pin && self.goes_beyond_basic()) {
            Some(divisor) if matches!(operator, Binary::Divide | Binary::Remainder) => {
                self.pinned_positive(divisor, span)?
            }
            factor => factor.and_then(|factor| self.pinned(factor, span)),
        };
        match (pinned, operator) {
            (Some(value), _) => {
                let right = Integer { value: Value::constant(value), of_type: operands[1].of_type };
                Ok(self.arithmetic(operator, operands[0], &right, span, within)?.value)
            }
            (_, Binary::Multiply) => inexact(span, "multiplies two variables"),
            (_, Binary::Divide | Binary::Remainder) => inexact(span, "divides by a variable"),
            _ => inexact(span, "is not affine"),
        }
    }

    /// Evaluates `/` or `%` by a non-zero constant. C rounds towards zero, so a negative dividend needs a case of its
    /// own.
    fn divided(&self, operator: Binary, dividend: &Value, divisor: &Int, within: &Set) -> Attempt<Value> {
        let size = divisor.abs();
        let result = |value: &Value| match operator {
            Binary::Remainder => value.modulo(&size),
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
            && let [(operator @ (Binary::Less | Binary::LessOrEqual | Binary::Greater | Binary::GreaterOrEqual), right)] =
                rest.as_slice()
            && let Some(is_swapped) = [false, true].into_iter().find(|&is_swapped| {
                let (first, second) = if is_swapped { (otherwise, then) } else { (then, otherwise) };
                left.is_same_as(first) && right.is_same_as(second)
            })
        {
            let (a, b) = (self.integer(left, within)?, self.integer(right, within)?);
            let is_minimum = matches!(operator, Binary::Less | Binary::LessOrEqual) != is_swapped;
            let value = if is_minimum { Value::min(a.value, b.value) } else { Value::max(a.value, b.value) };
            return Ok(Integer { value, of_type: a.of_type.common(b.of_type) });
        }
        let a = self.integer(then, &truth.must_hold)?;
        let b = self.integer(otherwise, &within.subtract(&truth.must_hold)?)?;
        limit_cases(&[&a.value, &b.value], condition.span)?;
        Ok(Integer {
            value: Value::choice(within, &truth.must_hold, a.value, b.value)?,
            of_type: a.of_type.common(b.of_type),
        })
    }

    fn cast(&mut self, to: Option<IntegerType>, operand: &Expr, within: &Set) -> Attempt<Integer> {
        let Some(to) = to else {
            return inexact(operand.span, "is cast to a type that is no integer");
        };
        let operand_value = self.integer(operand, within)?;
        if !self.out_of_range(&operand_value.value, Some(to), within)?.is_empty() && to.bits < 32 {
            return inexact(operand.span, "may not fit the type that it is cast to");
        }
        if to.bits > 32 {
            self.require_no_wraparound(&[&operand_value], operand.span, within)?;
        }
        Ok(Integer { value: operand_value.value, of_type: to.promoted() })
    }

    fn call(&mut self, callee: &Expr, arguments: &[Expr], span: Span, within: &Set) -> Attempt<Integer> {
        match (self.whole.builtin(callee), arguments) {
            (Some(builtin), [a, b]) => {
                let (a, b) = (self.integer(a, within)?, self.integer(b, within)?);
                self.require_no_wraparound(&[&a, &b], span, within)?;
                limit_cases(&[&a.value, &b.value], span)?;
                if matches!(builtin, Builtin::FloorDivide | Builtin::CeilDivide | Builtin::Modulo) {
                    self.request_constant(&b.value);
                }
                let value = match (builtin, b.value.as_constant().filter(|divisor| divisor.is_positive())) {
                    (Builtin::Min, _) => Value::min(a.value, b.value),
                    (Builtin::Max, _) => Value::max(a.value, b.value),
                    (Builtin::FloorDivide, Some(divisor)) => a.value.floor_div(divisor),
                    (Builtin::Modulo, Some(divisor)) => a.value.modulo(divisor),
                    (Builtin::CeilDivide, Some(divisor)) => a.value.ceil_div(divisor),
                    _ => return inexact(span, "does not divide by a positive constant"),
                };
                Ok(Integer { value, of_type: a.of_type.common(b.of_type) })
            }
            (None, [a]) if self.whole.program.routine(callee) == Routine::Math(Math::Abs) => {
                let a = self.integer(a, within)?.value;
                limit_cases(&[&a, &a], span)?;
                Ok(Value::max(a.negated(), a).into())
            }
            _ => inexact(span, "calls a function"),
        }
    }

    /// Evaluates a condition on the iterations in `within`. Both sets of the result are subsets of `within`.
    pub(super) fn truth(&mut self, expr: &Expr, within: &Set) -> Attempt<Truth> {
        let pins = self.pins.len();
        let exact = match &expr.kind {
            ExprKind::Unary(Unary::Not, operand) => return self.truth(operand, within)?.negated(within),
            ExprKind::Chain(_, rest) if rest[0].0 == Binary::And => {
                return self.conjunction(&expr.kind.operands(), within);
            }
            ExprKind::Chain(_, rest) if rest[0].0 == Binary::Or => {
                return self.disjunction(&expr.kind.operands(), within);
            }
            ExprKind::Chain(first, rest) if rest[0].0.is_test() => self.comparisons(first, rest, within),
            _ => self.integer(expr, within).and_then(|value| Ok(within.subtract(&value.value.zero(within)?)?)),
        };
        Ok(if_exact(exact)?.inspect_err(|_| self.pins.truncate(pins)).map_or_else(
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

    fn comparisons(&mut self, first: &Expr, rest: &[(Binary, Expr)], within: &Set) -> Attempt<Set> {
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
                Binary::Less => excess.negative(within)?,
                Binary::LessOrEqual => excess.negated().non_negative(within)?,
                Binary::Greater => excess.negated().negative(within)?,
                Binary::GreaterOrEqual => excess.non_negative(within)?,
                Binary::Equal => excess.zero(within)?,
                _ => excess.negative(within)?.union(&excess.negated().negative(within)?)?,
            };
        }
        Ok(holds)
    }

    /// Records an overflow condition wherever an operand is negative although it is unsigned, or is converted to an
    /// unsigned type to match another operand.
    fn require_no_wraparound(&mut self, operands: &[&Integer], span: Span, within: &Set) -> Attempt<()> {
        let common = operands.iter().fold(IntegerType::INT, |common, operand| common.common(operand.of_type));
        for operand in operands.iter().filter(|operand| common.unsigned || operand.of_type.unsigned) {
            self.overflow_conditions.push(OverflowCondition { points: operand.value.negative(within)?, span });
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

/// Fails as inexact if combining the operands would give too many pieces.
fn limit_cases(operands: &[&Value], span: Span) -> Attempt<()> {
    let cases: usize = operands.iter().map(|operand| operand.size()).product();
    if cases > MAX_CASES { inexact(span, "has too many cases") } else { Ok(()) }
}
