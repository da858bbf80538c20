//! A loop nest over one polyhedron, as in Ancourt and Irigoin, "Scanning Polyhedra with DO Loops" (PPoPP 1991).
//!
//! The constraints on the last variable are the bounds of the innermost loop. Eliminating that variable by
//! Fourier-Motzkin leaves the constraints for the loops around it, and so on outwards. For `0 <= j` and
//! `2j <= i <= 5`, the inner loop runs from `j = 0` to `floor(i/2)`. Eliminating `j` leaves `0 <= i <= 5` for the outer
//! loop. The elimination works over the rationals, so an inner loop may turn out to have no iteration.

use super::coordinate::Coordinate;
use crate::budget::spend;
use crate::solver::Row;
use crate::solver::lattice::Compressed;
use crate::{Error, Int, Result};

/// The loops that visit a polyhedron's points, outermost first.
pub(super) struct Nest {
    /// For each loop, the inequalities that bound its variable in terms of the outer ones, from both sides.
    bounds: Vec<Vec<Row>>,
    /// The coordinates of a point in terms of the loops' variables.
    outputs: Vec<Row>,
}

impl Nest {
    /// Returns `None` if the polyhedron turns out to have no point.
    pub fn new(part: &Compressed) -> Result<Option<Nest>> {
        let mut shadow = part.polyhedron.clone();
        let mut bounds = Vec::new();
        for variable in (0..shadow.variables).rev() {
            if !shadow.tighten()? {
                return Ok(None);
            }
            if shadow.inequalities.len() > 2 * variable + 4 {
                shadow.remove_redundant()?;
            }
            let mut rows = shadow.half_spaces();
            rows.retain(|row| row.involves(variable));
            if [1, -1].iter().any(|&side| rows.iter().all(|row| row.coefficients[variable].sign() != side)) {
                return Err(Error::Unbounded);
            }
            bounds.push(rows);
            shadow.eliminate(variable)?;
        }
        bounds.reverse();
        Ok(Some(Nest { bounds, outputs: part.outputs.clone() }))
    }

    /// Tells whether every number that a cursor computes is sure to fit an `i64`. It bounds the magnitude of each
    /// loop's variable from those of the outer ones, and so may say no for a nest that would have fitted.
    pub fn fits_machine_words(&self) -> bool {
        // This leaves room for the difference of two values.
        let limit = Int::from(1_i64 << 61);
        let largest_value = |row: &Row, magnitudes: &[Int]| {
            let terms = row.coefficients.iter().zip(magnitudes).map(|(factor, magnitude)| factor.abs() * magnitude);
            terms.sum::<Int>() + row.constant.abs()
        };
        let mut magnitudes: Vec<Int> = Vec::new();
        for (variable, rows) in self.bounds.iter().enumerate() {
            // The variable lies within each of its bounds, so the smallest one on each side limits it.
            let mut sides = [limit.clone(), limit.clone()];
            for row in rows {
                let (rest, coefficient) = (largest_value(row, &magnitudes), &row.coefficients[variable]);
                if rest >= limit || coefficient.abs() >= limit {
                    return false;
                }
                let side = &mut sides[usize::from(coefficient.is_negative())];
                *side = (rest.floor_div(&coefficient.abs()) + 1).min(side.clone());
            }
            let [below, above] = sides;
            magnitudes.push(below.max(above));
        }
        self.outputs.iter().all(|output| largest_value(output, &magnitudes) < limit)
    }
}

/// A running loop nest that stands on one point.
pub(super) struct Cursor<N> {
    loops: Vec<Loop<N>>,
    /// The current value of each loop's variable.
    values: Vec<N>,
    point: Vec<N>,
}

struct Loop<N> {
    lower: Vec<Bound<N>>,
    upper: Vec<Bound<N>>,
    /// The coordinates that change with this loop's variable, and by how much in each iteration.
    steps: Vec<(usize, N)>,
    /// The last iteration for the current values of the outer variables.
    last: N,
}

/// The inequality `±divisor * x + outer · (outer variables) + constant >= 0`, with `+` in a lower bound.
struct Bound<N> {
    divisor: N,
    outer: Vec<N>,
    constant: N,
}

