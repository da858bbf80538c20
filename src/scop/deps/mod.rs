//! Dependence analysis: which instances must run before which, for all parameter values.
//!
//! [`Dependences`] holds the memory-based dependences of a schedule. The other files add methods to it that derive
//! value-based flow, distance vectors, verdicts on loops, tileable bands and concrete examples from these.

mod analysis;
mod dependence;
mod distance;
mod expansion;
mod factored;
mod flow;
mod inherited;
mod live_out;
mod pair;
mod privatisation;
mod reduction;
mod references;
mod system;
mod tiling;
mod vector;
mod verdict;

pub(crate) use analysis::Dependences;
pub(crate) use dependence::{Dependence, DependenceKind, LocatedPairs, distinct};
pub(crate) use distance::Distance;
pub(crate) use expansion::{ArrayExpansion, LastWrites};
pub(crate) use factored::Factored;
pub(crate) use pair::{Instance, Pair, Shown};
pub(crate) use reduction::ReductionOperator;
pub(crate) use system::{Refutation, System};
pub(crate) use tiling::{Nest, perfect_nests};
pub(crate) use verdict::{Obstacles, Parallelism, Verdict};
