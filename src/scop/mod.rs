//! Polyhedral programs: statements, accesses and schedule trees, and what can be proved or made of them.

mod body;
mod bounds;
pub(crate) mod cache;
pub(crate) mod codegen;
pub(crate) mod deps;
mod flat;
mod ids;
pub(crate) mod memory;
mod model;
mod parameters;
pub(crate) mod run;
pub(crate) mod steps;
mod tree;

pub(crate) use body::{Binary, Body, Node, NodeId, Precedence, Unary};
pub(crate) use bounds::OverrunExample;
pub(crate) use flat::{FlatSchedule, Loop, Place};
pub(crate) use ids::{ArrayId, LoopId, PlaceId, RefId, StmtId};
pub(crate) use model::{Access, AccessKnowledge, Array, Direction, Independence, Level, Role, Scop, Statement};
pub(crate) use parameters::BrokenCondition;
pub(crate) use tree::{Band, Kind, LoopIds, Member, Tree};
