//! Rewrites expressions so that they reach memory by subscripts and not by pointer arithmetic.
//!
//! A pointer that is known to point into some array is *bound* to that array, its base, and an integer variable takes its
//! place. With `row` bound to `A`, the assignment `row = A + i * n` becomes `row_offset = i * n`, and `row[j]` becomes
//! `A[row_offset + j]`. A reference is bound to what it names. `normalise` decides what is bound where.

use indexmap::IndexMap;

use super::lvalue::Lvalue;
use super::whole_program::WholeProgram;
use crate::ir::{Binary, Expr, ExprKind, Precedence, Type, Unary, VarId};
use crate::source::Span;

#[derive(Clone)]
pub(super) enum Binding {
    /// The offset is `None` if it is always 0.
    Pointer {
        base: Expr,
        offset: Option<VarId>,
    },
    Reference(Expr),
}

/// The value of a pointer expression, which is `&base[offset]`.
pub(super) struct Pointer {
    pub base: Expr,
    pub offset: Option<Expr>,
}

impl Pointer {
    fn moved(self, operator: Binary, amount: Expr) -> Pointer {
        let offset = match (self.offset, operator) {
            (offset, _) if matches!(amount.kind, ExprKind::Integer { value: 0, .. }) => offset,
            (Some(offset), _) => Some(Expr::binary(offset, operator, amount)),
            (None, Binary::Add) => Some(amount),
            (None, _) => Some(unary(Unary::Negate, amount)),
        };
        Pointer { base: self.base, offset }
    }

    pub fn offset_or_zero(self, span: Span) -> Expr {
        self.offset.unwrap_or_else(|| Expr::number(0, span))
    }

    fn element(self, span: Span) -> Expr {
        let kind = ExprKind::Index(self.base.clone().into(), Expr { span, ..self.offset_or_zero(span) }.into());
        Expr { span, ..Expr::new(kind, span) }
    }
}

fn unary(operator: Unary, operand: Expr) -> Expr {
    let span = operand.span;
    Expr::new(ExprKind::Unary(operator, operand.into()), span)
}

#[derive(Clone)]
pub(super) struct Bindings<'a> {
    whole: &'a WholeProgram<'a>,
    pub bound: IndexMap<VarId, Binding>,
}

