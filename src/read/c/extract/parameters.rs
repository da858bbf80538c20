//! Manages the scop's parameters, which are the integers that the region reads but never writes, and its context, which
//! is the set of values that they may have.
//!
//! The context excludes the values for which the model would be wrong. With an unsigned `n`, the bound in `i < n - 1`
//! wraps around at `n = 0`, so `n >= 1` is assumed and a warning says so.

use presburger::{Aff, Constraint, Set, Style};

use super::extractor::Extractor;
use super::fault::{Attempt, Fault};
use super::names::Var;
use super::state::OverflowCondition;
use super::usage::Lvalue;
use super::value::Value;
use crate::read::c::constant;
use crate::read::c::syntax::{Expr, ExprKind, Scalar};
use crate::source::{Diagnostic, Span};

impl Extractor<'_> {
    /// Returns the parameter for `variable`, adding it on first use, or its value if it has been made a constant.
    pub(super) fn parameter(&mut self, variable: Var) -> Attempt<Aff> {
        if let Some(value) = self.facts.constants.get(&variable) {
            return Ok(Aff::constant(*value));
        }
        let name = self.name_of(variable);
        if !self.scop.parameters.contains(&name) {
            self.scop.suggested.extend(self.earlier_constant(variable).map(|value| (name.clone(), value)));
            self.add_parameter(&name, self.integer_type(variable).is_some_and(|of| of.unsigned))?;
        }
        Ok(Aff::param(name))
    }

    fn add_parameter(&mut self, name: &str, is_unsigned: bool) -> Attempt<()> {
        if is_unsigned {
            self.scop.context = self.scop.context.constrain(&[Constraint::non_negative(Aff::param(name))])?;
        }
        self.scop.parameters.push(name.into());
        Ok(())
    }

    /// Returns the parameter for a struct member such as `m->rows`, and whether it is unsigned. Returns `None` if the
    /// member is not an integer, has a subscript, or may change in the region.
    pub(super) fn member_parameter(&mut self, expr: &Expr) -> Attempt<Option<(Aff, bool)>> {
        let Some(reference) = Lvalue::of(expr, self.names) else { return Ok(None) };
        let (variable, path) = (reference.variable, reference.path());
        let is_unsigned = match self.type_at(variable, &path).map(|of| of.scalar()) {
            Some(Some(Scalar::Integer(of))) => of.unsigned && of.bits >= 32,
            Some(_) => return Ok(None),
            None => false,
        };
        let has_subscript = reference.levels.iter().flat_map(|level| &level.1).any(Option::is_some);
        if has_subscript || self.usage.may_change(variable, &path) {
            return Ok(None);
        }
        let key = (variable, path.join("."));
        if let Some(name) = self.member_names.get(&key) {
            return Ok(Some((Aff::param(name.as_str()), is_unsigned)));
        }
        let name = self.fresh_name(&format!("{}{}", self.names.variables[variable].name, path.join("_")));
        self.add_parameter(&name, is_unsigned)?;
        let message = format!("{} is the parameter `{name}`", self.quote(expr.span));
        self.diagnostics.push(Diagnostic::note(expr.span, message));
        self.member_names.insert(key, name.clone());
        Ok(Some((Aff::param(name), is_unsigned)))
    }

    /// Returns the last value that the text assigns to a variable before the region, if that is a constant.
    fn earlier_constant(&self, variable: Var) -> Option<i64> {
        let variable = &self.names.variables[variable];
        let value = match variable.changes.iter().rfind(|change| change.span.end <= self.scop.span.start) {
            Some(Expr { kind: ExprKind::Assign("", _, value), .. }) => value,
            Some(_) => return None,
            None => variable.declarator?.value.as_ref()?,
        };
        constant::integer(value, &|_| None)?.try_into().ok()
    }

    /// Asks the next pass to replace the parameters in `value` by constants, because `value` is needed as a stride, a
    /// factor or a divisor. This happens only if each of them is initialised with a constant and never changed, as in
    /// `int step = 4;`.
    pub(super) fn request_constant(&mut self, value: &Value) {
        let Some(aff) = value.as_aff().filter(|aff| !(0..=self.loops.len()).any(|dim| aff.involves_dim(dim))) else {
            return;
        };
        let fixed = |name: &presburger::Name| {
            let (variable, _) = self.scop_names.iter().find(|(_, given)| **given == **name)?;
            let value = self.earlier_constant(*variable).filter(|_| self.names.variables[*variable].changes.is_empty());
            let fits = |value: &i64| self.integer_type(*variable).is_some_and(|of| of.holds((*value).into()));
            Some((*variable, value.filter(fits)?))
        };
        for (variable, value) in aff.parameters().iter().map(fixed).collect::<Option<Vec<_>>>().unwrap_or_default() {
            self.has_new_facts |= self.facts.constants.insert(variable, value).is_none();
        }
    }

    /// Excludes from the context the parameter values for which a pending overflow condition holds at some point of
    /// `reached`. Fails if the overflow cannot be avoided.
    pub(super) fn rule_out_overflow(&mut self, reached: &Set) -> Attempt<()> {
        for OverflowCondition { points, span } in std::mem::take(&mut self.overflow_conditions) {
            let overflows = points.embed_at(reached.space().clone(), 0).intersect(reached)?;
            if !self.assume_never(&overflows, reached, span, "wraps around")? {
                let message = format!("{} wraps around, as unsigned and narrow integers do", self.quote(span));
                return Err(Fault::refused(span, message));
            }
        }
        Ok(())
    }

    /// Restricts the context so that `excluded` is empty, with a warning that the code at `span` otherwise does `what`.
    /// If that would make `reached` empty too, it changes nothing and returns `false`.
    pub(super) fn assume_never(&mut self, excluded: &Set, reached: &Set, span: Span, what: &str) -> Attempt<bool> {
        let excluded_parameters = excluded.params()?.intersect(&self.scop.context)?;
        if excluded_parameters.is_empty() {
            return Ok(true);
        }
        let safe = self.scop.context.subtract(&excluded_parameters)?.coalesce()?;
        if reached.intersect_params(&safe)?.is_empty() {
            return Ok(false);
        }
        let condition = safe.gist(&self.scop.context)?.condition(&[], Style::C);
        self.warn(span, format!("{} {what} unless {condition}, so that is assumed", self.quote(span)));
        self.scop.context = safe;
        Ok(true)
    }
}
