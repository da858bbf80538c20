//! Manages the scop's parameters, which are the integers that the region reads but never writes, and its context, which
//! is the set of values that they may have.
//!
//! The context excludes the values for which the model would be wrong. With an unsigned `n`, the bound in `i < n - 1`
//! wraps around at `n = 0`, so `n >= 1` is assumed and a warning says so.

use presburger::{Aff, Constraint, Name, Set, Style};

use super::extractor::Extractor;
use super::fault::{Attempt, Fault};
use super::lvalue::Lvalue;
use super::state::OverflowCondition;
use super::value::Value;
use crate::ir::{Accessor, Expr, ExprKind, IntegerType, Type, VarId, constant};
use crate::language::Language;
use crate::source::{Diagnostic, Span};

impl Extractor<'_> {
    /// Returns the parameter for `variable`, adding it on first use, or its value if it has been made a constant.
    pub(super) fn parameter(&mut self, variable: VarId, span: Span) -> Attempt<Aff> {
        if let Some(value) = self.facts.constants.get(&variable) {
            return Ok(Aff::constant(*value));
        }
        let name = self.name_of(variable);
        if !self.scop.parameters.contains(&name) {
            let constant = self.earlier_constant(variable);
            self.scop.suggested.extend(constant.map(|value| (name.clone(), value)));
            if constant.is_some() && self.whole.changes[variable].is_empty() {
                self.constant_parameters.insert(name.as_str().into());
            }
            self.note_integer_type(variable);
            self.add_parameter(&name, self.written_name(variable, span), self.whole.type_of(variable))?;
        }
        Ok(Aff::param(name))
    }

    /// Returns the parameter for the value that a counter has when the region begins.
    pub(super) fn entry_parameter(&mut self, variable: VarId, span: Span, upward: bool) -> Attempt<Aff> {
        if let Some(name) = self.entry_values.get(&variable) {
            return Ok(Aff::param(name.clone()));
        }
        let written = self.whole.name(variable);
        let name = self.fresh_name(&format!("{}_start", written.replace("::", "_")));
        let default = self.earlier_constant(variable).or(upward.then_some(0));
        self.scop.suggested.extend(default.map(|value| (name.clone(), value)));
        self.add_parameter(&name, written, self.whole.type_of(variable))?;
        let message = format!("the value that `{written}` has before these loops is the parameter `{name}`");
        self.diagnostics.push(Diagnostic::note(span, message));
        self.entry_values.insert(variable, name.as_str().into());
        Ok(Aff::param(name))
    }

    /// Adds a parameter that stands for the expression `written`.
    fn add_parameter(&mut self, name: &str, written: &str, of_type: Option<&Type>) -> Attempt<()> {
        let integer = of_type.map_or(Some(IntegerType::INT), Type::integer);
        if integer.is_some_and(|of| of.unsigned) {
            self.know_non_negative(&name.into())?;
        }
        let integer = integer.map(IntegerType::promoted);
        let is_signed = integer.is_some_and(|of| !of.unsigned) || self.language() != Language::C;
        let spelling = if is_signed { written.into() } else { format!("(long){written}") };
        self.spellings.extend((spelling != name).then(|| (name.into(), spelling)));
        self.wide_parameters.extend((integer != Some(IntegerType::INT)).then(|| Name::from(name)));
        self.scop.parameters.push(name.into());
        Ok(())
    }

    /// Records a fact that holds whatever the caller does.
    pub(super) fn know_non_negative(&mut self, name: &Name) -> Attempt<()> {
        let fact = [Constraint::non_negative(Aff::param(name.clone()))];
        (self.scop.context, self.certain) = (self.scop.context.constrain(&fact)?, self.certain.constrain(&fact)?);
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
            && (!self.usage.may_change(&place) || self.usage.only_passes(&place) && self.goes_beyond_basic())
            && !self.usage.integers.is_in_doubt(&place);
        let Some(of_type) = of_type.filter(|_| is_fixed) else { return Ok(None) };
        let known = self.whole.program.type_at(place.0, &place.1).cloned().unwrap_or_default();
        let key = (place.0, place.1.join("."));
        Ok(Some((self.named_parameter(key, self.spelled(expr), expr.span, &known)?, of_type)))
    }

    /// Returns the parameter for the length of a vector, unless that may change in the region or differs between rows.
    pub(super) fn length_parameter(&mut self, vector: &Expr, accessor: &Accessor, span: Span) -> Attempt<Option<Aff>> {
        let Some(reference) = Lvalue::of(vector).filter(|each| !self.usage.resized.contains(&each.variable)) else {
            return Ok(None);
        };
        let rows = reference
            .subscripts()
            .map(|row| Some(format!(".{}", u64::try_from(constant::integer(row, self.whole.program)?).ok()?)));
        let Some(rows) = rows.collect::<Option<String>>() else { return Ok(None) };
        let key = (
            reference.variable,
            format!("{}{rows}.{}", reference.path().join("."), accessor.text.trim_end_matches("()")),
        );
        let written =
            accessor.spelling.clone().unwrap_or_else(|| format!("{}.{}", self.spelled(vector), accessor.text));
        self.named_parameter(key, written, span, &accessor.of_type).map(Some)
    }

    /// Writes an lvalue whose subscripts are constants.
    fn spelled(&self, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Member { of, name, arrow } => {
                format!("{}{}{name}", self.spelled(of), if *arrow { "->" } else { "." })
            }
            ExprKind::Unary(_, of) => format!("(*{})", self.spelled(of)),
            ExprKind::Index(of, row) => {
                format!("{}[{}]", self.spelled(of), constant::integer(row, self.whole.program).unwrap_or_default())
            }
            _ => expr.variable().map_or("", |variable| self.written_name(variable, expr.span)).into(),
        }
    }

    /// Returns the parameter for the expression at `span`. `key` is its variable and its path within that.
    fn named_parameter(&mut self, key: (VarId, String), written: String, span: Span, of_type: &Type) -> Attempt<Aff> {
        if let Some(name) = self.member_names.get(&key) {
            return Ok(Aff::param(name.as_str()));
        }
        let name = self
            .fresh_name(&format!("{}{}", self.whole.name(key.0), key.1).replace("::", "_").replace(['.', '%'], "_"));
        self.add_parameter(&name, &written, Some(of_type))?;
        let shown = if self.language() == Language::C { self.quote(span) } else { format!("`{written}`") };
        self.diagnostics.push(Diagnostic::note(span, format!("{shown} is the parameter `{name}`")));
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
        let fixed = |name: &Name| {
            let (variable, _) = self.scop_names.iter().find(|(_, given)| **given == **name)?;
            let value = self.earlier_constant(*variable).filter(|_| self.whole.changes[*variable].is_empty());
            let fits = |value: &i64| self.integer_type(*variable).is_some_and(|of| of.holds((*value).into()));
            Some((*variable, value.filter(fits)?))
        };
        for (variable, value) in aff.parameters().iter().map(fixed).collect::<Option<Vec<_>>>().unwrap_or_default() {
            self.has_new_facts |= self.facts.constants.insert(variable, value).is_none();
        }
    }

    /// Does the same as [`Extractor::request_constant`] for both factors of a product, unless one is a constant already.
    pub(super) fn request_factors(&mut self, a: &Value, b: &Value) {
        if a.as_constant().is_none() && b.as_constant().is_none() {
            [a, b].into_iter().for_each(|factor| self.request_constant(factor));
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
