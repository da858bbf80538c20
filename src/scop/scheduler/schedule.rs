//! What the scheduler finds, and the record of how it went.

use std::collections::BTreeMap;

use presburger::Aff;
use serde::{Deserialize, Serialize};

use super::graph::{Edge, Generator};
use crate::scop::StmtId;
use crate::scop::kernel::dot;

/// An affine function of a statement's iterators.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    pub coefficients: Vec<i64>,
    pub shift: i64,
}

/// One loop: for each statement inside it, the iteration in which an instance runs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hyperplane(pub BTreeMap<StmtId, Row>);

pub(crate) enum Node {
    Band(Band, Box<Node>),
    Sequence(Vec<Node>),
    /// A statement whose instances the loops around it tell apart.
    Statement(StmtId),
    /// Statements that run in the order of the source.
    AsWritten(Vec<StmtId>),
}

/// Loops that can be tiled together.
pub(crate) struct Band {
    pub loops: Vec<Hyperplane>,
    /// The dependences among its statements that no outer band satisfies.
    pub edges: Vec<Edge>,
    /// If the tiles are diamonds, the hyperplane that bounds them in the place of the first loop. The first loop is
    /// then the sum of this and the second.
    pub diamond: Option<Hyperplane>,
}

pub(crate) enum Decision {
    /// `position` counts within the band. The `edges` were open when the band began, and `open` is what is left of them.
    Hyperplane {
        found: Hyperplane,
        method: Method,
        position: usize,
        edges: Vec<Edge>,
        open: Vec<Edge>,
    },
    /// The `parts` run one after another, which satisfies the `edges` between them.
    Cut {
        parts: Vec<Vec<StmtId>>,
        reasons: Vec<CutReason>,
        edges: Vec<Edge>,
    },
    AsWritten(Vec<StmtId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Method {
    /// The dependences are as short as they can be.
    Pluto,
    /// As many dependences are satisfied as can be.
    Feautrier,
    /// The mirror image of the band's second hyperplane.
    Diamond,
}

/// Why two neighbouring parts of a program do not share a loop.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum CutReason {
    /// The loops around them leave no other instances to order.
    NoLoopsLeft,
    /// The user has asked for no fusion.
    Asked,
    DifferentDepths,
    NoSharedArray,
    NoCommonHyperplane,
    ShallowerBand,
    LostParallelism,
    TooManyStatements,
    /// One of them has a loop that only data end.
    EndsOnData,
}

impl Row {
    pub fn aff(&self) -> Aff {
        let terms = self.coefficients.iter().enumerate();
        terms.fold(Aff::constant(self.shift), |sum, (dim, &factor)| sum + Aff::dim(dim) * factor)
    }
}

impl Hyperplane {
    /// Returns the sink's iteration minus the source's at one generator of `edge`, times its denominator.
    pub fn distance(&self, edge: &Edge, at: &Generator) -> i64 {
        let (source, sink) = (&self.0[&edge.source], &self.0[&edge.sink]);
        dot(&sink.coefficients, &at.sink) - dot(&source.coefficients, &at.source)
            + (sink.shift - source.shift) * at.denominator
    }

    /// Tells whether both ends of every pair run in the same iteration.
    pub fn is_parallel(&self, edges: &[Edge]) -> bool {
        edges.iter().all(|edge| edge.generators.iter().all(|at| self.distance(edge, at) == 0))
    }

    pub fn is_skewed(&self) -> bool {
        self.0.values().any(|row| row.coefficients.iter().filter(|&&it| it != 0).count() > 1)
    }

    /// Returns the pairs of `edge` that this valid hyperplane does not satisfy, if there are any. They form a face of the
    /// edge's polyhedron, which those of its generators span that lie in it.
    pub fn unsatisfied(&self, edge: &Edge) -> Option<Edge> {
        let generators = Vec::from_iter(edge.generators.iter().filter(|at| self.distance(edge, at) == 0).cloned());
        generators.iter().any(|at| at.denominator > 0).then_some(Edge { generators, ..*edge })
    }

    /// Returns `factor` times this plus `other`.
    pub(super) fn scaled_plus(&self, factor: i64, other: &Hyperplane) -> Hyperplane {
        let combined = |(own, other): (&Row, &Row)| Row {
            coefficients: own.coefficients.iter().zip(&other.coefficients).map(|(a, b)| factor * a + b).collect(),
            shift: factor * own.shift + other.shift,
        };
        Hyperplane(self.0.keys().copied().zip(self.0.values().zip(other.0.values()).map(combined)).collect())
    }
}

impl Node {
    /// Returns the statements in the order of their leaves.
    pub fn statements(&self) -> Vec<StmtId> {
        match self {
            Node::Band(_, body) => body.statements(),
            Node::Sequence(parts) => parts.iter().flat_map(Node::statements).collect(),
            Node::Statement(statement) => vec![*statement],
            Node::AsWritten(statements) => statements.clone(),
        }
    }
}
