//! Skews and shifts after which no dependence runs backwards along any loop of a perfect nest. Loops are taken from
//! the outside in, as by Wolf and Lam, "A loop transformation theory and an algorithm to maximize parallelism"
//! (1991); the shifts of each are a retiming, found as longest paths.

use std::collections::BTreeMap;

use presburger::{Aff, Constraint, Map};

use super::plan::{Plan, Spot};
use super::{Result, Search};
use crate::scop::StmtId;

const LARGEST_FACTOR: i64 = 8;

/// What to do to one loop.
pub(super) struct Alignment {
    /// For each loop of the nest further out, the factor to skew by.
    pub factors: Vec<i64>,
    /// By statement.
    pub shifts: BTreeMap<StmtId, i64>,
}

struct Edge {
    statements: (StmtId, StmtId),
    pairs: Map,
    /// The distance in each loop of the nest; in those that are aligned already, the new one.
    lags: Vec<Aff>,
}

impl Edge {
    fn skewed_lag(&self, factors: &[i64]) -> Aff {
        self.lags.iter().zip(factors).fold(self.lags[factors.len()].clone(), |sum, (lag, &factor)| sum + lag * factor)
    }
}

impl Search<'_> {
    /// An alignment for each loop of the perfect nest at `nest`, up to the first that has none.
    pub(super) fn alignments(&self, plan: &Plan, nest: Spot) -> Result<Vec<Alignment>> {
        let length = plan.order().chain(plan.id(nest)).len();
        let mut edges = self.edges(plan, nest, length)?;
        let mut alignments = Vec::new();
        for level in 0..length {
            let Some(alignment) = align(&edges, level)? else { break };
            let shift = |statement| alignment.shifts.get(&statement).copied().unwrap_or(0);
            for edge in &mut edges {
                let lag = edge.skewed_lag(&alignment.factors);
                edge.lags[level] = lag + shift(edge.statements.1) - shift(edge.statements.0);
            }
            alignments.push(alignment);
        }
        Ok(alignments)
    }

    /// The dependences inside the nest that no loop around it carries.
    fn edges(&self, plan: &Plan, nest: Spot, length: usize) -> Result<Vec<Edge>> {
        let (order, id) = (plan.order(), plan.id(nest));
        let mut edges = Vec::new();
        for &dependence in &self.dependences {
            for (places, pairs) in order.locate(dependence)? {
                if [places.0, places.1].iter().all(|&place| order.places[place].loops.contains(&id)) {
                    let mut lags = Vec::from_iter((0..nest.depth + length).map(|at| order.lag(&pairs, places, at)));
                    let pairs = pairs.constrain(&Vec::from_iter(lags.drain(..nest.depth).map(Constraint::zero)))?;
                    edges.push(Edge { statements: (dependence.source, dependence.sink), pairs, lags });
                }
            }
        }
        edges.retain(|edge| !edge.pairs.is_empty());
        Ok(edges)
    }
}

/// Distances in the outer loops are not negative, so a larger factor never hurts: each is lowered in turn.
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

/// The least shifts that leave no distance negative once the loop is skewed by `factors`.
fn retime(edges: &[Edge], factors: Vec<i64>) -> Result<Option<Alignment>> {
    let mut least = BTreeMap::new();
    for edge in edges {
        let (source, sink) = edge.statements;
        match edge.pairs.wrap().minimum(&edge.skewed_lag(&factors))?.finite().and_then(|lag| lag.to_i64()) {
            Some(lag) if lag >= 0 || (source != sink && lag > -(1 << 16)) => {
                least.insert(edge.statements, least.get(&edge.statements).map_or(lag, |&known| lag.min(known)));
            }
            _ => return Ok(None),
        }
    }
    let mut shifts = BTreeMap::new();
    for _ in 0..=least.len() {
        let mut is_settled = true;
        for (&(source, sink), lag) in least.iter() {
            let needed = shifts.get(&source).unwrap_or(&0) - lag;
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
