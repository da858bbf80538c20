//! The cheap rewriting that keeps a basic set small. It looks only at the representation and never searches for points.
//!
//! For example, in `j = i + 1 and floor((2j + 4)/2) <= 9` the equality is substituted into the floor, the floor is
//! replaced by `i + 3` because its denominator cancels, and `j = i + 1 and i <= 6` is left.

use super::{BasicSet, Row};
use crate::budget::spend;
use crate::{Int, Result};

impl BasicSet {
    /// Solves the equalities, reduces the local variables and tightens the inequalities, until nothing changes. Returns
    /// `false` if that shows the basic set to be empty.
    pub(super) fn normalise(&mut self) -> Result<bool> {
        loop {
            if !self.solve_equalities()? {
                return Ok(false);
            }
            let locals_changed = self.reduce_locals()?;
            self.expand_bounds_on_floors();
            let solved = self.rows.equalities.len();
            if !self.rows.tighten()? || !self.compare_with_local_definitions() {
                return Ok(false);
            }
            self.drop_unused_locals();
            if !locals_changed && self.rows.equalities.len() == solved {
                return Ok(true);
            }
        }
    }

    /// Runs Gaussian elimination from the last variable down, so that later variables are expressed in earlier ones.
    /// Returns `false` if an equality has no integer solution.
    fn solve_equalities(&mut self) -> Result<bool> {
        spend(self.rows.equalities.len() * (1 + self.rows.inequalities.len() / 4))?;
        let visible = self.visible();
        let mut solved = 0;
        while let Some(position) = self.next_equality(solved) {
            let mut equality = self.rows.equalities.swap_remove(position);
            if !equality.reduce_as_equality() {
                return Ok(false);
            }
            let Some(pivot) = equality.last_involved() else { continue };
            if equality.coefficients[pivot].is_negative() {
                equality.negate();
            }
            let is_explicit = equality.coefficients[pivot].is_one();
            let replaces_a_local = is_explicit && pivot >= visible;
            // The local variable is about to disappear, so what its definition says must become a constraint.
            if replaces_a_local {
                self.rows.inequalities.extend(self.locals[pivot - visible].definition(pivot));
            }
            if is_explicit {
                self.locals.iter_mut().for_each(|local| local.numerator.cancel(pivot, &equality));
            }
            self.rows.cancel(pivot, &equality);
            if !replaces_a_local {
                self.rows.equalities.insert(solved, equality);
                solved += 1;
            }
        }
        Ok(true)
    }

    /// Returns the equality from position `first` on that involves the latest variable, with a unit coefficient if
    /// possible.
    fn next_equality(&self, first: usize) -> Option<usize> {
        let rank = |row: &Row| row.last_involved().map(|last| (last, row.coefficients[last].is_unit()));
        (first..self.rows.equalities.len()).max_by_key(|&position| rank(&self.rows.equalities[position]))
    }

    /// Moves whole multiples of the denominator out of each floor, and replaces a floor that is affine or follows from
    /// an earlier one. Tells whether anything changed.
    fn reduce_locals(&mut self) -> Result<bool> {
        let (visible, variables) = (self.visible(), self.rows.variables);
        spend(self.locals.len() * self.locals.len())?;
        let mut has_changed = false;
        for index in 0..self.locals.len() {
            let local = &mut self.locals[index];
            let common = local.numerator.coefficient_gcd().gcd(&local.denominator);
            if !common.is_one() {
                local.numerator.divide_rounding_down(&common);
                local.denominator = local.denominator.trunc_div(&common);
            }
            let denominator = local.denominator.clone();
            let value = if denominator.is_one() {
                std::mem::replace(&mut local.numerator, Row::zero(variables))
            } else if let Some(value) = self.local_by_an_earlier_one(index) {
                value
            } else {
                let numerator = &mut self.locals[index].numerator;
                if numerator.entries().all(|entry| entry.abs() < denominator) {
                    continue;
                }
                let mut whole = numerator.clone();
                whole.change_entries(&|entry| entry.trunc_div(&denominator));
                numerator.add_multiple(&whole, &-&denominator);
                whole.coefficients[visible + index] = Int::ONE;
                whole
            };
            self.all_rows_mut().for_each(|row| row.substitute(visible + index, &value));
            has_changed = true;
        }
        Ok(has_changed)
    }

    /// Rewrites each inequality that bounds one floor by a number: `floor(e/3) >= 1` is `e >= 3`.
    fn expand_bounds_on_floors(&mut self) {
        let visible = self.visible();
        for row in self.rows.inequalities.iter_mut().filter(|_| !self.locals.is_empty()) {
            let Some(variable) = row.last_involved().filter(|&last| last >= visible) else { continue };
            if row.coefficients[variable].is_unit() && row.involved().next() == Some(variable) {
                let [upper, lower] = self.locals[variable - visible].definition(variable);
                let opposite = if row.coefficients[variable].is_positive() { lower } else { upper };
                row.scale_and_add(&self.locals[variable - visible].denominator, &opposite, &Int::ONE);
            }
        }
    }

    /// Expresses a local variable by an earlier one if it can, using `floor((e + d k)/d) = floor(e/d) + k`.
    fn local_by_an_earlier_one(&self, index: usize) -> Option<Row> {
        let local = &self.locals[index];
        (0..index).filter(|&earlier| self.locals[earlier].denominator == local.denominator).find_map(|earlier| {
            let mut difference = local.numerator.clone();
            difference.add_multiple(&self.locals[earlier].numerator, &Int::from(-1));
            let is_whole = difference.entries().all(|entry| entry.is_multiple_of(&local.denominator));
            is_whole.then(|| {
                difference.divide_rounding_down(&local.denominator);
                difference.coefficients[self.visible() + earlier] += 1;
                difference
            })
        })
    }

    /// Drops the inequalities that the definition of a local variable implies, and turns those that leave no gap to it
    /// into equalities. Returns `false` if one contradicts a definition.
    fn compare_with_local_definitions(&mut self) -> bool {
        let visible = self.visible();
        for (index, local) in self.locals.iter().enumerate() {
            for bound in local.definition(visible + index) {
                let rows = &mut self.rows.inequalities;
                rows.retain(|row| !bound.plainly_implies(row));
                if let Some(position) = rows.iter().position(|row| row.opposes(&bound)) {
                    match (&rows[position].constant + &bound.constant).sign() {
                        -1 => return false,
                        0 => self.rows.equalities.push(rows.swap_remove(position)),
                        _ => {}
                    }
                }
            }
        }
        true
    }

    pub(super) fn drop_unused_locals(&mut self) {
        let visible = self.visible();
        for index in (0..self.locals.len()).rev() {
            if !self.all_rows_mut().any(|row| row.involves(visible + index)) {
                self.locals.remove(index);
                self.all_rows_mut().for_each(|row| drop(row.coefficients.remove(visible + index)));
                self.rows.variables -= 1;
            }
        }
    }
}
