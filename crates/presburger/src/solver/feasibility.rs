//! Integer feasibility: does a polyhedron contain an integer point? The integer optima are built on that question.
//!
//! The method is the Omega test of Pugh ("The Omega test: a fast and practical integer programming algorithm for
//! dependence analysis", 1991), with a different last stage.
//!
//! # Terms
//!
//! - A **unit coefficient** is 1 or -1.
//! - **Fourier-Motzkin elimination** removes a variable `x` by combining each lower bound `a x >= l` with each upper
//!   bound `b x <= u` into `a u - b l >= 0`. The result is the **real shadow**: the points above which there is a
//!   rational `x`.
//! - The **dark shadow** asks for `a u - b l >= (a - 1)(b - 1)` instead. That gap is so wide that it must hold an
//!   integer `x`.
//! - An elimination is **exact** if every integer point of the real shadow has an integer `x` above it. It is so if all
//!   lower bounds, or all upper bounds, have unit coefficients, because then the two shadows are the same.
//! - A **slice** is the part of the polyhedron on which a linear expression, the **direction**, has one integer value.
//! - The **recession cone** holds the directions, or **rays**, in which one can move for ever inside the polyhedron.
//!
//! # Stages
//!
//! 1. Equalities are solved, and variables are eliminated as long as that is exact. This settles nearly everything that
//!    loop nests ask. `screening` first tries the same on machine words, and also looks for a point above the real shadow.
//! 2. If the dark shadow has an integer point, so has the polyhedron. If the real shadow has none, neither has the
//!    polyhedron.
//! 3. Otherwise each slice along the thinnest direction is tested, and has one variable less. Pugh's test goes through
//!    "splinters" here, whose number grows with the coefficients.
//!
//! # Example
//!
//! Take the triangle `2x - 3y >= 1`, `2x + 3y >= 0`, `3x + 2y <= 2`.
//!
//! 1. No coefficient is a unit, so no elimination is exact.
//! 2. Eliminating `x` gives the real shadow `13y <= 1 and 5y >= -4`, which contains `y = 0`, so the triangle may have a
//!    point. The dark shadow `13y <= -1 and 5y >= -2` has no integer point, so it need not have one.
//! 3. The simplex method finds that `x` lies between 1/4 and 6/5, so the only slice is `x = 1`. There the constraints
//!    say `3y >= -2` and `2y <= -1`, which for integers means `y >= 0` and `y <= -1`. The triangle has no integer
//!    point.

use super::polyhedron::Shadow;
use super::screening::{Emptiness, screen};
use super::simplex::{Interval, Simplex};
use super::{Polyhedron, Row};
use crate::{Int, Result};

/// Beyond this many inequalities the simplex method is quicker than eliminating further.
const MAX_ROWS: isize = 40;

impl Polyhedron {
    /// Tells whether the polyhedron has no integer point.
    pub fn is_empty(&self) -> Result<bool> {
        Polyhedron::have_no_common_point(self.variables, &[self], &[])
    }

    /// Tells whether no integer point of the polyhedron satisfies the inequality `extra`.
    pub(super) fn excludes(&self, extra: Row) -> Result<bool> {
        Polyhedron::have_no_common_point(self.variables, &[self], &[extra])
    }

    /// Tells whether no integer point lies in all `parts` and satisfies the inequalities `extra`. Their rows may be
    /// shorter than `variables`. They are passed separately because screening can then read them without copying.
    pub(super) fn have_no_common_point(variables: usize, parts: &[&Polyhedron], extra: &[Row]) -> Result<bool> {
        let screened = screen(variables, parts, extra)?;
        if screened != Emptiness::Undecided {
            return Ok(screened == Emptiness::Empty);
        }
        let mut combined = Polyhedron::universe(variables);
        parts.iter().for_each(|&part| combined.append(part.clone()));
        combined.inequalities.extend_from_slice(extra);
        combined.rows_mut().for_each(|row| row.coefficients.resize(variables, Int::ZERO));
        combined.has_no_integer_point()
    }

    /// Runs the three stages on exact integers.
    fn has_no_integer_point(mut self) -> Result<bool> {
        let exact = self.eliminate_all(None)?;
        if exact != Emptiness::Undecided {
            return Ok(exact == Emptiness::Empty);
        }
        if self.clone().eliminate_all(Some(Shadow::Dark))? == Emptiness::NonEmpty {
            return Ok(false);
        }
        if self.clone().eliminate_all(Some(Shadow::Real))? == Emptiness::Empty {
            return Ok(true);
        }
        self.every_slice_is_empty()
    }

