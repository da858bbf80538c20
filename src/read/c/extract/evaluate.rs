//! Expressions as values and conditions as sets, with C's meaning.

use super::names::Var;
use super::value::Value;
use super::variables::State;
use super::{Attempt, Extractor, Fault, Inexact};
use crate::poly::{Int, Set};
use crate::read::c::constant::{self, Builtin};
use crate::read::c::syntax::{Expr, ExprKind, IntegerType, Scalar};
use crate::source::Span;

const MOST_CASES: usize = 64;
const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

#[derive(Clone)]
pub(super) struct Integer {
    pub value: Value,
    /// Unsigned arithmetic agrees with that of integers only where the result is not negative.
    pub unsigned: bool,
}

impl From<Value> for Integer {
    fn from(value: Value) -> Integer {
        Integer { value, unsigned: false }
    }
}

/// Where a condition holds. The sets differ only if it is inexact.
pub(super) struct Truth {
    pub perhaps: Set,
    pub surely: Set,
    pub inexact: Option<Inexact>,
}

impl Truth {
    fn exact(set: Set) -> Truth {
        Truth { perhaps: set.clone(), surely: set, inexact: None }
    }

    pub fn negated(&self, within: &Set) -> Attempt<Truth> {
        let perhaps = within.subtract(&self.surely)?;
        let surely = if self.inexact.is_none() { perhaps.clone() } else { within.subtract(&self.perhaps)? };
        Ok(Truth { perhaps, surely, inexact: self.inexact })
    }
}

fn inexact<T>(span: Span, cause: &'static str) -> Attempt<T> {
    Err(Box::new(Fault::Inexact(Inexact { span, cause })))
}

/// Makes an inexact value an answer.
pub(super) fn if_exact<T>(attempt: Attempt<T>) -> Attempt<Result<T, Inexact>> {
    match attempt {
        Err(fault) if let Fault::Inexact(why) = *fault => Ok(Err(why)),
        other => other.map(Ok),
    }
}

