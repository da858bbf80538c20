//! Extracts loops. A loop is countable if it steps a counter by a constant from an exact start, and it then becomes a
//! dimension of the domain.
//!
//! The candidates are the values that the counter would take if the loop never ended. For `for (i = 1; i < n; i += 2)`
//! they are the odd `i >= 1`. The loop runs the candidates for which the condition holds and has not failed before. The
//! last part matters for a condition such as `i != 5`, which holds again at 7.
//!
//! A part of the condition that depends on data becomes a guard, and usually needs the flag `running`, which stays
//! cleared once the test has failed.

use presburger::parse::MAX_DIMENSIONS;
use presburger::{Aff, Constraint, Int, Set, Space};

use super::extractor::Extractor;
use super::fault::{Attempt, Fault, if_exact};
use super::increments::{Increment, steps_and_body};
use super::schedule::NestItem;
use super::state::{Guard, GuardTest, OpenLoop, OverflowCondition, VariableState};
use super::value::Value;
use crate::ir::{Binary, Expr, ExprKind, Jump, Loop, LoopKind, Quoted, Simple, Stmt, VarId};
use crate::scop::Member;
use crate::source::{Diagnostic, Span};

struct Counter {
    variable: VarId,
    start: Value,
    stride: Int,
    step: Span,
}

/// The place and the reason why a loop is not countable.
type NotCountable = (Span, String);

/// The iterations that a loop's header describes. The counter is the last dimension of both sets.
struct Iterations<'a> {
    counter: Counter,
    name: String,
    /// The iterations that run, unless a condition on data ends the loop sooner.
    domain: Set,
    /// The candidates for which the exact part of the condition fails.
    failures: Set,
    /// The parts of the condition that depend on data.
    inexact: Vec<&'a Expr>,
}

impl<'a> Extractor<'a> {
    pub(super) fn loop_statement(&mut self, whole: &'a Stmt, inner: &'a Loop) -> Attempt<()> {
        if self.loops.len() == MAX_DIMENSIONS {
            return Err(Fault::refused(inner.header, format!("loops nest more than {MAX_DIMENSIONS} deep")));
        }
        if inner.condition.as_ref().is_some_and(|condition| matches!(condition.item.kind, ExprKind::Opaque(_))) {
            return Err(self.not_understood(inner.header));
        }
        let (steps, body) = steps_and_body(inner);
        let counters = match self.counters(inner, &steps, &body)? {
            Ok(counters) => counters,
            Err((span, cause)) if self.loops.is_empty() && !self.is_marked => {
                // A `while` loop without a counter is not expected to have a domain, so it gets only a note and no
                // warning.
                let is_ordinary = inner.kind != LoopKind::For && steps.is_empty();
                return Err(if is_ordinary {
                    Fault::Refused(Diagnostic::note(span, cause))
                } else {
                    Fault::refused(span, cause)
                });
            }
            Err((span, cause)) => {
                self.warn(span, format!("{cause}, so the whole loop is shown as one statement"));
                return self.opaque(whole);
            }
        };
        let is_return = |statement: &&Stmt| matches!(statement.jump(), Some(Jump::Return(_)));
        self.returns = self.returns.or(whole.descendants().find(is_return).map(|statement| statement.span));
        let iterations = self.iterations(inner, counters)?;
        self.run_body(inner, &iterations, &body, whole)?;
        for declaration in inner.declarations() {
            self.states.swap_remove(&declaration.variable);
        }
        Ok(())
    }

