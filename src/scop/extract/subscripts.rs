//! Evaluates subscripts, and reads flat ones as the several that they stand for.
//!
//! A shape must suit all accesses to an array. So one pass over the region collects them, [`Shape::find`] looks for a
//! shape, and the next pass uses it.

use indexmap::IndexMap;
use itertools::Itertools;
use presburger::{Aff, Set, Style};

use super::delinearise::{FlatSubscript, Shape};
use super::extractor::Extractor;
use super::fault::{Attempt, Fault, Inexact, if_exact};
use super::lvalue::{Lvalue, MemberPath};
use super::polynomial::Polynomial;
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
                let value = subscript.map_or(Ok(Value::constant(0).into()), |expr| self.integer(expr, within));
                let value = if_exact(value)?.map(|integer| integer.value);
                if position + 1 < rank {
                    values.push(self.or_any(value));
                } else {
                    values.append(&mut self.last_subscript(&place, *subscript, value, within)?);
                }
            }
            levels.push(values);
        }
        Ok(levels)
    }

    fn or_any(&mut self, value: Result<Value, Inexact>) -> Option<Value> {
        value.map_err(|why| self.note_inexact(why, "this subscript may have any value")).ok()
    }

    /// Returns the indices that the last subscript of `place` stands for. `value` is what it is as a single one.
    fn last_subscript(
        &mut self,
        place: &MemberPath<'a>,
        subscript: Option<&Expr>,
        value: Result<Value, Inexact>,
        within: &Set,
    ) -> Attempt<Vec<Option<Value>>> {
        let flat = match (&value, subscript) {
            (Err(_), Some(expr)) => self.polynomial(expr, within)?,
            _ => value.as_ref().ok().and_then(Value::as_aff).map(Polynomial::from),
        };
        let Some(shape) = self.shape_of(place).cloned() else {
            self.flat_subscripts
                .entry(place.clone())
                .or_default()
                .push(flat.map(|value| FlatSubscript { value, instances: within.clone() }));
            return Ok(vec![self.or_any(value)]);
        };
        let instances = within.intersect_params(&self.scop.context)?;
        let Some(indices) = flat.map(|value| shape.indices(&FlatSubscript { value, instances })).transpose()?.flatten()
        else {
            return Ok(vec![None; shape.sizes.len() + 1]);
        };
        if let Some(expr) = subscript.filter(|_| value.is_err() && self.noted_shapes.insert(place.clone())) {
            self.note_shape(place, &shape, &indices, within, expr.span);
        }
        Ok(indices.into_iter().map(|index| Some(Value::Affine(index))).collect())
    }

    fn note_shape(&mut self, place: &MemberPath, shape: &Shape, indices: &[Aff], within: &Set, span: Span) {
        let name = format!("{}{}", self.whole.name(place.0), place.1.join("."));
        let leading = "[…]".repeat(self.usage.shapes.rank(place.0, &place.1) - 1);
        let indices = indices.iter().map(|index| format!("[{}]", index.text(&within.dim_names(), Style::C))).join("");
        let origin = if shape.origin == Polynomial::default() {
            ""
        } else {
            ", counting from the offset that all its subscripts share"
        };
        self.diagnostics.push(Diagnostic::note(
            span,
            format!("{} is read as `{name}{leading}{indices}`{origin}", self.quote(span)),
        ));
    }

    pub(super) fn shape_of(&self, place: &MemberPath<'a>) -> Option<&Shape> {
        let shapes: &IndexMap<MemberPath, Shape> = self.facts.shapes.as_ref()?;
        shapes.get(place)
    }

    /// Returns the value of an expression that may multiply counters by parameters.
    pub(super) fn polynomial(&mut self, expr: &Expr, within: &Set) -> Attempt<Option<Polynomial>> {
        match &expr.kind {
            ExprKind::Variable(variable) if let Some(VariableState::Polynomial(value)) = self.states.get(variable) => {
                Ok(Some(value.clone()))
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
                            a.times(&b)
                        }
                    });
                }
                Ok(left)
            }
            _ => Ok(if_exact(self.integer(expr, within))?
                .ok()
                .and_then(|integer| integer.value.as_aff().map(Polynomial::from))),
        }
    }

    /// Returns a shape for each array that needs one and has one, judging by the accesses of this pass.
    pub(super) fn find_shapes(&self) -> IndexMap<MemberPath<'a>, Shape> {
        // A size that is a parameter is tried first, so that `i * 2 * n + j` does not get a dimension of two.
        let factors = self
            .factors
            .iter()
            .filter(|size| size.as_constant().is_none_or(|size| size.to_i64().is_some_and(|size| size > 1)));
        let factors = Vec::from_iter(factors.sorted_by_key(|size| size.as_constant().is_some()).cloned());
        let shape = |subscripts: &[Option<FlatSubscript>]| {
            let mut subscripts = subscripts.iter().cloned().collect::<Option<Vec<_>>>()?;
            subscripts.iter().find(|subscript| subscript.value.as_aff().is_none())?;
            budget::attempt(STEPS_FOR_A_SHAPE, || {
                for subscript in &mut subscripts {
                    subscript.instances = subscript.instances.intersect_params(&self.scop.context)?;
                }
                Shape::find(&subscripts, &factors)
            })?
        };
        // Generated code declares the region's own arrays from their extents, so those must stay as they are written.
        let outside = self.flat_subscripts.iter().filter(|(place, _)| !self.declared_depths.contains_key(&place.0));
        outside.filter_map(|(place, subscripts)| Some((place.clone(), shape(subscripts)?))).collect()
    }
}
