//! Control-flow graphs and the facts that follow from their edges: dominators, loops and control dependences.
//!
//! Readers build a [`Cfg`] and [`CfgAnalysis`] answers questions about it. Nothing here knows about file formats or
//! pictures. No algorithm is recursive, so a graph of any depth can be analysed on a small stack.

mod adjacency;
mod analysis;
mod builder;
mod depth_first;
mod dominators;
mod graph;
mod loops;
mod outline;
mod relations;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod text;

pub(crate) use adjacency::Adjacency;
pub(crate) use analysis::{CfgAnalysis, CfgSummary, LoopKind, Reachability};
pub(crate) use builder::{Builder, PendingEdges};
pub(crate) use graph::{Block, BlockId, Cfg, Edge, EdgeId, EdgeKind, Instruction};
pub(crate) use loops::{CfgLoopId, LoopForest};
pub(crate) use outline::{CfgOutlineRow, OutlineKind, outline};
pub(crate) use relations::{BlockNote, BlockRelation, BlockRelations, ListedBlock};
