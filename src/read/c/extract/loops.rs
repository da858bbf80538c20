//! Loops. One that steps a counter by a constant from an exact start becomes a dimension.

use super::control::{Guard, Test};
use super::evaluate::if_exact;
use super::names::Var;
use super::survey::{Step, steps_and_body};
use super::value::Value;
use super::variables::State;
use super::{Attempt, Extractor, Fault, Outline};
use crate::poly::{self, Aff, Constraint, Int, Set, Tuple};
use crate::read::c::syntax::{Expr, ExprKind, Jump, Loop, Quoted, Simple, Stmt, StmtKind};
use crate::read::limits::MAX_DIMENSIONS;
use crate::scop::Member;
use crate::source::{Diagnostic, Span};

pub(super) struct OpenLoop {
    pub id: *const Loop,
    /// How many guards stand outside the loop.
    pub outer_guards: usize,
    /// The flags that a `break` and a `continue` clear, where data decide on them.
    pub running: Option<usize>,
    pub proceeding: Option<usize>,
    /// The iterations that end in an exact `break`.
    pub broken: Set,
}

struct Counter {
    variable: Var,
    start: Value,
    stride: Int,
    step: Span,
}

/// Why a loop cannot be counted.
type Uncounted = (Span, String);

/// What a loop's header says, in sets that have the counter as their last dimension.
struct Iterations<'a> {
    counter: Counter,
    name: String,
    /// Those that run if no data and no `break` end the loop sooner.
    domain: Set,
    /// The values that the counter could take and for which the exact part of the condition fails.
    failures: Set,
    /// The parts of the condition that depend on data.
    inexact: Vec<&'a Expr>,
}

impl<'a> Extractor<'a> {
    pub(super) fn repetition(&mut self, whole: &'a Stmt, inner: &'a Loop) -> Attempt<()> {
        if self.loops.len() == MAX_DIMENSIONS {
            return Err(Fault::refused(inner.header, format!("loops nest more than {MAX_DIMENSIONS} deep")));
        }
        let (steps, body) = steps_and_body(inner, self.names);
        let counters = match self.counters(inner, &steps, &body)? {
            Ok(counters) => counters,
            Err((span, cause)) if self.loops.is_empty() && !self.is_marked => {
                // Nobody expects a domain of an ordinary `while` loop.
                let is_ordinary = inner.keyword != "for" && steps.is_empty();
                return Err(if is_ordinary {
                    Box::new(Fault::Refused(Diagnostic::note(span, cause)))
                } else {
                    Fault::refused(span, cause)
                });
            }
            Err((span, cause)) => {
                self.warn(span, format!("{cause}, so the whole loop is shown as one statement"));
                return self.opaque(whole);
            }
        };
        let is_return = |one: &&Stmt| matches!(one.kind, StmtKind::Jump(Quoted { item: Jump::Return(_), .. }));
        self.returns = self.returns.or(whole.descendants().find(is_return).map(|one| one.span));
        let iterations = self.iterations(inner, counters)?;
        self.run_body(inner, &iterations, &body, whole)?;
        for declarator in inner.declarators() {
            self.states.swap_remove(&self.names.declared(declarator));
        }
        Ok(())
    }

    /// Checks that the loop can be counted, and only then runs its start. The counter that the condition tests is first.
    fn counters(
        &mut self,
        inner: &'a Loop,
        steps: &[&'a Expr],
        body: &[&Stmt],
    ) -> Attempt<Result<Vec<Counter>, Uncounted>> {
        let is_continue = |one: &Stmt| matches!(one.kind, StmtKind::Jump(Quoted { item: Jump::Continue, .. }));
        let may_skip_step = inner.step.is_none() && inner.body.descendants().any(is_continue);
        if inner.keyword == "do" || steps.is_empty() || may_skip_step {
            return Ok(Err((inner.header, format!("this `{}` loop steps no counter of its own", inner.keyword))));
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
                Err(uncounted) => return Ok(Err(uncounted)),
            }
        }
        if let Some(start) = &inner.start {
            self.simple(start)?;
        }
        let tested = inner.condition.as_ref().map(|test| self.names.within(&test.item)).unwrap_or_default();
        counters.sort_by_key(|counter| !tested.as_slice().contains(&counter.variable));
        Ok(Ok(counters))
    }

