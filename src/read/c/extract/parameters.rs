//! The integers that a region never writes, and what is assumed of them.

use super::names::Var;
use super::survey::Reference;
use super::value::Value;
use super::{Attempt, Extractor, Fault};
use crate::poly::{Aff, Constraint, Set, Style};
use crate::read::c::constant;
use crate::read::c::syntax::{Expr, ExprKind, Scalar};
use crate::source::{Diagnostic, Span};

impl Extractor<'_> {
    pub(super) fn parameter(&mut self, variable: Var) -> Attempt<Aff> {
        if let Some(value) = self.lessons.constants.get(&variable) {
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

    /// The parameter for a member such as `m->rows` that the region leaves alone, and whether it is unsigned.
    pub(super) fn member_parameter(&mut self, expr: &Expr) -> Attempt<Option<(Aff, bool)>> {
        let Some(reference) = Reference::of(expr, self.names) else { return Ok(None) };
        let (variable, path) = (reference.variable, reference.path());
        let is_unsigned = match self.type_at(variable, &path).map(|of| of.scalar()) {
            Some(Some(Scalar::Integer(of))) => of.unsigned && of.bits >= 32,
            Some(_) => return Ok(None),
            None => false,
        };
        let has_subscript = reference.levels.iter().flat_map(|level| &level.1).any(Option::is_some);
        if has_subscript || self.survey.may_change(variable, &path) {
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

    /// The constant that the text last gives to a variable before the region.
    fn earlier_constant(&self, variable: Var) -> Option<i64> {
        let variable = &self.names.variables[variable];
        let value = match variable.changes.iter().rfind(|change| change.span.end <= self.scop.span.start) {
            Some(Expr { kind: ExprKind::Assign("", _, value), .. }) => value,
            Some(_) => return None,
            None => variable.declarator?.value.as_ref()?,
        };
        constant::integer(value, &|_| None)?.try_into().ok()
    }

    /// Asks for `value` to be a constant next time, if it is made of parameters that have only their first value.
    pub(super) fn wish_constant(&mut self, value: &Value) {
        let Some(aff) = value.as_aff().filter(|aff| !(0..=self.loops.len()).any(|dim| aff.involves_dim(dim))) else {
            return;
        };
        let fixed = |name: &crate::poly::Name| {
            let (variable, _) = self.given_names.iter().find(|(_, given)| **given == **name)?;
            let value = self.earlier_constant(*variable).filter(|_| self.names.variables[*variable].changes.is_empty());
            let fits = |value: &i64| self.integer_type(*variable).is_some_and(|of| of.holds((*value).into()));
            Some((*variable, value.filter(fits)?))
        };
        for (variable, value) in aff.parameters().iter().map(fixed).collect::<Option<Vec<_>>>().unwrap_or_default() {
            self.has_learned |= self.lessons.constants.insert(variable, value).is_none();
        }
    }

    /// Rules out the parameter values for which a value wraps around at some point of `reached`.
    pub(super) fn settle_hazards(&mut self, reached: &Set) -> Attempt<()> {
        for (hazard, span) in std::mem::take(&mut self.hazards) {
            let hazard = hazard.embed_at(reached.tuple().clone(), 0).intersect(reached)?;
            if !self.assume_never(&hazard, reached, span, "wraps around")? {
                let message = format!("{} wraps around, as unsigned and narrow integers do", self.quote(span));
                return Err(Fault::refused(span, message));
            }
        }
        Ok(())
    }

    /// Narrows the context so that `trouble` is empty, unless nothing of `reached` would then be left.
    pub(super) fn assume_never(&mut self, trouble: &Set, reached: &Set, span: Span, what: &str) -> Attempt<bool> {
        let troubled = trouble.params()?.intersect(&self.scop.context)?;
        if troubled.is_empty() {
            return Ok(true);
        }
        let safe = self.scop.context.subtract(&troubled)?.simplify()?;
        if reached.intersect_params(&safe)?.is_empty() {
            return Ok(false);
        }
        let condition = safe.gist(&self.scop.context)?.condition(&[], Style::C);
        self.warn(span, format!("{} {what} unless {condition}, so that is assumed", self.quote(span)));
        self.scop.context = safe;
        Ok(true)
    }
}
