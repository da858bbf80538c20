//! Finds the variables that a loop advances by the same amount in every iteration, which makes them functions of its
//! counter. They are known as induction variables.
//!
//! The amount is the sum of the increments that one iteration is certain to carry out. An inner loop contributes its own
//! amount times its number of iterations. In `for (i = 0; i < n; i++) for (j = 0; j < m; j++) B[k++] = A[i][j];` the inner
//! loop advances `k` by 1 and the outer one by `m`, so `k` is its first value plus `i * m + j`.

use itertools::Itertools;
use presburger::{Aff, Int};
use rustc_hash::FxHashSet;

use super::extractor::Extractor;
use super::fault::Attempt;
use super::increments::{Increment, embedded_increment, steps_and_body};
use super::polynomial::Polynomial;
use super::state::VariableState;
use super::value::Value;
use crate::ir::{Binary, Expr, ExprKind, Loop, LoopKind, Simple, Stmt, StmtKind, VarId};
use crate::source::Span;

pub(super) struct Induction {
    pub variable: VarId,
    /// What one iteration adds to it.
    pub amount: Polynomial,
    pub span: Span,
}

impl Induction {
    /// Returns the variable's state after some `iterations`, if it had the state `start` before them.
    pub fn after(&self, start: &VariableState, iterations: &Value, extractor: &Extractor) -> Option<VariableState> {
        let amount = self.amount.as_aff();
        if let (VariableState::Known(start), Some(amount)) = (start, amount.as_ref().and_then(Aff::as_constant)) {
            return Some(VariableState::Known(start.plus(&iterations.times(amount))));
        }
        let travelled = self.amount.times(&extractor.expanded(iterations.as_aff()?))?;
        Some(VariableState::of_polynomial(extractor.as_polynomial(start)? + travelled))
    }
}

/// The code of one iteration, and the variables that it writes.
#[derive(Clone, Copy)]
pub(super) struct Iteration<'s> {
    pub inner: &'s Loop,
    pub steps: &'s [&'s Expr],
    pub body: &'s [&'s Stmt],
    pub written: &'s [VarId],
}

