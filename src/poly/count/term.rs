//! One case of a count in closed form: a polynomial in the kept variables and floors of them, where guards hold.

use super::Count;
use super::polynomial::Polynomial;
use crate::poly::budget::spend;
use crate::poly::lattice::select;
use crate::poly::{Int, Polyhedron, Result, Row};

/// `variable = floor(numerator / divisor)`
#[derive(Clone)]
pub(super) struct Floor {
    pub variable: usize,
    /// Over kept variables and earlier floors; it may be shorter than the other rows.
    pub numerator: Row,
    pub divisor: Int,
}

impl Floor {
    /// The two inequalities that determine it.
    pub fn definition(&self, variables: usize) -> [Row; 2] {
        let mut numerator = self.numerator.clone();
        numerator.coefficients.resize(variables, Int::ZERO);
        numerator.floor_bounds(self.variable, &self.divisor)
    }
}

/// Its variables are the kept ones, then the floors.
pub(super) struct Term {
    floors: Vec<Floor>,
    /// Inequalities without floors, which cut an interval out of a line.
    plain_guards: Vec<Row>,
    other_guards: Vec<Row>,
    /// `None` for infinity.
    value: Option<Polynomial>,
}

impl Term {
    pub fn new(guards: &Polyhedron, floors: &[Floor], value: Option<Polynomial>, kept: &[usize]) -> Term {
        let order: Vec<usize> = kept.iter().copied().chain(floors.iter().map(|floor| floor.variable)).collect();
        let place = |variable| order.iter().position(|&other| other == variable).unwrap_or_default();
        let definitions: Vec<Row> = floors.iter().flat_map(|floor| floor.definition(guards.variables)).collect();
        let guards = guards.half_spaces().into_iter().filter(|row| !definitions.contains(row));
        let (plain_guards, other_guards) =
            guards.map(|row| select(&row, &order)).partition(|row| row.involved().all(|k| k < kept.len()));
        let renumber = |floor: &Floor| Floor {
            variable: place(floor.variable),
            numerator: select(&floor.numerator, &order),
            divisor: floor.divisor.clone(),
        };
        let value = value.map(|value| value.renumbered(&place));
        Term { floors: floors.iter().map(renumber).collect(), plain_guards, other_guards, value }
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
        values.resize(start.len() + self.floors.len(), Int::ZERO);
        for offset in first..end {
            if let Some(last) = last {
                values[last] = &start[last] + offset;
            }
            for floor in &self.floors {
                values[floor.variable] = floor.numerator.evaluate(&values).floor_div(&floor.divisor);
            }
            if self.other_guards.iter().all(|guard| !guard.evaluate(&values).is_negative()) {
                let value = self.value.as_ref().map_or(Count::Infinite, |value| Count::Finite(value.evaluate(&values)));
                line[offset as usize].add(&value);
            }
        }
        Ok(())
    }
}