    fn counter(&mut self, inner: &'a Loop, expr: &'a Expr, body: &[&Stmt]) -> Attempt<Result<Counter, Uncounted>> {
        let uncounted = |span, cause: String| Ok(Err((span, cause)));
        let no_step = format!("{} is no step by a constant integer", self.quote(expr.span));
        let step = Step::of(expr, self.names).filter(|step| self.survey.counters.contains(&step.variable));
        let Some(Step { variable, amount, subtracts }) = step else { return uncounted(expr.span, no_step) };
        let name = self.names.variables[variable].name;
        let written = self.survey.written_by(body, self.names);
        let is_written_in = |test: &Quoted<Expr>| self.survey.written_in(&test.item, self.names).contains(&variable);
        if written.contains(&variable) || inner.condition.as_ref().is_some_and(is_written_in) {
            let changes = self.names.variables[variable].changes.iter().map(|change| change.span);
            let inside = changes
                .filter(|span| span.start >= inner.body.span.start && *span != expr.span)
                .min_by_key(|s| s.start);
            let span = inside.filter(|span| span.end <= inner.body.span.end).unwrap_or(inner.header);
            return uncounted(span, format!("the counter `{name}` is also changed inside its loop"));
        }
        if !self.is_counter(variable) {
            return uncounted(inner.header, format!("the counter `{name}` is used where data decide its value"));
        }
        let amount = match amount {
            Some(amount) if self.names.within(amount).any(|other| self.survey.written.contains(&other)) => None,
            Some(amount) => if_exact(self.integer(amount, &self.domain.clone()))?.ok().map(|amount| amount.value),
            None => Some(Value::constant(1)),
        };
        amount.iter().for_each(|amount| self.wish_constant(amount));
        let Some(size) = amount.as_ref().and_then(Value::as_constant).filter(|size| !size.is_zero()) else {
            return uncounted(expr.span, no_step);
        };
        let stride = if subtracts { -size } else { size.clone() };
        match self.start_value(inner, variable)? {
            Some(start) => Ok(Ok(Counter { variable, start, stride, step: expr.span })),
            None => {
                let span = inner.start.as_ref().map_or(inner.header, |start| start.span);
                uncounted(span, format!("the first value of `{name}` depends on data or is not affine"))
            }
        }
    }

    /// The value of `variable` after the loop's start, found without running that.
    fn start_value(&mut self, inner: &'a Loop, variable: Var) -> Attempt<Option<Value>> {
        let before = self.states.clone();
        for declarator in inner.declarators() {
            let declared = self.names.declared(declarator);
            let value = declarator.value.as_ref().map_or(Ok(None), |value| self.stored(declared, value))?;
            self.states.insert(declared, value.map_or(State::InMemory, State::Known));
        }
        if let Some(Quoted { item: Simple::Expression(start), .. }) = &inner.start {
            for expr in start.split(",") {
                self.track_assignments(expr)?;
            }
        }
        let value = match self.states.get(&variable) {
            Some(State::Known(_) | State::Ended { .. }) => Some(self.current_value(variable, inner.header)?.value),
            _ => None,
        };
        self.states = before;
        self.settle_hazards(&self.domain.clone())?;
        Ok(value)
    }

