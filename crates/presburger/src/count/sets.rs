//! The counting operations on sets.

use std::collections::HashMap;
use std::fmt;

use super::counter::{Counter, count, line};
use super::{Count, QPolynomial, cases};
use crate::budget::spend;
use crate::solver::{Polyhedron, Row};
use crate::{Bindings, Error, Int, Name, Piece, Result, Set};

/// One direction of a [histogram](Set::histogram). Its cell `k` holds the points at which dimension `dim` lies in
/// `first + k * bin .. first + (k + 1) * bin`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    /// The dimension along which the axis runs.
    pub dim: usize,
    /// The least value in the first cell.
    pub first: i64,
    /// The number of values in each cell.
    pub bin: i64,
    /// The number of cells.
    pub cells: usize,
}

/// A piecewise quasi-polynomial in some parameters: the number of points of a set, in closed form.
///
/// A quasi-polynomial is a polynomial in the parameters and in floors of them. [`Set::parametric_count`] makes one.
#[derive(Clone)]
pub struct PwQPolynomial {
    parameters: Vec<Name>,
    /// One for each of the set's disjoint polyhedra. Their values add up.
    counters: Vec<Counter>,
}

impl PwQPolynomial {
    /// Returns the parameters that need a value.
    pub fn parameters(&self) -> &[Name] {
        &self.parameters
    }

    /// Returns the count at the given parameter values, in a time that does not depend on how large it is.
    pub fn evaluate(&self, values: &Bindings) -> Result<Count> {
        let value = |name: &Name| values.get(name).cloned().ok_or_else(|| Error::MissingParameter(name.clone()));
        let point: Vec<Int> = self.parameters.iter().map(value).collect::<Result<_>>()?;
        Ok(line(&self.counters, &point, 1)?.remove(0))
    }

    /// Returns a formula for each of some disjoint parts of `context`, which is a set of parameter values. In the rest
    /// of it the count is zero. Returns `None` if the count is infinite somewhere in it.
    ///
    /// ```
    /// # use presburger::Set;
    /// let triangle: Set = "[n] -> { [i, j] : 0 <= j <= i < n }".parse()?;
    /// let cases = triangle.parametric_count()?.cases(&"{ : }".parse()?)?.unwrap();
    /// assert_eq!(cases[0].value.factored()?, "n(n + 1)/2");
    /// assert_eq!(cases[0].domain.to_string(), "[n] -> { : n >= 1 }");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cases(&self, context: &Set) -> Result<Option<Vec<Piece<QPolynomial>>>> {
        cases::of(&self.counters, &self.parameters, context)
    }
}

impl fmt::Debug for PwQPolynomial {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("PwQPolynomial").field("parameters", &self.parameters).finish_non_exhaustive()
    }
}

impl Set {
    /// Returns the number of points, without visiting them.
    ///
    /// ```
    /// # use presburger::Set;
    /// let tetrahedron: Set = "{ [i, j, k] : 0 <= k <= j <= i < 1000000 }".parse()?;
    /// assert_eq!(tetrahedron.count()?.to_string(), "166667166667000000");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::MissingParameter`] if a constraint involves a parameter. Call [`Set::bind`] first.
    pub fn count(&self) -> Result<Count> {
        let mut total = Count::ZERO;
        for polyhedron in self.polyhedra()? {
            total += &count(&polyhedron)?;
        }
        Ok(total)
    }

