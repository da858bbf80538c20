//! Decides whether a loop is countable: whether it steps a counter by a constant from an exact start.

use presburger::Int;

use super::extractor::Extractor;
use super::fault::{Attempt, if_exact};
use super::increments::{Increment, increment_in_condition};
use super::inductions::{Induction, Iteration};
use super::request::Reach;
use super::state::VariableState;
use super::value::{Value, invariant};
use crate::ir::{Binary, Expr, Jump, Loop, LoopKind, Quoted, Simple, Stmt, VarId};
use crate::source::Span;

pub(super) struct Counter {
    pub variable: VarId,
    /// Its value in the first iteration.
    pub start: Value,
    pub stride: Int,
    pub step: Span,
    pub stepped: Stepped,
}

/// Where a loop steps its counter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stepped {
    AfterBody,
    /// As in `while (i < n) A[i++] = 0;`.
    InBody,
    /// As in `while (n--)`.
    InCondition,
}

/// The place and the reason why a loop is not countable.
pub(super) type NotCountable = (Span, String);

type Found<T> = Attempt<Result<T, NotCountable>>;

impl<'a> Extractor<'a> {
    /// Finds the loop's counter and its other induction variables. It extracts the initialisation only if there is a counter.
    pub(super) fn counters(&mut self, inner: &'a Loop, iteration: Iteration) -> Found<(Counter, Vec<Induction>)> {
        let is_continue = |statement: &Stmt| matches!(statement.jump(), Some(Jump::Continue));
        let may_skip_step = inner.step.is_none() && inner.body.descendants().any(is_continue);
        let is_basic = inner.kind != LoopKind::Do && !iteration.steps.is_empty() && !may_skip_step;
        let no_counter = Ok(Err((inner.header, format!("this `{}` loop steps no counter of its own", inner.kind))));
        if !is_basic && !self.goes_beyond_basic()
            || inner.step.is_none() && !iteration.steps.is_empty() && inner.has_continue()
        {
            return no_counter;
        }
        let before = (self.states.clone(), self.pins.len(), self.overwritten.clone());
        self.rehearse_start(inner)?;
        let found = match self.counter(iteration)? {
            None => no_counter,
            Some(Ok(counter)) => self.with_inductions(counter, iteration),
            Some(Err(not_countable)) => Ok(Err(not_countable)),
        }?;
        (self.states, self.overwritten) = (before.0, before.2);
        self.rule_out_overflow(&self.domain.clone())?;
        match &found {
            Ok(_) => inner.start.iter().try_for_each(|start| self.simple(start))?,
            Err(_) => self.pins.truncate(before.1),
        }
        Ok(found)
    }

    /// Gives the variables the values that they have after the loop's initialisation, but adds no statement.
    fn rehearse_start(&mut self, inner: &Loop) -> Attempt<()> {
        for declaration in inner.declarations() {
            let declared = declaration.variable;
            let state = declaration.value.as_ref().map(|value| self.state_after(declared, value)).transpose()?;
            self.states.insert(declared, state.unwrap_or(VariableState::InMemory));
        }
        if let Some(Quoted { item: Simple::Expression(start), .. }) = &inner.start {
            for expr in start.split(Binary::Comma) {
                let assigned = self.assignment(expr)?;
                self.forget(self.usage.written_in(expr));
                self.states.extend(assigned);
            }
        }
        Ok(())
    }

    /// Returns the counter that becomes the loop's dimension, or `None` if nothing looks like one.
    fn counter(&mut self, iteration: Iteration) -> Attempt<Option<Result<Counter, NotCountable>>> {
        let Iteration { inner, steps, written, .. } = iteration;
        let tested = Vec::from_iter(inner.condition.iter().flat_map(|test| test.item.variables()));
        let is_tested = |step: &&&Expr| Increment::of(step).is_some_and(|step| tested.contains(&step.variable));
        if let Some(step) = steps.iter().find(is_tested) {
            return self.stepped_by(iteration, step, Stepped::AfterBody).map(Some);
        }
        if let Some(step) = increment_in_condition(inner).filter(|_| self.goes_beyond_basic()) {
            return self.stepped_by(iteration, step, Stepped::InCondition).map(Some);
        }
        if let Some(step) = steps.first() {
            return self.stepped_by(iteration, step, Stepped::AfterBody).map(Some);
        }
        for variable in tested.into_iter().filter(|variable| written.contains(variable)) {
            let amount = self.is_counter(variable).then(|| self.advance(iteration, variable)).transpose()?.flatten();
            let amount = amount.filter(|_| std::mem::take(&mut self.trip_counts).is_empty()).and_then(|it| it.as_aff());
            if let Some(stride) = amount.as_ref().and_then(|amount| amount.as_constant()).filter(|it| !it.is_zero()) {
                return self.started(inner, variable, stride.clone(), inner.header, Stepped::InBody).map(Some);
            }
        }
        Ok(None)
    }