impl Extractor<'_> {
    /// The result is right on `within` and means nothing elsewhere.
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
                Ok(Integer { value: Value::Plain(parameter), unsigned })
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
            State::Known(value) => Ok(Integer { value, unsigned }),
            _ if self.survey.may_be_integer(variable, self.names) => inexact(span, "changes as the program runs"),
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
        Ok(Value::choice(within, &truth.surely, Value::constant(1), Value::constant(0))?.into())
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
            self.require_unwrapped(&[left, right], span, within)?;
        }
        few_cases(&[a, b], span)?;
        if matches!(operator, "*" | "/" | "%" | "<<" | ">>") && b.as_constant().is_none() {
            match (operator, a.as_constant()) {
                ("*", Some(_)) => {}
                ("*", None) => [a, b].into_iter().for_each(|factor| self.wish_constant(factor)),
                _ => self.wish_constant(b),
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

    /// C rounds towards zero.
    fn divided(&self, operator: &str, dividend: &Value, divisor: &Int, within: &Set) -> Attempt<Value> {
        let size = divisor.abs();
        let result = |value: &Value| match operator {
            "%" => value.modulo(&size),
            _ => value.floor_div(&size).times(&divisor.sign().into()),
        };
        let within = within.intersect_params(&self.scop.context)?;
        let mut rounds_down = dividend.non_negative(&within)?;
        if dividend.offset(-1).non_negative(&within)?.is_empty() {
            rounds_down = Set::empty(within.tuple().clone());
        }
        Ok(Value::choice(&within, &rounds_down, result(dividend), result(&dividend.negated()).negated())?)
    }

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
            let value = Value::extreme(operator.starts_with('<') != is_swapped, a.value, b.value);
            return Ok(Integer { value, unsigned: a.unsigned || b.unsigned });
        }
        let a = self.integer(then, &truth.surely)?;
        let b = self.integer(otherwise, &within.subtract(&truth.surely)?)?;
        few_cases(&[&a.value, &b.value], condition.span)?;
        Ok(Integer {
            value: Value::choice(within, &truth.surely, a.value, b.value)?,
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
            self.require_unwrapped(&[&operand_value], operand.span, within)?;
        }
        Ok(Integer { value: operand_value.value, unsigned: to.unsigned && to.bits >= 32 })
    }

    fn call(&mut self, callee: &Expr, arguments: &[Expr], span: Span, within: &Set) -> Attempt<Integer> {
        match (self.names.builtin(callee), arguments) {
            (Some(builtin), [a, b]) => {
                let (a, b) = (self.integer(a, within)?, self.integer(b, within)?);
                self.require_unwrapped(&[&a, &b], span, within)?;
                few_cases(&[&a.value, &b.value], span)?;
                if matches!(builtin, Builtin::FloorDivide | Builtin::CeilDivide) {
                    self.wish_constant(&b.value);
                }
                let value = match (builtin, b.value.as_constant().filter(|divisor| divisor.is_positive())) {
                    (Builtin::Min | Builtin::Max, _) => Value::extreme(builtin == Builtin::Min, a.value, b.value),
                    (Builtin::FloorDivide, Some(divisor)) => a.value.floor_div(divisor),
                    (Builtin::CeilDivide, Some(divisor)) => a.value.ceil_div(divisor),
                    _ => return inexact(span, "does not divide by a positive constant"),
                };
                Ok(Integer { value, unsigned: a.unsigned || b.unsigned })
            }
            (None, [a]) if callee.name() == Some("abs") && !self.names.knows("abs") => {
                let a = self.integer(a, within)?.value;
                few_cases(&[&a, &a], span)?;
                Ok(Value::extreme(false, a.negated(), a).into())
            }
            _ => inexact(span, "calls a function"),
        }
    }

    /// Both sets lie in `within`.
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
                perhaps: within.clone(),
                surely: Set::empty(within.tuple().clone()),
                inexact: Some(Inexact { span: expr.span, ..why }),
            },
            Truth::exact,
        ))
    }

    fn conjunction(&mut self, operands: &[&Expr], within: &Set) -> Attempt<Truth> {
        let mut all = Truth::exact(within.clone());
        for operand in operands {
            let next = self.truth(operand, &all.perhaps)?;
            let surely = if all.inexact.is_none() { next.surely } else { all.surely.intersect(&next.surely)? };
            all = Truth { perhaps: next.perhaps, surely, inexact: all.inexact.or(next.inexact) };
        }
        Ok(all)
    }

    fn disjunction(&mut self, operands: &[&Expr], within: &Set) -> Attempt<Truth> {
        let mut any = Truth::exact(Set::empty(within.tuple().clone()));
        let mut undecided = within.clone();
        for operand in operands {
            let next = self.truth(operand, &undecided)?;
            undecided = undecided.subtract(&next.surely)?;
            let (perhaps, surely) = (any.perhaps.union(&next.perhaps), any.surely.union(&next.surely));
            any = Truth { perhaps, surely, inexact: any.inexact.or(next.inexact) };
        }
        Ok(any)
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
            self.require_unwrapped(&[&left, &right], span, within)?;
            few_cases(&[&left.value, &right.value], span)?;
            let excess = left.value.minus(&right.value);
            holds = match *operator {
                "<" => excess.negative(within)?,
                "<=" => excess.negated().non_negative(within)?,
                ">" => excess.negated().negative(within)?,
                ">=" => excess.non_negative(within)?,
                "==" => excess.zero(within)?,
                _ => excess.negative(within)?.union(&excess.negated().negative(within)?),
            };
        }
        Ok(holds)
    }

    /// One unsigned operand makes them all unsigned.
    fn require_unwrapped(&mut self, operands: &[&Integer], span: Span, within: &Set) -> Attempt<()> {
        if operands.iter().any(|operand| operand.unsigned) {
            for operand in operands {
                self.hazards.push((operand.value.negative(within)?, span));
            }
        }
        Ok(())
    }

    /// Where storing `value` would change it. Nothing is taken to reach 2^31.
    pub(super) fn out_of_range(&self, value: &Value, of_type: Option<IntegerType>, within: &Set) -> Attempt<Set> {
        let mut outside = Set::empty(within.tuple().clone());
        let within = within.intersect_params(&self.scop.context)?;
        if let Some(of_type) = of_type.filter(|of| of.unsigned || of.bits < 32) {
            outside = value.offset(-of_type.lowest()).negative(&within)?;
            if of_type.bits < 32 {
                outside = outside.union(&value.negated().offset(of_type.highest()).negative(&within)?);
            }
        }
        Ok(outside)
    }
}

fn is_test(operator: &str) -> bool {
    COMPARISONS.contains(&operator) || matches!(operator, "&&" | "||")
}

fn few_cases(operands: &[&Value], span: Span) -> Attempt<()> {
    let cases: usize = operands.iter().map(|operand| operand.size()).product();
    if cases > MOST_CASES { inexact(span, "has too many cases") } else { Ok(()) }
}
