//! Extracts loops. One that is countable becomes a dimension of the domain.
//!
//! The candidates are the values that the counter would take if the loop never ended. For `for (i = 1; i < n; i += 2)`
//! they are the odd `i >= 1`. The loop runs the candidates for which the condition holds and has not failed before. The
//! last part matters for a condition such as `i != 5`, which holds again at 7.
//!
//! A part of the condition that depends on data becomes a guard, and usually needs the flag `running`, which stays
//! cleared once the test has failed.

use presburger::parse::MAX_DIMENSIONS;
use presburger::{Aff, Constraint, Int, Set, Space};

use super::counters::{Counter, Stepped};
use super::extractor::Extractor;
use super::fault::{Attempt, Fault};
use super::increments::steps_and_body;
use super::inductions::{Induction, Iteration};
use super::lvalue::Lvalue;
use super::schedule::NestItem;
use super::state::{Guard, GuardTest, OpenLoop, OverflowCondition, VariableState};
use super::value::Value;
use super::variables::final_value;
use crate::ir::{Binary, Expr, ExprKind, IntegerType, Jump, Loop, LoopKind, Stmt, Type, VarId};
use crate::scop::{Direction, Member, Node};
use crate::source::Diagnostic;

/// The iterations that a loop's header describes. The counter is the last dimension of both sets.
struct Iterations<'a> {
    counter: Counter,
    /// The other induction variables, each with its state before the loop.
    inductions: Vec<(Induction, VariableState)>,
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
        let written = self.usage.written_by(&[whole]);
        let iteration = Iteration { inner, steps: &steps, body: &body, written: &written };
        let (counter, inductions) = match self.counters(inner, iteration)? {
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
        let mut starts = Vec::new();
        for induction in inductions {
            let start = self.state_or_entry_value(induction.variable, induction.span, true)?;
            starts.push((induction, start.unwrap_or(VariableState::Lost)));
        }
        let iterations = self.iterations(inner, counter, starts)?;
        let assigned = self.assigned.clone();
        self.run_body(inner, &iterations, &body, whole)?;
        self.assigned = assigned;
        for declaration in inner.declarations() {
            self.states.swap_remove(&declaration.variable);
        }
        Ok(())
    }

    /// Computes the loop's iterations. The first counter becomes the new dimension, and the others become functions of
    /// it.
    fn iterations(
        &mut self,
        inner: &'a Loop,
        counter: Counter,
        inductions: Vec<(Induction, VariableState)>,
    ) -> Attempt<Iterations<'a>> {
        self.forget(self.usage.written_by(&[&inner.body]));
        self.loosely_stepped.extend(inductions.iter().map(|(induction, _)| induction.variable));
        self.loosely_stepped.extend((counter.stepped != Stepped::AfterBody).then_some(counter.variable));
        let counted_in = self.whole.type_of(counter.variable).map_or(Some(IntegerType::INT), Type::integer);
        self.has_wide_counter |= counted_in.map(IntegerType::promoted) != Some(IntegerType::INT);
        let name = self.counter_name(counter.variable);
        let tuple = Space::new("", self.domain.space().dim_names().into_iter().chain([name.as_str().into()]));
        let position = Value::Affine(Aff::dim(self.loops.len()));
        let travelled = position.minus(&counter.start).times(&counter.stride.sign().into());
        let mut candidates = travelled.non_negative(&self.domain.embed_at(tuple, 0))?;
        // `while (n--)` would otherwise go on for ever at values that the type of `n` rules out.
        if counter.stepped == Stepped::InCondition {
            candidates = candidates.intersect_params(&self.certain)?;
        }
        if !counter.stride.is_unit() {
            candidates = travelled.modulo(&counter.stride.abs()).zero(&candidates)?;
        }
        for (induction, start) in &inductions {
            let state = induction.after(start, &travelled.floor_div(&counter.stride.abs()), self);
            // Its steps become no statements, so a variable without a formula must not be read.
            self.states.insert(induction.variable, state.unwrap_or(VariableState::Lost));
        }
        let (holds, inexact) = self.loop_condition(inner, &counter, &candidates)?;
        self.states.insert(counter.variable, VariableState::Known(position));
        let failures = candidates.subtract(&holds)?;
        // Usually a condition stays false once it has failed. That is cheap to check, and the bounds can then stay as
        // written. Otherwise every candidate after a failure is removed.
        let resumes = !holds.intersect(&one_step_later(&failures, &counter.stride)?)?.is_empty();
        let mut domain = if resumes { holds.subtract(&later_than(&failures, &counter.stride)?)? } else { holds };
        if let Some(cut_off_by_break) = self.facts.cut_off_by_break.get(&inner.id).filter(|_| !self.has_flags(inner)) {
            domain = domain.subtract(cut_off_by_break)?;
        }
        let domain = domain.coalesce()?;
        let iterations = Iterations { counter, inductions, name, domain, failures, inexact };
        self.check_counters(inner, &iterations, &candidates)?;
        Ok(iterations)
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
    fn loop_condition(
        &mut self,
        inner: &'a Loop,
        counter: &Counter,
        candidates: &Set,
    ) -> Attempt<(Set, Vec<&'a Expr>)> {
        let position = Value::Affine(Aff::dim(self.loops.len()));
        let untested = match inner.kind {
            LoopKind::Do => Some(position.minus(&counter.start).zero(candidates)?),
            _ => None,
        };
        let mut holds = untested.as_ref().map_or(Ok(candidates.clone()), |first| candidates.subtract(first))?;
        // A condition that steps the counter finds it one step behind.
        self.stepping = Vec::from_iter((counter.stepped == Stepped::InCondition).then_some(counter.variable));
        let behind = if self.stepping.is_empty() { Int::ZERO } else { -counter.stride.clone() };
        self.states.insert(counter.variable, VariableState::Known(position.offset(behind)));
        let mut inexact = Vec::new();
        for part in inner.condition.as_ref().map_or(Vec::new(), |condition| condition.item.split(Binary::And)) {
            let (written, truth) = (self.usage.written_in(part), self.truth(part, &holds)?);
            if !written.is_empty() && (written != self.stepping || truth.inexact.is_some()) {
                return Err(Fault::refused(part.span, "a loop condition with a side effect cannot be modelled"));
            }
            if let Some(why) = truth.inexact {
                if untested.is_some() {
                    return Err(Fault::refused(part.span, "a `do` loop that data end cannot be modelled"));
                }
                self.note_inexact(why, "the loop's iterations are marked “may run”");
                inexact.push(part);
            }
            holds = truth.may_hold;
        }
        self.stepping.clear();
        Ok((untested.map_or(Ok(holds.clone()), |first| first.union(&holds))?, inexact))
    }

    /// Rules out overflow of the counters, and within the condition, wherever the condition is tested: at the start and
    /// after each iteration.
    fn check_counters(&mut self, inner: &Loop, iterations: &Iterations, candidates: &Set) -> Attempt<()> {
        let Iterations { counter: first, inductions, domain, .. } = iterations;
        let others = inductions.iter().map(|(induction, _)| (induction.variable, induction.span));
        for (variable, span) in [(first.variable, first.step)].into_iter().chain(others) {
            let Some(VariableState::Known(value)) = self.states.get(&variable) else { continue };
            // The last test of `n--` may wrap the counter around, which does not change the outcome.
            let is_stepped_last = variable == first.variable && first.stepped == Stepped::InCondition;
            let points = self.out_of_range(
                value,
                self.integer_type(variable),
                if is_stepped_last { domain } else { candidates },
            )?;
            self.overflow_conditions.insert(0, OverflowCondition { points, span });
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
        let (ending_guards, direction) = (self.guards.len(), counter.stride.sign());
        self.loops.push(OpenLoop { id, outer_guards, ending_guards, direction, running, proceeding: None, breaking });
        let last_values = std::mem::take(&mut self.last_values);
        for (flag, test) in tests.iter().filter_map(|test| running.zip(Some(test))) {
            self.set_flag(flag, test.span, Some(test))?;
        }
        self.open_iteration(inner)?;
        self.iteration(body)?;
        let is_exact = stop.is_none() && inexact.is_empty();
        let is_stored = self.facts.stored_counters.contains(&counter.variable) && counter.stepped == Stepped::AfterBody;
        if is_stored && !is_exact {
            self.guards.truncate(ending_guards);
            self.domain = domain.subtract(&self.loops[self.loops.len() - 1].breaking)?;
            self.store_counter(counter, &Value::Affine(Aff::dim(self.loops.len() - 1)).offset(&counter.stride))?;
        }
        let breaking = self.loops.pop().map(|open| open.breaking).filter(|breaking| !breaking.is_empty());
        self.close_last_values(last_values, counter.stride.is_positive());
        self.guards.truncate(outer_guards);
        self.domain = outer.0;
        let inside = std::mem::replace(&mut self.nest, outer.1);
        if !inside.is_empty() {
            let member = Member { name: iterations.name.clone(), span: Some(inner.header), ..Member::default() };
            self.nest.push(NestItem::Loop { member, time: Aff::dim(self.loops.len()) * counter.stride.sign(), inside });
        }
        self.forget(self.usage.written_by(&[whole]));
        let final_state = is_exact.then(|| self.close_exact_loop(inner, iterations, &breaking)).transpose()?;
        if let Some(VariableState::Ended { failures, upward }) = final_state.as_ref().filter(|_| is_stored) {
            self.store_counter(counter, &final_value(failures, *upward)?)?;
        }
        self.close_inductions(inner, iterations, final_state.unwrap_or(VariableState::Lost), breaking.is_some())
    }

    /// Adds a statement that stores `value` in the counter.
    fn store_counter(&mut self, counter: &Counter, value: &Value) -> Attempt<()> {
        self.label = None;
        self.emit(counter.step, |extractor, effects| {
            let value = effects.body.push_piecewise(&value.on(&effects.within)?.gist(&effects.within)?);
            let target = effects.body.push(Node::Variable(extractor.name_of(counter.variable)));
            extractor.touch(effects, &Lvalue::whole(counter.variable), Some(target), Direction::Write, counter.step)?;
            Ok(effects.body.push(Node::Assign { operator: None, target, value }))
        })
    }

    /// Gives the counter its state after the loop, and the other induction variables theirs.
    fn close_inductions(
        &mut self,
        inner: &Loop,
        iterations: &Iterations,
        state: VariableState,
        has_break: bool,
    ) -> Attempt<()> {
        let Iterations { counter, inductions, .. } = iterations;
        let count = match &state {
            VariableState::Ended { failures, upward }
                if !has_break && !inductions.is_empty() && self.goes_beyond_basic() =>
            {
                let travelled = final_value(failures, *upward)?.minus(&counter.start);
                Some(travelled.times(&counter.stride.sign().into()).floor_div(&counter.stride.abs()))
            }
            _ => None,
        };
        for (induction, start) in inductions {
            let mut after = count.as_ref().and_then(|count| induction.after(start, count, self));
            if let (Some(_), None) = (&count, &after)
                && let Some(trip_count) = self.trip_count(inner, &self.usage.written_by(&[&inner.body]))?
            {
                let value = induction.after(start, &Value::Affine(trip_count.clone()), self);
                let value = value.and_then(|value| self.as_polynomial(&value));
                after = value.map(|value| VariableState::Advanced { value, trip_count, header: inner.header });
            }
            self.set_state(induction.variable, after.unwrap_or(VariableState::Lost))?;
        }
        // A `break` may come before or after a step in the body, and an unsigned `n--` ends by wrapping around.
        let is_unknown = counter.stepped == Stepped::InBody && has_break;
        self.set_state(counter.variable, if is_unknown { VariableState::Lost } else { state })?;
        if counter.stepped == Stepped::InCondition && self.integer_type(counter.variable).is_some_and(|of| of.unsigned)
        {
            self.forget(vec![counter.variable]);
        }
        Ok(())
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
            && counter.stepped == Stepped::AfterBody
            && towards.contains(operator)
            && self.is_invariant(limit, part.span, &[whole])
    }

    /// Finishes a loop whose end does not depend on data. It records the iterations that a `break` cuts off, checks
    /// that the loop terminates, and returns the counter's state after it.
    fn close_exact_loop(
        &mut self,
        inner: &Loop,
        iterations: &Iterations,
        breaking: &Option<Set>,
    ) -> Attempt<VariableState> {
        let Iterations { counter, domain, failures, .. } = iterations;
        if let Some(breaking) = breaking
            && !self.facts.cut_off_by_break.contains_key(&inner.id)
        {
            self.facts.cut_off_by_break.insert(inner.id, later_than(breaking, &counter.stride)?);
            self.has_new_facts = true;
        }
        let failures = breaking.as_ref().map_or(Ok(failures.clone()), |breaking| failures.union(breaking))?;
        if self.returns.is_none() && !domain.is_bounded()? {
            let ends = failures.project_to(self.domain.space().clone(), &Vec::from_iter(0..self.loops.len()))?;
            let endless = self.domain.subtract(&ends)?;
            if !self.assume_never(&endless, domain, inner.header, "never ends")? {
                self.warn(inner.header, "this loop never ends");
            }
        }
        Ok(VariableState::Ended { failures, upward: counter.stride.is_positive() })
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
