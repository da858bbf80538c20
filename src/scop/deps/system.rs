//! The dependence problem of two accesses as a course states it, and the first of the classic tests that rules it out.
//!
//! For `A[2i] = A[2i + 1]` with `0 <= i < n`, the system is `2i = 2i′ + 1` with the bounds on `i` and `i′`. The tests only
//! explain. Whether there is a dependence is decided exactly, by the analysis.

use presburger::{Aff, Constraint, Int, Map, Optimum, Result, Set, Space};

use crate::scop::{Access, Scop, Statement};

/// Its variables are the iterators of the first access, followed by those of the second.
pub(crate) struct System {
    /// The two sides of each equation. A subscript that is no affine function gives none.
    pub equations: Vec<[Aff; 2]>,
    /// Whether every subscript has an equation.
    pub is_complete: bool,
    bounds: Set,
}

/// Why a system has no solution. `equation` is a position in [`System::equations`].
pub(crate) enum Refutation {
    /// Both subscripts are numbers, and differ.
    Constants { equation: usize },
    /// The greatest common divisor of the coefficients does not divide the constant.
    Gcd { equation: usize, divisor: Int, constant: Int },
    /// Within the bounds, the left side minus the right side stays in a range without zero. An open end is `None`.
    Range { equation: usize, least: Option<Int>, greatest: Option<Int> },
    /// Each equation has integer solutions, but they have none in common.
    Coupled,
    /// No integer solution lies within the bounds.
    Bounds,
}

impl Statement {
    /// Returns each subscript of an access to one array as a function of the iterators, if it is one.
    pub fn subscripts(&self, relation: &Map) -> Result<Vec<Option<Aff>>> {
        let inputs = relation.input().dims();
        let subscript = |dim: usize| {
            let pairs = relation.wrap().project_onto(&Vec::from_iter((0..inputs).chain([inputs + dim])))?;
            let single = Map::new(relation.input().clone(), Space::anonymous(1), &pairs).coalesce()?;
            let function = single.as_pw_multi_aff()?.map(|function| function.into_pieces()).unwrap_or_default();
            let value = function.first().map(|piece| piece.value[0].clone());
            Ok(value.filter(|value| function.iter().all(|piece| piece.value[0] == *value)))
        };
        (0..relation.output().dims()).map(subscript).collect()
    }

    /// Returns an access as the source has it, such as `A[i - 1]`.
    pub fn access_text(&self, scop: &Scop, access: &Access) -> String {
        if let Some((body, node)) = self.body.as_ref().zip(access.node) {
            return body.up_to(node).to_expression(&self.iterators());
        }
        let from_relation = |relation: &Map| {
            let text = |aff: Option<Aff>| {
                aff.map_or("…".into(), |it| it.text(&self.domain.dim_names(), presburger::Style::C))
            };
            let subscripts = Vec::from_iter(self.subscripts(relation).ok()?.into_iter().map(text));
            Some(scop.array(relation.output().name())?.element(&subscripts))
        };
        access.may.parts().first().and_then(from_relation).unwrap_or_else(|| "…".into())
    }
}

impl System {
    /// Each end is a statement with the relation of one of its accesses. Both lead to the same array.
    pub fn new(scop: &Scop, (first, from): (&Statement, &Map), (second, to): (&Statement, &Map)) -> Result<System> {
        let offset = first.domain.dims();
        let sides = first.subscripts(from)?.into_iter().zip(second.subscripts(to)?);
        let equations = Vec::from_iter(sides.filter_map(|(left, right)| Some([left?, right?.shift_dims(offset)])));
        let bounds =
            Map::from_domain_and_range(&first.domain, &second.domain)?.wrap().intersect_params(&scop.context)?;
        Ok(System { is_complete: equations.len() == from.output().dims(), equations, bounds })
    }

    /// Returns `None` if the system has a solution.
    pub fn refutation(&self) -> Result<Option<Refutation>> {
        let differences = Vec::from_iter(self.equations.iter().map(|[left, right]| left - right));
        let constraints = Vec::from_iter(differences.iter().cloned().map(Constraint::zero));
        if !self.bounds.constrain(&constraints)?.is_empty() {
            return Ok(None);
        }
        for (equation, difference) in differences.iter().enumerate() {
            let divisor = difference.terms().iter().fold(Int::ZERO, |common, (_, factor)| common.gcd(factor));
            let constant = difference.constant_term().abs();
            if divisor.is_zero() && !constant.is_zero() {
                return Ok(Some(Refutation::Constants { equation }));
            } else if !divisor.is_zero() && !constant.is_multiple_of(&divisor) {
                return Ok(Some(Refutation::Gcd { equation, divisor, constant }));
            }
        }
        for (equation, difference) in differences.iter().enumerate() {
            // An end that only the range of `int` sets would tell the reader nothing.
            let telling = |end: Optimum| end.finite().filter(|end| end.abs() < Int::from(1_i64 << 30));
            let (least, greatest) =
                (telling(self.bounds.minimum(difference)?), telling(self.bounds.maximum(difference)?));
            if least.as_ref().is_some_and(Int::is_positive) || greatest.as_ref().is_some_and(Int::is_negative) {
                return Ok(Some(Refutation::Range { equation, least, greatest }));
            }
        }
        let is_coupled = Set::from_constraints(self.bounds.space().clone(), &constraints)?.is_empty();
        Ok(Some(if is_coupled { Refutation::Coupled } else { Refutation::Bounds }))
    }
}
