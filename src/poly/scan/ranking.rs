//! The n-th point of a set, and the number of a point, by counting.
//!
//! Both descend one coordinate at a time. The number of points up to each value of the next coordinate is summed once,
//! in closed form, so a search over that value costs only evaluations.

use super::Scan;
use crate::poly::count::{Counter, count};
use crate::poly::lattice::Compressed;
use crate::poly::{Int, OutOfBudget, Result, Row, Set};

/// Finitely many points, numbered from 0 in lexicographic order.
pub(crate) struct Ranking {
    dims: usize,
    parts: Vec<Part>,
}

#[derive(Clone)]
struct Part {
    form: Compressed,
    count: Int,
}

impl Ranking {
    /// The points of `sets`, which must be disjoint and of one dimension. `None` if they are infinitely many.
    pub fn new(sets: &[Set]) -> Result<Option<Ranking>> {
        let mut parts = Vec::new();
        for set in sets {
            for form in set.compressed()? {
                let Some(count) = count(&form.polyhedron)?.finite() else { return Ok(None) };
                parts.push(Part { form, count });
            }
        }
        Ok(Some(Ranking { dims: sets.first().map_or(0, Set::dims), parts }))
    }

    pub fn count(&self) -> Int {
        self.parts.iter().map(|part| part.count.clone()).sum()
    }

    pub fn scan(&self) -> Result<Scan> {
        Scan::new(&Vec::from_iter(self.parts.iter().map(|part| part.form.clone())))
    }

    /// `None` if there are no more than `number` points.
    pub fn nth(&self, number: &Int) -> Result<Option<Vec<Int>>> {
        if number.is_negative() || *number >= self.count() {
            return Ok(None);
        }
        let mut point = Vec::new();
        self.descend(&mut |level, passed| {
            let value = least_where(&|value| Ok(passed + level.up_to(value)? > *number))?;
            point.push(value.clone());
            Ok(value)
        })?;
        Ok(Some(point))
    }

    /// The number of points before `point`.
    pub fn rank(&self, point: &[Int]) -> Result<Int> {
        self.descend(&mut |level, _| Ok(point[level.position].clone()))
    }

    /// Fixes each coordinate in turn at the value that `choose` gives, and returns how many points were passed.
    fn descend(&self, choose: &mut dyn FnMut(&Level, &Int) -> Result<Int>) -> Result<Int> {
        let (mut parts, mut passed) = (self.parts.clone(), Int::ZERO);
        for position in 0..self.dims {
            let level = Level::new(parts, position)?;
            let value = choose(&level, &passed)?;
            passed += level.up_to(&(&value - 1))?;
            parts = level.at(&value)?;
        }
        Ok(passed)
    }
}

/// The points that share all coordinates before `position`.
struct Level {
    position: usize,
    /// With the count up to a value of the coordinate, unless that is the same for the whole part.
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
            Some(counter) => counter.at(std::slice::from_ref(value))?.finite().ok_or(OutOfBudget),
            None if part.form.outputs[self.position].constant <= *value => Ok(part.count.clone()),
            None => Ok(Int::ZERO),
        }
    }

    fn up_to(&self, value: &Int) -> Result<Int> {
        self.parts.iter().map(|part| self.part_up_to(part, value)).sum()
    }

    /// The points whose coordinate is `value`.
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

/// The least integer that passes `test`, which must fail below some integer and hold from there on.
fn least_where(test: &dyn Fn(&Int) -> Result<bool>) -> Result<Int> {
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
