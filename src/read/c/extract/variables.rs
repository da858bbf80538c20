//! What is known of each variable's value at the current place.

use super::evaluate::if_exact;
use super::names::Var;
use super::survey::Step;
use super::value::Value;
use super::{Attempt, Extractor, Fault};
use crate::poly::{Map, Set, Tuple};
use crate::read::c::syntax::{Expr, ExprKind, IntegerType, Scalar};
use crate::source::Span;

#[derive(Clone)]
pub(super) enum State {
    /// Only run-time data tell.
    InMemory,
    Known(Value),
    /// A counter after its loop: the first of these values for which the loop's condition fails.
    Ended {
        failures: Set,
        upward: bool,
    },
    /// A counter of unknown value. No statement writes counters, so memory does not tell either.
    Lost,
    /// It lives and dies within one statement.
    Private,
}

impl Extractor<'_> {
    pub(super) fn integer_type(&self, variable: Var) -> Option<IntegerType> {
        match self.names.variables[variable].of_type()?.scalar()? {
            Scalar::Integer(of_type) => Some(of_type),
            Scalar::Real => None,
        }
    }

    pub(super) fn is_counter(&self, variable: Var) -> bool {
        self.survey.counters.contains(&variable) && !self.lessons.in_memory.contains(&variable)
    }

    /// The state of a variable that is read at `span`: in memory, known or private.
    pub(super) fn state(&mut self, variable: Var, span: Span) -> Attempt<State> {
        if self.survey.is_parameter(variable, self.names) {
            return Ok(State::Known(Value::Plain(self.parameter(variable)?)));
        }
        match self.states.get(&variable).cloned().unwrap_or(State::InMemory) {
            State::Ended { failures, upward } => Ok(State::Known(final_value(&failures, upward)?)),
            State::Lost => self.need_in_memory(variable, span).map(|()| State::InMemory),
            state => Ok(state),
        }
    }

    /// Asks that statements keep a counter's value in memory. Outside all loops it is better to end the region here.
    pub(super) fn need_in_memory(&mut self, variable: Var, span: Span) -> Attempt<()> {
        if self.loops.is_empty() {
            let name = self.names.variables[variable].name;
            return Err(Fault::refused(span, format!("the value that its loop leaves in `{name}` cannot be modelled")));
        }
        self.has_learned |= self.lessons.in_memory.insert(variable);
        Ok(())
    }

    pub(super) fn forget(&mut self, variables: Vec<Var>) {
        for variable in variables {
            match self.states.get(&variable) {
                Some(State::Private) => {}
                _ if self.is_counter(variable) => drop(self.states.insert(variable, State::Lost)),
                _ => drop(self.states.swap_remove(&variable)),
            }
        }
    }

    /// The variable that `expr` sets, if it steers control, and its new value if that is exact.
    pub(super) fn assignment(&mut self, expr: &Expr) -> Attempt<Option<(Var, Option<Value>)>> {
        let target = expr.changed_operand().filter(|_| !matches!(expr.kind, ExprKind::Prefix("&", _)));
        let Some(variable) = target.and_then(|target| self.names.variable(target)) else { return Ok(None) };
        if !self.survey.controls.contains(&variable) {
            return Ok(None);
        }
        let value = match (&expr.kind, Step::of(expr, self.names)) {
            (ExprKind::Assign("", _, value), _) => self.stored(variable, value)?,
            (_, Some(step)) => if_exact(self.stepped(&step, expr.span))?.ok(),
            _ => None,
        };
        Ok(Some((variable, value)))
    }

    /// What `variable` holds once `expr` is assigned to it, if that is exact.
    pub(super) fn stored(&mut self, variable: Var, expr: &Expr) -> Attempt<Option<Value>> {
        let Ok(integer) = if_exact(self.integer(expr, &self.domain.clone()))? else { return Ok(None) };
        let wraps = self.out_of_range(&integer.value, self.integer_type(variable), &self.domain)?;
        if self.is_counter(variable) {
            self.hazards.push((wraps, expr.span));
        } else if !wraps.is_empty() {
            return Ok(None);
        }
        Ok(Some(integer.value))
    }

    fn stepped(&mut self, step: &Step, span: Span) -> Attempt<Value> {
        let domain = self.domain.clone();
        let old = self.current_value(step.variable, span)?;
        let amount = step.amount.map_or(Ok(Value::constant(1).into()), |amount| self.integer(amount, &domain))?;
        let new = self.arithmetic(if step.subtracts { "-" } else { "+" }, &old, &amount, span, &domain)?.value;
        self.hazards.push((self.out_of_range(&new, self.integer_type(step.variable), &domain)?, span));
        Ok(new)
    }
}

fn final_value(failures: &Set, upward: bool) -> Attempt<Value> {
    let outer = Tuple::anonymous(failures.dims() - 1);
    let by_outer = Map::new(outer, Tuple::anonymous(1), failures);
    let cases = if upward { by_outer.least_outputs()? } else { by_outer.greatest_outputs()? };
    let values = cases.into_iter().map(|(domain, mut values)| (domain, Value::Plain(values.remove(0))));
    let merged = values.reduce(|(_, others), (domain, value)| {
        (domain.clone(), Value::Choice(domain.pieces(), [value, others].into()))
    });
    Ok(merged.map_or(Value::constant(0), |(_, value)| value))
}
