//! Counting the points of a set without visiting them: in all, behind each point of a projection, or as a function of
//! the parameters.

mod counter;
mod polynomial;
mod summation;
mod term;
#[cfg(test)]
mod tests;

use std::fmt;

use super::budget::spend;
use super::{Bindings, Int, Name, OutOfBudget, Polyhedron, Result, Row, Set};
pub(super) use counter::Counter;
use counter::line;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    Finite(Int),
    Infinite,
}

impl Count {
    pub const ZERO: Count = Count::Finite(Int::ZERO);

    pub fn is_zero(&self) -> bool {
        *self == Count::ZERO
    }

    pub fn finite(self) -> Option<Int> {
        match self {
            Count::Finite(count) => Some(count),
            Count::Infinite => None,
        }
    }

    pub fn to_f64(&self) -> f64 {
        match self {
            Count::Finite(count) => count.to_f64(),
            Count::Infinite => f64::INFINITY,
        }
    }

    pub fn add(&mut self, other: &Count) {
        match (&mut *self, other) {
            (Count::Finite(own), Count::Finite(other)) => *own += other,
            _ => *self = Count::Infinite,
        }
    }

    fn multiply(&mut self, other: &Count) {
        match (&mut *self, other) {
            (Count::Finite(own), Count::Finite(other)) => *own *= other,
            (own, _) => *own = if own.is_zero() || other.is_zero() { Count::ZERO } else { Count::Infinite },
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Count::Finite(count) => count.fmt(out),
            Count::Infinite => out.write_str("∞"),
        }
    }
}

/// One direction of a histogram: cell `k` holds the `bin` values of dimension `dim` from `first + k * bin` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Axis {
    pub dim: usize,
    pub first: i64,
    pub bin: i64,
    pub cells: usize,
}

/// The number of points of a set as a function of its parameters.
pub(crate) struct ParametricCount {
    parameters: Vec<Name>,
    counters: Vec<Counter>,
}

impl ParametricCount {
    /// Each parameter needs a value.
    pub fn at(&self, values: &Bindings) -> Result<Count> {
        let point: Option<Vec<Int>> = self.parameters.iter().map(|name| values.get(name).cloned()).collect();
        Ok(line(&self.counters, &point.ok_or(OutOfBudget)?, 1)?.remove(0))
    }
}

impl Set {
    /// It may cost far more than `count` does at given values, but each count after it costs next to nothing.
    pub fn parametric_count(&self) -> Result<ParametricCount> {
        let parameters = self.parameters().to_vec();
        let counters = self.parameters_as_dims().counters(&|_| Vec::from_iter(0..parameters.len()))?;
        Ok(ParametricCount { parameters, counters })
    }

    /// The parameters must have been bound.
    pub fn count(&self) -> Result<Count> {
        let mut total = Count::ZERO;
        for polyhedron in self.bound_polyhedra()? {
            total.add(&count(&polyhedron)?);
        }
        Ok(total)
    }

    /// Each point of the shadow on `dims` (all different) in order, with the number of points behind it.
    /// The shadow must be bounded.
    pub fn project_counts(&self, dims: &[usize]) -> Result<Vec<(Vec<i64>, Count)>> {
        let counters = self.counters(&|_| dims.to_vec())?;
        let (mut shadow, mut counts) = (self.project_onto(dims)?.scan()?, Vec::new());
        while let Some(point) = shadow.next_point()? {
            let start: Vec<Int> = point.iter().map(|&value| value.into()).collect();
            counts.push((point.to_vec(), line(&counters, &start, 1)?.remove(0)));
        }
        Ok(counts)
    }

    /// The number of points in each cell of a grid, the last axis running fastest. Points outside it are left out.
    pub fn histogram(&self, axes: &[Axis]) -> Result<Vec<f64>> {
        let cells = axes.iter().try_fold(1usize, |cells, axis| cells.checked_mul(axis.cells)).ok_or(OutOfBudget)?;
        spend(cells)?;
        let counters = self.counters(&|polyhedron| axes.iter().map(|axis| add_cell(polyhedron, axis)).collect())?;
        let length = axes.last().map_or(1, |axis| axis.cells);
        let mut counts = Vec::with_capacity(cells);
        while counts.len() < cells {
            let mut rest = counts.len();
            let mut start = vec![Int::ZERO; axes.len()];
            for (axis, cell) in axes.iter().zip(&mut start).rev() {
                (*cell, rest) = (Int::from(rest % axis.cells), rest / axis.cells);
            }
            counts.extend(line(&counters, &start, length)?.iter().map(Count::to_f64));
        }
        Ok(counts)
    }

    /// The polyhedra of a set whose parameters all have values.
    pub(super) fn bound_polyhedra(&self) -> Result<Vec<Polyhedron>> {
        debug_assert!(self.is_empty() || self.parameters().is_empty(), "{:?} have no value", self.parameters());
        if self.is_empty() || self.parameters().is_empty() { self.polyhedra() } else { Err(OutOfBudget) }
    }

    /// `keep` names the kept variables of each polyhedron, and may add them first.
    fn counters(&self, keep: &dyn Fn(&mut Polyhedron) -> Vec<usize>) -> Result<Vec<Counter>> {
        let counter = |mut polyhedron| {
            let kept = keep(&mut polyhedron);
            Counter::new(&polyhedron, &kept)
        };
        self.bound_polyhedra()?.into_iter().map(counter).collect()
    }
}

/// The number of points of a polyhedron that has some.
pub(super) fn count(polyhedron: &Polyhedron) -> Result<Count> {
    // Summation finds infinity too, but with steep sides only after many cases.
    let is_steep = polyhedron.rows().any(|row| row.involved().any(|variable| !row.coefficients[variable].is_unit()));
    if is_steep && !polyhedron.clone().is_bounded_given(0)? {
        return Ok(Count::Infinite);
    }
    Counter::new(polyhedron, &[])?.at(&[])
}

/// Adds a variable for the cell of `axis` that a point lies in.
fn add_cell(polyhedron: &mut Polyhedron, axis: &Axis) -> usize {
    let cell = polyhedron.add_variable();
    let index = Row::variable(polyhedron.variables, cell);
    let mut offset = Row::variable(polyhedron.variables, axis.dim).plus(-Int::from(axis.first));
    offset.coefficients[cell] = -Int::from(axis.bin);
    let ends = [index.complement().plus(axis.cells), offset.complement().plus(axis.bin)];
    polyhedron.inequalities.extend(ends.into_iter().chain([index, offset]));
    cell
}
