//! A loop nest over one polyhedron, as in Ancourt and Irigoin, "Scanning Polyhedra with DO Loops" (PPoPP 1991).

use crate::poly::budget::spend;
use crate::poly::int::checked_add_product;
use crate::poly::lattice::Compressed;
use crate::poly::{Int, OutOfBudget, Result, Row};

pub(super) struct Cursor {
    loops: Vec<Loop>,
    values: Vec<i64>,
    point: Vec<i64>,
}

struct Loop {
    bounds: Vec<Bound>,
    /// The coordinates that change with this loop's variable, and by how much.
    steps: Vec<(usize, i64)>,
    last: i64,
}

/// `own * x + outer · (outer variables) + constant >= 0`
struct Bound {
    own: i64,
    outer: Vec<i64>,
    constant: i64,
}

impl Cursor {
    /// A cursor on the first point, if there is one.
    pub fn first(part: &Compressed) -> Result<Option<Cursor>> {
        let mut shadow = part.polyhedron.clone();
        let mut loops = Vec::new();
        for variable in (0..shadow.variables).rev() {
            if !shadow.tighten()? {
                return Ok(None);
            }
            if shadow.inequalities.len() > 2 * variable + 4 {
                shadow.remove_redundant()?;
            }
            loops.push(Loop::new(variable, &shadow.half_spaces(), &part.outputs)?);
            shadow.eliminate(variable)?;
        }
        loops.reverse();
        let point = part.outputs.iter().map(|output| output.constant.to_word()).collect::<Result<_>>()?;
        let mut cursor = Cursor { values: vec![0; loops.len()], loops, point };
        let entered = cursor.enter(0)?;
        Ok((entered == cursor.loops.len() || cursor.resume(entered)?).then_some(cursor))
    }

    pub fn point(&self) -> &[i64] {
        &self.point
    }

    /// `false` after the last point.
    pub fn advance(&mut self) -> Result<bool> {
        self.resume(self.loops.len())
    }

    /// Goes to the next point from inside the `depth` outermost loops.
    fn resume(&mut self, mut depth: usize) -> Result<bool> {
        while let Some(level) = (0..depth).rfind(|&level| self.values[level] < self.loops[level].last) {
            self.set(level, self.values[level] + 1).ok_or(OutOfBudget)?;
            depth = self.enter(level + 1)?;
            if depth == self.loops.len() {
                return Ok(true);
            }
            spend(1)?;
        }
        Ok(false)
    }

    /// Starts the loops from `depth` inwards, up to one without iterations, and returns how many are now running.
    fn enter(&mut self, depth: usize) -> Result<usize> {
        for level in depth..self.loops.len() {
            let (first, last) = self.loops[level].range(&self.values).ok_or(OutOfBudget)?;
            if first > last {
                return Ok(level);
            }
            self.loops[level].last = last;
            self.set(level, first).ok_or(OutOfBudget)?;
        }
        Ok(self.loops.len())
    }

    /// `None` on overflow.
    fn set(&mut self, level: usize, value: i64) -> Option<()> {
        let change = value.checked_sub(std::mem::replace(&mut self.values[level], value))?;
        for &(position, step) in &self.loops[level].steps {
            self.point[position] = checked_add_product(self.point[position], step, change)?;
        }
        Some(())
    }
}

impl Loop {
    fn new(variable: usize, rows: &[Row], outputs: &[Row]) -> Result<Loop> {
        let bound = |row: &Row| {
            let outer = row.coefficients[..variable].iter().map(Int::to_word).collect::<Result<_>>()?;
            Ok(Bound { own: row.coefficients[variable].to_word()?, outer, constant: row.constant.to_word()? })
        };
        let bounds: Vec<Bound> = rows.iter().filter(|row| row.involves(variable)).map(bound).collect::<Result<_>>()?;
        if !(bounds.iter().any(|bound| bound.own > 0) && bounds.iter().any(|bound| bound.own < 0)) {
            return Err(OutOfBudget);
        }
        let moving = outputs.iter().enumerate().filter(|(_, output)| output.involves(variable));
        let steps = moving.map(|(position, output)| Ok((position, output.coefficients[variable].to_word()?)));
        Ok(Loop { bounds, steps: steps.collect::<Result<_>>()?, last: 0 })
    }

    /// The first and the last iteration; `None` on overflow.
    fn range(&self, values: &[i64]) -> Option<(i64, i64)> {
        let (mut first, mut last) = (i64::MIN, i64::MAX);
        for bound in &self.bounds {
            let mut slack = bound.constant;
            for (factor, value) in bound.outer.iter().zip(values) {
                slack = checked_add_product(slack, *factor, *value)?;
            }
            let reach = match bound.own.checked_abs()? {
                1 => slack,
                step => slack.div_euclid(step),
            };
            if bound.own > 0 {
                first = first.max(reach.checked_neg()?);
            } else {
                last = last.min(reach);
            }
        }
        Some((first, last))
    }
}
