//! Executes a scop at given parameter values, one step at a time.
//!
//! Each instance has a *key*, and the steps are the keys in lexicographic order. A key is the instance's time, followed
//! by its statement and its iterators to settle ties. The number of a step is then the number of smaller keys, which is
//! found by counting and without listing them. So one can jump to any step of a run with a billion instances.
//!
//! In a parallel run the key is only the time, with zero for each parallel loop. If `i` is parallel in a nest over `i`
//! and `j`, then `S[i, j]` has the key `(0, j)`, and one step holds the instances with the same `j`.

mod execution;
#[cfg(test)]
mod tests;
mod timetable;

pub(crate) use execution::{Instances, Moment, Run};
pub(crate) use timetable::Timetable;
