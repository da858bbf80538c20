//! Symbolic summation, after Pugh, "Counting Solutions to Presburger Formulas: How and Why" (PLDI 1994).
//!
//! A variable with one lower and one upper bound, both with coefficient 1, is summed in closed form. Every other
//! situation is brought to that one by splitting into cases: which bound is the tightest, or which remainder a steep
//! bound leaves. For the triangle `0 <= j <= i < 10`, `j` gives the weight `i + 1`, and `i` then gives 55.
//!
//! Two departures from the paper. A steep bound on kept variables alone is not split but becomes a floor, so that the
//! work does not grow with the size of a tile or a bin. And a direction with fewer values than there would be cases is
//! walked.

use std::cmp::Ordering;

use super::polynomial::Polynomial;
use super::term::{Floor, Term};
use crate::poly::budget::spend;
use crate::poly::lattice::concentrate;
use crate::poly::{Int, OutOfBudget, Polyhedron, Result, Row};

/// With more cases than this ahead, linear programs that look for a short direction pay off.
const MANY_CASES: i64 = 24;

/// Terms that add up to the number of points of `polyhedron` along the variables that are `summed`, as a function of
/// those that are `kept`. No row may involve any other variable.
pub(super) fn sum(polyhedron: Polyhedron, summed: Vec<bool>, kept: &[usize]) -> Result<Vec<Term>> {
    let weight = Some(Polynomial::constant(Int::ONE));
    let mut pending = vec![Region { polyhedron, summed, floors: Vec::new(), weight, focus: None, is_pruned: false }];
    let mut terms = Vec::new();
    while let Some(mut region) = pending.pop() {
        if !region.polyhedron.tighten()? {
            continue;
        }
        if region.summed.contains(&true) {
            region.simplify_once(&mut pending)?;
        } else {
            terms.push(Term::new(&region.polyhedron, &region.floors, region.weight, kept));
        }
    }
    Ok(terms)
}

/// A sum that is still to be worked out.
#[derive(Clone)]
struct Region {
    polyhedron: Polyhedron,
    summed: Vec<bool>,
    floors: Vec<Floor>,
    /// What each point counts for, always at least 1; `None` for infinitely many.
    weight: Option<Polynomial>,
    /// The variable for which cases are being split. Staying with it until it is summed makes the splitting end.
    focus: Option<usize>,
    /// No row is redundant.
    is_pruned: bool,
}

/// The values of `row` run from 0 to `width`.
struct Slab {
    row: Row,
    width: Int,
}

impl Region {
    /// Replaces the region by simpler ones with the same total.
    fn simplify_once(mut self, pending: &mut Vec<Region>) -> Result<()> {
        if let Some(position) = self.polyhedron.equalities.iter().position(|row| self.is_open(row)) {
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
            if !self.is_pruned {
                self.is_pruned = true;
                if !self.polyhedron.is_empty()? {
                    self.polyhedron.remove_redundant()?;
                    pending.push(self);
                }
                return Ok(());
            }
            if let Some(slab) = self.narrowest_slab(&cases)? {
                return self.walk(&slab, pending);
            }
        }
        self.is_pruned = false;
        self.focus = Some(variable);
        self.advance(variable, pending)
    }

    fn is_open(&self, row: &Row) -> bool {
        row.involved().any(|variable| self.summed[variable])
    }

    /// The positions of the lower bounds (`side` 1) or the upper bounds (-1) of `variable`.
    fn bounds(&self, variable: usize, side: i64) -> Vec<usize> {
        let rows = &self.polyhedron.inequalities;
        (0..rows.len()).filter(|&position| rows[position].coefficients[variable].sign() == side).collect()
    }

    fn summed_gcd(&self, row: &Row) -> Int {
        let summed = row.involved().filter(|&variable| self.summed[variable]);
        summed.fold(Int::ZERO, |common, variable| common.gcd(&row.coefficients[variable]))
    }

    /// Into how many cases summing `variable` splits the region, at most; 0 if that does not even raise the degree.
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

    /// The number of values of `variable`, if nothing else depends on it and it is the same everywhere, as for a floor.
    fn constant_length(&self, variable: usize) -> Option<Int> {
        let (&[lower], &[upper]) = (&self.bounds(variable, 1)[..], &self.bounds(variable, -1)[..]) else { return None };
        let (lower, upper) = (&self.polyhedron.inequalities[lower], &self.polyhedron.inequalities[upper]);
        let (length, step) = (&lower.constant + &upper.constant + 1, &lower.coefficients[variable]);
        let is_weighted = self.weight.as_ref().is_some_and(|weight| weight.involves(variable));
        (lower.opposes(upper) && length.is_multiple_of(step) && !is_weighted).then(|| length.trunc_div(step))
    }

