//! Has a polyhedron an integer point, and which is the least?
//!
//! Three stages, each for what the one before leaves open: the exact eliminations of the Omega test (Pugh, 1991), which
//! settle nearly everything that loop nests ask; its real and dark shadows; and, in place of its splinters, whose
//! number grows with the coefficients, slicing along the direction in which the polyhedron is thinnest.
//! `screening` tries the first stage on machine words beforehand.

use super::polyhedron::Shadow;
use super::simplex::Simplex;
use super::{Polyhedron, Row, screening};
use crate::poly::{Int, Result};

/// Beyond this many inequalities the simplex method is quicker than eliminating further.
const MOST_ROWS: isize = 40;

impl Polyhedron {
    pub fn is_empty(&self) -> Result<bool> {
        Polyhedron::have_no_common_point(self.variables, &[self], &[])
    }

    /// Is there no point that also satisfies the inequality `extra`?
    pub(super) fn excludes(&self, extra: Row) -> Result<bool> {
        Polyhedron::have_no_common_point(self.variables, &[self], &[extra])
    }

    /// `parts` and the inequalities `extra` may have fewer variables.
    pub(super) fn have_no_common_point(variables: usize, parts: &[&Polyhedron], extra: &[Row]) -> Result<bool> {
        if let Some(is_empty) = screening::is_empty(variables, parts, extra)? {
            return Ok(is_empty);
        }
        let mut all = Polyhedron::universe(variables);
        parts.iter().for_each(|&part| all.append(part.clone()));
        all.inequalities.extend_from_slice(extra);
        all.rows_mut().for_each(|row| row.coefficients.resize(variables, Int::ZERO));
        all.proves_empty()
    }

    fn proves_empty(mut self) -> Result<bool> {
        if let Some(is_empty) = self.eliminate_all(None)? {
            return Ok(is_empty);
        }
        if self.clone().eliminate_all(Some(Shadow::Dark))? == Some(false) {
            return Ok(false);
        }
        if self.clone().eliminate_all(Some(Shadow::Real))? == Some(true) {
            return Ok(true);
        }
        self.every_slice_is_empty()
    }

    /// Eliminates variables until the answer "is it empty?" is plain, or `None` if that gets stuck. Where no
    /// elimination is exact it goes on with `approximation`, if given.
    fn eliminate_all(&mut self, approximation: Option<Shadow>) -> Result<Option<bool>> {
        loop {
            while let Some(mut equality) = self.equalities.pop() {
                if !equality.reduce_as_equality() {
                    return Ok(Some(true));
                }
                if let Some(variable) = self.isolate(&mut equality, 0)? {
                    self.cancel(variable, &equality);
                }
            }
            if !self.tighten()? {
                return Ok(Some(true));
            }
            if !self.equalities.is_empty() {
                continue;
            }
            if self.inequalities.is_empty() {
                return Ok(Some(false));
            }
            let (mut best, mut has_shrunk) = (None, false);
            for variable in 0..self.variables {
                match self.elimination_of(variable) {
                    Some(step) if !step.is_inexact && step.growth < 0 => {
                        self.combine_bounds(variable, Shadow::Real)?;
                        has_shrunk = true;
                    }
                    step => best = best.into_iter().chain(step).min(),
                }
            }
            if let Some(step) = best.filter(|_| !has_shrunk) {
                let shadow = if step.is_inexact { approximation } else { Some(Shadow::Real) };
                match shadow.filter(|_| step.growth <= 0 || self.inequalities.len() as isize + step.growth <= MOST_ROWS)
                {
                    Some(shadow) => self.combine_bounds(step.variable, shadow)?,
                    None => return Ok(None),
                }
            }
        }
    }