    /// Finds the loop's counters, and extracts its initialisation only if the loop is countable. The counter that the
    /// condition tests comes first in the result.
    fn counters(
        &mut self,
        inner: &'a Loop,
        steps: &[&'a Expr],
        body: &[&Stmt],
    ) -> Attempt<Result<Vec<Counter>, NotCountable>> {
        let is_continue = |statement: &Stmt| matches!(statement.jump(), Some(Jump::Continue));
        let may_skip_step = inner.step.is_none() && inner.body.descendants().any(is_continue);
        if inner.kind == LoopKind::Do || steps.is_empty() || may_skip_step {
            return Ok(Err((inner.header, format!("this `{}` loop steps no counter of its own", inner.kind))));
        }
        let mut counters: Vec<Counter> = Vec::new();
        for step in steps {
            match self.counter(inner, step, body)? {
                Ok(counter) if counters.iter().all(|other| other.variable != counter.variable) => {
                    counters.push(counter)
                }
                Ok(_) => {
                    return Ok(Err((step.span, format!("{} steps the counter a second time", self.quote(step.span)))));
                }
                Err(not_countable) => return Ok(Err(not_countable)),
            }
        }
        if let Some(start) = &inner.start {
            self.simple(start)?;
        }
        let tested: Vec<VarId> = inner.condition.iter().flat_map(|test| test.item.variables()).collect();
        counters.sort_by_key(|counter| !tested.contains(&counter.variable));
        Ok(Ok(counters))
    }

    fn counter(&mut self, inner: &'a Loop, expr: &'a Expr, body: &[&Stmt]) -> Attempt<Result<Counter, NotCountable>> {
        let not_countable = |span, cause: String| Ok(Err((span, cause)));
        let no_step = format!("{} is no step by a constant integer", self.quote(expr.span));
        let step = Increment::of(expr).filter(|step| self.usage.counters.contains(&step.variable));
        let Some(Increment { variable, amount, operator }) = step else { return not_countable(expr.span, no_step) };
        let name = self.whole.name(variable);
        let written = self.usage.written_by(body);
        let is_written_in = |test: &Quoted<Expr>| self.usage.written_in(&test.item).contains(&variable);
        if written.contains(&variable) || inner.condition.as_ref().is_some_and(is_written_in) {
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
        let amount = match amount {
            Some(amount) if amount.variables().any(|other| self.usage.written.contains(&other)) => None,
            Some(amount) => if_exact(self.integer(amount, &self.domain.clone()))?.ok().map(|amount| amount.value),
            None => Some(Value::constant(1)),
        };
        amount.iter().for_each(|amount| self.request_constant(amount));
        let Some(size) = amount.as_ref().and_then(Value::as_constant).filter(|size| !size.is_zero()) else {
            return not_countable(expr.span, no_step);
        };
        let stride = if operator == Binary::Subtract { -size } else { size.clone() };
        match self.start_value(inner, variable)? {
            Some(start) => Ok(Ok(Counter { variable, start, stride, step: expr.span })),
            None => {
                let span = inner.start.as_ref().map_or(inner.header, |start| start.span);
                not_countable(span, format!("the first value of `{name}` depends on data or is not affine"))
            }
        }
    }

    /// Returns the value that `variable` has after the loop's initialisation, if that is exact. It adds no statement
    /// and leaves the variables as they were.
    fn start_value(&mut self, inner: &'a Loop, variable: VarId) -> Attempt<Option<Value>> {
        let before = self.states.clone();
        for declaration in inner.declarations() {
            let declared = declaration.variable;
            let value = declaration.value.as_ref().map_or(Ok(None), |value| self.stored(declared, value))?;
            self.states.insert(declared, value.map_or(VariableState::InMemory, VariableState::Known));
        }
        if let Some(Quoted { item: Simple::Expression(start), .. }) = &inner.start {
            for expr in start.split(Binary::Comma) {
                self.track_assignments(expr)?;
            }
        }
        let value = match self.states.get(&variable) {
            Some(VariableState::Known(_) | VariableState::Ended { .. }) => {
                Some(self.current_value(variable, inner.header)?.value)
            }
            _ => None,
        };
        self.states = before;
        self.rule_out_overflow(&self.domain.clone())?;
        Ok(value)
    }

    /// Computes the loop's iterations. The first counter becomes the new dimension, and the others become functions of
    /// it.
    fn iterations(&mut self, inner: &'a Loop, mut counters: Vec<Counter>) -> Attempt<Iterations<'a>> {
        self.forget(self.usage.written_by(&[&inner.body]));
        let counter = counters.remove(0);
        let name = self.counter_name(counter.variable);
        let tuple = Space::new("", self.domain.space().dim_names().into_iter().chain([name.as_str().into()]));
        let position = Value::Affine(Aff::dim(self.loops.len()));
        let travelled = position.minus(&counter.start).times(&counter.stride.sign().into());
        let mut candidates = travelled.non_negative(&self.domain.embed_at(tuple, 0))?;
        if !counter.stride.is_unit() {
            candidates = travelled.modulo(&counter.stride.abs()).zero(&candidates)?;
        }
        self.states.insert(counter.variable, VariableState::Known(position));
        for other in &counters {
            let value = other.start.plus(&travelled.floor_div(&counter.stride.abs()).times(&other.stride));
            self.states.insert(other.variable, VariableState::Known(value));
        }
        let (holds, inexact) = self.loop_condition(inner, &candidates)?;
        let failures = candidates.subtract(&holds)?;
        // Usually a condition stays false once it has failed. That is cheap to check, and the bounds can then stay as
        // written. Otherwise every candidate after a failure is removed.
        let resumes = !holds.intersect(&one_step_later(&failures, &counter.stride)?)?.is_empty();
        let mut domain = if resumes { holds.subtract(&later_than(&failures, &counter.stride)?)? } else { holds };
        if let Some(cut_off_by_break) = self.facts.cut_off_by_break.get(&inner.id).filter(|_| !self.has_flags(inner)) {
            domain = domain.subtract(cut_off_by_break)?;
        }
        let domain = domain.coalesce()?;
        self.check_counters(inner, &counter, &counters, &domain, &candidates)?;
        Ok(Iterations { counter, name, domain, failures, inexact })
    }

    fn has_flags(&self, inner: &Loop) -> bool {
        self.facts.data_dependent_breaks.contains_key(&inner.id)
            || self.facts.data_dependent_continues.contains_key(&inner.id)
    }

    /// Returns the name of the new dimension. Sibling loops may share a name, but it must differ from those of outer
    /// counters and of other variables.
    fn counter_name(&mut self, variable: VarId) -> String {
        let written = self.whole.name(variable);
        let hides = self.domain.space().dim_names().iter().any(|outer| **outer == *written);
        if hides || self.usage.by_name.get(written).is_some_and(|others| others.has_non_counter) {
            self.fresh_name(written)
        } else {
            written.to_owned()
        }
    }

    /// Returns the candidates for which the condition may hold, and the conjuncts of the condition that depend on data.
    fn loop_condition(&mut self, inner: &'a Loop, candidates: &Set) -> Attempt<(Set, Vec<&'a Expr>)> {
        let (mut holds, mut inexact) = (candidates.clone(), Vec::new());
        for part in inner.condition.as_ref().map_or(Vec::new(), |condition| condition.item.split(Binary::And)) {
            if !self.usage.written_in(part).is_empty() {
                return Err(Fault::refused(part.span, "a loop condition with a side effect cannot be modelled"));
            }
            let truth = self.truth(part, &holds)?;
            if let Some(why) = truth.inexact {
                self.note_inexact(why, "the loop's iterations are marked “may run”");
                inexact.push(part);
            }
            holds = truth.may_hold;
        }
        Ok((holds, inexact))
    }

    /// Rules out overflow of the counters, and within the condition, wherever the condition is tested: at the start and
    /// after each iteration.
    fn check_counters(
        &mut self,
        inner: &Loop,
        first: &Counter,
        others: &[Counter],
        domain: &Set,
        candidates: &Set,
    ) -> Attempt<()> {
        for counter in std::iter::once(first).chain(others) {
            let value = self.current_value(counter.variable, counter.step)?.value;
            let wraps = self.out_of_range(&value, self.integer_type(counter.variable), candidates)?;
            self.overflow_conditions.insert(0, OverflowCondition { points: wraps, span: counter.step });
        }
        self.overflow_conditions.retain(|condition| !condition.points.is_empty());
        if self.overflow_conditions.is_empty() {
            return Ok(());
        }
        let is_first = Value::Affine(Aff::dim(self.loops.len())).minus(&first.start).zero(candidates)?;
        let mut tested = is_first.union(&one_step_later(domain, &first.stride)?)?;
        if let Some(cut_off_by_break) = self.facts.cut_off_by_break.get(&inner.id) {
            tested = tested.subtract(cut_off_by_break)?;
        }
        self.rule_out_overflow(&tested)
    }

    fn run_body(
        &mut self,
        inner: &'a Loop,
        iterations: &Iterations<'a>,
        body: &[&'a Stmt],
        whole: &Stmt,
    ) -> Attempt<()> {
        let Iterations { counter, domain, inexact, .. } = iterations;
        let id = inner.id;
        let (bounds, tests): (Vec<&Expr>, Vec<&Expr>) =
            inexact.iter().partition(|part| self.is_bound(part, counter, whole));
        let stop = self.facts.data_dependent_breaks.get(&id).copied().or(tests.first().map(|test| test.span));
        let running = stop.map(|cause| self.declare_flag("running", inner.header, cause, None)).transpose()?;
        let outer = (std::mem::replace(&mut self.domain, domain.clone()), std::mem::take(&mut self.nest));
        let outer_guards = self.guards.len();
        let guard = |test, span| Guard { test, is_negated: false, span };
        self.guards.extend(bounds.iter().map(|bound| guard(GuardTest::Condition(bound), bound.span)));
        self.guards.extend(running.zip(stop).map(|(flag, span)| guard(GuardTest::Flag(flag), span)));
        let breaking = Set::empty(domain.space().clone());
        self.loops.push(OpenLoop { id, outer_guards, running, proceeding: None, breaking });
        for (flag, test) in tests.iter().filter_map(|test| running.zip(Some(test))) {
            self.set_flag(flag, test.span, Some(test))?;
        }
        self.open_iteration(inner)?;
        self.iteration(body)?;
        let breaking = self.loops.pop().map(|open| open.breaking).filter(|breaking| !breaking.is_empty());
        self.guards.truncate(outer_guards);
        self.domain = outer.0;
        let inside = std::mem::replace(&mut self.nest, outer.1);
        if !inside.is_empty() {
            let member = Member { name: iterations.name.clone(), span: Some(inner.header), ..Member::default() };
            self.nest.push(NestItem::Loop { member, time: Aff::dim(self.loops.len()) * counter.stride.sign(), inside });
        }
        self.forget(self.usage.written_by(&[whole]));
        if stop.is_none() && inexact.is_empty() { self.close_exact_loop(inner, iterations, breaking) } else { Ok(()) }
    }

    fn open_iteration(&mut self, inner: &Loop) -> Attempt<()> {
        if let Some(span) = self.facts.data_dependent_continues.get(&inner.id).copied() {
            let flag = self.declare_flag("proceeding", inner.header, span, None)?;
            self.guards.push(Guard { test: GuardTest::Flag(flag), is_negated: false, span });
            self.loops.last_mut().into_iter().for_each(|open| open.proceeding = Some(flag));
        }
        Ok(())
    }

    /// Returns whether `part` has the form `i < limit` with a loop-invariant limit. Such a test stays false once it has
    /// failed, so it needs no flag.
    fn is_bound(&mut self, part: &Expr, counter: &Counter, whole: &Stmt) -> bool {
        let ExprKind::Chain(left, rest) = &part.kind else { return false };
        let [(operator, limit)] = rest.as_slice() else { return false };
        let towards = if counter.stride.is_positive() {
            [Binary::Less, Binary::LessOrEqual]
        } else {
            [Binary::Greater, Binary::GreaterOrEqual]
        };
        left.variable() == Some(counter.variable)
            && towards.contains(operator)
            && self.is_invariant(limit, part.span, &[whole])
    }

    /// Finishes a loop whose end does not depend on data. It records the iterations that a `break` cuts off, checks
    /// that the loop terminates, and keeps what is needed to compute the counter's final value.
    fn close_exact_loop(&mut self, inner: &Loop, iterations: &Iterations, breaking: Option<Set>) -> Attempt<()> {
        let Iterations { counter, domain, failures, .. } = iterations;
        if let Some(breaking) = &breaking
            && !self.facts.cut_off_by_break.contains_key(&inner.id)
        {
            self.facts.cut_off_by_break.insert(inner.id, later_than(breaking, &counter.stride)?);
            self.has_new_facts = true;
        }
        let failures = breaking.map_or(Ok(failures.clone()), |breaking| failures.union(&breaking))?;
        if self.returns.is_none() && !domain.is_bounded()? {
            let ends = failures.project_to(self.domain.space().clone(), &Vec::from_iter(0..self.loops.len()))?;
            let endless = self.domain.subtract(&ends)?;
            if !self.assume_never(&endless, domain, inner.header, "never ends")? {
                self.warn(inner.header, "this loop never ends");
            }
        }
        self.states.insert(counter.variable, VariableState::Ended { failures, upward: counter.stride.is_positive() });
        Ok(())
    }
}

/// Shifts the last dimension of `iterations` by `stride`.
fn one_step_later(iterations: &Set, stride: &Int) -> presburger::Result<Set> {
    let mut values = Vec::from_iter((0..iterations.dims()).map(Aff::dim));
    values.last_mut().into_iter().for_each(|last| *last = &*last - Aff::constant(stride));
    iterations.preimage(iterations.space().clone(), &values)
}

/// Returns the points that come after one of `iterations` in the innermost loop, with the same values of the outer
/// counters.
fn later_than(iterations: &Set, stride: &Int) -> presburger::Result<Set> {
    let last = iterations.dims() - 1;
    let positions = Vec::from_iter((0..last).chain([last + 1]));
    let is_later = Constraint::non_negative((Aff::dim(last) - Aff::dim(last + 1)) * stride.sign() - 1);
    let pairs = iterations.embed(Space::anonymous(last + 2), &positions).constrain(&[is_later])?;
    pairs.project_to(iterations.space().clone(), &Vec::from_iter(0..=last))
}