    /// Sums `variable`, or splits off one of the things that stand in the way.
    fn advance(mut self, variable: usize, pending: &mut Vec<Region>) -> Result<()> {
        let (lower, upper) = (self.bounds(variable, 1), self.bounds(variable, -1));
        if lower.is_empty() || upper.is_empty() {
            self.weight = None;
        } else if let Some(length) = self.constant_length(variable) {
            self.weight = self.weight.map(|weight| weight.times(&Polynomial::constant(length))).transpose()?;
        } else {
            lower.iter().chain(&upper).for_each(|&position| self.divide_bound(position));
            if let Some(rivals) = [&lower, &upper].into_iter().find(|side| side.len() > 1) {
                return self.split_by_tightest(variable, rivals, pending);
            }
            let rows = &self.polyhedron.inequalities;
            if let Some(steep) = [lower[0], upper[0]].into_iter().find(|&k| !rows[k].coefficients[variable].is_unit()) {
                return self.split_by_remainder(variable, steep, pending);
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

    /// `floor(row / divisor)`, where `divisor` divides the coefficients of all summed variables.
    fn quotient(&mut self, row: &Row, divisor: &Int) -> Row {
        let mut quotient = row.clone();
        quotient.divide_rounding_down(divisor);
        let mut rest = row.clone();
        rest.add_multiple(&quotient, &-divisor);
        if let Some(last) = rest.last_involved() {
            rest.coefficients.truncate(last + 1);
            let known = self.floors.iter().find(|floor| floor.numerator == rest && floor.divisor == *divisor);
            let variable = match known {
                Some(floor) => floor.variable,
                None => {
                    let floor = Floor { variable: self.add_variable(false), numerator: rest, divisor: divisor.clone() };
                    self.polyhedron.inequalities.extend(floor.definition(self.summed.len()));
                    self.floors.push(floor);
                    self.summed.len() - 1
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

    /// Removes one summed variable with an equality. What stays of it says that a division comes out even.
    fn solve(&mut self, position: usize) -> Result<()> {
        let (mut equality, summed) = (self.polyhedron.equalities[position].clone(), self.summed.clone());
        if let Some(pivot) = concentrate(&mut equality, &summed, &mut |old, new| self.substitute(old, new))? {
            let divisor = std::mem::take(&mut equality.coefficients[pivot]);
            let value = self.quotient(&equality.negated(), &divisor);
            self.substitute(pivot, &value)?;
            self.summed[pivot] = false;
        }
        self.is_pruned = false;
        Ok(())
    }

    /// One case for each of the `rivals` being the tightest bound; ties go to the earlier one.
    fn split_by_tightest(self, variable: usize, rivals: &[usize], pending: &mut Vec<Region>) -> Result<()> {
        spend(rivals.len() * self.polyhedron.inequalities.len())?;
        for &winner in rivals {
            let mut case = self.clone();
            let tightest = &self.polyhedron.inequalities[winner];
            for &loser in rivals {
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

    /// `c x + e >= 0` becomes `x + q >= 0`, with one case for each remainder `e - c q`.
    fn split_by_remainder(mut self, variable: usize, position: usize, pending: &mut Vec<Region>) -> Result<()> {
        let quotient = self.add_variable(true);
        let mut gentle = Row::variable(self.summed.len(), quotient);
        let bound = &mut self.polyhedron.inequalities[position];
        gentle.coefficients[variable] = Int::from(bound.coefficients[variable].sign());
        let mut remainder = std::mem::replace(bound, gentle);
        let step = std::mem::take(&mut remainder.coefficients[variable]).abs();
        remainder.coefficients[quotient] = -&step;
        self.walk(&Slab { row: remainder, width: step - 1 }, pending)
    }

    /// The direction with the fewest values, if it has no more than `most`.
    fn narrowest_slab(&self, most: &Int) -> Result<Option<Slab>> {
        let rows = &self.polyhedron.inequalities;
        spend(rows.len() * rows.len() / 8)?;
        let mut slabs = Vec::new();
        for (position, row) in rows.iter().enumerate().filter(|(_, row)| self.is_open(row)) {
            let opposite = rows[..position].iter().find(|other| other.opposes(row));
            slabs.extend(opposite.map(|other| Slab { row: row.clone(), width: &row.constant + &other.constant }));
        }
        if *most > Int::from(MANY_CASES) {
            for variable in (0..self.summed.len()).filter(|&variable| self.summed[variable]) {
                let row = Row::variable(self.summed.len(), variable);
                if let Some((Some(least), Some(greatest))) = self.polyhedron.rational_range(&row)? {
                    slabs.push(Slab { row: row.plus(-&least), width: greatest - least });
                }
            }
        }
        Ok(slabs.into_iter().filter(|slab| slab.width < *most).min_by(|a, b| a.width.cmp(&b.width)))
    }

    fn walk(self, slab: &Slab, pending: &mut Vec<Region>) -> Result<()> {
        // Each case waits in memory, so there is a limit beside the budget.
        const MOST_CASES: i64 = 1 << 15;
        let width = slab.width.to_i64().filter(|&width| width < MOST_CASES).ok_or(OutOfBudget)?;
        for value in 0..=width {
            spend(8 * self.polyhedron.inequalities.len())?;
            let mut case = self.clone();
            case.polyhedron.equalities.push(slab.row.clone().plus(-value));
            pending.push(case);
        }
        Ok(())
    }
}
