//! Evaluates subscripts, and reads flat ones as the several that they stand for.
//!
//! A shape must suit all accesses to an array. So one pass over the region collects them, [`Shape::find`] looks for a
//! shape, and the next pass uses it.

use indexmap::IndexMap;
use itertools::Itertools;
use presburger::{Aff, Int, Set, Style};

use super::delinearise::{FlatSubscript, Shape, Size};
use super::extractor::Extractor;
use super::fault::{Attempt, Fault, if_exact};
use super::lvalue::{Lvalue, MemberPath};
use super::polynomial::Polynomial;
use super::request::{Reach, Request};
use super::state::VariableState;
use super::value::Value;
use crate::budget;
use crate::ir::{Binary, Expr, ExprKind, Unary};
use crate::source::{Diagnostic, Span};

/// An array that takes more work than this to find a shape for stays flat.
const STEPS_FOR_A_SHAPE: u64 = 2_000_000;

impl<'a> Extractor<'a> {
    /// Returns the value of each subscript, level by level, with `None` for an inexact one.
    pub(super) fn subscripts(
        &mut self,
        reference: &Lvalue<'a>,
        within: &Set,
        span: Span,
    ) -> Attempt<Vec<Vec<Option<Value>>>> {
        let (path, mut levels) = (reference.path(), Vec::new());
        for (level, (_, subscripts)) in reference.levels.iter().enumerate() {
            let place = (reference.variable, path[..=level].to_vec());
            let rank = self.usage.shapes.rank(place.0, &place.1);
            if level + 1 < path.len() && subscripts.len() < rank {
                return Err(Fault::refused(span, format!("{} lacks a subscript", self.quote(span))));
            }
            let mut values = Vec::new();
            for (position, subscript) in subscripts.iter().enumerate() {
                if position + 1 < rank {
                    values.push(self.single_subscript(*subscript, within)?);
                } else {
                    values.append(&mut self.last_subscript(&place, *subscript, within)?);
                }
            }
            levels.push(values);
        }
        Ok(levels)
    }

    fn single_subscript(&mut self, subscript: Option<&Expr>, within: &Set) -> Attempt<Option<Value>> {
        let Some(expr) = subscript else { return Ok(Some(Value::constant(0))) };
        let value = if_exact(self.integer(expr, within))?.map(|integer| integer.value);
        Ok(value.map_err(|why| self.note_inexact(why, "this subscript may have any value")).ok())
    }

    /// Returns the indices that the last subscript of `place` stands for.
    fn last_subscript(
        &mut self,
        place: &MemberPath<'a>,
        subscript: Option<&Expr>,
        within: &Set,
    ) -> Attempt<Vec<Option<Value>>> {
        // Whether an array is split depends on all its subscripts, so none pins a parameter before that is settled.
        let shape = self.shape_of(place).cloned();
        if shape.is_none() && self.facts.shapes.is_some() {
            return Ok(vec![self.single_subscript(subscript, within)?]);
        }
        let flat = subscript.map_or(Ok(Some(Polynomial::default())), |expr| self.polynomial(expr, within))?;
        let Some(shape) = shape else {
            let value = self.unpinned(|extractor| extractor.single_subscript(subscript, within))?;
            self.may_need_pins |= value.is_none();
            let flat = flat.map(|value| FlatSubscript { value, instances: within.clone() });
            self.flat_subscripts.entry(place.clone()).or_default().push(flat);
            return Ok(vec![value]);
        };
        let is_flat = flat.as_ref().is_some_and(|flat| flat.as_aff().is_none());
        let instances = within.intersect_params(&self.scop.context)?;
        let Some(indices) = flat.map(|value| shape.indices(&FlatSubscript { value, instances })).transpose()?.flatten()
        else {
            return Ok(vec![None; shape.sizes.len() + 1]);
        };
        if let Some(expr) = subscript.filter(|_| is_flat && self.noted_shapes.insert(place.clone())) {
            self.note_shape(place, &shape, &indices, within, expr.span);
        }
        self.split_condition = self.split_condition.intersect(&shape.condition)?;
        Ok(indices.into_iter().map(|index| Some(Value::Affine(index))).collect())
    }

    fn note_shape(&mut self, place: &MemberPath, shape: &Shape, indices: &[Aff], within: &Set, span: Span) {
        let name = format!("{}{}", self.whole.name(place.0), place.1.join("."));
        let leading = "[…]".repeat(self.usage.shapes.rank(place.0, &place.1) - 1);
        let indices = indices.iter().map(|index| format!("[{}]", index.text(&within.dim_names(), Style::C))).join("");
        let mut message = format!("{} is read as `{name}{leading}{indices}`", self.quote(span));
        if shape.origin != Polynomial::default() {
            message += ", counting from the offset that all its subscripts share";
        }
        if !shape.condition.plain_is_universe() {
            message += &format!(", where {}", shape.condition.condition(&[], Style::C));
        }
        self.diagnostics.push(Diagnostic::note(span, message));
    }

