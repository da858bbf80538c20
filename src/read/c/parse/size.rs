//! Evaluates `sizeof`, which programs use to count the elements of an array, as in `sizeof a / sizeof a[0]`.

use std::rc::Rc;

use super::parser::{Binding, Parser};
use crate::read::c::syntax::{Declarator, Expr, ExprKind, Layer, Type};
use crate::read::c::{constant, lex};
use crate::source::Parsed;

impl Parser<'_> {
    /// Parses a `sizeof` expression. It becomes an integer if the size is known, and otherwise a literal with its text.
    pub(super) fn size_of(&mut self) -> Parsed<ExprKind> {
        let start = self.at;
        self.at += 1;
        let of_type = if self.peek().is("(")
            && (self.is_type_word(self.ahead(1)) || self.ahead(3).is(")") && self.ahead(2).is("*"))
        {
            Some(self.bracketed_type()?)
        } else {
            let operand = self.unary()?;
            self.type_of(&operand)
        };
        let spelling = lex::spell(self.tokens[start..self.at].iter().cloned());
        Ok(match of_type.as_ref().and_then(bytes) {
            Some(value) => ExprKind::Integer { value, unsigned: true, spelling },
            None => ExprKind::Literal(spelling),
        })
    }

    fn type_of(&self, expr: &Expr) -> Option<Type> {
        match &expr.kind {
            ExprKind::Name(name) if let Some(Binding::Variable(of_type)) = self.scopes.get(name) => {
                Some(of_type.clone())
            }
            ExprKind::Index(of, _) | ExprKind::Prefix("*", of) => {
                let outer = self.type_of(of)?;
                Some(Type { layers: outer.layers.get(1..)?.to_vec(), ..outer })
            }
            _ => None,
        }
    }

    /// Declares a variable, so that `sizeof` can find its type.
    pub(super) fn declare_variable(&mut self, declarator: &Declarator) {
        self.scopes.declare(&declarator.name, Binding::Variable(declarator.of_type.clone()));
    }

    /// Declares a function's parameter. One that is written as an array decays to a pointer.
    pub(super) fn declare_parameter(&mut self, declarator: &Declarator) {
        let mut of_type = declarator.of_type.clone();
        if let Some(outermost) = of_type.layers.first_mut() {
            *outermost = Layer::Pointer;
        }
        self.scopes.declare(&declarator.name, Binding::Variable(of_type));
    }
}

/// Completes the type of an array from its initialiser, so that `int a[] = {1, 2}` has the size 2.
pub(super) fn count_elements(of_type: &mut Type, value: &Expr) {
    let ExprKind::List(items) = &value.kind else { return };
    let is_braced = items.iter().all(|item| matches!(item.kind, ExprKind::List(_)));
    let is_flat = of_type.layers.len() == 1 && of_type.element_size().is_some();
    if let Some(Layer::Array(size @ None)) = of_type.layers.first_mut().filter(|_| is_braced || is_flat) {
        let kind = ExprKind::Integer { value: items.len() as i128, unsigned: false, spelling: items.len().to_string() };
        *size = Some(Rc::new(Expr { kind, span: value.span, height: 1 }));
    }
}

fn bytes(of_type: &Type) -> Option<i128> {
    let mut count: i128 = 1;
    for layer in &of_type.layers {
        match layer {
            Layer::Array(size) => count = count.checked_mul(constant::integer(size.as_ref()?, &|_| None)?)?,
            _ => return count.checked_mul(8),
        }
    }
    count.checked_mul(of_type.element_size()?.into())
}