impl<N: Coordinate> Cursor<N> {
    /// Returns a cursor on the first point, if there is one.
    pub fn first(nest: &Nest) -> Result<Option<Cursor<N>>> {
        let loops = nest.bounds.iter().enumerate().map(|(variable, rows)| Loop::new(variable, rows, &nest.outputs));
        let loops: Vec<Loop<N>> = loops.collect::<Result<_>>()?;
        let point = nest.outputs.iter().map(|output| N::from_int(&output.constant)).collect::<Result<_>>()?;
        let mut cursor = Cursor { values: vec![N::from(0); loops.len()], loops, point };
        let entered = cursor.enter(0);
        Ok((entered == cursor.loops.len() || cursor.resume(entered)?).then_some(cursor))
    }

    pub fn point(&self) -> &[N] {
        &self.point
    }

    /// Moves to the next point. Returns `false` if there is none.
    pub fn advance(&mut self) -> Result<bool> {
        self.resume(self.loops.len())
    }

    /// Goes to the next point from inside the `depth` outermost loops.
    fn resume(&mut self, mut depth: usize) -> Result<bool> {
        while let Some(level) = (0..depth).rfind(|&level| self.values[level] < self.loops[level].last) {
            self.shift(level, N::from(1));
            depth = self.enter(level + 1);
            if depth == self.loops.len() {
                return Ok(true);
            }
            spend(1)?;
        }
        Ok(false)
    }

    /// Starts the loops from `depth` inwards, up to one without iterations, and returns how many are now running.
    fn enter(&mut self, depth: usize) -> usize {
        for level in depth..self.loops.len() {
            let first = -Bound::tightest(&self.loops[level].lower, &self.values);
            let last = Bound::tightest(&self.loops[level].upper, &self.values);
            if first > last {
                return level;
            }
            self.loops[level].last = last;
            self.shift(level, first - self.values[level].clone());
        }
        self.loops.len()
    }

    /// Adds `change` to the variable of the loop at `level`, and moves the point with it.
    fn shift(&mut self, level: usize, change: N) {
        self.values[level].add_product(&N::from(1), &change);
        for (position, step) in &self.loops[level].steps {
            self.point[*position].add_product(step, &change);
        }
    }
}

impl Cursor<i64> {
    /// Goes on through at most `most` iterations of the innermost loop, unless that would pass the point `limit`. Returns how
    /// many it has made, and writes into `step` what one of them adds to the point.
    pub fn skip(&mut self, most: u64, limit: Option<&[i64]>, step: &mut [i64]) -> u64 {
        let Some((innermost, value)) = self.loops.last().zip(self.values.last()) else { return 0 };
        let count = innermost.last.abs_diff(*value).min(most) as i64;
        innermost.steps.iter().for_each(|&(position, change)| step[position] = change);
        let last = self.point.iter().zip(&*step).map(|(value, step)| value + count * step);
        if limit.is_some_and(|limit| last.gt(limit.iter().copied())) {
            return 0;
        }
        self.shift(self.loops.len() - 1, count);
        count as u64
    }
}

impl<N: Coordinate> Loop<N> {
    fn new(variable: usize, rows: &[Row], outputs: &[Row]) -> Result<Loop<N>> {
        let (mut lower, mut upper, mut steps) = (Vec::new(), Vec::new(), Vec::new());
        for row in rows {
            let side = if row.coefficients[variable].is_positive() { &mut lower } else { &mut upper };
            side.push(Bound {
                divisor: N::from_int(&row.coefficients[variable].abs())?,
                outer: row.coefficients[..variable].iter().map(N::from_int).collect::<Result<_>>()?,
                constant: N::from_int(&row.constant)?,
            });
        }
        for (position, output) in outputs.iter().enumerate().filter(|(_, output)| output.involves(variable)) {
            steps.push((position, N::from_int(&output.coefficients[variable])?));
        }
        Ok(Loop { lower, upper, steps, last: N::from(0) })
    }
}

impl<N: Coordinate> Bound<N> {
    /// Returns the greatest value of `x` that upper `bounds` allow, or of `-x` that lower ones allow.
    fn tightest(bounds: &[Bound<N>], values: &[N]) -> N {
        let limit = |bound: &Bound<N>| {
            let mut rest = bound.constant.clone();
            bound.outer.iter().zip(values).for_each(|(factor, value)| rest.add_product(factor, value));
            rest.floor_div(&bound.divisor)
        };
        bounds.iter().map(limit).min().expect("a nest bounds each loop from both sides")
    }
}
