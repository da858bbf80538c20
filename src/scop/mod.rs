//! The polyhedral model of a program, and the analyses and transformations that work on it.
//!
//! A *scop* (static control part) is a region of code whose loop bounds, conditions and subscripts are affine in the
//! enclosing loops' iterators and in some parameters. One execution of a statement is an *instance*. The model has
//! three parts: the set of instances of each statement, the array elements that each instance accesses, and a schedule
//! tree that puts the instances in order.
//!
//! Start with [`Scop`] and [`Tree`]. Then [`deps`] finds the dependences, [`steps`] transforms the schedule and checks
//! the result, [`scheduler`] and [`locality`] find a good one, [`codegen`] turns a schedule back into C, and [`run`] and [`cache`] execute it at given parameter
//! values.

mod body;
pub(crate) mod cache;
pub(crate) mod codegen;
mod components;
pub(crate) mod deps;
mod derived;
mod ends;
pub(crate) mod extract;
mod fitting;
mod flat;
pub(crate) mod frame;
mod ids;
mod kernel;
pub(crate) mod locality;
pub(crate) mod loop_bounds;
mod loop_names;
pub(crate) mod memory;
mod model;
mod overruns;
mod parameters;
pub(crate) mod run;
pub(crate) mod scheduler;
pub(crate) mod steps;
pub(crate) mod symbolic;
#[cfg(test)]
mod time_vectors;
mod tree;

pub(crate) use body::{AsWritten, Body, Node, NodeId};
pub(crate) use derived::{Derived, Formula};
pub(crate) use ends::Ends;
pub(crate) use flat::{FlatSchedule, Loop, Place, Wanted};
pub(crate) use ids::{ArrayId, LoopId, PlaceId, RefId, StmtId};
pub(crate) use model::{
    Access, AccessKnowledge, Array, Direction, FedRead, Independence, Indirection, Level, LoopTest, Proviso, Role,
    Scop, Statement,
};
pub(crate) use overruns::OverrunExample;
pub(crate) use parameters::BrokenCondition;
pub(crate) use tree::{Band, Form, Kind, LoopIds, Member, Tree};
