//! Counting by symbolic summation, after Pugh, "Counting Solutions to Presburger Formulas: How and Why" (PLDI 1994).
//!
//! # Terms
//!
//! - The **summed** variables are those whose values are counted. The count is a function of the **kept** variables.
//! - A **region** is a polyhedron with a **weight**, a polynomial that says how much each of its points counts. The
//!   weight starts as 1.
//! - To **sum** a variable is to replace the weight by its sum from the variable's lower bound to its upper bound,
//!   which is again a polynomial. This needs exactly one bound on each side, both with a unit coefficient (1 or -1).
//! - A **term** is a region with no summed variable left. Its constraints are the **guards** under which its weight is
//!   added to the count.
//! - A **slab** is the space between two parallel bounds, and a **slice** is the part of it with one integer value.
//!
//! # Method
//!
//! A variable that cannot be summed yet is prepared by splitting the region into cases. If it has several bounds on one
//! side, there is a case for each being the tightest. If a bound has a non-unit coefficient `a`, there is a case for
//! each remainder modulo `a`.
//!
//! There are two departures from the paper. A non-unit bound that involves no other summed variable is not split but
//! becomes a floor, so that the work does not grow with the size of a tile. And if some slab has fewer slices than
//! there would be cases, the region is split into those slices instead.
//!
//! # Example
//!
//! Count the points `[i, j]` with `0 <= j` and `2j <= i <= n`, keeping `n`.
//!
//! 1. Summing `j` first would take two cases, for even and odd `i`. But `i` has the unit bounds `2j` and `n`. Summing
//!    it gives the weight `n - 2j + 1` on the region `0 <= j and 2j <= n`.
//! 2. The bound `2j <= n` involves no other summed variable, so it becomes `j <= q` with `q = floor(n/2)`.
//! 3. Summing `j` from 0 to `q` gives the one term `(q + 1)(n + 1 - q)`, with the guard `q >= 0`.
//!
//! For `n = 5` that is 3 · 4 = 12: six points with `j = 0`, four with `j = 1` and two with `j = 2`.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::polynomial::Polynomial;
use super::term::Term;
use crate::budget::spend;
use crate::solver::lattice::reduce_to_one_variable;
use crate::solver::{Interval, Local, Polyhedron, Row};
use crate::{Error, Int, Result};

/// If a split would make more cases than this, it pays to look for a narrow slab with the simplex method.
const MANY_CASES: i64 = 24;

/// Returns terms that add up to the number of points of `polyhedron` along the variables that are `summed`, as a
/// function of those that are `kept`. No row may involve any other variable.
pub(super) fn sum(polyhedron: Polyhedron, summed: Vec<bool>, kept: &[usize]) -> Result<Vec<Term>> {
    let weight = Some(Polynomial::constant(Int::ONE));
    let mut pending =
        vec![Region { polyhedron, summed, locals: BTreeMap::new(), weight, focus: None, is_irredundant: false }];
    let mut terms = Vec::new();
    while let Some(mut region) = pending.pop() {
        if !region.polyhedron.tighten()? {
            continue;
        }
        if region.summed.contains(&true) {
            region.simplify_once(&mut pending)?;
        } else {
            terms.push(Term::new(&region.polyhedron, &region.locals, region.weight, kept));
        }
    }
    Ok(terms)
}

/// A sum that is still to be worked out.
#[derive(Clone)]
struct Region {
    polyhedron: Polyhedron,
    summed: Vec<bool>,
    /// The variables that stand for floors of kept variables, by their position.
    locals: BTreeMap<usize, Local>,
    /// How much each point counts, which is at least 1. `None` stands for infinity.
    weight: Option<Polynomial>,
    /// The variable for which cases are being split. Staying with it until it is summed makes the splitting end.
    focus: Option<usize>,
    /// Whether redundant constraints have been removed since the last change. They would cause needless cases.
    is_irredundant: bool,
}

/// A direction in which the region is bounded: the values of `row` run from 0 to `width`.
struct Slab {
    row: Row,
    width: Int,
}

impl Region {
    /// Replaces the region by simpler ones with the same total.
    fn simplify_once(mut self, pending: &mut Vec<Region>) -> Result<()> {
        if let Some(position) = self.polyhedron.equalities.iter().position(|row| self.involves_summed(row)) {
            self.solve(position)?;
            pending.push(self);
            return Ok(());
        }
        let candidates: Vec<usize> = match self.focus.filter(|&variable| self.summed[variable]) {
            Some(variable) => vec![variable],
            None => (0..self.summed.len()).rev().filter(|&variable| self.summed[variable]).collect(),
        };
        spend(candidates.len() * self.polyhedron.inequalities.len())?;
        let costs = candidates.into_iter().map(|variable| (self.cases(variable), variable));
        let Some((cases, variable)) = costs.min_by(|a, b| a.0.cmp(&b.0)) else { return Ok(()) };
        if cases > Int::ONE {
            if !self.is_irredundant {
                self.is_irredundant = true;
                if !self.polyhedron.is_empty()? {
                    self.polyhedron.remove_redundant()?;
                    pending.push(self);
                }
                return Ok(());
            }
            if let Some(slab) = self.narrowest_slab(&cases)? {
                return self.split_into_slices(&slab, pending);
            }
        }
        self.is_irredundant = false;
        self.focus = Some(variable);
        self.advance(variable, pending)
    }