    fn stepped_by(&mut self, iteration: Iteration, expr: &Expr, stepped: Stepped) -> Found<Counter> {
        let Iteration { inner, steps, body, written } = iteration;
        let not_countable = |span, cause: String| Ok(Err((span, cause)));
        let step = Increment::of(expr).filter(|step| self.usage.counters.contains(&step.variable));
        let Some(Increment { variable, amount, operator }) = step else { return Ok(Err(self.no_step(expr))) };
        let name = self.whole.name(variable);
        let changes = |other: &&&Expr| !std::ptr::eq(**other, expr) && self.usage.written_in(other).contains(&variable);
        if let Some(again) = steps.iter().find(changes) {
            return not_countable(again.span, format!("{} steps the counter a second time", self.quote(again.span)));
        }
        let is_written_in = |test: &Quoted<Expr>| self.usage.written_in(&test.item).contains(&variable);
        if self.usage.written_by(body).contains(&variable)
            || stepped != Stepped::InCondition && inner.condition.as_ref().is_some_and(is_written_in)
        {
            let changes = self.whole.changes[variable].iter().map(|change| change.span);
            let inside = changes
                .filter(|span| span.start >= inner.body.span.start && *span != expr.span)
                .min_by_key(|s| s.start);
            let span = inside.filter(|span| span.end <= inner.body.span.end).unwrap_or(inner.header);
            return not_countable(span, format!("the counter `{name}` is also changed inside its loop"));
        }
        if !self.is_counter(variable) {
            return not_countable(inner.header, format!("the counter `{name}` is used where data decide its value"));
        }
        let size = match amount {
            Some(amount) => self.stride(amount, written)?,
            None => Some(Int::ONE),
        };
        let Some(size) = size.filter(|size| !size.is_zero()) else { return Ok(Err(self.no_step(expr))) };
        self.started(inner, variable, if operator == Binary::Subtract { -size } else { size }, expr.span, stepped)
    }

    fn no_step(&self, expr: &Expr) -> NotCountable {
        (expr.span, format!("{} is no step by a constant integer", self.quote(expr.span)))
    }

    fn stride(&mut self, amount: &Expr, written: &[VarId]) -> Attempt<Option<Int>> {
        let usage = self.usage;
        if amount
            .variables()
            .any(|other| written.contains(&other) || usage.written.contains(&other) && !self.goes_beyond_basic())
        {
            return Ok(None);
        }
        let Ok(integer) = if_exact(self.integer(amount, &self.domain.clone()))? else { return Ok(None) };
        self.request_constant(&integer.value);
        match (integer.value.as_constant(), invariant(&integer.value)) {
            (None, Some(parameters)) => self.pinned_positive(parameters, amount.span),
            (constant, _) => Ok(constant.cloned()),
        }
    }

    /// Completes a counter with its first value.
    fn started(&mut self, inner: &Loop, variable: VarId, stride: Int, step: Span, stepped: Stepped) -> Found<Counter> {
        let start = match self.state_or_entry_value(variable, inner.header, stride.is_positive())? {
            Some(VariableState::Polynomial(start)) => self.linearised(&start, inner.header)?.map(Value::Affine),
            Some(VariableState::Known(start)) => Some(start),
            _ => None,
        };
        let Some(mut start) = start else {
            let (span, name) =
                (inner.start.as_ref().map_or(inner.header, |start| start.span), self.whole.name(variable));
            return Ok(Err((span, format!("the first value of `{name}` depends on data or is not affine"))));
        };
        if stepped == Stepped::InCondition && inner.kind != LoopKind::Do {
            start = start.offset(&stride);
        }
        Ok(Ok(Counter { variable, start, stride, step, stepped }))
    }

    /// Adds the other induction variables. Each part of the step clause must belong to one, as it becomes no statement.
    fn with_inductions(&mut self, counter: Counter, iteration: Iteration) -> Found<(Counter, Vec<Induction>)> {
        let others = Vec::from_iter(
            iteration
                .steps
                .iter()
                .filter(|step| Increment::of(step).is_none_or(|step| step.variable != counter.variable)),
        );
        let is_basic = self.setting.request.reach == Reach::Basic;
        let mut inductions = self.inductions(iteration, counter.variable)?;
        for step in &others {
            let variable = Increment::of(step).map(|step| step.variable);
            let is_induction = inductions.iter().any(|induction| Some(induction.variable) == variable);
            if is_basic || !is_induction {
                match self.stepped_by(iteration, step, Stepped::AfterBody)? {
                    Err(not_countable) => return Ok(Err(not_countable)),
                    Ok(_) if !is_induction => return Ok(Err(self.no_step(step))),
                    Ok(_) => {}
                }
            }
        }
        inductions
            .retain(|induction| self.goes_beyond_basic() || others.iter().any(|step| step.span == induction.span));
        Ok(Ok((counter, inductions)))
    }
}
