//! Finds skews and shifts after which no dependence has a negative distance in any loop of a perfect nest.
//!
//! The loops are treated from the outside in, as in Wolf and Lam, "A loop transformation theory and an algorithm to
//! maximize parallelism" (1991). Distances in the outer loops are then no longer negative, so adding multiples of them
//! can only raise the distance in the next loop. For example, skewing the inner loop by the outer one turns the
//! distance `(1, -1)` into `(1, 0)`.
//!
//! A negative distance between two different statements can also be removed by delaying the sink: a distance of -2 from
//! `S` to `T` requires `shift(T) >= shift(S) + 2`. The least shifts that meet all such constraints are a *retiming*.
//! They are longest paths in the graph of the statements, which the Bellman-Ford algorithm finds.

use std::collections::BTreeMap;

use presburger::{Aff, Constraint, Map};

use super::search::Search;
use crate::scop::deps::LocatedPairs;
use crate::scop::steps::plan::{LoopPosition, Plan, Result};
use crate::scop::{Ends, StmtId};

/// No skew by a larger factor than this is tried.
const LARGEST_FACTOR: i64 = 8;
/// No shift is tried to make up for a negative distance of this size or more.
const SHIFT_LIMIT: i64 = 1 << 16;

/// The skews and shifts for one loop.
pub(super) struct Alignment {
    /// For each outer loop of the nest, the factor by which to skew this loop.
    pub factors: Vec<i64>,
    /// The number of iterations by which to delay each statement. Those that stay are not listed.
    pub shifts: BTreeMap<StmtId, i64>,
}

/// A dependence between two statements of the nest.
struct Edge {
    statements: Ends<StmtId>,
    pairs: Map,
    /// The distance in each loop of the nest. For a loop that is already aligned, it is the distance after the
    /// alignment.
    distances: Vec<Aff>,
}

impl Edge {
    /// Returns the distance in the loop after those that `factors` covers, once it is skewed by them.
    fn skewed_distance(&self, factors: &[i64]) -> Aff {
        self.distances
            .iter()
            .zip(factors)
            .fold(self.distances[factors.len()].clone(), |sum, (distance, &factor)| sum + distance * factor)
    }
}

impl Search<'_> {
    /// Returns an alignment for each loop of the perfect nest at `nest`, stopping at the first loop that has none.
    pub(super) fn alignments(&self, plan: &Plan, nest: LoopPosition) -> Result<Vec<Alignment>> {
        let length = plan.schedule().chain(plan.id(nest)).len();
        let mut edges = self.edges(plan, nest, length)?;
        let mut alignments = Vec::new();
        for level in 0..length {
            let Some(alignment) = align(&edges, level)? else { break };
            let shift = |statement| alignment.shifts.get(&statement).copied().unwrap_or(0);
            for edge in &mut edges {
                let distance = edge.skewed_distance(&alignment.factors);
                edge.distances[level] = distance + shift(edge.statements.sink) - shift(edge.statements.source);
            }
            alignments.push(alignment);
        }
        Ok(alignments)
    }

    /// Returns the dependences inside the nest that no loop around the nest carries.
    fn edges(&self, plan: &Plan, nest: LoopPosition, length: usize) -> Result<Vec<Edge>> {
        let (schedule, id) = (plan.schedule(), plan.id(nest));
        let mut edges = Vec::new();
        for &dependence in &self.dependences {
            for LocatedPairs { places, pairs } in dependence.locate_in(schedule)? {
                if places.both(|place| schedule.places[place].loops.contains(&id)) {
                    let mut distances =
                        Vec::from_iter((0..nest.depth + length).map(|depth| schedule.distance(&pairs, places, depth)));
                    let pairs =
                        pairs.constrain(&Vec::from_iter(distances.drain(..nest.depth).map(Constraint::zero)))?;
                    edges.push(Edge {
                        statements: Ends { source: dependence.source, sink: dependence.sink },
                        pairs,
                        distances,
                    });
                }
            }
        }
        edges.retain(|edge| !edge.pairs.is_empty());
        Ok(edges)
    }
}

/// Aligns the loop at `level` of the nest with small factors. A larger factor never hurts, so if the largest factors
/// work, each is then lowered in turn as far as it can go.
fn align(edges: &[Edge], level: usize) -> Result<Option<Alignment>> {
    if let Some(unskewed) = retime(edges, vec![0; level])? {
        return Ok(Some(unskewed));
    }
    let Some(mut best) = retime(edges, vec![LARGEST_FACTOR; level])? else { return Ok(None) };
    for outer in (0..level).rev() {
        for factor in 0..LARGEST_FACTOR {
            let mut factors = best.factors.clone();
            factors[outer] = factor;
            if let Some(smaller) = retime(edges, factors)? {
                best = smaller;
                break;
            }
        }
    }
    Ok(Some(best))
}

/// Returns the least shifts that leave no distance negative once the loop is skewed by `factors`, if there are any.
fn retime(edges: &[Edge], factors: Vec<i64>) -> Result<Option<Alignment>> {
    let mut least = BTreeMap::new();
    for edge in edges {
        let Ends { source, sink } = edge.statements;
        match edge
            .pairs
            .wrap()
            .minimum(&edge.skewed_distance(&factors))?
            .finite()
            .and_then(|distance| distance.to_i64())
        {
            Some(distance) if distance >= 0 || (source != sink && distance > -SHIFT_LIMIT) => {
                least.insert(
                    edge.statements,
                    least.get(&edge.statements).map_or(distance, |&known| distance.min(known)),
                );
            }
            _ => return Ok(None),
        }
    }
    let mut shifts = BTreeMap::new();
    // If the shifts still grow after this many rounds, some cycle of dependences has a negative total distance.
    for _ in 0..=least.len() {
        let mut is_settled = true;
        for (&Ends { source, sink }, distance) in least.iter() {
            let needed = shifts.get(&source).unwrap_or(&0) - distance;
            if needed > *shifts.get(&sink).unwrap_or(&0) {
                shifts.insert(sink, needed);
                is_settled = false;
            }
        }
        if is_settled {
            return Ok(Some(Alignment { factors, shifts }));
        }
    }
    Ok(None)
}