    fn involves_summed(&self, row: &Row) -> bool {
        row.involved().any(|variable| self.summed[variable])
    }

    /// Returns the positions of the lower bounds (`side` 1) or the upper bounds (`side` -1) of `variable`.
    fn bounds(&self, variable: usize, side: i64) -> Vec<usize> {
        let rows = &self.polyhedron.inequalities;
        (0..rows.len()).filter(|&position| rows[position].coefficients[variable].sign() == side).collect()
    }

    /// Returns the gcd of the coefficients that the summed variables have in `row`.
    fn summed_gcd(&self, row: &Row) -> Int {
        let summed = row.involved().filter(|&variable| self.summed[variable]);
        summed.fold(Int::ZERO, |common, variable| common.gcd(&row.coefficients[variable]))
    }

    /// Returns at most how many cases summing `variable` takes. It is 0 if the sum only multiplies the weight by a
    /// constant, which is the best choice of all.
    fn cases(&self, variable: usize) -> Int {
        if self.constant_length(variable).is_some() {
            return Int::ZERO;
        }
        let remainders = |position: usize| {
            let row = &self.polyhedron.inequalities[position];
            row.coefficients[variable].abs().trunc_div(&self.summed_gcd(row))
        };
        let side = |side| self.bounds(variable, side).into_iter().map(remainders).sum::<Int>();
        side(1) * side(-1)
    }

    /// Returns the number of values of `variable`, if that is the same everywhere and the weight does not involve it. A
    /// local variable, for example, has exactly one value.
    fn constant_length(&self, variable: usize) -> Option<Int> {
        let (&[lower], &[upper]) = (&self.bounds(variable, 1)[..], &self.bounds(variable, -1)[..]) else { return None };
        let (lower, upper) = (&self.polyhedron.inequalities[lower], &self.polyhedron.inequalities[upper]);
        let (length, step) = (&lower.constant + &upper.constant + 1, &lower.coefficients[variable]);
        let is_weighted = self.weight.as_ref().is_some_and(|weight| weight.involves(variable));
        (lower.opposes(upper) && length.is_multiple_of(step) && !is_weighted).then(|| length.trunc_div(step))
    }

    /// Sums `variable` if it can, and otherwise splits the region into cases that are one step nearer to that.
    fn advance(mut self, variable: usize, pending: &mut Vec<Region>) -> Result<()> {
        let (lower, upper) = (self.bounds(variable, 1), self.bounds(variable, -1));
        if lower.is_empty() || upper.is_empty() {
            self.weight = None;
        } else if let Some(length) = self.constant_length(variable) {
            self.weight = self.weight.map(|weight| weight.times(&Polynomial::constant(length))).transpose()?;
        } else {
            lower.iter().chain(&upper).for_each(|&position| self.divide_bound(position));
            if let Some(bounds) = [&lower, &upper].into_iter().find(|side| side.len() > 1) {
                return self.split_by_tightest(variable, bounds, pending);
            }
            let rows = &self.polyhedron.inequalities;
            if let Some(non_unit) =
                [lower[0], upper[0]].into_iter().find(|&k| !rows[k].coefficients[variable].is_unit())
            {
                return self.split_by_remainder(variable, non_unit, pending);
            }
            let (mut first, mut end) = (rows[lower[0]].negated(), rows[upper[0]].clone().plus(1));
            (first.coefficients[variable], end.coefficients[variable]) = (Int::ZERO, Int::ZERO);
            self.weight = self.weight.map(|weight| weight.sum(variable, &first, &end)).transpose()?;
            self.polyhedron.eliminate(variable)?;
        }
        self.polyhedron.inequalities.retain(|row| !row.involves(variable));
        self.summed[variable] = false;
        pending.push(self);
        Ok(())
    }

    fn add_variable(&mut self, is_summed: bool) -> usize {
        self.summed.push(is_summed);
        self.polyhedron.add_variable()
    }

    /// Returns `floor(row / divisor)` as a row, adding a local variable if need be. `divisor` must divide the
    /// coefficients of all summed variables.
    fn quotient(&mut self, row: &Row, divisor: &Int) -> Row {
        let mut quotient = row.clone();
        quotient.divide_rounding_down(divisor);
        let mut rest = row.clone();
        rest.add_multiple(&quotient, &-divisor);
        if let Some(last) = rest.last_involved() {
            rest.coefficients.truncate(last + 1);
            let local = Local { numerator: rest, denominator: divisor.clone() };
            let variable = match self.locals.iter().find(|(_, known)| **known == local) {
                Some((&variable, _)) => variable,
                None => {
                    let variable = self.add_variable(false);
                    self.polyhedron.inequalities.extend(local.widened(self.summed.len()).definition(variable));
                    self.locals.insert(variable, local);
                    variable
                }
            };
            quotient.coefficients.resize(self.summed.len(), Int::ZERO);
            quotient.coefficients[variable] += &Int::ONE;
        }
        quotient
    }