impl Extractor<'_> {
    /// Returns what each iteration adds to a variable, if that is always the same.
    pub(super) fn advance(&mut self, iteration: Iteration, variable: VarId) -> Attempt<Option<Polynomial>> {
        let Iteration { inner, steps, body, written } = iteration;
        let is_written_in_body = self.usage.written_by(body).contains(&variable);
        let mut tests = inner.condition.iter();
        if is_written_in_body && inner.has_continue()
            || tests.any(|it| self.usage.written_in(&it.item).contains(&variable))
        {
            return Ok(None);
        }
        let mut amounts = Vec::new();
        for step in steps {
            amounts.push(self.expression_advance(step, variable, written)?);
        }
        for statement in body.iter().filter(|_| is_written_in_body) {
            amounts.push(self.statement_advance(statement, variable, written)?);
        }
        Ok(amounts.into_iter().sum())
    }

    fn statement_advance(
        &mut self,
        statement: &Stmt,
        variable: VarId,
        written: &[VarId],
    ) -> Attempt<Option<Polynomial>> {
        let mut amounts = Vec::new();
        match &statement.kind {
            _ if !self.usage.written_by(&[statement]).contains(&variable) => {}
            _ if statement.declarations_with_counters().iter().any(|each| each.variable == variable) => {
                return Ok(None);
            }
            StmtKind::Simple(simple) => {
                for part in simple.item.expressions().into_iter().flat_map(|expr| expr.split(Binary::Comma)) {
                    amounts.push(self.expression_advance(part, variable, written)?);
                }
            }
            StmtKind::Block(statements) => {
                for inner in statements {
                    amounts.push(self.statement_advance(inner, variable, written)?);
                }
            }
            StmtKind::Loop(inner) => {
                let (steps, body) = steps_and_body(inner);
                let mut starts = inner.start.iter().flat_map(|start| start.item.expressions());
                if !inner.body.escaping_jumps().is_empty() || starts.any(|start| start.mentions(variable)) {
                    return Ok(None);
                }
                let each = self.advance(Iteration { inner, steps: &steps, body: &body, written }, variable)?;
                let (Some(each), Some(count)) = (each, self.trip_count(inner, written)?) else { return Ok(None) };
                self.trip_counts.push((count.clone(), inner.header));
                amounts.push(each.times(&self.expanded(&count)));
            }
            _ => return Ok(None),
        }
        Ok(amounts.into_iter().sum())
    }

    fn expression_advance(&mut self, expr: &Expr, variable: VarId, written: &[VarId]) -> Attempt<Option<Polynomial>> {
        let writes = self.usage.written_in(expr).into_iter().filter(|other| *other == variable).count();
        let whole = Increment::of(expr).filter(|step| step.variable == variable);
        let step = match (writes, whole.or_else(|| embedded_increment(expr, variable))) {
            (0, _) => return Ok(Some(Polynomial::default())),
            (1, Some(step)) => step,
            _ => return Ok(None),
        };
        let amount = match step.amount {
            Some(amount) => self.invariant_polynomial(amount, written)?,
            None => Some(Polynomial::from(&Aff::constant(1))),
        };
        Ok(amount.map(|amount| if step.operator == Binary::Subtract { -amount } else { amount }))
    }

    fn invariant_polynomial(&mut self, expr: &Expr, written: &[VarId]) -> Attempt<Option<Polynomial>> {
        if expr.variables().any(|variable| written.contains(&variable)) {
            return Ok(None);
        }
        self.polynomial(expr, &self.domain.clone())
    }

    /// Returns the number of iterations of a loop such as `for (j = a; j < b; j++)`, where that is not negative. Neither
    /// bound may mention the variables `written`.
    pub(super) fn trip_count(&mut self, inner: &Loop, written: &[VarId]) -> Attempt<Option<Aff>> {
        let Some((first, operator, limit, step)) = simple_header(inner) else { return Ok(None) };
        if self.usage.written_by(&steps_and_body(inner).1).contains(&step.variable) {
            return Ok(None);
        }
        let mut values = Vec::new();
        for expr in [first, limit, step.amount.unwrap_or(&Expr::number(1, inner.header))] {
            let value = self.invariant_polynomial(expr, written)?;
            let value = value.map(|value| self.unpinned(|extractor| extractor.linearised(&value, expr.span)));
            let Some(value) = value.transpose()?.flatten() else { return Ok(None) };
            values.push(value);
        }
        let distance = match (operator, step.operator) {
            (Binary::Less, Binary::Add) => &values[1] - &values[0],
            (Binary::LessOrEqual, Binary::Add) => &values[1] - &values[0] + 1,
            (Binary::Greater, Binary::Subtract) => &values[0] - &values[1],
            (Binary::GreaterOrEqual, Binary::Subtract) => &values[0] - &values[1] + 1,
            _ => return Ok(None),
        };
        Ok(values[2].as_constant().filter(|stride| Int::is_positive(stride)).map(|stride| distance.ceil_div(stride)))
    }

    /// Returns the induction variables of a loop other than its `counter`. The loop's initialisation has been carried out.
    pub(super) fn inductions(&mut self, iteration: Iteration, counter: VarId) -> Attempt<Vec<Induction>> {
        let mut inductions = Vec::new();
        let statements = iteration.body.iter().flat_map(|statement| statement.descendants());
        let declared = statements.flat_map(|statement| statement.declarations_with_counters());
        let restarted = FxHashSet::from_iter(declared.filter(|it| it.value.is_some()).map(|it| it.variable));
        let in_body = iteration.body.iter().flat_map(|statement| statement.all_expressions());
        let steps = iteration.steps.iter().copied().chain(in_body);
        let steps = steps.filter_map(|expr| Some((Increment::of(expr)?.variable, expr))).into_group_map();
        for &variable in iteration.written.iter().filter(|variable| **variable != counter) {
            let Some(&step) = steps.get(&variable).and_then(|steps| steps.first()) else { continue };
            if restarted.contains(&variable) || !self.may_count(variable) {
                continue;
            }
            self.trip_counts.clear();
            let Some(amount) = self.advance(iteration, variable)? else { continue };
            let induction = Induction { variable, amount, span: step.span };
            let counted = Value::Affine(Aff::dim(self.loops.len()));
            let start = self.state_or_entry_value(variable, step.span, true)?;
            let mut is_sound = start.is_some_and(|start| induction.after(&start, &counted, self).is_some());
            for (count, span) in std::mem::take(&mut self.trip_counts) {
                is_sound = is_sound && self.assume_non_negative(&count, span)?;
            }
            if is_sound {
                self.factors.extend(induction.amount.as_size());
                self.has_new_facts |= !self.is_tracked(variable) && self.facts.second_counters.insert(variable);
                inductions.push(induction);
            }
        }
        Ok(inductions)
    }

    /// Returns whether a variable that a loop steps can be replaced by a formula. It must steer the region, and a narrow or
    /// unsigned one is left alone, since it may be meant to wrap around.
    fn may_count(&mut self, variable: VarId) -> bool {
        let never_falls = || {
            self.whole.changes[variable].iter().filter_map(|it| Increment::of(it)).all(|it| it.operator == Binary::Add)
        };
        let is_wide =
            self.integer_type(variable).is_none_or(|of| of == of.promoted() && (!of.unsigned || never_falls()));
        self.is_counter(variable)
            || is_wide
                && self.usage.integers.control_variables.contains(&variable)
                && !self.facts.counters_in_memory.contains(&variable)
                && !self.whole.is_shared(variable)
                && self.goes_beyond_basic()
    }
}

/// Takes apart `for (j = first; j < limit; j += amount)`.
fn simple_header(inner: &Loop) -> Option<(&Expr, Binary, &Expr, Increment<'_>)> {
    let ExprKind::Chain(left, rest) = &inner.condition.as_ref().filter(|_| inner.kind == LoopKind::For)?.item.kind
    else {
        return None;
    };
    let ([(operator, limit)], counter) = (&rest[..], left.variable()?) else { return None };
    let mut steps =
        steps_and_body(inner).0.into_iter().filter_map(Increment::of).filter(|step| step.variable == counter);
    let step = steps.next().filter(|_| steps.next().is_none())?;
    let first = match &inner.start.as_ref()?.item {
        Simple::Declaration(declarations) => declarations.iter().find(|it| it.variable == counter)?.value.as_ref()?,
        Simple::Expression(start) => {
            start.split(Binary::Comma).into_iter().rev().find_map(|part| match &part.kind {
                ExprKind::Assign(None, target, value) if target.variable() == Some(counter) => Some(&**value),
                _ => None,
            })?
        }
    };
    Some((first, *operator, limit, step))
}
