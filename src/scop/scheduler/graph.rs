//! The dependences as the scheduler sees them: each is a polyhedron of pairs, given by its vertices and rays.

use std::rc::Rc;

use itertools::Itertools;
use presburger::{Error, Int, Result};

use crate::scop::deps::Dependence;
use crate::scop::{ArrayId, StmtId};

/// With coordinates up to this size, no distance along a hyperplane overflows.
const LARGEST_COORDINATE: i64 = 1 << 44;

#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub source: StmtId,
    pub sink: StmtId,
    pub array: ArrayId,
    /// It is the reverse of a dependence, and only keeps the two ends in the same iteration for as long as that can be done.
    pub is_tie: bool,
    pub generators: Vec<Rc<Generator>>,
}

/// A vertex or a ray of a polyhedron of pairs.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Generator {
    pub source: Vec<i64>,
    pub sink: Vec<i64>,
    /// It is zero for a ray.
    pub denominator: i64,
    /// How large the parameters are, in all. Hyperplanes do not involve them, so only the bound on distances needs this.
    pub size: i64,
}

impl Edge {
    /// Returns an edge for each polyhedron of the dependence.
    pub fn of(dependence: &Dependence) -> Result<Vec<Edge>> {
        let &Dependence { source, sink, array, ref pairs, .. } = dependence;
        let (parameters, inputs) = (pairs.parameters().len(), pairs.input().dims());
        let small = |value: &Int| value.to_i64().filter(|it| it.abs() < LARGEST_COORDINATE).ok_or(Error::Overflow);
        let converted = |found: &presburger::Generator| {
            let coordinates: Vec<i64> = found.coordinates.iter().map(small).try_collect()?;
            let (sizes, ends) = coordinates.split_at(parameters);
            let denominator = small(&found.denominator)?;
            // A loop without an end has rays along which no parameter grows.
            let size = sizes.iter().map(|it| it.abs()).sum::<i64>().max((denominator == 0).into());
            Ok(Generator { source: ends[..inputs].to_vec(), sink: ends[inputs..].to_vec(), denominator, size })
        };
        let moves = |at: &Generator| at.denominator > 0 || at.source.iter().chain(&at.sink).any(|&entry| entry != 0);
        let edge = |all: &Vec<presburger::Generator>| {
            let generators: Vec<_> =
                all.iter().map(converted).filter_ok(moves).map_ok(Rc::new).collect::<Result<_>>()?;
            Ok(Edge { source, sink, array, is_tie: false, generators })
        };
        pairs.wrap().generators()?.iter().map(edge).collect()
    }

    pub fn tie(&self) -> Edge {
        let swapped =
            |at: &Rc<Generator>| Rc::new(Generator { source: at.sink.clone(), sink: at.source.clone(), ..**at });
        let generators = self.generators.iter().map(swapped).collect();
        Edge { source: self.sink, sink: self.source, is_tie: true, generators, ..*self }
    }

    /// Returns a tie without pairs, which only puts its ends into one component.
    pub fn bond((source, sink): (StmtId, StmtId)) -> Edge {
        Edge { source, sink, array: ArrayId::new(0), is_tie: true, generators: Vec::new() }
    }

    pub fn ends(&self) -> (StmtId, StmtId) {
        (self.source, self.sink)
    }

    pub fn is_among(&self, statements: &[StmtId]) -> bool {
        statements.contains(&self.source) && statements.contains(&self.sink)
    }
}
