//! Works out the types of expressions, as `auto`, `typeof` and `sizeof` need them.

use std::rc::Rc;

use super::lookahead::Typeness;
use super::parser::Parser;
use crate::ir::{Base, Binary, Expr, ExprKind, IntegerType, Layer, Routine, Scalar, Storage, Type, Unary, constant};
use crate::source::{Parsed, Span};

const POINTER_BYTES: i128 = 8;

pub(super) fn integer(of_type: IntegerType) -> Type {
    let spelling = match (of_type.bits > 32, of_type.unsigned) {
        (false, false) => "int",
        (false, true) => "unsigned",
        (true, false) => "long",
        (true, true) => "unsigned long",
    };
    Type { base: Base::Integer(of_type), spelling: spelling.into(), ..Type::default() }
}

pub(super) fn number(value: i128, span: Span) -> Expr {
    Expr::new(ExprKind::Integer { value, of_type: IntegerType::INT, spelling: value.to_string() }, span)
}

/// Completes the type of an array from its initial value, so that `int a[] = {1, 2}` has the size 2.
pub(super) fn count_elements(of_type: &mut Type, value: &Expr) {
    let ExprKind::List(items) = &value.kind else { return };
    let is_braced = items.iter().all(|item| matches!(item.1.kind, ExprKind::List(_)));
    let is_flat = of_type.layers.len() == 1 && of_type.element_size().is_some();
    // With a designator such as `[9] = 1`, the number of items is not the size of the array.
    let is_counted = (is_braced || is_flat) && items.iter().all(|item| item.0.is_empty());
    if let Some(Layer::Array(size @ None)) = of_type.layers.first_mut().filter(|_| is_counted) {
        *size = Some(Rc::new(number(items.len() as i128, value.span)));
    }
}

