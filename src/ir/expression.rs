//! Builds, walks and compares expressions.

use super::tree::{Expr, ExprKind, IntegerType, VarId};
use crate::operator::{Binary, Unary};
use crate::source::Span;

impl Expr {
    /// Builds an expression whose span covers its operands and `mark`, the span of its other tokens.
    pub fn new(kind: ExprKind, mark: Span) -> Expr {
        let operands = kind.operands();
        let span = operands.iter().fold(mark, |span, operand| span.to(operand.span));
        let height = 1 + operands.iter().map(|operand| operand.height).max().unwrap_or(0);
        Expr { kind, span, height }
    }

    /// Builds an `int` constant.
    pub fn number(value: i128, span: Span) -> Expr {
        Expr::new(ExprKind::Integer { value, of_type: IntegerType::INT, spelling: value.to_string() }, span)
    }

    pub fn binary(left: Expr, operator: Binary, right: Expr) -> Expr {
        let span = left.span;
        Expr::new(ExprKind::Chain(left.into(), vec![(operator, right)]), span)
    }

    /// Returns a copy with each operand replaced by what `change` makes of it.
    pub fn map_operands(&self, change: &mut dyn FnMut(&Expr) -> Expr) -> Expr {
        let kind = match &self.kind {
            ExprKind::Variable(_) | ExprKind::Integer { .. } | ExprKind::Literal(_) => self.kind.clone(),
            ExprKind::Index(of, subscript) => ExprKind::Index(change(of).into(), change(subscript).into()),
            ExprKind::Member { of, name, arrow } => {
                ExprKind::Member { of: change(of).into(), name: name.clone(), arrow: *arrow }
            }
            ExprKind::Length(of, accessor) => ExprKind::Length(change(of).into(), accessor.clone()),
            ExprKind::Call(callee, arguments) => {
                ExprKind::Call(change(callee).into(), arguments.iter().map(change).collect())
            }
            ExprKind::ByReference(operand) => ExprKind::ByReference(change(operand).into()),
            ExprKind::Unary(operator, operand) => ExprKind::Unary(*operator, change(operand).into()),
            ExprKind::Cast(to, operand) => ExprKind::Cast(to.clone(), change(operand).into()),
            ExprKind::Chain(first, rest) => {
                ExprKind::Chain(change(first).into(), rest.iter().map(|link| (link.0, change(&link.1))).collect())
            }
            ExprKind::Conditional(parts) => ExprKind::Conditional(parts.each_ref().map(change).into()),
            ExprKind::Assign(operator, target, value) => {
                ExprKind::Assign(*operator, change(target).into(), change(value).into())
            }
            ExprKind::List(items) => {
                ExprKind::List(items.iter().map(|item| (item.0.clone(), change(&item.1))).collect())
            }
            ExprKind::Opaque(operands) => ExprKind::Opaque(operands.iter().map(change).collect()),
        };
        Expr { span: self.span, ..Expr::new(kind, self.span) }
    }

    /// Returns a copy that stands at `span` in all its parts.
    pub fn moved_to(&self, span: Span) -> Expr {
        Expr { span, ..self.map_operands(&mut |operand| operand.moved_to(span)) }
    }

