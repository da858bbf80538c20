//! A control-flow graph, its dominators and its loops. Knows nothing of DOT or of pixels.

mod adjacency;
mod analysis;
mod dominators;
mod graph;
mod grouping;
mod loops;
mod search;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use adjacency::Adjacency;
pub(crate) use analysis::Analysis;
use dominators::Dominators;
pub(crate) use graph::{Block, BlockIndex, Cfg, Edge, EdgeKind};
use search::Search;

pub(crate) use grouping::{Group, Grouping};
pub(crate) use loops::LoopForest;