    fn iterations(&mut self, inner: &'a Loop, mut counters: Vec<Counter>) -> Attempt<Iterations<'a>> {
        self.forget(self.survey.written_by(&[&inner.body], self.names));
        let counter = counters.remove(0);
        let name = self.counter_name(counter.variable);
        let tuple = Tuple::new("", self.domain.tuple().dim_names().into_iter().chain([name.as_str().into()]));
        let position = Value::Plain(Aff::dim(self.loops.len()));
        let travelled = position.minus(&counter.start).times(&counter.stride.sign().into());
        let mut candidates = travelled.non_negative(&self.domain.embed_at(tuple, 0))?;
        if !counter.stride.is_unit() {
            candidates = travelled.modulo(&counter.stride.abs()).zero(&candidates)?;
        }
        self.states.insert(counter.variable, State::Known(position));
        for other in &counters {
            let value = other.start.plus(&travelled.floor_div(&counter.stride.abs()).times(&other.stride));
            self.states.insert(other.variable, State::Known(value));
        }
        let (holds, inexact) = self.loop_condition(inner, &candidates)?;
        let failures = candidates.subtract(&holds)?;
        // Mostly the condition, once false, stays false. That is quick to check, and keeps the bounds as written.
        let resumes = !holds.intersect(&one_step_later(&failures, &counter.stride)?)?.is_empty();
        let mut domain = if resumes { holds.subtract(&later_than(&failures, &counter.stride)?)? } else { holds };
        if let Some(prevented) =
            self.lessons.prevented.get(&std::ptr::from_ref(inner)).filter(|_| !self.has_flags(inner))
        {
            domain = domain.subtract(prevented)?;
        }
        let domain = domain.simplify()?;
        self.check_counters(inner, &counter, &counters, &domain, &candidates)?;
        Ok(Iterations { counter, name, domain, failures, inexact })
    }

    fn has_flags(&self, inner: *const Loop) -> bool {
        self.lessons.stopped.contains_key(&inner) || self.lessons.skipping.contains_key(&inner)
    }

    /// Sibling loops may share a counter's name; a loop must not hide an outer counter or a parameter.
    fn counter_name(&mut self, variable: Var) -> String {
        let own = self.names.variables[variable].name;
        let hides = self.domain.tuple().dim_names().iter().any(|outer| **outer == *own);
        if hides || self.survey.by_name.get(own).is_some_and(|others| others.one_is_no_counter) {
            self.fresh_name(own)
        } else {
            own.to_owned()
        }
    }

    fn loop_condition(&mut self, inner: &'a Loop, candidates: &Set) -> Attempt<(Set, Vec<&'a Expr>)> {
        let (mut holds, mut inexact) = (candidates.clone(), Vec::new());
        for part in inner.condition.as_ref().map_or(Vec::new(), |condition| condition.item.split("&&")) {
            if !self.survey.written_in(part, self.names).is_empty() {
                return Err(Fault::refused(part.span, "a loop condition with a side effect cannot be modelled"));
            }
            let truth = self.truth(part, &holds)?;
            if let Some(why) = truth.inexact {
                self.note_inexact(why, "the loop's iterations are marked “may run”");
                inexact.push(part);
            }
            holds = truth.perhaps;
        }
        Ok((holds, inexact))
    }

    /// Makes sure that no counter wraps around in any test of the condition.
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
            self.hazards.insert(0, (wraps, counter.step));
        }
        self.hazards.retain(|hazard| !hazard.0.is_empty());
        if self.hazards.is_empty() {
            return Ok(());
        }
        let is_first = Value::Plain(Aff::dim(self.loops.len())).minus(&first.start).zero(candidates)?;
        let mut tested = is_first.union(&one_step_later(domain, &first.stride)?);
        if let Some(prevented) = self.lessons.prevented.get(&std::ptr::from_ref(inner)) {
            tested = tested.subtract(prevented)?;
        }
        self.settle_hazards(&tested)
    }

    fn run_body(
        &mut self,
        inner: &'a Loop,
        iterations: &Iterations<'a>,
        body: &[&'a Stmt],
        whole: &Stmt,
    ) -> Attempt<()> {
        let Iterations { counter, domain, inexact, .. } = iterations;
        let id = std::ptr::from_ref(inner);
        let (bounds, tests): (Vec<&Expr>, Vec<&Expr>) =
            inexact.iter().partition(|part| self.is_bound(part, counter, whole));
        let stop = self.lessons.stopped.get(&id).copied().or(tests.first().map(|test| test.span));
        let running = stop.map(|_| self.declare_flag("running", inner.header, None)).transpose()?;
        let outer = (std::mem::replace(&mut self.domain, domain.clone()), std::mem::take(&mut self.outline));
        let outer_guards = self.guards.len();
        let guard = |test, span| Guard { test, is_negated: false, span };
        self.guards.extend(bounds.iter().map(|bound| guard(Test::Condition(bound), bound.span)));
        self.guards.extend(running.zip(stop).map(|(flag, span)| guard(Test::Flag(flag), span)));
        let broken = Set::empty(domain.tuple().clone());
        self.loops.push(OpenLoop { id, outer_guards, running, proceeding: None, broken });
        for (flag, test) in tests.iter().filter_map(|test| running.zip(Some(test))) {
            self.set_flag(flag, test.span, Some(test))?;
        }
        self.open_iteration(inner)?;
        self.iteration(body)?;
        let broken = self.loops.pop().map(|open| open.broken).filter(|broken| !broken.is_empty());
        self.guards.truncate(outer_guards);
        self.domain = outer.0;
        let inside = std::mem::replace(&mut self.outline, outer.1);
        if !inside.is_empty() {
            let member = Member { name: iterations.name.clone(), span: Some(inner.header), ..Member::default() };
            self.outline.push(Outline::Loop {
                member,
                time: Aff::dim(self.loops.len()) * counter.stride.sign(),
                inside,
            });
        }
        self.forget(self.survey.written_by(&[whole], self.names));
        if stop.is_none() && inexact.is_empty() { self.close_exact_loop(inner, iterations, broken) } else { Ok(()) }
    }

    fn open_iteration(&mut self, inner: &Loop) -> Attempt<()> {
        if let Some(span) = self.lessons.skipping.get(&std::ptr::from_ref(inner)).copied() {
            let flag = self.declare_flag("proceeding", inner.header, None)?;
            self.guards.push(Guard { test: Test::Flag(flag), is_negated: false, span });
            self.loops.last_mut().into_iter().for_each(|open| open.proceeding = Some(flag));
        }
        Ok(())
    }

    /// Whether `part` is like `i < limit` with a limit that the loop leaves alone, so that it stays false once it is.
    fn is_bound(&self, part: &Expr, counter: &Counter, whole: &Stmt) -> bool {
        let ExprKind::Chain(left, rest) = &part.kind else { return false };
        let [(operator, limit)] = rest.as_slice() else { return false };
        let towards = if counter.stride.is_positive() { ["<", "<="] } else { [">", ">="] };
        self.names.variable(left) == Some(counter.variable)
            && towards.contains(operator)
            && self.is_steady(limit, &[whole])
    }

    fn close_exact_loop(&mut self, inner: &Loop, iterations: &Iterations, broken: Option<Set>) -> Attempt<()> {
        let Iterations { counter, domain, failures, .. } = iterations;
        if let Some(broken) = &broken
            && !self.lessons.prevented.contains_key(&std::ptr::from_ref(inner))
        {
            self.lessons.prevented.insert(inner, later_than(broken, &counter.stride)?);
            self.has_learned = true;
        }
        let failures = broken.map_or(failures.clone(), |broken| failures.union(&broken));
        if self.returns.is_none() && !domain.is_bounded()? {
            let ends = failures.project_to(self.domain.tuple().clone(), &Vec::from_iter(0..self.loops.len()))?;
            let endless = self.domain.subtract(&ends)?;
            if !self.assume_never(&endless, domain, inner.header, "never ends")? {
                self.warn(inner.header, "this loop never ends");
            }
        }
        self.states.insert(counter.variable, State::Ended { failures, upward: counter.stride.is_positive() });
        Ok(())
    }
}

fn one_step_later(iterations: &Set, stride: &Int) -> poly::Result<Set> {
    let mut values = Vec::from_iter((0..iterations.dims()).map(Aff::dim));
    values.last_mut().into_iter().for_each(|last| *last = &*last - Aff::constant(stride));
    iterations.preimage(iterations.tuple().clone(), &values)
}

/// The points that the same run of the loop reaches after one of `iterations`.
fn later_than(iterations: &Set, stride: &Int) -> poly::Result<Set> {
    let last = iterations.dims() - 1;
    let positions = Vec::from_iter((0..last).chain([last + 1]));
    let is_later = Constraint::non_negative((Aff::dim(last) - Aff::dim(last + 1)) * stride.sign() - 1);
    let pairs = iterations.embed(Tuple::anonymous(last + 2), &positions).constrain(&[is_later])?;
    pairs.project_to(iterations.tuple().clone(), &Vec::from_iter(0..=last))
}
