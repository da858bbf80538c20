//! Polyhedral programs: statements, accesses and schedule trees, and what can be proved or made of them.

mod body;
mod bounds;
pub(crate) mod cache;
pub(crate) mod codegen;
pub(crate) mod deps;
pub(crate) mod memory;
mod model;
mod parameters;
pub(crate) mod run;
pub(crate) mod steps;
mod tree;

pub(crate) use body::{Binary, Body, Node, NodeId, Precedence, Unary};
pub(crate) use model::{Access, AccessKnowledge, Array, Direction, Independence, Level, Role, Scop, Statement};
pub(crate) use tree::{Band, Kind, Member, Tree};
