//! Evaluates constant expressions. Unsigned arithmetic wraps around, and signed arithmetic is that of the integers.

use super::program::Program;
use super::routine::{Math, Routine};
use super::tree::{Expr, ExprKind, IntegerType, VarId};
use super::types::Scalar;
use crate::operator::{Binary, Unary};

#[derive(Clone, Copy)]
enum Number {
    Integer(i128, IntegerType),
    Real(f64),
}

impl Number {
    fn integer(value: i128, of_type: IntegerType) -> Number {
        Number::Integer(if of_type.unsigned { value.rem_euclid(1 << of_type.bits) } else { value }, of_type)
    }

    fn int(value: impl Into<i128>) -> Number {
        Number::Integer(value.into(), IntegerType::INT)
    }

    fn real(self) -> f64 {
        match self {
            Number::Integer(value, _) => value as f64,
            Number::Real(value) => value,
        }
    }

    fn whole(self) -> Option<i128> {
        match self {
            Number::Integer(value, _) => Some(value),
            Number::Real(value) => (value.fract() == 0.0 && value.abs() < 1e15).then_some(value as i128),
        }
    }

    fn is_true(self) -> bool {
        self.real() != 0.0
    }
}

/// Gives the value of a variable, or `None` if it is not a constant.
pub(crate) type Lookup<'a> = &'a dyn Fn(VarId) -> Option<i128>;

/// Returns the value of `expr` if it is a whole number that depends on no variable.
pub(crate) fn integer(expr: &Expr, program: &Program) -> Option<i128> {
    integer_with(expr, program, &|_| None)
}

/// Returns the value of `expr` if it is a whole number. `lookup` gives the values of the variables in it.
pub(crate) fn integer_with(expr: &Expr, program: &Program, lookup: Lookup) -> Option<i128> {
    evaluate(expr, program, lookup)?.whole()
}

fn evaluate(expr: &Expr, program: &Program, lookup: Lookup) -> Option<Number> {
    let value = |operand: &Expr| evaluate(operand, program, lookup);
    Some(match &expr.kind {
        ExprKind::Integer { value, of_type, .. } => Number::Integer(*value, *of_type),
        ExprKind::Variable(variable) => Number::int(lookup(*variable)?),
        ExprKind::Literal(text) => Number::Real(text.parse().ok()?),
        ExprKind::Unary(Unary::Negate, operand) => binary(Binary::Subtract, Number::int(0), value(operand)?)?,
        ExprKind::Unary(Unary::Not, operand) => Number::int(!value(operand)?.is_true()),
        ExprKind::Unary(Unary::Complement, operand) => binary(Binary::Subtract, Number::int(-1), value(operand)?)?,
        ExprKind::Chain(first, rest) => rest.iter().try_fold(value(first)?, |left, (operator, right)| {
            let is_decided = *operator == if left.is_true() { Binary::Or } else { Binary::And };
            binary(*operator, left, if is_decided { left } else { value(right)? })
        })?,
        ExprKind::Conditional(parts) => value(&parts[if value(&parts[0])?.is_true() { 1 } else { 2 }])?,
        ExprKind::Cast(to, operand) => match (to.scalar()?, value(operand)?) {
            (Scalar::Real, operand) => Number::Real(operand.real()),
            (Scalar::Integer(to), operand) => {
                Number::Integer(Number::Real(operand.real().trunc()).whole().filter(|v| to.holds(*v))?, to)
            }
        },
        ExprKind::Call(callee, arguments) => match (program.routine(callee), arguments.as_slice()) {
            (Routine::Math(Math::Floor), [x]) => Number::Real(value(x)?.real().floor()),
            (Routine::Math(Math::Ceil), [x]) => Number::Real(value(x)?.real().ceil()),
            (Routine::Builtin(builtin), [a, b]) => Number::int(builtin.apply(value(a)?.whole()?, value(b)?.whole()?)?),
            _ => return None,
        },
        _ => return None,
    })
}

fn binary(operator: Binary, left: Number, right: Number) -> Option<Number> {
    let (left, right) = match (left, right) {
        (Number::Integer(a, a_type), Number::Integer(b, b_type)) => {
            let of_type = operator.operand_type(a_type, b_type);
            (Number::integer(a, of_type), Number::integer(b, of_type))
        }
        mixed => mixed,
    };
    let order = match (left, right) {
        (Number::Integer(a, _), Number::Integer(b, _)) => a.cmp(&b),
        _ => left.real().partial_cmp(&right.real())?,
    };
    Some(Number::int(match operator {
        Binary::Less => order.is_lt(),
        Binary::LessOrEqual => order.is_le(),
        Binary::Greater => order.is_gt(),
        Binary::GreaterOrEqual => order.is_ge(),
        Binary::Equal => order.is_eq(),
        Binary::NotEqual => order.is_ne(),
        Binary::And => left.is_true() && right.is_true(),
        Binary::Or => left.is_true() || right.is_true(),
        _ => {
            return match (left, right) {
                (Number::Integer(a, of_type), Number::Integer(b, _)) => {
                    Some(Number::integer(operator.apply(a, b)?, of_type))
                }
                _ => real_arithmetic(operator, left.real(), right.real()).map(Number::Real),
            };
        }
    }))
}

impl Binary {
    /// Returns the type in which the operator works on integers of these types.
    pub fn operand_type(self, left: IntegerType, right: IntegerType) -> IntegerType {
        if matches!(self, Binary::ShiftLeft | Binary::ShiftRight) { left.promoted() } else { left.common(right) }
    }
}

fn real_arithmetic(operator: Binary, a: f64, b: f64) -> Option<f64> {
    match operator {
        Binary::Add => Some(a + b),
        Binary::Subtract => Some(a - b),
        Binary::Multiply => Some(a * b),
        Binary::Divide => Some(a / b),
        _ => None,
    }
}
