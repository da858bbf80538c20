//! The dependence cone of an instance: everything that it needs, and everything that needs it.
//!
//! The transitive closure of an affine relation is not affine in general. So the cone is found at the parameter values
//! in use, by a breadth-first search of the graph whose nodes are instances and whose edges are the pairs of the
//! [`relations`]. In `for (i = 1; i < 6; i++) S: A[i] = A[i-1];`, the instance S(3) needs S(2) and then S(1), and it is
//! needed by S(4) and then S(5).

use std::rc::Rc;

use index_vec::IndexVec;
use presburger::Int;
use rustc_hash::FxHashSet;

use super::relations::{Relation, Side, relations};
use super::schedule::scheduled_scop;
use crate::budget::{self, PROOF};
use crate::scop::StmtId;
use crate::scop::deps::DependenceKind;
use crate::session::{Result, Session};

/// Up to this many pairs are listed in advance. In a larger graph, the search solves for each instance's neighbours.
const MOST_LISTED: usize = 300_000;
/// Solving is slow, so such a search stops once it has reached this many instances.
const MOST_SOLVED: usize = 3_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StatementInstance {
    pub statement: StmtId,
    /// The values of the statement's iterators.
    pub point: Vec<i64>,
}

pub(crate) struct Cone {
    pub needs: Reached,
    pub needed_by: Reached,
}

pub(crate) struct Reached {
    /// The nearest come first. The instance at which the search started is not among them.
    pub instances: Vec<StatementInstance>,
    /// The search stopped early, so there may be more.
    pub is_cut_short: bool,
}

/// Returns the cone of `apex`, following any chain of dependences of the given kinds.
pub(crate) fn cone(session: &Session, kinds: &[DependenceKind], apex: &StatementInstance) -> Result<Cone> {
    let graph = graph(session, kinds)?;
    Ok(budget::within(PROOF, || Cone {
        needs: graph.search(apex, Side::Sink),
        needed_by: graph.search(apex, Side::Source),
    }))
}

fn graph(session: &Session, kinds: &[DependenceKind]) -> Result<Rc<Graph>> {
    session.cached(PROOF, kinds.to_vec(), |session, kinds| {
        let depths = scheduled_scop(session)?.statements.iter().map(|statement| statement.domain.dims()).collect();
        Ok(Graph::new(&relations(session, kinds)?, &depths, MOST_LISTED)?)
    })
}

struct Graph {
    edges: Vec<Edges>,
}

/// The pairs of one relation.
struct Edges {
    relation: Relation,
    /// The number of the source's iterators, after which the sink's begin in each pair.
    source_depth: usize,
    table: Option<Table>,
}

/// A relation's pairs, listed so that those with a given end can be found by binary search.
struct Table {
    /// The coordinates of all pairs, one pair after another.
    values: Vec<i64>,
    /// The numbers of the pairs, sorted by their sources.
    by_source: Vec<u32>,
    by_sink: Vec<u32>,
}

impl Graph {
    fn new(relations: &[Relation], depths: &IndexVec<StmtId, usize>, most_listed: usize) -> presburger::Result<Graph> {
        let (mut edges, mut pairs) = (Vec::new(), 0.0);
        for relation in relations {
            pairs += relation.pairs.count()?.to_f64();
            edges.push(Edges { relation: relation.clone(), source_depth: depths[relation.source], table: None });
        }
        if pairs <= most_listed as f64 {
            for edges in &mut edges {
                edges.table = Some(edges.list()?);
            }
        }
        Ok(Graph { edges })
    }

    /// Searches along the pairs that have the current instance at `side`.
    fn search(&self, start: &StatementInstance, side: Side) -> Reached {
        let is_listed = self.edges.iter().all(|edges| edges.table.is_some());
        let (mut queue, mut seen) = (vec![start.clone()], FxHashSet::from_iter([start.clone()]));
        let mut visited = 0;
        while visited < queue.len() && (is_listed || queue.len() <= MOST_SOLVED) {
            let Ok(neighbours) = self.neighbours(&queue[visited], side) else { break };
            queue.extend(neighbours.into_iter().filter(|instance| seen.insert(instance.clone())));
            visited += 1;
        }
        Reached { is_cut_short: visited < queue.len(), instances: queue.split_off(1) }
    }

