//! A control-flow graph, its dominators and its loops. Knows nothing of DOT or of pixels.

mod adjacency;
mod analysis;
mod cfg;
mod dominators;
mod grouping;
mod loops;
mod search;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use adjacency::Adjacency;
pub(crate) use analysis::Analysis;
pub(crate) use cfg::{Block, BlockIndex, Cfg, Edge, EdgeKind};
use dominators::Dominators;
pub(crate) use grouping::{Group, Grouping};
pub(crate) use loops::LoopForest;
use search::Search;
