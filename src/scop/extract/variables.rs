//! Tracks the values of integer variables through the region by forward substitution. After `int j = d - i;`, the
//! subscript in `A[j]` is known to be `d - i`.

use presburger::{Map, Set, Space};

use super::extractor::Extractor;
use super::fault::{Attempt, Fault, if_exact};
use super::increments::Increment;
use super::state::{OverflowCondition, VariableState};
use super::value::Value;
use crate::ir::{Expr, ExprKind, IntegerType, VarId};
use crate::source::Span;

impl Extractor<'_> {
    pub(super) fn integer_type(&self, variable: VarId) -> Option<IntegerType> {
        self.whole.type_of(variable)?.integer()
    }

    pub(super) fn is_counter(&self, variable: VarId) -> bool {
        self.usage.counters.contains(&variable) && !self.facts.counters_in_memory.contains(&variable)
    }

    /// Returns the state of a variable that is read at `span`. The result is `InMemory`, `Known` or `Private`.
    pub(super) fn state(&mut self, variable: VarId, span: Span) -> Attempt<VariableState> {
        if self.usage.is_parameter(variable) {
            return Ok(VariableState::Known(Value::Affine(self.parameter(variable)?)));
        }
        match self.states.get(&variable).cloned().unwrap_or(VariableState::InMemory) {
            VariableState::Ended { failures, upward } => Ok(VariableState::Known(final_value(&failures, upward)?)),
            VariableState::Lost => self.need_in_memory(variable, span).map(|()| VariableState::InMemory),
            VariableState::Polynomial(_) => Ok(VariableState::InMemory),
            state => Ok(state),
        }
    }

    /// Asks the next pass to store a counter in memory, because it is read where its value is unknown. Its loop then
    /// stops being a dimension. Outside all loops this fails instead, which ends the region here and keeps that loop.
    pub(super) fn need_in_memory(&mut self, variable: VarId, span: Span) -> Attempt<()> {
        if self.loops.is_empty() {
            let name = self.whole.name(variable);
            return Err(Fault::refused(span, format!("the value that its loop leaves in `{name}` cannot be modelled")));
        }
        self.has_new_facts |= self.facts.counters_in_memory.insert(variable);
        Ok(())
    }

    /// Discards what is known about the values of `variables`, because they may have been modified.
    pub(super) fn forget(&mut self, variables: Vec<VarId>) {
        for variable in variables {
            match self.states.get(&variable) {
                Some(VariableState::Private) => {}
                _ if self.is_counter(variable) => drop(self.states.insert(variable, VariableState::Lost)),
                _ => drop(self.states.swap_remove(&variable)),
            }
        }
    }

    /// If `expr` assigns to a control variable, returns that variable, and its new value if that is exact.
    pub(super) fn assignment(&mut self, expr: &Expr) -> Attempt<Option<(VarId, Option<Value>)>> {
        let Some(variable) = expr.assigned_operand().and_then(Expr::variable) else { return Ok(None) };
        if !self.usage.integers.control_variables.contains(&variable) {
            return Ok(None);
        }
        let value = match (&expr.kind, Increment::of(expr)) {
            (ExprKind::Assign(None, _, value), _) => self.stored(variable, value)?,
            (_, Some(step)) => if_exact(self.stepped(&step, expr.span))?.ok(),
            _ => None,
        };
        Ok(Some((variable, value)))
    }

    /// Returns the value of `variable` after `expr` is assigned to it, if that is exact.
    pub(super) fn stored(&mut self, variable: VarId, expr: &Expr) -> Attempt<Option<Value>> {
        let Ok(integer) = if_exact(self.integer(expr, &self.domain.clone()))? else { return Ok(None) };
        let wraps = self.out_of_range(&integer.value, self.integer_type(variable), &self.domain)?;
        if self.is_counter(variable) {
            self.overflow_conditions.push(OverflowCondition { points: wraps, span: expr.span });
        } else if !wraps.is_empty() {
            return Ok(None);
        }
        Ok(Some(integer.value))
    }

    /// Returns the state of `variable` after `value`, which is not exact, is assigned to it.
    pub(super) fn inexact_state(&mut self, variable: VarId, value: &Expr) -> Attempt<VariableState> {
        // A narrow or unsigned variable may wrap around, and the polynomial does not.
        let is_wide =
            self.integer_type(variable).is_none_or(|of| of == of.promoted() && (!of.unsigned || of.bits > 32));
        if !is_wide || self.is_counter(variable) || !self.usage.integers.control_variables.contains(&variable) {
            return Ok(VariableState::InMemory);
        }
        let polynomial = self.polynomial(value, &self.domain.clone())?.filter(|value| value.as_aff().is_none());
        Ok(polynomial.map_or(VariableState::InMemory, VariableState::Polynomial))
    }

    fn stepped(&mut self, step: &Increment, span: Span) -> Attempt<Value> {
        let domain = self.domain.clone();
        let old = self.current_value(step.variable, span)?;
        let amount = step.amount.map_or(Ok(Value::constant(1).into()), |amount| self.integer(amount, &domain))?;
        let new = self.arithmetic(step.operator, &old, &amount, span, &domain)?.value;
        let points = self.out_of_range(&new, self.integer_type(step.variable), &domain)?;
        self.overflow_conditions.push(OverflowCondition { points, span });
        Ok(new)
    }
}

/// Returns a counter's value after its loop, as a function of the outer counters. It is the least of `failures` if the
/// loop counts upward, and otherwise the greatest.
fn final_value(failures: &Set, upward: bool) -> Attempt<Value> {
    let outer = Space::anonymous(failures.dims() - 1);
    let by_outer = Map::new(outer, Space::anonymous(1), failures);
    let cases = if upward { by_outer.lexmin_pw_multi_aff()? } else { by_outer.lexmax_pw_multi_aff()? };
    let values = cases.into_pieces().into_iter().map(|mut piece| (piece.domain, Value::Affine(piece.value.remove(0))));
    let merged = values.reduce(|(_, others), (domain, value)| {
        (domain.clone(), Value::Choice(domain.disjuncts(), [value, others].into()))
    });
    Ok(merged.map_or(Value::constant(0), |(_, value)| value))
}