    pub(super) fn shape_of(&self, place: &MemberPath<'a>) -> Option<&Shape> {
        let shapes: &IndexMap<MemberPath, Shape> = self.facts.shapes.as_ref()?;
        shapes.get(place)
    }

    /// Returns the value of an expression that may multiply counters by parameters.
    pub(super) fn polynomial(&mut self, expr: &Expr, within: &Set) -> Attempt<Option<Polynomial>> {
        match &expr.kind {
            ExprKind::Variable(variable) => {
                let state = self.state(*variable, expr.span)?;
                Ok(self.as_polynomial(&state))
            }
            ExprKind::Unary(operator, operand) if let Some(change) = self.embedded_change(expr) => {
                let is_before = matches!(operator, Unary::PreIncrement | Unary::PreDecrement);
                let change = Polynomial::from(&Aff::constant(if is_before { change } else { 0 }));
                Ok(self.polynomial(operand, within)?.map(|value| value + change))
            }
            ExprKind::Unary(Unary::Negate, operand) => Ok(self.polynomial(operand, within)?.map(|value| -value)),
            ExprKind::Cast(to, operand) if to.integer().is_some_and(|to| to == to.promoted()) => {
                self.polynomial(operand, within)
            }
            ExprKind::Chain(first, rest)
                if rest.iter().all(|link| matches!(link.0, Binary::Add | Binary::Subtract | Binary::Multiply)) =>
            {
                let mut left = self.polynomial(first, within)?;
                for (operator, operand) in rest {
                    let Some(a) = left else { break };
                    left = self.polynomial(operand, within)?.and_then(|b| match operator {
                        Binary::Add => Some(a + b),
                        Binary::Subtract => Some(a - b),
                        _ => {
                            self.factors.extend([&a, &b].into_iter().filter_map(Polynomial::as_size));
                            if let (Some(a), Some(b)) = (a.as_aff(), b.as_aff()) {
                                self.request_factors(&Value::Affine(a), &Value::Affine(b));
                            }
                            a.times(&b)
                        }
                    });
                }
                Ok(left)
            }
            _ => {
                let integer = if_exact(self.unpinned(|extractor| extractor.integer(expr, within)))?;
                Ok(integer.ok().and_then(|integer| Some(self.expanded(integer.value.as_aff()?))))
            }
        }
    }

    pub(super) fn as_polynomial(&self, state: &VariableState) -> Option<Polynomial> {
        match state {
            VariableState::Known(value) | VariableState::Computed(value) => Some(self.expanded(value.as_aff()?)),
            VariableState::Polynomial(value) => Some(value.clone()),
            _ => None,
        }
    }

    /// Returns a shape for each array that needs one and has one, judging by the accesses of this pass.
    pub(super) fn find_shapes(&self) -> IndexMap<MemberPath<'a>, Shape> {
        // A size that is a parameter is tried first, so that `i * 2 * n + j` does not get a dimension of two.
        let factors =
            self.factors.iter().filter(|size| size.as_constant().is_none_or(|size| *size > Int::ONE)).cloned();
        let products = self.facts.derived.iter().map(|(derived, _)| Aff::param(derived.name.clone()));
        let named = self.flat_subscripts.values().flatten().flatten().flat_map(|subscript| subscript.value.terms());
        let named = named.filter(|(_, rest)| rest.as_constant().is_none()).flat_map(|(names, _)| names).cloned();
        let factors = factors.chain(named.map(Aff::param)).chain(products).unique();
        let factors = factors.sorted_by_key(|size| size.as_constant().is_some());
        let factors = Vec::from_iter(factors.map(|value| Size { expanded: self.expanded(&value), value }));
        let Request { reach, values, .. } = self.setting.request;
        let shape = |place: &MemberPath<'a>, subscripts: &[Option<FlatSubscript>]| {
            let mut subscripts = subscripts.iter().cloned().collect::<Option<Vec<_>>>()?;
            subscripts.iter().find(|subscript| subscript.value.as_aff().is_none())?;
            let values = values.filter(|_| reach == Reach::Specialised).cloned().unwrap_or_default();
            let accepts = |condition: &Set| Ok(!condition.intersect(&self.scop.context)?.bind(&values)?.is_empty());
            // A condition on an array that is only read would improve no verdict.
            let may_assume = reach == Reach::Specialised || reach == Reach::General && self.usage.may_change(place);
            budget::attempt(STEPS_FOR_A_SHAPE, || {
                for subscript in &mut subscripts {
                    subscript.instances = subscript.instances.intersect_params(&self.scop.context)?;
                }
                Shape::find(&subscripts, &factors, may_assume.then_some(&accepts))
            })?
        };
        // Generated code declares the region's own arrays from their extents, so those must stay as they are written.
        let outside = self.flat_subscripts.iter().filter(|(place, _)| !self.declared_depths.contains_key(&place.0));
        outside.filter_map(|(place, subscripts)| Some((place.clone(), shape(place, subscripts)?))).collect()
    }
}
