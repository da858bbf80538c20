//! Extracts the polyhedral model from the loop IR, after Verdoolaege and Grosser, "Polyhedral Extraction Tool" (IMPACT
//! 2012).
//!
//! The extractor walks the statements in order, and keeps the set of loop iterations that reach the current point. A
//! loop adds a dimension to that set, an affine condition constrains it, and an assignment becomes a statement with the
//! set as its domain:
//!
//! ```text
//! for (i = 0; i < n; i++)      { [i] : 0 <= i < n }
//!   if (i >= 2)                { [i] : 2 <= i < n }
//!     A[i] = A[i - 2];         S_0[i] writes A[i] and reads A[i - 2]
//! ```
//!
//! An expression is called exact if it is a piecewise quasi-affine function of the loop counters and the parameters,
//! and inexact otherwise. An inexact condition such as `A[i] > 0` cannot constrain the set. It becomes a guard on each
//! statement under it instead, as in Benabderrahmane et al., "The Polyhedral Model Is More Widely Applicable Than You
//! Think" (CC 2010).
//!
//! `whole_program` finds aliases and the effects of calls, `regions` chooses the statements of each scop, and `usage`
//! classifies their variables. `normalise` first rewrites pointers and `switch` statements. `nonaffine` deals with products
//! of variables, and `framing` with what generated code needs to take a region's place.
//! `extractor` holds the state of the walk, whose methods are spread by topic over `control`, `loops`, `statements`,
//! `effects`, `evaluate` and their neighbours.

mod aliases;
mod arguments;
mod arrays;
mod assigned;
mod calls;
mod control;
mod counters;
mod delinearise;
mod effects;
mod evaluate;
mod extents;
mod extractor;
mod facts;
mod fault;
mod final_values;
mod framing;
mod increments;
mod inductions;
mod integers;
mod liveness;
mod loops;
mod lvalue;
mod names;
mod nonaffine;
mod normalise;
mod opaque;
mod parameters;
mod pointers;
mod polynomial;
mod regions;
mod request;
mod schedule;
mod shapes;
mod state;
mod statements;
mod subscripts;
mod switches;
mod usage;
mod value;
mod variables;
mod whole_program;

pub(crate) use extractor::Excerpt;
pub(crate) use regions::{Regions, Site, scops};
pub(crate) use request::{Reach, Request};