    /// Returns the number of points as a function of the parameters. Finding it may cost far more than one
    /// [`Set::count`] at given values, but evaluating it costs next to nothing.
    ///
    /// ```
    /// # use presburger::{Bindings, Count, Set};
    /// let triangle: Set = "[n] -> { [i, j] : 0 <= j <= i < n }".parse()?;
    /// let size = triangle.parametric_count()?;
    /// assert_eq!(size.evaluate(&Bindings::from([("n".into(), 10.into())]))?, Count::Finite(55.into()));
    /// assert_eq!(size.evaluate(&Bindings::from([("n".into(), (-3).into())]))?, Count::ZERO);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parametric_count(&self) -> Result<PwQPolynomial> {
        let set = self.drop_unused_parameters();
        let parameters = set.parameters().to_vec();
        let counters = counters(set.parameters_as_dims().polyhedra()?, &|_| Vec::from_iter(0..parameters.len()))?;
        Ok(PwQPolynomial { parameters, counters })
    }

    /// Returns each point of the [projection](Set::project_onto) onto `dims`, in lexicographic order, with the number
    /// of the set's points that project to it. The cost does not grow with the extent of the other dimensions.
    ///
    /// # Errors
    ///
    /// [`Error::Unbounded`] if the projection is infinite, and [`Error::MissingParameter`] as for [`Set::count`].
    ///
    /// # Panics
    ///
    /// If a dimension is out of range or repeated.
    pub fn project_counts(&self, dims: &[usize]) -> Result<Vec<(Vec<Int>, Count)>> {
        self.assert_distinct_dims(dims);
        let (points, polyhedra) = self.points_and_polyhedra()?;
        let counters = counters(polyhedra, &|_| dims.to_vec())?;
        let mut lone: HashMap<Vec<Int>, Int> = HashMap::new();
        for point in points {
            *lone.entry(dims.iter().map(|&dim| point[dim].clone()).collect()).or_default() += 1;
        }
        let with_count = |point: Result<Vec<Int>>| {
            let point = point?;
            let mut count = line(&counters, &point, 1)?.remove(0);
            count += &Count::Finite(lone.remove(&point).unwrap_or_default());
            Ok((point, count))
        };
        self.project_onto(dims)?.scan()?.map(with_count).collect()
    }

    /// Returns the number of points in each cell of a grid, with the last axis running fastest. Points outside the
    /// grid are not counted. The cost grows with the number of cells, not of points.
    ///
    /// ```
    /// # use presburger::{Axis, Count, Set};
    /// let triangle: Set = "{ [i, j] : 0 <= j <= i < 4 }".parse()?;
    /// let rows_in_twos = Axis { dim: 0, first: 0, bin: 2, cells: 2 };
    /// assert_eq!(triangle.histogram(&[rows_in_twos])?, [3, 7].map(|count| Count::Finite(count.into())));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Overflow`] if the number of cells does not fit a `usize`, and [`Error::MissingParameter`] as for
    /// [`Set::count`].
    ///
    /// # Panics
    ///
    /// If the dimension of an axis is out of range.
    pub fn histogram(&self, axes: &[Axis]) -> Result<Vec<Count>> {
        axes.iter().for_each(|axis| self.assert_distinct_dims(&[axis.dim]));
        let cells = axes.iter().try_fold(1usize, |cells, axis| cells.checked_mul(axis.cells)).ok_or(Error::Overflow)?;
        spend(cells)?;
        let (points, polyhedra) = self.points_and_polyhedra()?;
        let counters = counters(polyhedra, &|polyhedron| axes.iter().map(|axis| add_cell(polyhedron, axis)).collect())?;
        let length = axes.last().map_or(1, |axis| axis.cells);
        let mut counts = Vec::with_capacity(cells);
        while counts.len() < cells {
            // The next line of cells starts at the index `counts.len()`, written in the mixed radix of the axes.
            let mut rest = counts.len();
            let mut start = vec![Int::ZERO; axes.len()];
            for (axis, cell) in axes.iter().zip(&mut start).rev() {
                (*cell, rest) = (Int::from(rest % axis.cells), rest / axis.cells);
            }
            counts.append(&mut line(&counters, &start, length)?);
        }
        for point in points {
            let cell = axes.iter().try_fold(0, |outer, axis| {
                let bin = (&point[axis.dim] - axis.first).floor_div(&axis.bin.into()).to_i64()?;
                Some(outer * axis.cells + usize::try_from(bin).ok().filter(|&bin| bin < axis.cells)?)
            });
            cell.into_iter().for_each(|cell| counts[cell] += &Count::Finite(Int::ONE));
        }
        Ok(counts)
    }

    /// Divides the set into single points and other polyhedra. A point is counted where it lies, whereas a polyhedron's
    /// formula has to be evaluated everywhere.
    fn points_and_polyhedra(&self) -> Result<(Vec<Vec<Int>>, Vec<Polyhedron>)> {
        let (mut points, mut polyhedra) = (Vec::new(), self.polyhedra()?);
        polyhedra.retain(|polyhedron| plain_point(polyhedron).map(|point| points.push(point)).is_none());
        Ok((points, polyhedra))
    }
}

/// Returns the only point of a non-empty polyhedron, if each variable has an equality that gives its value.
fn plain_point(polyhedron: &Polyhedron) -> Option<Vec<Int>> {
    let value = |variable: usize| {
        let row = polyhedron.equalities.iter().find(|row| row.involved().eq([variable]))?;
        Some((-&row.constant).floor_div(&row.coefficients[variable]))
    };
    (0..polyhedron.variables).map(value).collect()
}

/// Returns a counter for each disjoint polyhedron. `keep` names the variables of which the count is to be a
/// function, and may add them to the polyhedron first.
fn counters(polyhedra: Vec<Polyhedron>, keep: &dyn Fn(&mut Polyhedron) -> Vec<usize>) -> Result<Vec<Counter>> {
    let counter = |mut polyhedron| {
        let kept = keep(&mut polyhedron);
        Counter::new(&polyhedron, &kept)
    };
    polyhedra.into_iter().map(counter).collect()
}

/// Adds a variable for the cell of `axis` in which a point lies, and returns its position.
fn add_cell(polyhedron: &mut Polyhedron, axis: &Axis) -> usize {
    let cell = polyhedron.add_variable();
    let index = Row::variable(polyhedron.variables, cell);
    let mut offset = Row::variable(polyhedron.variables, axis.dim).plus(-Int::from(axis.first));
    offset.coefficients[cell] = -Int::from(axis.bin);
    // These say `0 <= cell < cells` and `0 <= x - first - bin * cell < bin`.
    let ends = [index.complement().plus(axis.cells), offset.complement().plus(axis.bin)];
    polyhedron.inequalities.extend(ends.into_iter().chain([index, offset]));
    cell
}