    /// Eliminates variables until no constraint is left or one is contradictory. Where no elimination is exact, it goes
    /// on with the shadow `approximation`, and gives up if there is none. It also gives up if the system grows too
    /// large.
    fn eliminate_all(&mut self, approximation: Option<Shadow>) -> Result<Emptiness> {
        loop {
            while let Some(mut equality) = self.equalities.pop() {
                if !equality.reduce_as_equality() {
                    return Ok(Emptiness::Empty);
                }
                if let Some(variable) = self.isolate(&mut equality, 0)? {
                    self.cancel(variable, &equality);
                }
            }
            if !self.tighten()? {
                return Ok(Emptiness::Empty);
            }
            if !self.equalities.is_empty() {
                continue;
            }
            if self.inequalities.is_empty() {
                return Ok(Emptiness::NonEmpty);
            }
            // Exact eliminations that shrink the system are done at once. Of the others only the best is done.
            let (mut best, mut has_shrunk) = (None, false);
            for variable in 0..self.variables {
                match self.elimination_of(variable) {
                    Some(step) if !step.is_inexact && step.growth < 0 => {
                        self.fourier_motzkin(variable, Shadow::Real)?;
                        has_shrunk = true;
                    }
                    step => best = best.into_iter().chain(step).min(),
                }
            }
            if let Some(step) = best.filter(|_| !has_shrunk) {
                let shadow = if step.is_inexact { approximation } else { Some(Shadow::Real) };
                match shadow.filter(|_| step.growth <= 0 || self.inequalities.len() as isize + step.growth <= MAX_ROWS)
                {
                    Some(shadow) => self.fourier_motzkin(step.variable, shadow)?,
                    None => return Ok(Emptiness::Undecided),
                }
            }
        }
    }

    /// Runs the third stage, which always decides. The polyhedron must have no equalities.
    fn every_slice_is_empty(mut self) -> Result<bool> {
        let Some(mut simplex) = Simplex::new(&self)? else { return Ok(true) };
        if simplex.is_at_an_integer_point() {
            return Ok(false);
        }
        let mut directions = bounded_directions(&mut simplex, self.inequalities.iter().cloned())?;
        // A constraint that is unbounded on the polyhedron grows along some ray of the recession cone, and the bounded
        // ones stay constant along every ray. So the unbounded ones can all be met by moving far enough along the sum
        // of their rays, and only the others decide whether there is an integer point.
        let is_flat = directions.last().is_some_and(Direction::is_flat);
        if !is_flat && directions.len() < self.inequalities.len() {
            self.inequalities = directions.into_iter().map(|direction| direction.row).collect();
            return self.has_no_integer_point();
        }
        let axes = (0..self.variables).filter(|_| !is_flat).map(|variable| Row::variable(self.variables, variable));
        directions.extend(bounded_directions(&mut simplex, axes)?);
        let thinnest = directions.into_iter().min_by_key(|direction| &direction.high - &direction.low);
        let Some(Direction { row: direction, low, high }) = thinnest else { return Ok(false) };
        // The slices are tried from the middle outwards, because those in the middle are the largest.
        let mut value = (&low + &high).floor_div(&Int::from(2));
        let mut jump = Int::ONE;
        while low <= value && value <= high {
            let mut slice = self.clone();
            slice.equalities.push(direction.clone().plus(-&value));
            if !slice.has_no_integer_point()? {
                return Ok(false);
            }
            value += &jump;
            jump = -(&jump + jump.sign());
        }
        Ok(true)
    }

