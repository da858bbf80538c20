//! Control-flow graphs and the facts about them: dominators, loops, data flow, SSA form, and how two graphs differ.
//!
//! Readers build a [`Cfg`] and [`CfgAnalysis`] answers questions about it. Nothing here knows about file formats or
//! pictures. No algorithm is recursive, so a graph of any depth can be analysed on a small stack.

mod adjacency;
mod analysis;
mod builder;
pub(crate) mod code;
pub(crate) mod comparison;
pub(crate) mod dataflow;
mod depth_first;
mod dominators;
mod graph;
mod ids;
mod loops;
mod outline;
mod paths;
mod relations;
pub(crate) mod ssa;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod text;

pub(crate) use adjacency::Adjacency;
pub(crate) use analysis::{CfgAnalysis, CfgSummary, LoopKind, Reachability};
pub(crate) use builder::{Builder, PendingEdges};
pub(crate) use graph::{Block, Cfg, Edge, EdgeKind, Instruction, InstructionSet};
pub(crate) use ids::{BlockId, EdgeId};
pub(crate) use loops::{CfgLoopId, LoopForest};
pub(crate) use outline::{CfgOutlineRow, OutlineKind, outline};
pub(crate) use relations::{BlockNote, BlockRelation, BlockRelations, ListedBlock};
