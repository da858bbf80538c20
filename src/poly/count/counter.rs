//! The count of one polyhedron in closed form, as a product of independent sums.

use super::term::Term;
use super::{Count, summation};
use crate::poly::budget::spend;
use crate::poly::{Int, Polyhedron, Result, Row};

/// The number of points of a polyhedron as a function of some of its variables.
pub(crate) struct Counter {
    /// A product of sums, one for each group of summed variables that share no constraint with the others.
    factors: Vec<Vec<Term>>,
}

impl Counter {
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

    pub fn at(&self, point: &[Int]) -> Result<Count> {
        Ok(self.line(point, 1)?.remove(0))
    }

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

/// A label for each variable that is not kept, the same for those that a chain of constraints connects.
fn independent_groups(polyhedron: &Polyhedron, kept: &[usize]) -> Vec<Option<usize>> {
    let mut groups: Vec<Option<usize>> = (0..polyhedron.variables).map(|k| (!kept.contains(&k)).then_some(k)).collect();
    for row in polyhedron.rows() {
        let joined: Vec<usize> = row.involved().filter_map(|variable| groups[variable]).collect();
        groups.iter_mut().flatten().filter(|group| joined.contains(group)).for_each(|group| *group = joined[0]);
    }
    groups
}

/// The sum of `counters` at `length` points, from `start` on along the last kept variable.
pub(super) fn line(counters: &[Counter], start: &[Int], length: usize) -> Result<Vec<Count>> {
    let mut total = vec![Count::ZERO; length];
    for counter in counters {
        total.iter_mut().zip(counter.line(start, length)?).for_each(|(total, count)| total.add(&count));
    }
    Ok(total)
}
