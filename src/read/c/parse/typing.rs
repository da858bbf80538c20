//! Parses and evaluates what depends on the types of expressions: `auto`, `typeof` and `sizeof`.

use std::rc::Rc;

use super::lookahead::Typeness;
use super::parser::Parser;
use crate::ir::{Accessor, Expr, ExprKind, IntegerType, Layer, Type, constant};
use crate::source::{Parsed, Span};

const POINTER_BYTES: i128 = 8;

/// Completes the type of an array from its initial value, so that `int a[] = {1, 2}` has the size 2.
pub(super) fn count_elements(of_type: &mut Type, value: &Expr) {
    let ExprKind::List(items) = &value.kind else { return };
    let is_braced = items.iter().all(|item| matches!(item.1.kind, ExprKind::List(_)));
    let is_flat = of_type.layers.len() == 1 && of_type.element_size().is_some();
    // With a designator such as `[9] = 1`, the number of items is not the size of the array.
    let is_counted = (is_braced || is_flat) && items.iter().all(|item| item.0.is_empty());
    if let Some(Layer::Array(size @ None)) = of_type.layers.first_mut().filter(|_| is_counted) {
        *size = Some(Rc::new(Expr::number(items.len() as i128, value.span)));
    }
}

impl Parser<'_> {
    pub(super) fn type_of(&self, expr: &Expr) -> Option<Type> {
        self.program.value_type(expr)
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
            None => {
                let accessor =
                    Accessor { text: "size()".into(), spelling: None, of_type: Type::of_integer(IntegerType::SIZE) };
                Expr::new(ExprKind::Length(of.into(), accessor), span)
            }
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
