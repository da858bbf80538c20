//! Finds one hyperplane, as the solution of an integer program whose unknowns are its coefficients.
//!
//! By the Farkas lemma, a distance is non-negative on all pairs of a dependence if it is so at each generator, which is a
//! linear condition on the coefficients. Pluto's program also asks that every distance is at most `u * size + w`, and
//! minimises `u` and then `w`. So it finds a parallel loop if it can, or else one with constant distances.
//!
//! Coefficients are not negative, so that the least solution is the simplest. To let a loop run backwards all the same,
//! each iterator counts in the direction in which the source steps it.

use std::collections::BTreeMap;

use itertools::Itertools;
use presburger::{IntegerProgram, Result};

use super::graph::{Edge, Generator};
use super::schedule::{Hyperplane, Row};
use crate::budget;
use crate::scop::StmtId;
use crate::scop::kernel::Kernel;

/// Larger coefficients and shifts give loops that are too sparse or too ragged to be fast.
const LARGEST_COEFFICIENT: i64 = 4;
const LARGEST_SHIFT: i64 = 32;
/// A program that takes more work than this counts as having no solution.
const STEPS_FOR_A_PROGRAM: u64 = 20_000_000;

type Terms = Vec<(usize, i64)>;

/// The unknown hyperplane of some statements. The unknowns of the objective come before its own.
struct Unknowns<'a> {
    /// For each statement, its first unknown and the direction of each iterator.
    statements: BTreeMap<StmtId, (usize, &'a [i64])>,
    count: usize,
}

impl<'a> Unknowns<'a> {
    fn new(objectives: usize, statements: &[StmtId], directions: &'a BTreeMap<StmtId, Vec<i64>>) -> Unknowns<'a> {
        // One more unknown bounds the sum of the coefficients.
        let mut count = objectives + 1;
        let place = |&id: &StmtId| {
            count += directions[&id].len() + 1;
            (id, (count - directions[&id].len() - 1, &directions[&id][..]))
        };
        Unknowns { statements: statements.iter().map(place).collect(), count }
    }

    /// Returns the row's value at `point`, whose shift counts `weight` times. Inner iterators have the earlier unknowns,
    /// so that the least solution prefers the outer ones, as the source does.
    fn value(&self, statement: StmtId, point: &[i64], weight: i64) -> impl Iterator<Item = (usize, i64)> {
        let (first, directions) = self.statements[&statement];
        (first..).zip(point.iter().zip(directions).map(|(value, direction)| value * direction).rev().chain([weight]))
    }

    fn distance(&self, edge: &Edge, at: &Generator) -> Terms {
        let source = self.value(edge.source, &at.source, at.denominator).map(|(unknown, factor)| (unknown, -factor));
        let terms = source.chain(self.value(edge.sink, &at.sink, at.denominator)).sorted();
        let sums = terms.coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) });
        sums.filter(|&(_, factor)| factor != 0).collect()
    }

    /// Returns a program that keeps the unknowns small.
    fn program(&self, objectives: usize) -> IntegerProgram {
        let (mut program, mut sum) = (IntegerProgram::new(self.count), vec![(objectives, 1)]);
        for &(first, directions) in self.statements.values() {
            for unknown in first..first + directions.len() {
                program.require(vec![(unknown, -1)], LARGEST_COEFFICIENT);
                sum.push((unknown, -1));
            }
            program.require(vec![(first + directions.len(), -1)], LARGEST_SHIFT);
        }
        program.require(sum, 0);
        program
    }

    fn hyperplane(&self, solution: &[i64]) -> Hyperplane {
        let row = |&(first, directions): &(usize, &[i64])| Row {
            coefficients: solution[first..][..directions.len()]
                .iter()
                .rev()
                .zip(directions)
                .map(|(a, b)| a * b)
                .collect(),
            shift: solution[first + directions.len()],
        };
        Hyperplane(self.statements.iter().map(|(&id, own)| (id, row(own))).collect())
    }
}

fn solved(program: &IntegerProgram) -> Result<Option<Vec<i64>>> {
    let solution = budget::attempt(STEPS_FOR_A_PROGRAM, || program.lexmin()).flatten();
    // It is an error only if the enclosing budget has run out too.
    budget::spend(1).map(|()| solution)
}

/// Returns the valid hyperplane with the shortest distances. It is independent of the earlier ones for those statements
/// that have the most `free` directions left.
pub(super) fn pluto(
    free: &BTreeMap<StmtId, Kernel>,
    edges: &[Edge],
    directions: &BTreeMap<StmtId, Vec<i64>>,
) -> Result<Option<Hyperplane>> {
    const BOUND: [usize; 2] = [0, 1];
    let Some(most) = free.values().map(|kernel| kernel.0.len()).max().filter(|&most| most > 0) else { return Ok(None) };
    let unknowns = Unknowns::new(BOUND.len(), &free.keys().copied().collect_vec(), directions);
    let mut valid = unknowns.program(BOUND.len());
    let at_generators = edges.iter().flat_map(|edge| edge.generators.iter().map(move |at| (edge, at)));
    let distances = at_generators.map(|(edge, at)| (unknowns.distance(edge, at), [at.size, at.denominator]));
    let distances = distances.filter(|(terms, _)| !terms.is_empty()).unique().collect_vec();
    distances.iter().map(|(terms, _)| terms).unique().for_each(|terms| valid.require(terms.clone(), 0));
    for (terms, bound) in distances {
        valid.require(
            terms.into_iter().map(|(unknown, it)| (unknown, -it)).chain(BOUND.into_iter().zip(bound)).collect(),
            0,
        );
    }
    // A row is independent if it changes along some free direction. That is no convex condition, so two half-spaces
    // stand in for it: the row grows along the sum of the free directions, or it falls.
    let deepest = free.iter().filter(|(_, kernel)| kernel.0.len() == most);
    let sums = deepest.map(|(id, kernel)| (*id, oriented_sum(kernel, &directions[id]))).collect_vec();
    let can_fall = sums.iter().all(|(id, sum)| sum.iter().zip(&directions[id]).any(|(a, b)| a * b < 0));
    let mut solutions = Vec::new();
    for sign in if can_fall { &[1, -1][..] } else { &[1] } {
        let mut program = valid.clone();
        for (id, sum) in &sums {
            program.require(unknowns.value(*id, sum, 0).map(|(unknown, it)| (unknown, sign * it)).collect(), -1);
        }
        solutions.extend(solved(&program)?);
    }
    Ok(solutions.into_iter().min().map(|solution| unknowns.hyperplane(&solution)))
}