    /// Returns the variable, if the expression is nothing else.
    pub fn variable(&self) -> Option<VarId> {
        match self.kind {
            ExprKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// Yields each mention of a variable or a function.
    pub fn variables(&self) -> impl Iterator<Item = VarId> {
        self.descendants().filter_map(Expr::variable)
    }

    pub fn mentions(&self, variable: VarId) -> bool {
        self.variables().any(|other| other == variable)
    }

    /// Yields the subexpressions that are evaluated whenever this one is, which those after `&&`, `||` and `?` are not.
    pub fn certain_descendants(&self) -> impl Iterator<Item = &Expr> {
        preorder(self, |expr| match &expr.kind {
            ExprKind::Chain(first, rest) if rest[0].0.is_logical() => vec![first],
            ExprKind::Conditional(parts) => vec![&parts[0]],
            ExprKind::Opaque(_) => Vec::new(),
            other => other.operands(),
        })
    }

    /// Yields this expression and all its subexpressions in pre-order.
    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        preorder(self, |expr| expr.kind.operands())
    }

    /// Returns the operand that this expression assigns to, increments or decrements.
    pub fn assigned_operand(&self) -> Option<&Expr> {
        match &self.kind {
            ExprKind::Assign(_, target, _) => Some(target),
            ExprKind::Unary(operator, target) if operator.step().is_some() => Some(target),
            _ => None,
        }
    }

    /// Returns the operand whose address this expression takes.
    pub fn addressed_operand(&self) -> Option<&Expr> {
        match &self.kind {
            ExprKind::Unary(Unary::AddressOf, operand) | ExprKind::ByReference(operand) => Some(operand),
            _ => None,
        }
    }

    /// Returns the operand that this expression modifies. Taking an address counts too, because the operand may then be
    /// modified through it.
    pub fn changed_operand(&self) -> Option<&Expr> {
        self.assigned_operand().or_else(|| self.addressed_operand())
    }

    /// Returns whether the expression has a form that can be assigned to.
    pub fn is_lvalue(&self) -> bool {
        matches!(
            self.kind,
            ExprKind::Variable(_)
                | ExprKind::Index(..)
                | ExprKind::Member { .. }
                | ExprKind::Unary(Unary::Dereference, _)
        )
    }

    /// Returns the base of an lvalue, such as the `p` of `p[i].x` or `*p`.
    pub fn root(&self) -> &Expr {
        match &self.kind {
            ExprKind::Index(of, _) | ExprKind::Member { of, .. } | ExprKind::Unary(Unary::Dereference, of) => of.root(),
            _ => self,
        }
    }

    /// Returns whether both expressions apply the same operators to the same variables and constants.
    pub fn is_same_as(&self, other: &Expr) -> bool {
        let is_same_operator = match (&self.kind, &other.kind) {
            (ExprKind::Variable(a), ExprKind::Variable(b)) => a == b,
            (ExprKind::Integer { value: a, .. }, ExprKind::Integer { value: b, .. }) => a == b,
            (ExprKind::Unary(a, _), ExprKind::Unary(b, _)) => a == b,
            (ExprKind::Chain(_, a), ExprKind::Chain(_, b)) => {
                a.iter().map(|link| link.0).eq(b.iter().map(|link| link.0))
            }
            (ExprKind::Call(_, a), ExprKind::Call(_, b)) => a.len() == b.len(),
            (ExprKind::Length(_, a), ExprKind::Length(_, b)) => a.text == b.text,
            (ExprKind::Member { name: a, .. }, ExprKind::Member { name: b, .. }) => a == b,
            (ExprKind::Conditional(_), ExprKind::Conditional(_)) | (ExprKind::Index(..), ExprKind::Index(..)) => true,
            _ => false,
        };
        is_same_operator && self.kind.operands().iter().zip(other.kind.operands()).all(|(a, b)| a.is_same_as(b))
    }

    /// Splits the expression at `operator`, so that `a && (b && c)` gives `a`, `b` and `c`. Any other expression gives
    /// just itself.
    pub fn split(&self, operator: Binary) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Chain(_, rest) if rest[0].0 == operator => {
                self.kind.operands().into_iter().flat_map(|operand| operand.split(operator)).collect()
            }
            _ => vec![self],
        }
    }
}

impl ExprKind {
    pub fn operands(&self) -> Vec<&Expr> {
        match self {
            ExprKind::Variable(_) | ExprKind::Integer { .. } | ExprKind::Literal(_) => vec![],
            ExprKind::Member { of: a, .. }
            | ExprKind::Length(a, _)
            | ExprKind::ByReference(a)
            | ExprKind::Unary(_, a)
            | ExprKind::Cast(_, a) => vec![a],
            ExprKind::Index(a, b) | ExprKind::Assign(_, a, b) => vec![a, b],
            ExprKind::Call(callee, arguments) => std::iter::once(&**callee).chain(arguments).collect(),
            ExprKind::Chain(first, rest) => std::iter::once(&**first).chain(rest.iter().map(|link| &link.1)).collect(),
            ExprKind::Conditional(parts) => parts.iter().collect(),
            ExprKind::List(items) => items.iter().map(|item| &item.1).collect(),
            ExprKind::Opaque(operands) => operands.iter().collect(),
        }
    }
}

pub(super) fn preorder<'a, T>(root: &'a T, children: fn(&'a T) -> Vec<&'a T>) -> impl Iterator<Item = &'a T> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(children(node).into_iter().rev());
        Some(node)
    })
}