    /// Returns the least value of `objective` on the integer points, or `None` if it is unbounded. The polyhedron must
    /// have an integer point.
    ///
    /// The rational minimum is a lower bound. Steps that double from there find an upper bound, and bisection then
    /// closes the gap.
    pub fn minimum(&self, objective: &Row) -> Result<Option<Int>> {
        let Some(Interval { least: Some(mut low), .. }) = self.rational_range(objective)? else { return Ok(None) };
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

    /// Returns values for the first `count` variables, each as near to zero as the earlier ones allow. The polyhedron
    /// must have an integer point.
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

    /// Returns the value nearest to zero that `objective` takes at an integer point. If there are two, it is the
    /// positive one.
    fn value_nearest_to_zero(&self, objective: &Row) -> Result<Int> {
        // The value is nearly always tiny, and testing one value costs far less than a linear program.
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

    /// Removes the inequalities that the others imply at all integer points.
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

    /// Tells whether every integer point satisfies the inequality `row`.
    pub(super) fn implies(&self, row: &Row) -> Result<bool> {
        Ok(self.inequalities.iter().any(|known| known.plainly_implies(row)) || self.excludes(row.complement())?)
    }
}

/// A linear expression whose integer values on a polyhedron all lie in `low..=high`.
struct Direction {
    row: Row,
    low: Int,
    high: Int,
}

impl Direction {
    /// Tells whether there is at most one slice, so that no other direction could be better.
    fn is_flat(&self) -> bool {
        self.high <= self.low
    }
}

/// Returns those of `rows` that are bounded on both sides over the polyhedron of `simplex`, up to the first flat one.
fn bounded_directions(simplex: &mut Simplex, rows: impl Iterator<Item = Row>) -> Result<Vec<Direction>> {
    let mut directions = Vec::new();
    for row in rows {
        if let Some(high) = simplex.maximum(&row)?
            && let Some(low) = simplex.maximum(&row.negated())?
        {
            directions.push(Direction { row, low: -low, high });
            if directions.last().is_some_and(Direction::is_flat) {
                break;
            }
        }
    }
    Ok(directions)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::solver::test_support::{polyhedron, row};

    #[test]
    fn the_example_needs_all_three_stages() -> Result<()> {
        let triangle = polyhedron(&[[2, -3, -1], [2, 3, 0], [-3, -2, 2]]);
        assert_eq!(triangle.clone().eliminate_all(None)?, Emptiness::Undecided);

        let shadow = |shadow| {
            let mut projected = triangle.clone();
            projected.fourier_motzkin(0, shadow).map(|()| projected)
        };
        assert_eq!(shadow(Shadow::Real)?, polyhedron(&[[0, -13, 1], [0, 5, 4]]));
        assert_eq!(shadow(Shadow::Dark)?, polyhedron(&[[0, -13, -1], [0, 5, 2]]));
        assert_eq!(triangle.clone().eliminate_all(Some(Shadow::Real))?, Emptiness::NonEmpty);
        assert_eq!(triangle.clone().eliminate_all(Some(Shadow::Dark))?, Emptiness::Empty);

        let only_one = Interval { least: Some(Int::ONE), greatest: Some(Int::ONE) };
        assert_eq!(triangle.rational_range(&row(&[1, 0, 0]))?, Some(only_one));
        assert!(triangle.every_slice_is_empty()?);
        Ok(())
    }

    /// Returns a sparse system, which may be unbounded. Some of its numbers lie near the limits of screening.
    fn random_system(rng: &mut Rng) -> Polyhedron {
        let mut system = Polyhedron::universe(rng.usize(1..7));
        let largest = [1, 1, 3, 7, 70_000][rng.usize(..5)];
        let offset = [0, 0, 0, 1 << 30, (1 << 45) - 4][rng.usize(..5)];
        for _ in 0..rng.usize(1..10) {
            let coefficient = |_| match rng.u8(..8) {
                0..4 => 0,
                4..7 => rng.i64(-1..=1),
                _ => rng.i64(-largest..=largest),
            };
            let mut entries = Vec::from_iter((0..system.variables).map(coefficient));
            entries.push(rng.i64(-4..=8) + offset * rng.i64(-1..=1));
            let random = row(&entries);
            match rng.u8(..8) {
                0 => system.equalities.push(random),
                1 => system.inequalities.extend([random.negated().plus(rng.i64(0..4)), random]),
                _ => system.inequalities.push(random),
            }
        }
        system
    }

    #[test]
    fn screening_agrees_with_the_exact_test() -> Result<()> {
        let (mut empty, mut non_empty, mut undecided) = (0, 0, 0);
        for seed in 0..20_000 {
            let system = random_system(&mut Rng::with_seed(seed));
            let screened = screen(system.variables, &[&system], &[])?;
            match screened {
                Emptiness::Empty => empty += 1,
                Emptiness::NonEmpty => non_empty += 1,
                Emptiness::Undecided => {
                    undecided += 1;
                    continue;
                }
            }
            assert_eq!(screened == Emptiness::Empty, system.clone().has_no_integer_point()?, "seed {seed}: {system:?}");
        }
        assert!(empty > 2_000 && non_empty > 2_000 && undecided > 200, "{empty}, {non_empty}, {undecided}");
        Ok(())
    }
}
