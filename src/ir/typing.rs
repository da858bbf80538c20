//! Works out the types of expressions.

use super::program::{Program, Storage};
use super::routine::Routine;
use super::tree::{Base, Expr, ExprKind, IntegerType, Layer, Type};
use super::types::Scalar;
use crate::operator::{Binary, Unary};

impl Program {
    /// Returns the type of an expression, or `None` if the text does not say.
    pub fn value_type(&self, expr: &Expr) -> Option<Type> {
        match &expr.kind {
            ExprKind::Variable(variable) => {
                let of_type = self.type_of(*variable)?;
                // A parameter that is written as an array is a pointer.
                let is_argument = self.variables[*variable].storage == Storage::Argument && !of_type.is_reference;
                let decays = is_argument && matches!(of_type.layers[..], [Layer::Array(_), ..]);
                if decays { of_type.subscripted(1).map(pointer_to) } else { of_type.subscripted(0) }
            }
            ExprKind::Integer { of_type, .. } => Some(Type::of_integer(*of_type)),
            ExprKind::Literal(text) if text.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
                let (bytes, spelling) = if text.ends_with(['f', 'F']) { (4, "float") } else { (8, "double") };
                Some(Type { base: Base::Real { bytes }, spelling: spelling.into(), ..Type::default() })
            }
            ExprKind::Index(of, _) | ExprKind::Unary(Unary::Dereference, of) => self.value_type(of)?.subscripted(1),
            ExprKind::Member { of, name, .. } => self.field(&self.value_type(of)?, name)?.of_type.subscripted(0),
            ExprKind::Length(_, accessor) => Some(accessor.of_type.clone()),
            ExprKind::Unary(Unary::AddressOf, operand) => self.value_type(operand).map(pointer_to),
            ExprKind::Unary(Unary::Not, _) => Some(Type::of_integer(IntegerType::INT)),
            ExprKind::Unary(Unary::Negate | Unary::Complement, operand) => {
                combined(Binary::Multiply, self.value_type(operand), Some(Type::of_integer(IntegerType::INT)))
            }
            ExprKind::Unary(_, operand) | ExprKind::ByReference(operand) | ExprKind::Assign(_, operand, _) => {
                self.value_type(operand)
            }
            ExprKind::Cast(to, _) => Some(to.clone()),
            ExprKind::Chain(first, rest) => rest.iter().fold(self.value_type(first), |left, (operator, right)| {
                combined(*operator, left, self.value_type(right))
            }),
            ExprKind::Conditional(parts) => {
                combined(Binary::Multiply, self.value_type(&parts[1]), self.value_type(&parts[2]))
            }
            ExprKind::Call(callee, arguments) => match (self.routine(callee), &arguments[..]) {
                (Routine::Builtin(_), [a, b]) => combined(Binary::Multiply, self.value_type(a), self.value_type(b)),
                _ if callee.variable().is_some_and(|function| !self.variables[function].overloads.is_empty()) => None,
                _ => self.value_type(callee).filter(|of| of.parameters().is_some())?.subscripted(1),
            },
            ExprKind::Literal(_) | ExprKind::List(_) | ExprKind::Opaque(_) => None,
        }
    }
}

/// Returns the type of `left operator right`.
fn combined(operator: Binary, left: Option<Type>, right: Option<Type>) -> Option<Type> {
    if operator == Binary::Comma {
        return right;
    } else if operator.is_test() {
        return Some(Type::of_integer(IntegerType::INT));
    }
    let (left, right) = (left?, right?);
    match (left.scalar(), right.scalar()) {
        (Some(Scalar::Integer(a)), Some(Scalar::Integer(b))) => Some(Type::of_integer(operator.operand_type(a, b))),
        (Some(Scalar::Real), Some(Scalar::Real)) => Some(std::cmp::max_by_key(left, right, Type::element_size)),
        (Some(Scalar::Real), Some(_)) => Some(left),
        (Some(_), Some(Scalar::Real)) => Some(right),
        (None, Some(Scalar::Integer(_))) => Some(pointer_to(left.subscripted(1)?)),
        _ => None,
    }
}

fn pointer_to(mut of_type: Type) -> Type {
    of_type.layers.insert(0, Layer::Pointer);
    Type { is_reference: false, ..of_type }
}