    /// Makes the coefficients of the summed variables in one inequality coprime.
    fn divide_bound(&mut self, position: usize) {
        let row = &self.polyhedron.inequalities[position];
        let common = self.summed_gcd(row);
        if !common.is_one() {
            self.polyhedron.inequalities[position] = self.quotient(&row.clone(), &common);
        }
    }

    fn substitute(&mut self, variable: usize, value: &Row) -> Result<()> {
        spend(self.polyhedron.inequalities.len())?;
        self.polyhedron.substitute(variable, value);
        self.weight.as_mut().map_or(Ok(()), |weight| weight.substitute(variable, value))
    }

    /// Removes one summed variable by solving the equality at `position`. What remains of the equality says that the
    /// division leaves no remainder.
    fn solve(&mut self, position: usize) -> Result<()> {
        let (mut equality, summed) = (self.polyhedron.equalities[position].clone(), self.summed.clone());
        if let Some(pivot) = reduce_to_one_variable(&mut equality, &summed, &mut |old, new| self.substitute(old, new))?
        {
            let divisor = std::mem::take(&mut equality.coefficients[pivot]);
            let value = self.quotient(&equality.negated(), &divisor);
            self.substitute(pivot, &value)?;
            self.summed[pivot] = false;
        }
        self.is_irredundant = false;
        Ok(())
    }

    /// Makes one case for each of the `bounds` being the tightest. A tie goes to the earlier bound, so the cases are
    /// disjoint.
    fn split_by_tightest(self, variable: usize, bounds: &[usize], pending: &mut Vec<Region>) -> Result<()> {
        spend(bounds.len() * self.polyhedron.inequalities.len())?;
        for &winner in bounds {
            let mut case = self.clone();
            let tightest = &self.polyhedron.inequalities[winner];
            for &loser in bounds {
                let margin = match loser.cmp(&winner) {
                    Ordering::Less => -1,
                    Ordering::Equal => continue,
                    Ordering::Greater => 0,
                };
                let row = &mut case.polyhedron.inequalities[loser];
                row.cancel(variable, tightest);
                row.constant += &Int::from(margin);
            }
            pending.push(case);
        }
        Ok(())
    }

    /// Replaces the bound `c x + e >= 0` by `x + q >= 0`, where `q = floor(e/c)` is a new summed variable, and makes
    /// one case for each remainder `e - c q`.
    fn split_by_remainder(mut self, variable: usize, position: usize, pending: &mut Vec<Region>) -> Result<()> {
        let quotient = self.add_variable(true);
        let mut unit_bound = Row::variable(self.summed.len(), quotient);
        let bound = &mut self.polyhedron.inequalities[position];
        unit_bound.coefficients[variable] = Int::from(bound.coefficients[variable].sign());
        let mut remainder = std::mem::replace(bound, unit_bound);
        let step = std::mem::take(&mut remainder.coefficients[variable]).abs();
        remainder.coefficients[quotient] = -&step;
        self.split_into_slices(&Slab { row: remainder, width: step - 1 }, pending)
    }

    /// Returns the slab with the fewest slices, if it has no more than `most`.
    fn narrowest_slab(&self, most: &Int) -> Result<Option<Slab>> {
        let rows = &self.polyhedron.inequalities;
        spend(rows.len() * rows.len() / 8)?;
        let mut slabs = Vec::new();
        for (position, row) in rows.iter().enumerate().filter(|(_, row)| self.involves_summed(row)) {
            let opposite = rows[..position].iter().find(|other| other.opposes(row));
            slabs.extend(opposite.map(|other| Slab { row: row.clone(), width: &row.constant + &other.constant }));
        }
        if *most > Int::from(MANY_CASES) {
            for variable in (0..self.summed.len()).filter(|&variable| self.summed[variable]) {
                let row = Row::variable(self.summed.len(), variable);
                if let Some(Interval { least: Some(least), greatest: Some(greatest) }) =
                    self.polyhedron.rational_range(&row)?
                {
                    slabs.push(Slab { row: row.plus(-&least), width: greatest - least });
                }
            }
        }
        Ok(slabs.into_iter().filter(|slab| slab.width < *most).min_by(|a, b| a.width.cmp(&b.width)))
    }

    /// Makes one case for each slice of `slab`.
    fn split_into_slices(self, slab: &Slab, pending: &mut Vec<Region>) -> Result<()> {
        // Each case waits in memory, so there is a limit beside the budget.
        const MAX_CASES: i64 = 1 << 15;
        let width = slab.width.to_i64().filter(|&width| width < MAX_CASES).ok_or(Error::Budget)?;
        for value in 0..=width {
            spend(8 * self.polyhedron.inequalities.len())?;
            let mut case = self.clone();
            case.polyhedron.equalities.push(slab.row.clone().plus(-value));
            pending.push(case);
        }
        Ok(())
    }
}
