//! The cheap rewriting that keeps a piece small. It looks at the representation only and never solves anything.

use super::{Piece, Row};
use crate::poly::budget::spend;
use crate::poly::{Int, Result};

impl Piece {
    /// Solves the equalities, reduces the floors and tightens the inequalities, until nothing changes.
    /// `false` if that shows the piece to be empty.
    pub(super) fn normalise(&mut self) -> Result<bool> {
        loop {
            if !self.solve_equalities()? {
                return Ok(false);
            }
            let floors_changed = self.reduce_floors()?;
            let solved = self.rows.equalities.len();
            if !self.rows.tighten()? || !self.compare_with_floor_definitions() {
                return Ok(false);
            }
            self.drop_unused_floors();
            if !floors_changed && self.rows.equalities.len() == solved {
                return Ok(true);
            }
        }
    }

    /// Gaussian elimination from the last variable down, so that later variables are expressed by earlier ones.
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
            let replaces_a_floor = is_explicit && pivot >= visible;
            if replaces_a_floor {
                self.rows.inequalities.extend(self.floors[pivot - visible].definition(pivot));
            }
            if is_explicit {
                self.floors.iter_mut().for_each(|floor| floor.numerator.cancel(pivot, &equality));
            }
            self.rows.cancel(pivot, &equality);
            if !replaces_a_floor {
                self.rows.equalities.insert(solved, equality);
                solved += 1;
            }
        }
        Ok(true)
    }

    /// Of the equalities from `first` on, one with the latest variable, with a unit coefficient if possible.
    fn next_equality(&self, first: usize) -> Option<usize> {
        let rank = |row: &Row| row.last_involved().map(|last| (last, row.coefficients[last].is_unit()));
        (first..self.rows.equalities.len()).max_by_key(|&position| rank(&self.rows.equalities[position]))
    }

    /// Moves whole multiples out of each floor, and replaces it where it is constant or follows from an earlier one.
    fn reduce_floors(&mut self) -> Result<bool> {
        let (visible, variables) = (self.visible(), self.rows.variables);
        spend(self.floors.len() * self.floors.len())?;
        let mut has_changed = false;
        for index in 0..self.floors.len() {
            let floor = &mut self.floors[index];
            let common = floor.numerator.coefficient_gcd().gcd(&floor.denominator);
            if !common.is_one() {
                floor.numerator.divide_rounding_down(&common);
                floor.denominator = floor.denominator.trunc_div(&common);
            }
            let denominator = floor.denominator.clone();
            let value = if denominator.is_one() {
                std::mem::replace(&mut floor.numerator, Row::zero(variables))
            } else if let Some(value) = self.floor_by_an_earlier_one(index) {
                value
            } else {
                let numerator = &mut self.floors[index].numerator;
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

    /// `floor((e + d k)/d) = floor(e/d) + k`
    fn floor_by_an_earlier_one(&self, index: usize) -> Option<Row> {
        let floor = &self.floors[index];
        (0..index).filter(|&earlier| self.floors[earlier].denominator == floor.denominator).find_map(|earlier| {
            let mut difference = floor.numerator.clone();
            difference.add_multiple(&self.floors[earlier].numerator, &Int::from(-1));
            let is_whole = difference.entries().all(|entry| entry.is_multiple_of(&floor.denominator));
            is_whole.then(|| {
                difference.divide_rounding_down(&floor.denominator);
                difference.coefficients[self.visible() + earlier] += 1;
                difference
            })
        })
    }

    /// Drops the inequalities that repeat a floor's definition, and makes equalities of those that meet it.
    fn compare_with_floor_definitions(&mut self) -> bool {
        let visible = self.visible();
        for (index, floor) in self.floors.iter().enumerate() {
            for bound in floor.definition(visible + index) {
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

    pub(super) fn drop_unused_floors(&mut self) {
        let visible = self.visible();
        for index in (0..self.floors.len()).rev() {
            if !self.all_rows_mut().any(|row| row.involves(visible + index)) {
                self.floors.remove(index);
                self.all_rows_mut().for_each(|row| drop(row.coefficients.remove(visible + index)));
                self.rows.variables -= 1;
            }
        }
    }
}
