//! What the caller tells the code generator besides the schedule.

use std::collections::BTreeMap;

use crate::scop::deps::{ArrayExpansion, LastWrites, ReductionOperator};
use crate::scop::{ArrayId, LoopId};

/// What the dependences say about the loops and variables. With the default advice the code is sequential.
#[derive(Default)]
pub(crate) struct Advice {
    pub loops: BTreeMap<LoopId, LoopAdvice>,
    /// The variables that must become arrays of copies.
    pub expansions: Vec<ArrayExpansion>,
    /// The scalars that would be left with another value than in the source.
    pub last_writes: Vec<LastWrites>,
    pub guards: Guards,
}

/// What becomes of the guards in innermost loops.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Guards {
    /// Each statement is written once.
    #[default]
    Kept,
    /// Loops are cut into pieces without guards, and those that the schedule unrolls are unrolled.
    Separated,
}

#[derive(Default)]
pub(crate) struct LoopAdvice {
    /// Whether the iterations may run at once, given their own copies of the variables below.
    pub is_parallel: bool,
    /// The variables that can be declared inside the loop, because no value of theirs enters or leaves an iteration.
    pub local: Vec<ArrayId>,
    /// The variables that OpenMP has to privatise.
    pub private: Vec<ArrayId>,
    /// Those of `private` that are used after the loop.
    pub last_private: Vec<ArrayId>,
    /// The variables that the iterations accumulate into.
    pub reductions: Vec<(ArrayId, ReductionOperator)>,
}

/// The wording of the comments that mark where generated code is incomplete.
pub(crate) struct Remarks {
    /// Follows a statement that runs under a condition on data which the input does not spell out.
    pub depends_on_data: &'static str,
    /// Stands in for the condition of a loop that only data can end.
    pub ends_on_data: &'static str,
    /// Stands above code that replaces text with an `#if` in it.
    pub one_configuration: &'static str,
}
