//! Runs a program on symbols instead of numbers, so that two programs can be compared for all data at once.
//!
//! The parameters have values, so every bound and subscript is a number. Only the contents of memory stay symbolic. After
//! `for (i = 1; i < 3; i++) A[i] += A[i - 1];` the element `A[2]` holds the term `A[2] + (A[1] + A[0])`, whose leaves are
//! the initial values. Two programs compute the same if each element ends with the same term in both.

mod machine;
mod terms;

pub(crate) use machine::{Machine, Obstacle};
pub(crate) use terms::{Element, Term, TermId, Terms};