impl<'a> Bindings<'a> {
    pub fn new(whole: &'a WholeProgram<'a>) -> Bindings<'a> {
        Bindings { whole, bound: IndexMap::new() }
    }

    fn offset_of(&self, pointer: &Expr) -> Option<Expr> {
        match self.bound.get(&pointer.variable()?)? {
            Binding::Pointer { offset, .. } => Some(Expr::new(ExprKind::Variable((*offset)?), pointer.span)),
            Binding::Reference(_) => None,
        }
    }

    /// Returns whether `expr` computes a pointer, as opposed to naming one that is not bound.
    fn is_computed(&self, expr: &Expr) -> bool {
        match expr.variable() {
            Some(variable) => matches!(self.bound.get(&variable), Some(Binding::Pointer { .. })),
            None => !expr.is_lvalue(),
        }
    }

    /// Returns whether the text shows `expr` to be a pointer or an array.
    fn is_sure_pointer(&self, expr: &Expr) -> bool {
        match self.whole.program.value_type(expr).filter(|of| !of.is_unknown()) {
            Some(of) => !of.layers.is_empty(),
            None => Lvalue::leading(expr).is_some_and(|first| self.whole.aliases.is_followed(&first)),
        }
    }

    /// Takes apart an expression that stands where a pointer is expected.
    pub fn pointer(&self, expr: &Expr) -> Option<Pointer> {
        match &expr.kind {
            ExprKind::Variable(variable) if let Some(Binding::Pointer { base, .. }) = self.bound.get(variable) => {
                Some(Pointer { base: base.moved_to(expr.span), offset: self.offset_of(expr) })
            }
            ExprKind::Unary(operator, operand) if operator.step().is_some() => {
                let offset = Expr { span: expr.span, ..unary(*operator, self.offset_of(operand)?) };
                Some(Pointer { offset: Some(offset), ..self.pointer(operand)? })
            }
            ExprKind::Unary(Unary::AddressOf, operand) => match &operand.kind {
                ExprKind::Index(of, subscript) => Some(self.pointer(of)?.moved(Binary::Add, self.rewritten(subscript))),
                _ => None,
            },
            ExprKind::Chain(first, rest) if rest[0].0.precedence() == Precedence::Sum => {
                rest.iter().try_fold(self.pointer(first)?, |pointer, (operator, amount)| {
                    (!self.is_sure_pointer(amount)).then(|| pointer.moved(*operator, self.rewritten(amount)))
                })
            }
            _ if !expr.is_lvalue() => None,
            _ => {
                let may_point = |of: Type| of.is_unknown() || !of.layers.is_empty();
                let base = self.whole.program.value_type(expr).is_none_or(may_point).then(|| self.rewritten(expr))?;
                Lvalue::of(&base).is_some().then_some(Pointer { base, offset: None })
            }
        }
    }

    fn computed_pointer(&self, expr: &Expr) -> Option<Pointer> {
        self.is_computed(expr).then(|| self.pointer(expr))?
    }

    pub fn rewritten(&self, expr: &Expr) -> Expr {
        let rewritten = match &expr.kind {
            ExprKind::Variable(variable) if let Some(Binding::Reference(named)) = self.bound.get(variable) => {
                Some(named.moved_to(expr.span))
            }
            ExprKind::Index(of, subscript) => self
                .computed_pointer(of)
                .map(|pointer| pointer.moved(Binary::Add, self.rewritten(subscript)).element(expr.span)),
            ExprKind::Unary(Unary::Dereference, of) => self.computed_pointer(of).map(|to| to.element(expr.span)),
            ExprKind::Member { of, name, arrow: true } => self.computed_pointer(of).map(|pointer| {
                let of = pointer.element(of.span).into();
                Expr::new(ExprKind::Member { of, name: name.clone(), arrow: false }, expr.span)
            }),
            ExprKind::Call(callee, arguments) => {
                let arguments = arguments.iter().map(|argument| self.argument(argument)).collect();
                Some(Expr::new(ExprKind::Call(callee.clone(), arguments), expr.span))
            }
            ExprKind::Chain(left, rest) if let [(operator, right)] = &rest[..] => self.compared(left, *operator, right),
            // What is left of a bound pointer is an address, which the extractor refuses.
            ExprKind::Variable(_) => self.computed_pointer(expr).map(|to| address(to, expr.span)),
            _ => None,
        };
        rewritten.unwrap_or_else(|| expr.map_operands(&mut |operand| self.rewritten(operand)))
    }

    /// Rewrites an expression whose value is not used, and that may therefore move a bound pointer.
    pub fn rewritten_effects(&self, expr: &Expr) -> Expr {
        match (&expr.kind, expr.assigned_operand().and_then(|target| self.offset_of(target))) {
            (ExprKind::Chain(_, rest), _) if rest[0].0 == Binary::Comma => {
                expr.map_operands(&mut |part| self.rewritten_effects(part))
            }
            (ExprKind::Unary(operator, _), Some(offset)) => Expr { span: expr.span, ..unary(*operator, offset) },
            (ExprKind::Assign(operator, target, value), Some(offset)) => {
                let amount = match operator {
                    Some(_) => Some(self.rewritten(value)),
                    None => self.offsets(target, value).map(|[_, offset]| offset),
                };
                let assignment = amount.map(|amount| ExprKind::Assign(*operator, offset.into(), amount.into()));
                assignment.map_or_else(|| self.rewritten(expr), |kind| Expr::new(kind, expr.span))
            }
            _ => self.rewritten(expr),
        }
    }

    /// Returns the offsets of two pointers into one array.
    fn offsets(&self, left: &Expr, right: &Expr) -> Option<[Expr; 2]> {
        let (first, second) = (self.pointer(left)?, self.pointer(right)?);
        first
            .base
            .is_same_as(&second.base)
            .then(|| [first.offset_or_zero(left.span), second.offset_or_zero(right.span)])
    }

    /// Rewrites a comparison or a difference of which one side is a bound pointer.
    fn compared(&self, left: &Expr, operator: Binary, right: &Expr) -> Option<Expr> {
        let is_bound = |side: &Expr| self.offset_of(side.assigned_operand().unwrap_or(side)).is_some();
        let relates = operator == Binary::Subtract || operator.is_test() && !operator.is_logical();
        let [left, right] = (relates && (is_bound(left) || is_bound(right))).then(|| self.offsets(left, right))??;
        Some(Expr::binary(left, operator, right))
    }

    fn argument(&self, argument: &Expr) -> Expr {
        let is_sum = matches!(argument.kind, ExprKind::Chain(..)) && self.is_sure_pointer(argument);
        let pointer = (is_sum || argument.assigned_operand().is_some()).then(|| self.pointer(argument)).flatten();
        pointer.map_or_else(|| self.rewritten(argument), |pointer| address(pointer, argument.span))
    }
}

fn address(pointer: Pointer, span: Span) -> Expr {
    unary(Unary::AddressOf, pointer.element(span))
}
