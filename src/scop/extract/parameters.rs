//! Manages the scop's parameters, which are the integers that the region reads but never writes, and its context, which
//! is the set of values that they may have.
//!
//! The context excludes the values for which the model would be wrong. With an unsigned `n`, the bound in `i < n - 1`
//! wraps around at `n = 0`, so `n >= 1` is assumed and a warning says so.

use presburger::{Aff, Constraint, Set, Style};

use super::extractor::Extractor;
use super::fault::{Attempt, Fault};
use super::lvalue::Lvalue;
use super::state::OverflowCondition;
use super::value::Value;
use crate::ir::{Expr, ExprKind, IntegerType, VarId, constant};
use crate::source::{Diagnostic, Span};

impl Extractor<'_> {
    /// Returns the parameter for `variable`, adding it on first use, or its value if it has been made a constant.
    pub(super) fn parameter(&mut self, variable: VarId) -> Attempt<Aff> {
        if let Some(value) = self.facts.constants.get(&variable) {
            return Ok(Aff::constant(*value));
        }
        let name = self.name_of(variable);
        if !self.scop.parameters.contains(&name) {
            self.scop.suggested.extend(self.earlier_constant(variable).map(|value| (name.clone(), value)));
            self.note_integer_type(variable);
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

    fn note_integer_type(&mut self, variable: VarId) {
        let of_type = self.whole.type_of(variable).filter(|of| of.is_unknown() && !of.spelling.is_empty());
        if let Some(of_type) = of_type.filter(|of| self.assumed.insert(&of.spelling)) {
            let message = format!("`{}` is not defined here, and is taken for an integer type", of_type.spelling);
            self.diagnostics.push(Diagnostic::note(self.whole.program.variables[variable].span, message));
        }
    }

    /// Returns the parameter for a struct member such as `m->rows`, and its type. Returns `None` if the member is not an
    /// integer, has a subscript, or may change in the region.
    pub(super) fn member_parameter(&mut self, expr: &Expr) -> Attempt<Option<(Aff, IntegerType)>> {
        let Some(reference) = Lvalue::of(expr) else { return Ok(None) };
        let place = reference.place();
        let of_type = match self.whole.program.type_at(place.0, &place.1).filter(|of| !of.is_unknown()) {
            Some(known) => known.integer().map(IntegerType::promoted),
            None => Some(IntegerType::INT),
        };
        let is_fixed = reference.subscripts().next().is_none()
            && !self.usage.may_change(&place)
            && !self.usage.integers.is_in_doubt(&place);
        let Some(of_type) = of_type.filter(|_| is_fixed) else { return Ok(None) };
        Ok(Some((self.named_parameter(place.0, place.1.join("."), expr.span, of_type)?, of_type)))
    }

    /// Returns the parameter for the length of a vector, unless that may change in the region or differs between rows.
    pub(super) fn length_parameter(&mut self, vector: &Expr, span: Span) -> Attempt<Option<Aff>> {
        let Some(reference) = Lvalue::of(vector).filter(|each| !self.usage.resized.contains(&each.variable)) else {
            return Ok(None);
        };
        let rows = reference
            .subscripts()
            .map(|row| Some(format!(".{}", u64::try_from(constant::integer(row, self.whole.program)?).ok()?)));
        let Some(rows) = rows.collect::<Option<String>>() else { return Ok(None) };
        let path = format!("{}{rows}.size", reference.path().join("."));
        self.named_parameter(reference.variable, path, span, IntegerType::SIZE).map(Some)
    }

    /// Returns the parameter that stands for the expression at `span`, which is `path` within `variable`.
    fn named_parameter(&mut self, variable: VarId, path: String, span: Span, of_type: IntegerType) -> Attempt<Aff> {
        let key = (variable, path);
        if let Some(name) = self.member_names.get(&key) {
            return Ok(Aff::param(name.as_str()));
        }
        let name =
            self.fresh_name(&format!("{}{}", self.whole.name(variable), key.1).replace("::", "_").replace('.', "_"));
        self.add_parameter(&name, of_type.unsigned)?;
        self.diagnostics.push(Diagnostic::note(span, format!("{} is the parameter `{name}`", self.quote(span))));
        self.member_names.insert(key, name.clone());
        Ok(Aff::param(name))
    }

    /// Returns the last value that the text assigns to a variable before the region, if that is a constant.
    fn earlier_constant(&self, variable: VarId) -> Option<i64> {
        let value = match self.whole.changes[variable].iter().rfind(|change| change.span.end <= self.scop.span.start) {
            Some(Expr { kind: ExprKind::Assign(None, _, value), .. }) => value,
            Some(_) => return None,
            None => self.whole.initial_values[variable]?,
        };
        constant::integer(value, self.whole.program)?.try_into().ok()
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
            let value = self.earlier_constant(*variable).filter(|_| self.whole.changes[*variable].is_empty());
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