    /// Complete for any polyhedron without equalities.
    fn every_slice_is_empty(mut self) -> Result<bool> {
        let Some(mut simplex) = Simplex::new(&self)? else { return Ok(true) };
        if simplex.is_at_an_integer_point() {
            return Ok(false);
        }
        let rows = self.inequalities.len();
        let mut ranges = Vec::new();
        let axes = (0..self.variables).map(|variable| Row::variable(self.variables, variable));
        for (position, direction) in self.inequalities.iter().cloned().chain(axes).enumerate() {
            if let (Some(low), Some(high)) = simplex.range(&direction)? {
                ranges.push((position, direction, low, high));
            }
        }
        // Some integer ray keeps the bounded rows as they are and raises all the others, so those decide nothing.
        let bounded: Vec<Row> = ranges.iter().filter(|range| range.0 < rows).map(|range| range.1.clone()).collect();
        if bounded.len() < rows {
            self.inequalities = bounded;
            return self.proves_empty();
        }
        let Some((_, direction, low, high)) = ranges.into_iter().min_by_key(|(_, _, low, high)| high - low) else {
            return Ok(false);
        };
        // From the middle outwards, where the slices are largest.
        let mut value = (&low + &high).floor_div(&Int::from(2));
        let mut jump = Int::ONE;
        while low <= value && value <= high {
            let mut slice = self.clone();
            slice.equalities.push(direction.clone().plus(-&value));
            if !slice.proves_empty()? {
                return Ok(false);
            }
            value += &jump;
            jump = -(&jump + jump.sign());
        }
        Ok(true)
    }

    /// The least value of `objective` on the integer points, of which there must be some; `None` if it has none.
    pub fn minimum(&self, objective: &Row) -> Result<Option<Int>> {
        let Some((Some(mut low), _)) = self.rational_range(objective)? else { return Ok(None) };
        let reaches = |value: &Int| self.excludes(objective.negated().plus(value)).map(|is_empty| !is_empty);
        let (mut high, mut stride) = (low.clone(), Int::ONE);
        while !reaches(&high)? {
            low = &high + 1;
            high += &stride;
            stride *= 2;
        }
        while low < high {
            let middle = (&low + &high).floor_div(&Int::from(2));
            if reaches(&middle)? { high = middle } else { low = middle + 1 }
        }
        Ok(Some(low))
    }

    /// Values for the first `count` variables of a polyhedron that has points, each as near to zero as can be.
    pub(crate) fn small_point(mut self, count: usize) -> Result<Vec<Int>> {
        let mut values = Vec::new();
        for variable in 0..count {
            let coordinate = Row::variable(self.variables, variable);
            let value = self.value_nearest_to_zero(&coordinate)?;
            self.equalities.push(coordinate.plus(-&value));
            values.push(value);
        }
        Ok(values)
    }

    /// The positive one, if there are two.
    fn value_nearest_to_zero(&self, objective: &Row) -> Result<Int> {
        // It is nearly always tiny, and trying a value costs far less than a linear program.
        for guess in [0, 1, -1, 2, -2] {
            let difference = objective.clone().plus(-guess);
            if !Polyhedron::have_no_common_point(self.variables, &[self], &[difference.negated(), difference])? {
                return Ok(guess.into());
            }
        }
        let mut nearest: Option<Int> = None;
        for (sign, direction) in [(1, objective.clone()), (-1, objective.negated())] {
            let half = self.with_inequality(direction.clone());
            if !half.is_empty()?
                && let Some(distance) = half.minimum(&direction)?
                && nearest.as_ref().is_none_or(|known| distance < known.abs())
            {
                nearest = Some(distance * sign);
            }
        }
        Ok(nearest.unwrap_or_default())
    }

    /// Removes the inequalities that exclude no integer point beyond what the others exclude.
    pub fn remove_redundant(&mut self) -> Result<()> {
        for position in (0..self.inequalities.len()).rev() {
            let row = self.inequalities.remove(position);
            match self.implies(&row) {
                Ok(true) => {}
                verdict => {
                    self.inequalities.insert(position, row);
                    verdict?;
                }
            }
        }
        Ok(())
    }

    /// Does every point satisfy the inequality `row`?
    pub(super) fn implies(&self, row: &Row) -> Result<bool> {
        Ok(self.inequalities.iter().any(|own| own.plainly_implies(row)) || self.excludes(row.complement())?)
    }
}
