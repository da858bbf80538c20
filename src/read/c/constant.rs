//! Evaluates constant expressions, and defines the four built-in functions that loop bounds may call.

use super::syntax::{Expr, ExprKind, Scalar};

/// The functions `min`, `max`, `floord` and `ceild`, which polyhedral code generators use in loop bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Builtin {
    Min,
    Max,
    FloorDivide,
    CeilDivide,
}

impl Builtin {
    pub fn named(name: &str) -> Option<Builtin> {
        match name {
            "min" | "MIN" => Some(Builtin::Min),
            "max" | "MAX" => Some(Builtin::Max),
            "floord" => Some(Builtin::FloorDivide),
            "ceild" => Some(Builtin::CeilDivide),
            _ => None,
        }
    }

    fn apply(self, a: i128, b: i128) -> Option<i128> {
        match self {
            Builtin::Min => Some(a.min(b)),
            Builtin::Max => Some(a.max(b)),
            Builtin::FloorDivide => (b > 0).then(|| a.div_euclid(b)),
            Builtin::CeilDivide => (b > 0).then_some(a.checked_add(b)?.checked_sub(1)?.checked_div_euclid(b)?),
        }
    }

    /// Returns whether the user's `definition` of a function with this name agrees with the built-in one. It is tested
    /// on sample operands of every sign, order and remainder.
    pub fn is_computed_by(self, mut definition: impl FnMut(i128, i128) -> Option<i128>) -> bool {
        let mut samples = [-1001, -6, -4, -1, 0, 1, 3, 5, 1001].into_iter().flat_map(|a| [(a, -2), (a, 3), (a, 32)]);
        samples.all(|(a, b)| self.apply(a, b).is_none_or(|right| definition(a, b) == Some(right)))
    }
}

#[derive(Clone, Copy)]
enum Number {
    Integer(i128),
    Real(f64),
}

impl Number {
    fn real(self) -> f64 {
        match self {
            Number::Integer(value) => value as f64,
            Number::Real(value) => value,
        }
    }

    fn whole(self) -> Option<i128> {
        match self {
            Number::Integer(value) => Some(value),
            Number::Real(value) => (value.fract() == 0.0 && value.abs() < 1e15).then_some(value as i128),
        }
    }

    fn is_true(self) -> bool {
        self.real() != 0.0
    }
}

/// Gives the value of a name, or `None` if the name is not a constant.
type Lookup<'a> = &'a dyn Fn(&str) -> Option<i128>;

/// Returns the value of `expr` if it is a constant whole number. `lookup` gives the values of the names in it.
pub(super) fn integer(expr: &Expr, lookup: Lookup) -> Option<i128> {
    evaluate(expr, lookup)?.whole()
}

fn evaluate(expr: &Expr, lookup: Lookup) -> Option<Number> {
    let value = |operand: &Expr| evaluate(operand, lookup);
    Some(match &expr.kind {
        ExprKind::Integer { value, .. } => Number::Integer(*value),
        ExprKind::Name(name) => Number::Integer(lookup(name)?),
        ExprKind::Literal(text) => Number::Real(text.parse().ok()?),
        ExprKind::Prefix(operator @ ("-" | "+"), operand) => binary(operator, Number::Integer(0), value(operand)?)?,
        ExprKind::Prefix("!", operand) => Number::Integer((!value(operand)?.is_true()).into()),
        ExprKind::Prefix("~", operand) => Number::Integer(!integer(operand, lookup)?),
        ExprKind::Chain(first, rest) => rest.iter().try_fold(value(first)?, |left, (operator, right)| {
            let is_decided = *operator == if left.is_true() { "||" } else { "&&" };
            binary(operator, left, if is_decided { left } else { value(right)? })
        })?,
        ExprKind::Conditional(parts) => value(&parts[if value(&parts[0])?.is_true() { 1 } else { 2 }])?,
        ExprKind::Cast(to, operand) => match to.scalar()? {
            Scalar::Real => Number::Real(value(operand)?.real()),
            Scalar::Integer(range) => {
                Number::Integer(Number::Real(value(operand)?.real().trunc()).whole().filter(|v| range.holds(*v))?)
            }
        },
        ExprKind::Call(callee, arguments) => match (callee.name()?, arguments.as_slice()) {
            ("floor", [x]) => Number::Real(value(x)?.real().floor()),
            ("ceil", [x]) => Number::Real(value(x)?.real().ceil()),
            (name, [a, b]) => Number::Integer(Builtin::named(name)?.apply(integer(a, lookup)?, integer(b, lookup)?)?),
            _ => return None,
        },
        _ => return None,
    })
}

fn binary(operator: &str, left: Number, right: Number) -> Option<Number> {
    let order = match (left, right) {
        (Number::Integer(a), Number::Integer(b)) => a.cmp(&b),
        _ => left.real().partial_cmp(&right.real())?,
    };
    let truth = match operator {
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        ">=" => order.is_ge(),
        "==" => order.is_eq(),
        "!=" => order.is_ne(),
        "&&" => left.is_true() && right.is_true(),
        "||" => left.is_true() || right.is_true(),
        _ => {
            return match (left, right) {
                (Number::Integer(a), Number::Integer(b)) => arithmetic(operator, a, b).map(Number::Integer),
                _ => real_arithmetic(operator, left.real(), right.real()).map(Number::Real),
            };
        }
    };
    Some(Number::Integer(truth.into()))
}

/// Applies a binary operator to integers, with C's rounding but without wrapping around. Returns `None` if the result
/// is undefined or does not fit.
pub(super) fn arithmetic(operator: &str, a: i128, b: i128) -> Option<i128> {
    let shift = || u32::try_from(b).ok().filter(|bits| *bits < 64);
    match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        "<<" => a.checked_mul(1 << shift()?),
        ">>" => Some(a >> shift()?),
        "&" => Some(a & b),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        _ => None,
    }
}

fn real_arithmetic(operator: &str, a: f64, b: f64) -> Option<f64> {
    match operator {
        "+" => Some(a + b),
        "-" => Some(a - b),
        "*" => Some(a * b),
        "/" => Some(a / b),
        _ => None,
    }
}
