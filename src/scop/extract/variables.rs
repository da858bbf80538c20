//! Tracks the values of integer variables through the region by forward substitution. After `int j = d - i;`, the
//! subscript in `A[j]` is known to be `d - i`.

use presburger::{Map, Set, Space};

use super::extractor::Extractor;
use super::fault::{Attempt, Fault, if_exact};
use super::increments::Increment;
use super::state::{OverflowCondition, VariableState};
use super::value::Value;
use crate::ir::{Binary, Expr, ExprKind, IntegerType, Storage, VarId};
use crate::source::Span;

impl Extractor<'_> {
    pub(super) fn integer_type(&self, variable: VarId) -> Option<IntegerType> {
        self.whole.type_of(variable)?.integer()
    }

    pub(super) fn is_counter(&self, variable: VarId) -> bool {
        self.usage.counters.contains(&variable) && !self.facts.counters_in_memory.contains(&variable)
    }

    /// Returns whether updates of the variable need not reach memory, since its reads are replaced by its formula.
    pub(super) fn is_tracked(&self, variable: VarId) -> bool {
        let is_tracked = self.usage.counters.contains(&variable)
            || self.facts.second_counters.contains(&variable)
            || self.whole.program.variables[variable].storage == Storage::Offset;
        is_tracked && !self.facts.counters_in_memory.contains(&variable)
    }

    /// Returns the state of a variable that is read at `span`. The result is not `Ended`, `Advanced` or `Lost`.
    pub(super) fn state(&mut self, variable: VarId, span: Span) -> Attempt<VariableState> {
        if self.usage.is_parameter(variable) {
            return Ok(VariableState::Known(Value::Affine(self.parameter(variable, span)?)));
        }
        match self.states.get(&variable).cloned().unwrap_or(VariableState::InMemory) {
            VariableState::Ended { failures, upward } => Ok(VariableState::Known(final_value(&failures, upward)?)),
            VariableState::Advanced { value, trip_count, header }
                if self.assume_non_negative(&trip_count, header)? =>
            {
                Ok(VariableState::of_polynomial(value))
            }
            VariableState::Lost | VariableState::Advanced { .. } => {
                self.need_in_memory(variable, span).map(|()| VariableState::InMemory)
            }
            state => Ok(state),
        }
    }

    /// Returns the state of a variable that a loop is about to step, if that is `Known` or `Polynomial`. If the region has
    /// not written the variable yet, its first value becomes a parameter, whose default suits counting `upward` or down.
    pub(super) fn state_or_entry_value(
        &mut self,
        variable: VarId,
        span: Span,
        upward: bool,
    ) -> Attempt<Option<VariableState>> {
        match self.states.get(&variable) {
            None if !self.overwritten.contains(&variable)
                && !self.usage.declared.contains(&variable)
                && self.goes_beyond_basic() =>
            {
                Ok(Some(VariableState::Known(Value::Affine(self.entry_parameter(variable, span, upward)?))))
            }
            None | Some(VariableState::Lost) => Ok(None),
            Some(_) => Ok(match self.state(variable, span)? {
                VariableState::Known(value) | VariableState::Computed(value) => Some(VariableState::Known(value)),
                state => Some(state).filter(|state| matches!(state, VariableState::Polynomial(_))),
            }),
        }
    }

    /// Asks the next pass to store a counter in memory, because it is read where its value is unknown. Its loop then
    /// stops being a dimension. Outside all loops this fails instead, which ends the region here and keeps that loop.
    pub(super) fn need_in_memory(&mut self, variable: VarId, span: Span) -> Attempt<()> {
        if self.loops.is_empty() && self.usage.counters.contains(&variable) {
            let name = self.whole.name(variable);
            return Err(Fault::refused(span, format!("the value that its loop leaves in `{name}` cannot be modelled")));
        }
        self.has_new_facts |= self.facts.counters_in_memory.insert(variable);
        Ok(())
    }

    /// Discards what is known about the values of `variables`, because they may have been modified.
    pub(super) fn forget(&mut self, variables: Vec<VarId>) {
        for variable in variables {
            self.overwritten.insert(variable);
            match self.states.get(&variable) {
                Some(VariableState::Private) => {}
                _ if self.is_tracked(variable) => drop(self.states.insert(variable, VariableState::Lost)),
                _ => drop(self.states.swap_remove(&variable)),
            }
        }
    }

    pub(super) fn set_state(&mut self, variable: VarId, state: VariableState) -> Attempt<()> {
        if self.is_tracked(variable) {
            self.record_value(variable, &state)?;
        }
        self.states.insert(variable, state);
        Ok(())
    }

    /// If `expr` assigns to a control variable, returns that variable and its new state.
    pub(super) fn assignment(&mut self, expr: &Expr) -> Attempt<Option<(VarId, VariableState)>> {
        let Some(variable) = expr.assigned_operand().and_then(Expr::variable) else { return Ok(None) };
        let state = match (&expr.kind, Increment::of(expr)) {
            _ if !self.usage.integers.control_variables.contains(&variable) => return Ok(None),
            (ExprKind::Assign(None, _, value), _) => self.state_after(variable, value)?,
            (_, Some(step)) => self.stepped(&step, expr.span)?,
            _ => VariableState::InMemory,
        };
        Ok(Some((variable, state)))
    }

    /// Returns the state of `variable` after `value` is assigned to it. A formula that pins no parameter is preferred.
    pub(super) fn state_after(&mut self, variable: VarId, value: &Expr) -> Attempt<VariableState> {
        if !self.usage.integers.control_variables.contains(&variable) {
            return Ok(VariableState::InMemory);
        }
        let is_tracked = self.is_tracked(variable);
        match self.unpinned(|extractor| extractor.stored(variable, value))? {
            Some(known) if !is_tracked && self.mentions_derived(&known) => return Ok(VariableState::Computed(known)),
            Some(known) => return Ok(VariableState::Known(known)),
            None => {}
        }
        if self.may_be_polynomial(variable)
            && let Some(polynomial) = self.polynomial(value, &self.domain.clone())?.filter(|it| it.as_aff().is_none())
        {
            return Ok(VariableState::Polynomial(polynomial));
        }
        let pinned = if self.may_pin { self.stored(variable, value)? } else { None };
        Ok(pinned
            .map_or(VariableState::InMemory, if is_tracked { VariableState::Known } else { VariableState::Computed }))
    }

    /// A narrow or unsigned variable may wrap around, and a polynomial does not.
    fn may_be_polynomial(&mut self, variable: VarId) -> bool {
        self.integer_type(variable).is_none_or(|of| of == of.promoted() && (!of.unsigned || of.bits > 32))
            && (!self.is_counter(variable) || self.goes_beyond_basic())
    }

    /// Returns the value of `variable` after `expr` is assigned to it, if that is exact.
    fn stored(&mut self, variable: VarId, expr: &Expr) -> Attempt<Option<Value>> {
        let Ok(integer) = if_exact(self.integer(expr, &self.domain.clone()))? else { return Ok(None) };
        let wraps = self.out_of_range(&integer.value, self.integer_type(variable), &self.domain)?;
        if self.is_counter(variable) {
            self.overflow_conditions.push(OverflowCondition { points: wraps, span: expr.span });
        } else if !wraps.is_empty() {
            return Ok(None);
        }
        Ok(Some(integer.value))
    }

    /// Returns the state of a variable after an increment.
    pub(super) fn stepped(&mut self, step: &Increment, span: Span) -> Attempt<VariableState> {
        let (variable, domain, one) = (step.variable, self.domain.clone(), Expr::number(1, span));
        let amount = step.amount.unwrap_or(&one);
        let sum = Expr::binary(Expr::new(ExprKind::Variable(variable), span), step.operator, amount.clone());
        let Ok(new) = if_exact(self.unpinned(|extractor| extractor.integer(&sum, &domain)))? else {
            return self.state_after(variable, &sum);
        };
        let points = self.out_of_range(&new.value, self.integer_type(variable), &domain)?;
        self.overflow_conditions.push(OverflowCondition { points, span });
        let is_plain = self.is_tracked(variable) || matches!(self.states.get(&variable), Some(VariableState::Known(_)));
        Ok(if is_plain { VariableState::Known(new.value) } else { VariableState::Computed(new.value) })
    }

    /// If `expr` is an increment that the current statement carries out on a formula, returns what it adds.
    pub(super) fn embedded_change(&self, expr: &Expr) -> Option<i32> {
        let step =
            Increment::of(expr).filter(|step| step.amount.is_none() && self.stepping.contains(&step.variable))?;
        Some(if step.operator == Binary::Add { 1 } else { -1 })
    }
}

/// Returns a counter's value after its loop, as a function of the outer counters. It is the least of `failures` if the
/// loop counts upward, and otherwise the greatest.
pub(super) fn final_value(failures: &Set, upward: bool) -> presburger::Result<Value> {
    let outer = Space::anonymous(failures.dims() - 1);
    let by_outer = Map::new(outer, Space::anonymous(1), failures);
    let cases = if upward { by_outer.lexmin_pw_multi_aff()? } else { by_outer.lexmax_pw_multi_aff()? };
    let values = cases.into_pieces().into_iter().map(|mut piece| (piece.domain, Value::Affine(piece.value.remove(0))));
    let merged = values.reduce(|(_, others), (domain, value)| {
        (domain.clone(), Value::Choice(domain.disjuncts(), [value, others].into()))
    });
    Ok(merged.map_or(Value::constant(0), |(_, value)| value))
}
