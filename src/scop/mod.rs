//! Polyhedral programs: statements, accesses and schedule trees, and what can be proved or made of them.

mod body;
mod bounds;
pub(crate) mod codegen;
mod model;
mod parameters;
mod tree;

pub(crate) use body::{Binary, Body, Node, NodeId, Precedence, Unary};
pub(crate) use model::{Access, AccessKnowledge, Array, Direction, Independence, Level, Role, Scop, Statement};
pub(crate) use tree::{Band, Kind, Member, Placement, Tree, padded};