/// Returns the type of `left operator right`.
fn combined(operator: Binary, left: Option<Type>, right: Option<Type>) -> Option<Type> {
    if operator == Binary::Comma {
        return right;
    } else if operator.is_test() {
        return Some(integer(IntegerType::INT));
    }
    let (left, right) = (left?, right?);
    match (left.scalar(), right.scalar()) {
        (Some(Scalar::Integer(a)), Some(Scalar::Integer(b))) => Some(integer(operator.operand_type(a, b))),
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

impl Parser<'_> {
    /// Returns `None` if the text does not say.
    pub(super) fn type_of(&self, expr: &Expr) -> Option<Type> {
        match &expr.kind {
            ExprKind::Variable(variable) => {
                let of_type = self.program.type_of(*variable)?;
                // A parameter that is written as an array is a pointer.
                let is_argument =
                    self.program.variables[*variable].storage == Storage::Argument && !of_type.is_reference;
                let decays = is_argument && matches!(of_type.layers[..], [Layer::Array(_), ..]);
                if decays { of_type.subscripted(1).map(pointer_to) } else { of_type.subscripted(0) }
            }
            ExprKind::Integer { of_type, .. } => Some(integer(*of_type)),
            ExprKind::Literal(text) if text.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
                let (bytes, spelling) = if text.ends_with(['f', 'F']) { (4, "float") } else { (8, "double") };
                Some(Type { base: Base::Real { bytes }, spelling: spelling.into(), ..Type::default() })
            }
            ExprKind::Index(of, _) | ExprKind::Unary(Unary::Dereference, of) => self.type_of(of)?.subscripted(1),
            ExprKind::Member { of, name, .. } => self.program.field(&self.type_of(of)?, name)?.of_type.subscripted(0),
            ExprKind::Length(_) => Some(integer(IntegerType::SIZE)),
            ExprKind::Unary(Unary::AddressOf, operand) => self.type_of(operand).map(pointer_to),
            ExprKind::Unary(Unary::Not, _) => Some(integer(IntegerType::INT)),
            ExprKind::Unary(Unary::Negate | Unary::Complement, operand) => {
                combined(Binary::Multiply, self.type_of(operand), Some(integer(IntegerType::INT)))
            }
            ExprKind::Unary(_, operand) | ExprKind::ByReference(operand) | ExprKind::Assign(_, operand, _) => {
                self.type_of(operand)
            }
            ExprKind::Cast(to, _) => Some(to.clone()),
            ExprKind::Chain(first, rest) => rest
                .iter()
                .fold(self.type_of(first), |left, (operator, right)| combined(*operator, left, self.type_of(right))),
            ExprKind::Conditional(parts) => {
                combined(Binary::Multiply, self.type_of(&parts[1]), self.type_of(&parts[2]))
            }
            ExprKind::Call(callee, arguments) => match (self.program.routine(callee), &arguments[..]) {
                (Routine::Builtin(_), [a, b]) => combined(Binary::Multiply, self.type_of(a), self.type_of(b)),
                _ if callee
                    .variable()
                    .is_some_and(|function| !self.program.variables[function].overloads.is_empty()) =>
                {
                    None
                }
                _ => self.type_of(callee).filter(|of| of.parameters().is_some())?.subscripted(1),
            },
            ExprKind::Literal(_) | ExprKind::List(_) | ExprKind::Opaque(_) => None,
        }
    }

    /// Returns the type of a variable that is `declared` with `auto` and starts as `value`.
    pub(super) fn inferred_type(&self, declared: Type, value: &Expr) -> Type {
        let Some(mut inferred) = self.type_of(value) else { return declared };
        if let Some(outermost @ Layer::Array(_)) = inferred.layers.first_mut().filter(|_| !declared.is_reference) {
            *outermost = Layer::Pointer;
        }
        let keeps_const = declared.is_reference || matches!(inferred.layers[..], [Layer::Pointer, ..]);
        let constant = if keeps_const { inferred.constant } else { declared.constant };
        Type { constant, is_reference: declared.is_reference, ..inferred }
    }

    /// Returns the number of elements of a vector or an array.
    pub(super) fn length(&self, of: Expr, span: Span) -> Expr {
        let fixed = self.type_of(&of).and_then(|of| match of.layers.first()? {
            Layer::Array(size) => constant::integer(size.as_ref()?, &self.program),
            _ => None,
        });
        match fixed {
            Some(value) => {
                let kind = ExprKind::Integer { value, of_type: IntegerType::SIZE, spelling: value.to_string() };
                Expr::new(kind, of.span.to(span))
            }
            None => Expr::new(ExprKind::Length(of.into()), span),
        }
    }

    /// Parses the operand of `sizeof` or `typeof`, and returns its type.
    pub(super) fn measured_operand(&mut self) -> Parsed<Option<Type>> {
        if self.peek().is("(")
            && self.lone_type_at(self.at + 1).is_some_and(|(typeness, _)| typeness >= Typeness::Likely)
        {
            let opened = self.open("(")?;
            let of_type = self.type_name()?;
            return self.close(")", opened).map(|()| Some(of_type));
        }
        let operand =
            if self.peek().is("(") && !self.previous().is("sizeof") { self.primary()? } else { self.unary()? };
        Ok(self.type_of(&operand))
    }

    /// Parses a `sizeof` expression. It becomes an integer if the size is known, and otherwise a literal with its text.
    pub(super) fn size_of(&mut self) -> Parsed<ExprKind> {
        let start = self.at;
        self.at += 1;
        let of_type = self.measured_operand()?;
        let spelling = self.spell(start, self.at);
        Ok(match of_type.and_then(|of| self.bytes(&of)) {
            Some(value) => ExprKind::Integer { value, of_type: IntegerType::SIZE, spelling },
            None => ExprKind::Literal(spelling),
        })
    }

    fn bytes(&self, of_type: &Type) -> Option<i128> {
        let mut count: i128 = 1;
        for layer in &of_type.layers {
            match layer {
                Layer::Array(size) => count = count.checked_mul(constant::integer(size.as_ref()?, &self.program)?)?,
                Layer::Pointer => return count.checked_mul(POINTER_BYTES),
                Layer::Vector | Layer::Function(_) => return None,
            }
        }
        count.checked_mul(of_type.element_size()?.into())
    }
}
