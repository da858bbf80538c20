//! One term of a count in closed form: a polynomial that is added to the count wherever some guards hold.

use std::collections::BTreeMap;

use super::Count;
use super::polynomial::Polynomial;
use super::quasi::QPolynomial;
use crate::budget::spend;
use crate::solver::lattice::select;
use crate::solver::{Local, Polyhedron, Row};
use crate::{Aff, Atom, Constraint, Int, Name, Piece, Result, Set, Space};

/// A guarded polynomial. Its variables are the kept ones, followed by the local variables.
#[derive(Clone)]
pub(super) struct Term {
    locals: Vec<Local>,
    /// The guards without local variables. On a line of points they hold in one interval, which can be computed.
    plain_guards: Vec<Row>,
    /// The guards with local variables, which must be tested at each point.
    other_guards: Vec<Row>,
    /// The polynomial, or `None` for infinity.
    value: Option<Polynomial>,
}

impl Term {
    pub fn new(
        guards: &Polyhedron,
        locals: &BTreeMap<usize, Local>,
        value: Option<Polynomial>,
        kept: &[usize],
    ) -> Term {
        let order: Vec<usize> = kept.iter().copied().chain(locals.keys().copied()).collect();
        let place = |variable| order.iter().position(|&other| other == variable).unwrap_or_default();
        let definitions: Vec<Row> =
            locals.iter().flat_map(|(&variable, local)| local.widened(guards.variables).definition(variable)).collect();
        let guards = guards.half_spaces().into_iter().filter(|row| !definitions.contains(row));
        let (plain_guards, other_guards) =
            guards.map(|row| select(&row, &order)).partition(|row| row.involved().all(|k| k < kept.len()));
        let renumber = |local: &Local| Local {
            numerator: select(&local.numerator, &order),
            denominator: local.denominator.clone(),
        };
        let value = value.map(|value| value.renumbered(&place));
        Term { locals: locals.values().map(renumber).collect(), plain_guards, other_guards, value }
    }

    /// Returns the term in the `parameters` that the kept variables stand for. Its value is `None` for infinity.
    pub fn named(&self, parameters: &[Name]) -> Result<Piece<Option<QPolynomial>>> {
        let aff = |row: &Row, variables: &[Aff]| {
            row.involved().fold(Aff::constant(&row.constant), |sum, k| sum + &variables[k] * &row.coefficients[k])
        };
        let mut variables = Vec::from_iter(parameters.iter().cloned().map(Aff::param));
        for local in &self.locals {
            variables.push(aff(&local.numerator, &variables).floor_div(&local.denominator));
        }
        let guards = self.plain_guards.iter().chain(&self.other_guards);
        let guards =
            Vec::from_iter(guards.map(|guard| Constraint::non_negative(without_lone_floor(aff(guard, &variables)))));
        let value = self.value.as_ref().map(|value| value.composed(&|&k| QPolynomial::from(&variables[k]).0));
        Ok(Piece {
            domain: Set::from_constraints(Space::params(), &guards)?,
            value: value.transpose()?.map(QPolynomial),
        })
    }

    /// Adds to `line[k]` the value at `start` moved `k` steps along the last kept variable.
    pub fn add_to_line(&self, start: &[Int], line: &mut [Count]) -> Result<()> {
        let (mut first, mut end) = (Int::ZERO, Int::from(line.len()));
        let last = start.len().checked_sub(1);
        for guard in &self.plain_guards {
            let (slack, slope) = (guard.evaluate(start), last.map_or(&Int::ZERO, |last| &guard.coefficients[last]));
            match slope.sign() {
                1 => first = first.max((-slack).ceil_div(slope)),
                -1 => end = end.min(slack.floor_div(&-slope) + 1),
                _ if slack.is_negative() => return Ok(()),
                _ => {}
            }
        }
        let (Some(first), Some(end)) = (first.to_i64(), end.to_i64()) else { return Ok(()) };
        if first >= end {
            return Ok(());
        }
        spend((end - first) as usize)?;
        let mut values = start.to_vec();
        values.resize(start.len() + self.locals.len(), Int::ZERO);
        for offset in first..end {
            if let Some(last) = last {
                values[last] = &start[last] + offset;
            }
            for (variable, local) in (start.len()..).zip(&self.locals) {
                values[variable] = local.evaluate(&values);
            }
            if self.other_guards.iter().all(|guard| !guard.evaluate(&values).is_negative()) {
                let value = self.value.as_ref().map_or(Count::Infinite, |value| Count::Finite(value.evaluate(&values)));
                line[offset as usize] += &value;
            }
        }
        Ok(())
    }
}

/// Rewrites the guard `floor(e/d) + r >= 0` as `e + d r >= 0`, and `r - floor(e/d) >= 0` as `d r + d - 1 - e >= 0`.
fn without_lone_floor(guard: Aff) -> Aff {
    let floors = Vec::from_iter(guard.terms().iter().filter(|(atom, _)| matches!(atom, Atom::Floor(..))));
    let [(atom @ Atom::Floor(numerator, divisor), sign)] = floors[..] else { return guard };
    if !sign.is_unit() {
        return guard;
    }
    let slack = if sign.is_one() { Int::ZERO } else { divisor - 1 };
    without_lone_floor((&guard - Aff::from(atom.clone()) * sign) * divisor + &**numerator * sign + Aff::constant(slack))
}
