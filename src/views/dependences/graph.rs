//! The data of the dependence graph.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::scene::target::{AccessName, Target};
use crate::scop::deps::DependenceKind;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Graph {
    /// In the order of the schedule. Loops and edges refer to nodes by their position here.
    pub nodes: Vec<Node>,
    /// In preorder.
    pub loops: Vec<LoopFrame>,
    pub edges: Vec<Edge>,
    /// The kinds that are shown, whether or not they have edges.
    pub kinds: Vec<DependenceKind>,
    pub notes: Vec<String>,
}

/// A statement, or a run of statements outside all loops.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Node {
    pub name: String,
    pub text: String,
    pub statements: Vec<String>,
    /// A run has none.
    pub series: Option<u16>,
    /// The number of loops around it.
    pub depth: usize,
    /// Nodes have the same number if each can be reached from the other. One that lies on no cycle has none.
    pub cycle: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LoopFrame {
    pub name: String,
    pub depth: usize,
    pub nodes: RangeInclusive<usize>,
    pub target: Target,
}

/// All the dependences of one kind that lead from one node to another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub source: usize,
    pub sink: usize,
    pub kind: DependenceKind,
    pub labels: Vec<Label>,
}

/// The dependences of an edge that have one level and the same vectors.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Label {
    /// Such as `true A (0, 1) level 2`.
    pub text: String,
    pub level: Option<usize>,
    pub accesses: Vec<[AccessName; 2]>,
    /// A line for each pair of accesses.
    pub tooltip: String,
}

impl Node {
    pub fn target(&self) -> Target {
        Target::Statement { name: self.statements[0].clone() }
    }
}