/// Adds up the basis, with each vector turned so that its innermost iterator advances.
fn oriented_sum(kernel: &Kernel, directions: &[i64]) -> Vec<i64> {
    let mut sum = vec![0; directions.len()];
    for vector in &kernel.0 {
        let sign = vector.iter().zip(directions).map(|(a, b)| (a * b).signum()).rfind(|&it| it != 0).unwrap_or(0);
        sum.iter_mut().zip(vector).for_each(|(entry, added)| *entry += sign * added);
    }
    sum
}

/// Returns the valid hyperplane that satisfies the most edges, if any satisfies one (Feautrier, "Some efficient solutions
/// to the affine scheduling problem, part II", 1992). Each edge has an unknown that is zero if it is satisfied.
pub(super) fn feautrier(
    statements: &[StmtId],
    edges: &[Edge],
    directions: &BTreeMap<StmtId, Vec<i64>>,
) -> Result<Option<Hyperplane>> {
    let objectives = 1 + edges.len();
    let unknowns = Unknowns::new(objectives, statements, directions);
    let mut program = unknowns.program(objectives);
    program.require((1..objectives).map(|missed| (missed, -1)).chain([(0, 1)]).collect(), 0);
    program.require(vec![(0, -1)], edges.len() as i64 - 1);
    for (edge, missed) in edges.iter().zip(1..) {
        program.require(vec![(missed, -1)], 1);
        for at in &edge.generators {
            program.require([unknowns.distance(edge, at), vec![(missed, at.denominator)]].concat(), -at.denominator);
        }
    }
    Ok(solved(&program)?.map(|solution| unknowns.hyperplane(&solution)))
}

/// Returns the valid hyperplane `factor * time - skewed` with the least factor, apart from shifts. Tiles between it and
/// `skewed` are diamonds, of which a whole row can start at once (Bandishti, Pananilath and Bondhugula, SC 2012).
pub(super) fn diamond(time: &Hyperplane, skewed: &Hyperplane, edges: &[Edge]) -> Result<Option<Hyperplane>> {
    let shift_of = |id: StmtId| 1 + time.0.keys().position(|&other| other == id).unwrap_or(0);
    let mut program = IntegerProgram::new(1 + time.0.len());
    program.require(vec![(0, 1)], -1);
    program.require(vec![(0, -1)], 4 * LARGEST_COEFFICIENT);
    (1..=time.0.len()).for_each(|shift| program.require(vec![(shift, -1)], LARGEST_SHIFT));
    for (edge, at) in edges.iter().flat_map(|edge| edge.generators.iter().map(move |at| (edge, at))) {
        let shifts = [(shift_of(edge.sink), at.denominator), (shift_of(edge.source), -at.denominator)];
        program.require([&[(0, time.distance(edge, at))], &shifts[..]].concat(), -skewed.distance(edge, at));
    }
    Ok(solved(&program)?.map(|solution| {
        let mut mirrored = time.scaled_plus(solution[0], &skewed.scaled_plus(-2, skewed));
        mirrored.0.iter_mut().for_each(|(&id, row)| row.shift += solution[shift_of(id)]);
        mirrored
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scop::deps::Dependences;

    #[test]
    fn feautrier_satisfies_what_pluto_leaves_to_an_inner_loop() {
        let text = "for (i = 1; i < n; i++) for (j = 1; j < n; j++) A[i][j] = A[i - 1][j] + A[i][j - 1];";
        let scop = std::rc::Rc::new(crate::read::read(text).scops.remove(0));
        let dependences = Dependences::new(scop.clone(), scop.schedule.as_ref().unwrap(), &[]).unwrap();
        let edges = dependences.memory().iter().flat_map(|it| Edge::of(it).unwrap()).collect_vec();
        let (id, directions) = (edges[0].source, BTreeMap::from([(edges[0].source, vec![1, 1])]));
        let shortest = pluto(&BTreeMap::from([(id, Kernel::of(2, []))]), &edges, &directions).unwrap().unwrap();
        let greedy = feautrier(&[id], &edges, &directions).unwrap().unwrap();
        assert_eq!([&shortest, &greedy].map(|found| found.0[&id].coefficients.clone()), [[1, 0], [1, 1]]);
        assert_eq!(
            [&shortest, &greedy].map(|found| edges.iter().filter_map(|it| found.unsatisfied(it)).count()),
            [1, 0]
        );
    }
}
