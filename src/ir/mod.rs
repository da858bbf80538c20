//! The loop IR: loops, conditions and assignments in a form that belongs to no source language.
//!
//! A front end resolves names, works out types and says what it knows of library functions. What it cannot express
//! becomes [`ExprKind::Opaque`]. From a [`Program`], `scop::extract` derives the polyhedral model of each loop nest, and
//! [`graph`] the control-flow graph of each function.

pub(crate) mod constant;
mod expression;
pub(crate) mod graph;
mod instructions;
mod operations;
mod program;
mod routine;
mod statement;
mod tree;
mod types;
mod typing;

pub(crate) use crate::operator::{Binary, Precedence, Unary};
pub(crate) use program::{Field, Function, Program, Record, Storage, Variable};
pub(crate) use routine::{Builtin, Math, Routine};
pub(crate) use tree::{
    Accessor, Base, Declaration, Expr, ExprKind, IntegerType, Jump, Label, Layer, Loop, LoopKind, Quoted, Simple,
    SourceLoopId, Stmt, StmtKind, Type, VarId,
};
pub(crate) use types::Scalar;
