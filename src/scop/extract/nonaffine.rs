//! Gives exact values to products and quotients of variables, in one of two ways.
//!
//! If both operands depend only on parameters, as in `w * h`, the result becomes a derived parameter. If only one does, as
//! in `i * stride`, its parameters are *pinned*: their values are put in, and the model holds only at those values.

use indexmap::IndexSet;
use itertools::Itertools;
use presburger::{Aff, Bindings, Constraint, Int, Name, Set, Space, Style};

use super::extractor::Extractor;
use super::fault::Attempt;
use super::polynomial::Polynomial;
use super::request::Reach;
use super::value::{Value, invariant, used_parameters};
use crate::ir::Binary;
use crate::scop::{Derived, Direction, Formula, Proviso, Statement};
use crate::source::{Diagnostic, Span};

/// The value of a pinned parameter in a provisional model, and the default of one that bounds no loop.
const SMALL_FACTOR: i64 = 2;
/// A product whose name would be longer than this is called `product`.
const LONGEST_NAME: usize = 24;

impl Extractor<'_> {
    /// Runs `work` without pinning any parameter.
    pub(super) fn unpinned<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let may_pin = std::mem::replace(&mut self.may_pin, false);
        let result = work(self);
        self.may_pin = may_pin;
        result
    }

    /// Returns a derived parameter, or a sum of such, for an operation on two values that depend on no counter.
    pub(super) fn derived_value(&mut self, operator: Binary, [a, b]: [&Value; 2], span: Span) -> Attempt<Option<Aff>> {
        let (Some(a), Some(b)) = (invariant(a), invariant(b)) else { return Ok(None) };
        if !self.may_derive || !self.goes_beyond_basic() {
            return Ok(None);
        }
        let name = match operator {
            Binary::Multiply if let Some(product) = self.expanded(a).times(&self.expanded(b)) => {
                return self.unpinned(|extractor| extractor.linearised(&product, span));
            }
            Binary::Multiply => "product",
            Binary::Divide => "quotient",
            Binary::Remainder => "remainder",
            _ => "shifted",
        };
        let least = i64::from(matches!(operator, Binary::Divide | Binary::Remainder));
        if operator != Binary::Multiply && !self.assume_non_negative(&(b - least), span)? {
            return Ok(None);
        }
        self.derived_parameter(Formula::Operation(operator, a.clone(), b.clone()), name, span).map(Some)
    }

    fn derived_parameter(&mut self, formula: Formula, wanted: &str, span: Span) -> Attempt<Aff> {
        let name = match self.facts.derived.iter().find(|(known, _)| known.formula == formula) {
            Some((known, _)) => known.name.clone(),
            None => {
                let name = Name::from(self.fresh_name(wanted));
                self.facts.derived.push((Derived { name: name.clone(), formula: formula.clone() }, span));
                name
            }
        };
        let operands = match formula {
            Formula::Product(factors) => factors.into_iter().map(Aff::param).collect(),
            Formula::Operation(_, left, right) => vec![left, right],
        };
        let negative = operands.iter().map(|operand| vec![Constraint::less(operand, &Aff::constant(0))]);
        if self.scop.context.constrain_any(&Vec::from_iter(negative))?.is_empty() {
            self.know_non_negative(&name)?;
        }
        Ok(Aff::param(name))
    }

    fn formula(&self, name: &Name) -> Option<&Formula> {
        self.facts.derived.iter().find(|(derived, _)| derived.name == *name).map(|(derived, _)| &derived.formula)
    }

    pub(super) fn mentions_derived(&self, value: &Value) -> bool {
        value.parameters().iter().any(|name| self.formula(name).is_some())
    }

    /// Returns `aff` with the derived parameters that are products multiplied out.
    pub(super) fn expanded(&self, aff: &Aff) -> Polynomial {
        Polynomial::from(aff).expanded(&|name| match self.formula(name)? {
            Formula::Product(factors) => Some(factors.clone()),
            Formula::Operation(..) => None,
        })
    }

    /// Returns a polynomial as an affine expression, if derived and pinned parameters can make it one.
    pub(super) fn linearised(&mut self, polynomial: &Polynomial, span: Span) -> Attempt<Option<Aff>> {
        if polynomial.as_aff().is_none() && !self.goes_beyond_basic() {
            return Ok(None);
        }
        let mut sum = Aff::constant(0);
        for (factors, varying) in polynomial.terms() {
            let term = match (factors, varying.as_constant()) {
                ([], _) => Some(varying),
                ([only], Some(coefficient)) => Some(Aff::param(only.clone()) * coefficient),
                (_, Some(coefficient)) if self.may_derive => {
                    let name = Some(factors.iter().join("_")).filter(|name| name.len() <= LONGEST_NAME);
                    let formula = Formula::Product(factors.to_vec());
                    Some(self.derived_parameter(formula, name.as_deref().unwrap_or("product"), span)? * coefficient)
                }
                _ if self.may_pin => factors.iter().try_fold(varying.clone(), |term, name| {
                    Some(term * &self.pinned(&Aff::param(name.clone()), span)?)
                }),
                _ => None,
            };
            let Some(term) = term else { return Ok(None) };
            sum = sum + term;
        }
        Ok(Some(sum))
    }

    /// Returns the value of `aff` at the parameters' values, and pins those that it depends on.
    pub(super) fn pinned(&mut self, aff: &Aff, span: Span) -> Option<Int> {
        let mut values = Bindings::new();
        for name in aff.parameters() {
            let value = match self.formula(&name).cloned() {
                Some(formula) => {
                    let pin = |name: Name| Some((name.clone(), self.pinned(&Aff::param(name), span)?));
                    formula.value(&formula.operands().into_iter().map(pin).collect::<Option<_>>()?)?
                }
                None => self.value_in_use(&name),
            };
            self.pins.entry(name.clone()).or_insert((value.clone(), span));
            values.insert(name, value);
        }
        aff.evaluate(&[], &values)
    }

    /// Returns the value of a divisor or a stride, which is assumed to be positive.
    pub(super) fn pinned_positive(&mut self, aff: &Aff, span: Span) -> Attempt<Option<Int>> {
        if !self.goes_beyond_basic() || !self.assume_non_negative(&(aff - 1), span)? {
            return Ok(None);
        }
        let is_provisional = self.setting.request.values.is_none();
        let value = self.pinned(aff, span).filter(Int::is_positive);
        Ok(value.or(is_provisional.then(|| SMALL_FACTOR.into())))
    }

    fn value_in_use(&self, name: &Name) -> Int {
        let given = self.setting.request.values.and_then(|values| values.get(name).cloned());
        given.unwrap_or_else(|| SMALL_FACTOR.into())
    }

    /// Pins the parameters that have a constant value in the source, move a subscript of an array that is written, and
    /// bound no loop. A verdict for all values of such an offset would rest on values that it never has.
    fn pin_constant_offsets(&mut self, bounding: &IndexSet<Name>) {
        let statements = &self.scop.statements;
        let written = statements.iter().flat_map(|statement| statement.touched(Direction::Write));
        let written = IndexSet::<&str>::from_iter(written.map(|map| map.output().name()));
        let mut offsets = Vec::new();
        for access in statements.iter().flat_map(|statement| &statement.accesses) {
            for map in access.may.parts().iter().filter(|map| written.contains(map.output().name())) {
                let is_constant = |name: &Name| self.constant_parameters.contains(name) && !bounding.contains(name);
                offsets.extend(used_parameters(map.wrap()).into_iter().filter(is_constant).map(|it| (it, access.span)));
            }
        }
        for (name, span) in offsets {
            self.pinned(&Aff::param(name), span);
        }
    }

    /// Records in the scop which derived parameters it uses, and at which values it holds.
    pub(super) fn finish_parameters(&mut self, in_code: Vec<Name>) -> Attempt<()> {
        let domains = self.scop.statements.iter().map(|statement| &statement.domain);
        let bounding = IndexSet::from_iter(domains.flat_map(used_parameters));
        if self.setting.request.reach == Reach::Specialised {
            self.pin_constant_offsets(&bounding);
        }
        let mut condition = self.split_condition.clone();
        let is_provisional = self.setting.request.values.is_none();
        let pins = Vec::from_iter(self.pins.clone().into_iter().filter(|(name, _)| self.formula(name).is_none()));
        for (name, (value, _)) in &pins {
            if !is_provisional {
                condition =
                    condition.constrain(&[Constraint::equal(&Aff::param(name.clone()), &Aff::constant(value))])?;
            } else if !bounding.contains(name) && self.scop.suggested.iter().all(|known| *known.0 != **name) {
                self.scop.suggested.push((name.to_string(), SMALL_FACTOR));
            }
        }
        if let Some((_, (_, span))) = pins.first() {
            let names = pins.iter().map(|(name, _)| format!("`{name}`")).join(", ");
            let message =
                format!("because of {}, answers hold only for the values in use of {names}", self.quote(*span));
            self.diagnostics.push(Diagnostic::note(*span, message));
        }
        self.keep_derived(bounding.into_iter().chain(in_code).chain(used_parameters(&condition)).collect());
        if !pins.is_empty() || !condition.plain_is_universe() {
            let allowed = self.scop.context.clone();
            self.scop.context = allowed.intersect(&condition)?;
            self.scop.proviso = Some(Proviso { condition, allowed });
        }
        self.relate_derived()?;
        if is_provisional || pins.is_empty() { Ok(()) } else { self.confine_to_pins() }
    }

    /// Puts the pinned values into the access relations. They hold only there, and with large factors in them the
    /// dependences would be slow to find for all values.
    fn confine_to_pins(&mut self) -> Attempt<()> {
        let equalities = self.scop.context.simple_hull()?.disjuncts().concat().into_iter().filter(|it| it.is_equality);
        let pinned = Set::from_constraints(Space::params(), &Vec::from_iter(equalities))?;
        for access in self.scop.statements.iter_mut().flat_map(|statement| &mut statement.accesses) {
            for relation in [&mut access.may, &mut access.must] {
                let parts = relation.parts().iter().map(|map| map.intersect_params(&pinned));
                *relation = parts.collect::<presburger::Result<_>>()?;
            }
        }
        Ok(())
    }

    /// Lists the derived parameters that the scop mentions, directly or through others, and projects out the rest.
    fn keep_derived(&mut self, mut used: IndexSet<Name>) {
        used.extend(self.scop.statements.iter().flat_map(parameters_of));
        used.extend(self.scop.arrays.iter().flat_map(|array| used_parameters(&array.extent)));
        used.extend(used_parameters(&self.scop.context));
        for (derived, span) in self.facts.derived.iter().rev() {
            if used.contains(&derived.name) {
                used.extend(derived.formula.operands());
                let text = derived.formula.text(self.language(), &Aff::clone);
                let text = text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(&text);
                let message = format!("`{text}` is the parameter `{}`", derived.name);
                self.diagnostics.push(Diagnostic::note(*span, message));
                self.scop.derived.insert(0, derived.clone());
            }
        }
    }

    /// Adds to the context the formulas that pinned parameters have made affine.
    fn relate_derived(&mut self) -> Attempt<()> {
        let pins = Bindings::from_iter(self.pins.iter().map(|(name, (value, _))| (name.clone(), value.clone())));
        for Derived { name, formula } in self.scop.derived.clone() {
            let value = match formula {
                _ if self.setting.request.values.is_none() => None,
                Formula::Product(factors) => {
                    let factors = factors.into_iter().map(|name| Polynomial::from(&Aff::param(name).bind(&pins)));
                    factors.map(Some).reduce(|a, b| a?.times(&b?)).flatten().and_then(|product| product.as_aff())
                }
                operation => operation.value(&pins).map(Aff::constant),
            };
            if let Some(value) = value {
                let fact = [Constraint::equal(&Aff::param(name), &value)];
                self.scop.context = self.scop.context.constrain(&fact)?;
                self.certain = self.certain.constrain(&fact)?;
            }
        }
        Ok(())
    }

    /// Restricts the context so that `value` is not negative at the current point, with a note about the code at `span`.
    /// Returns `false` if no condition on the parameters can see to that.
    pub(super) fn assume_non_negative(&mut self, value: &Aff, span: Span) -> Attempt<bool> {
        let value_of = Value::Affine(value.clone());
        if value_of.negative(&self.domain.intersect_params(&self.scop.context)?)?.is_empty() {
            return Ok(true);
        }
        let Some(value) = invariant(&value_of) else { return Ok(false) };
        let condition = Set::from_constraints(Space::params(), &[Constraint::non_negative(value.clone())])?;
        if self.domain.intersect_params(&self.scop.context.intersect(&condition)?)?.is_empty() {
            return Ok(false);
        }
        let message =
            format!("{} is read on the condition that {}", self.quote(span), condition.condition(&[], Style::C));
        self.diagnostics.push(Diagnostic::note(span, message));
        self.scop.context = self.scop.context.intersect(&condition)?;
        Ok(true)
    }
}

fn parameters_of(statement: &Statement) -> Vec<Name> {
    let maps = statement.accesses.iter().flat_map(|access| access.may.parts());
    let in_body = statement.body.iter().flat_map(|body| body.parameters());
    maps.flat_map(|map| used_parameters(map.wrap())).chain(in_body).collect()
}