    fn neighbours(&self, instance: &StatementInstance, side: Side) -> presburger::Result<Vec<StatementInstance>> {
        let mut neighbours = Vec::new();
        for edges in self.edges.iter().filter(|edges| edges.relation.statement_at(side) == instance.statement) {
            let statement = edges.relation.statement_at(side.opposite());
            let points = edges.other_ends(&instance.point, side)?;
            neighbours.extend(points.into_iter().map(|point| StatementInstance { statement, point }));
        }
        Ok(neighbours)
    }
}

impl Edges {
    fn list(&self) -> presburger::Result<Table> {
        // A scan is in lexicographic order, so it yields the pairs sorted by source.
        let (mut scan, mut values, mut by_source) = (self.relation.pairs.scan()?, Vec::new(), Vec::new());
        while let Some(pair) = scan.next_i64()? {
            values.extend_from_slice(pair);
            by_source.push(by_source.len() as u32);
        }
        let mut by_sink = by_source.clone();
        by_sink.sort_by_key(|&number| self.end(self.pair(&values, number), Side::Sink));
        Ok(Table { values, by_source, by_sink })
    }

    fn pair<'a>(&self, values: &'a [i64], number: u32) -> &'a [i64] {
        let width = self.relation.pairs.dims();
        &values[number as usize * width..][..width]
    }

    fn end<'a>(&self, pair: &'a [i64], side: Side) -> &'a [i64] {
        match side {
            Side::Source => &pair[..self.source_depth],
            Side::Sink => &pair[self.source_depth..],
        }
    }

    /// Returns the other ends of the pairs that have `point` at `side`. Without a table it may return only some, but
    /// then they are enough to cut the search short.
    fn other_ends(&self, point: &[i64], side: Side) -> presburger::Result<Vec<Vec<i64>>> {
        let other_end = |pair: &[i64]| self.end(pair, side.opposite()).to_vec();
        let Some(Table { values, by_source, by_sink }) = &self.table else {
            let first_dim = if side == Side::Source { 0 } else { self.source_depth };
            let mut pairs = self.relation.pairs.clone();
            for (dim, &value) in (first_dim..).zip(point) {
                pairs = pairs.fix(dim, &Int::from(value))?;
            }
            return Ok(pairs.points_i64(MOST_SOLVED + 1)?.iter().map(|pair| other_end(pair)).collect());
        };
        let sorted = if side == Side::Source { by_source } else { by_sink };
        let first = sorted.partition_point(|&number| self.end(self.pair(values, number), side) < point);
        let pairs = sorted[first..].iter().map(|&number| self.pair(values, number));
        Ok(pairs.take_while(|pair| self.end(pair, side) == point).map(other_end).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::analysis::relations::RelationKind;

    #[test]
    fn listing_and_solving_both_find_the_transitive_closure() {
        let statement = StmtId::new(0);
        let pairs = "{ [i, j] : 1 <= i <= 20 and j <= 40 and (j = 2i or j = 3i) }".parse().unwrap();
        let relation =
            Relation { kind: RelationKind::Map, source: statement, sink: statement, array: None, pairs, may: false };
        for most_listed in [0, MOST_LISTED] {
            let graph = Graph::new(std::slice::from_ref(&relation), &IndexVec::from_vec(vec![1]), most_listed).unwrap();
            assert_eq!(graph.edges[0].table.is_some(), most_listed > 0);
            let reached = |side| {
                let reached = graph.search(&StatementInstance { statement, point: vec![6] }, side);
                assert!(!reached.is_cut_short);
                BTreeSet::from_iter(reached.instances.iter().map(|instance| instance.point[0]))
            };
            assert_eq!(reached(Side::Sink), [1, 2, 3].into());
            assert_eq!(reached(Side::Source), [12, 18, 24, 36].into());
        }
    }
}
