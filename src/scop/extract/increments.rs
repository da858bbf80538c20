//! Recognises the expressions that step a loop.

use crate::ir::{Binary, Expr, ExprKind, Loop, Simple, Stmt, StmtKind, VarId};

/// An expression that adds to a variable or subtracts from it, such as `i++`, `i -= 2` or `i = i + s`.
pub(super) struct Increment<'a> {
    pub variable: VarId,
    /// The amount, or `None` for the 1 of `++` and `--`.
    pub amount: Option<&'a Expr>,
    /// `Add` or `Subtract`.
    pub operator: Binary,
}

impl<'a> Increment<'a> {
    pub fn of(expr: &'a Expr) -> Option<Increment<'a>> {
        let variable = expr.assigned_operand()?.variable()?;
        let is_itself = |operand: &Expr| operand.variable() == Some(variable);
        let (operator, amount) = match &expr.kind {
            ExprKind::Unary(operator, _) => (operator.step()?, None),
            ExprKind::Assign(None, _, value) => match &value.kind {
                ExprKind::Chain(first, rest) => match rest.as_slice() {
                    [(operator, second)] if is_itself(first) => (*operator, Some(second)),
                    [(Binary::Add, second)] if is_itself(second) => (Binary::Add, Some(&**first)),
                    _ => return None,
                },
                _ => return None,
            },
            ExprKind::Assign(Some(operator), _, value) => (*operator, Some(&**value)),
            _ => return None,
        };
        matches!(operator, Binary::Add | Binary::Subtract).then_some(Increment { variable, amount, operator })
    }
}

/// Returns the `k++` or `--k` within `expr`, if it is always carried out and is the only mention of the variable.
pub(super) fn embedded_increment(expr: &Expr, variable: VarId) -> Option<Increment<'_>> {
    Increment::of(embedded_step(expr, variable)?)
}

fn embedded_step(expr: &Expr, variable: VarId) -> Option<&Expr> {
    let is_step = |inner: &&Expr| Increment::of(inner).is_some_and(|it| it.variable == variable && it.amount.is_none());
    let step = expr.certain_descendants().find(is_step)?;
    (expr.variables().filter(|other| *other == variable).count() == 1).then_some(step)
}

/// Returns the `n--` of a loop such as `while (n-- > 0)`.
pub(super) fn increment_in_condition(inner: &Loop) -> Option<&Expr> {
    let condition = &inner.condition.as_ref()?.item;
    embedded_step(condition, condition.descendants().find_map(Expr::assigned_operand)?.variable()?)
}

/// Returns the variables that a loop's condition tests, and that the condition or the body steps by a constant.
pub(super) fn tested_and_stepped(inner: &Loop) -> Vec<VarId> {
    let Some(condition) = inner.condition.as_ref().map(|condition| &condition.item) else { return Vec::new() };
    let in_body = inner.step.is_none().then(|| inner.body.all_expressions()).into_iter().flatten();
    let steps = condition.descendants().chain(in_body).filter_map(Increment::of);
    let constant = steps.filter(|step| step.amount.is_none_or(|amount| amount.variables().next().is_none()));
    constant.map(|step| step.variable).filter(|variable| condition.mentions(*variable)).collect()
}

/// Returns the expressions that step a loop, and the other statements of its body. If the loop has no step clause, the
/// steps are the increments at the end of its body whose variables the condition tests.
pub(super) fn steps_and_body(inner: &Loop) -> (Vec<&Expr>, Vec<&Stmt>) {
    let mut body =
        if matches!(inner.body.kind, StmtKind::Block(_)) { inner.body.children() } else { vec![&inner.body] };
    let mut steps = inner.step.as_ref().map_or(Vec::new(), |step| step.item.split(Binary::Comma));
    if let (None, Some(condition)) = (&inner.step, &inner.condition) {
        let is_tested = |variable| condition.item.variables().any(|tested| tested == variable);
        while let Some(StmtKind::Simple(simple)) = body.last().map(|last| &last.kind)
            && let Simple::Expression(expr) = &simple.item
            && Increment::of(expr).is_some_and(|step| is_tested(step.variable))
        {
            steps.insert(0, expr);
            body.pop();
        }
    }
    (steps, body)
}
