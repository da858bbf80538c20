//! The count of one polyhedron in closed form, as a product of independent sums.

use super::term::Term;
use super::{Count, summation};
use crate::budget::spend;
use crate::solver::{Polyhedron, Row};
use crate::{Int, Result};

/// The number of points of a polyhedron as a function of some of its variables.
#[derive(Clone)]
pub(crate) struct Counter {
    /// The count is the product of these sums. There is one for each group of summed variables that shares no
    /// constraint with the others.
    pub(super) factors: Vec<Vec<Term>>,
}

impl Counter {
    /// Counts the points of `polyhedron` as a function of the variables `kept`.
    pub fn new(polyhedron: &Polyhedron, kept: &[usize]) -> Result<Counter> {
        let groups = independent_groups(polyhedron, kept);
        let mut labels: Vec<Option<usize>> =
            (0..groups.len()).map(Some).filter(|label| groups.contains(label)).collect();
        if labels.is_empty() {
            labels.push(None);
        }
        let factor = |label: Option<usize>| {
            let belongs = |row: &Row| row.involved().all(|k| groups[k].is_none() || groups[k] == label);
            let mut part = polyhedron.clone();
            part.equalities.retain(belongs);
            part.inequalities.retain(belongs);
            summation::sum(part, groups.iter().map(|group| group.is_some() && *group == label).collect(), kept)
        };
        Ok(Counter { factors: labels.into_iter().map(factor).collect::<Result<_>>()? })
    }

    /// Returns the count when the kept variables have the values `point`.
    pub fn at(&self, point: &[Int]) -> Result<Count> {
        Ok(self.line(point, 1)?.remove(0))
    }

    /// Returns the counts at `length` consecutive points, from `start` on along the last kept variable.
    fn line(&self, start: &[Int], length: usize) -> Result<Vec<Count>> {
        let mut product: Vec<Count> = Vec::new();
        for terms in &self.factors {
            spend(terms.len() + length / 8)?;
            let mut sum = vec![Count::ZERO; length];
            terms.iter().try_for_each(|term| term.add_to_line(start, &mut sum))?;
            sum.iter_mut().zip(&product).for_each(|(sum, earlier)| sum.multiply(earlier));
            product = sum;
        }
        Ok(product)
    }
}

/// Returns a label for each variable that is not kept. Two variables have the same label if a chain of constraints
/// connects them.
fn independent_groups(polyhedron: &Polyhedron, kept: &[usize]) -> Vec<Option<usize>> {
    let mut groups: Vec<Option<usize>> = (0..polyhedron.variables).map(|k| (!kept.contains(&k)).then_some(k)).collect();
    for row in polyhedron.rows() {
        let joined: Vec<usize> = row.involved().filter_map(|variable| groups[variable]).collect();
        groups.iter_mut().flatten().filter(|group| joined.contains(group)).for_each(|group| *group = joined[0]);
    }
    groups
}

/// Returns the sum of `counters` at `length` consecutive points, from `start` on along the last kept variable.
pub(super) fn line(counters: &[Counter], start: &[Int], length: usize) -> Result<Vec<Count>> {
    let mut total = vec![Count::ZERO; length];
    for counter in counters {
        total.iter_mut().zip(counter.line(start, length)?).for_each(|(total, count)| *total += &count);
    }
    Ok(total)
}

/// Returns the number of points of a polyhedron that has at least one.
pub(crate) fn count(polyhedron: &Polyhedron) -> Result<Count> {
    // Summation would find that the count is infinite too, but with non-unit coefficients only after many cases.
    let has_non_unit = |row: &Row| row.involved().any(|variable| !row.coefficients[variable].is_unit());
    if polyhedron.rows().any(has_non_unit) && !polyhedron.is_bounded_given(0)? {
        return Ok(Count::Infinite);
    }
    Counter::new(polyhedron, &[])?.at(&[])
}
