//! The n-th point of a set, and the number of a point, by counting.
//!
//! Both descend one coordinate at a time. The number of points up to each value of the next coordinate is summed once,
//! in closed form, so a search over that value costs only evaluations.

use std::fmt;

use super::Scan;
use crate::count::{Counter, count};
use crate::error::{check_length, check_space};
use crate::solver::Row;
use crate::solver::lattice::Compressed;
use crate::{Error, Int, Result, Set, Space};

/// The points of a finite set, numbered from 0 in lexicographic order. It converts between a point and its number by
/// counting, without visiting the points before it.
///
/// ```
/// use presburger::{Int, Ranking, Set};
///
/// let triangle: Set = "{ [i, j] : 0 <= j <= i < 1000000 }".parse()?;
/// let ranking = Ranking::new(&[triangle])?;
/// let point = ranking.nth(&5_000_000_000_i64.into())?.unwrap();
/// assert_eq!(point, [99_999, 50_000].map(Int::from));
/// assert_eq!(ranking.rank(&point)?, 5_000_000_000_i64.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Ranking {
    space: Space,
    parts: Vec<Part>,
}

#[derive(Clone)]
struct Part {
    form: Compressed,
    count: Int,
}

impl Ranking {
    /// Numbers the points of all `sets` together. They must lie in one space. They must also be disjoint, which is
    /// not checked: use their union if they may overlap.
    ///
    /// # Errors
    ///
    /// [`Error::Unbounded`] if a set is infinite, and [`Error::MissingParameter`] if a constraint involves a parameter.
    pub fn new(sets: &[Set]) -> Result<Ranking> {
        let space = sets.first().map_or_else(Space::params, |set| set.space().clone());
        sets.iter().try_for_each(|set| check_space(&space, set.space()))?;
        let mut parts = Vec::new();
        for set in sets {
            for form in set.compressed()? {
                let count = count(&form.polyhedron)?.finite().ok_or(Error::Unbounded)?;
                parts.push(Part { form, count });
            }
        }
        Ok(Ranking { space, parts })
    }

    /// Returns the number of points.
    pub fn count(&self) -> Int {
        self.parts.iter().map(|part| part.count.clone()).sum()
    }

    /// Returns an iterator over the points in the order of their numbers.
    pub fn scan(&self) -> Result<Scan> {
        Scan::new(self.parts.iter().map(|part| &part.form))
    }

    /// Returns the point with the given number, or `None` if no point has it.
    pub fn nth(&self, number: &Int) -> Result<Option<Vec<Int>>> {
        if number.is_negative() || *number >= self.count() {
            return Ok(None);
        }
        let mut point = Vec::new();
        self.descend(&mut |level, passed| {
            let value = least_satisfying(&|value| Ok(passed + level.up_to(value)? > *number))?;
            point.push(value.clone());
            Ok(value)
        })?;
        Ok(Some(point))
    }

    /// Returns the number of points that come before `point`, which need not be one of them.
    pub fn rank(&self, point: &[Int]) -> Result<Int> {
        check_length(&self.space, point.len())?;
        self.descend(&mut |level, _| Ok(point[level.position].clone()))
    }

    /// Fixes each coordinate in turn at the value that `choose` gives, and returns how many points were passed.
    fn descend(&self, choose: &mut dyn FnMut(&Level, &Int) -> Result<Int>) -> Result<Int> {
        let (mut parts, mut passed) = (self.parts.clone(), Int::ZERO);
        for position in 0..self.space.dims() {
            let level = Level::new(parts, position)?;
            let value = choose(&level, &passed)?;
            passed += level.up_to(&(&value - 1))?;
            parts = level.at(&value)?;
        }
        Ok(passed)
    }
}

impl fmt::Debug for Ranking {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Ranking").field("space", &self.space).field("count", &self.count()).finish()
    }
}

/// The points that share all coordinates before `position`.
struct Level {
    position: usize,
    /// Each part, with the number of its points up to a given value of the coordinate. There is no counter if the
    /// coordinate is constant on the part.
    parts: Vec<(Part, Option<Counter>)>,
}

impl Level {
    fn new(parts: Vec<Part>, position: usize) -> Result<Level> {
        let with_counter = |part: Part| {
            let output = &part.form.outputs[position];
            if output.last_involved().is_none() {
                return Ok((part, None));
            }
            let mut polyhedron = part.form.polyhedron.clone();
            let limit = polyhedron.add_variable();
            let mut below_limit = output.negated();
            below_limit.coefficients.push(Int::ONE);
            polyhedron.inequalities.push(below_limit);
            Ok((part, Some(Counter::new(&polyhedron, &[limit])?)))
        };
        Ok(Level { position, parts: parts.into_iter().map(with_counter).collect::<Result<_>>()? })
    }

    fn part_up_to(&self, (part, counter): &(Part, Option<Counter>), value: &Int) -> Result<Int> {
        match counter {
            Some(counter) => counter.at(std::slice::from_ref(value))?.finite().ok_or(Error::Unbounded),
            None if part.form.outputs[self.position].constant <= *value => Ok(part.count.clone()),
            None => Ok(Int::ZERO),
        }
    }

    /// Returns the number of points whose coordinate is at most `value`.
    fn up_to(&self, value: &Int) -> Result<Int> {
        self.parts.iter().map(|part| self.part_up_to(part, value)).sum()
    }

    /// Returns the points whose coordinate is `value`.
    fn at(&self, value: &Int) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        for entry in &self.parts {
            let count = self.part_up_to(entry, value)? - self.part_up_to(entry, &(value - 1))?;
            if count.is_zero() {
                continue;
            }
            let mut form = entry.0.form.clone();
            let output = &entry.0.form.outputs[self.position];
            if let Some(variable) = output.last_involved() {
                let variables = form.polyhedron.variables;
                let fixed = (value - &output.constant).trunc_div(&output.coefficients[variable]);
                form.substitute(variable, &Row::zero(variables).plus(fixed))?;
                // No row involves the variable any more; left free, it would count as infinitely many.
                form.polyhedron.equalities.push(Row::variable(variables, variable));
            }
            parts.push(Part { form, count });
        }
        Ok(parts)
    }
}

/// Returns the least integer that passes `test`, which must fail below some integer and hold from there on.
fn least_satisfying(test: &dyn Fn(&Int) -> Result<bool>) -> Result<Int> {
    let (mut failing, mut holding) = (Int::from(-1), Int::ZERO);
    while test(&failing)? {
        (holding, failing) = (failing.clone(), failing * 4);
    }
    while !test(&holding)? {
        (failing, holding) = (holding.clone(), holding * 4 + 1);
    }
    while &holding - &failing > Int::ONE {
        let middle = (&holding + &failing).floor_div(&Int::from(2));
        if test(&middle)? {
            holding = middle;
        } else {
            failing = middle;
        }
    }
    Ok(holding)
}
