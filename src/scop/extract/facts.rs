//! The facts that extraction discovers too late to use in the same pass.
//!
//! In `for (i = 0; i < n; i++) { A[i] = 0; if (i == 5) break; }`, the statement `A[i] = 0` already has its domain when
//! the `break` is reached. The pass records that the iterations after 5 are cut off, and the region is extracted again
//! with that knowledge. This repeats until a fixed point is reached, when a pass finds no new fact.

use indexmap::{IndexMap, IndexSet};
use presburger::Set;

use super::delinearise::Shape;
use super::lvalue::MemberPath;
use crate::ir::{SourceLoopId, VarId};
use crate::scop::Derived;
use crate::source::Span;

/// The facts found by earlier passes over a region.
#[derive(Default)]
pub(super) struct Facts<'a> {
    /// The loops with a `break` under a condition on data, each with the span of that condition.
    pub data_dependent_breaks: IndexMap<SourceLoopId, Span>,
    /// The loops with a `continue` under a condition on data, each with the span of that condition.
    pub data_dependent_continues: IndexMap<SourceLoopId, Span>,
    /// For each loop with a `break` under an exact condition, the iterations that come after the `break` and so never
    /// run.
    pub cut_off_by_break: IndexMap<SourceLoopId, Set>,
    /// The counters that are read where their value is unknown. They must be stored like ordinary variables, so their
    /// loops cannot become dimensions.
    pub counters_in_memory: IndexSet<VarId>,
    /// The induction variables that are no loop's counter. Like counters, they are replaced by their formulas.
    pub second_counters: IndexSet<VarId>,
    /// The counters that also get statements which store them, since their final values have no formula.
    pub stored_counters: IndexSet<VarId>,
    /// The derived parameters, each with the first expression that needs it.
    pub derived: Vec<(Derived, Span)>,
    /// The variables that are replaced by their one known value, because a parameter would not be affine where they are
    /// used: as a stride, a factor or a divisor.
    pub constants: IndexMap<VarId, i64>,
    /// The conditions that need a flag only because a type may be a real number, or a pointer may lead to what they read.
    pub doubtful_conditions: IndexSet<Span>,
    /// The shapes of the arrays with flat subscripts. They are looked for once, when all other facts are known.
    pub shapes: Option<IndexMap<MemberPath<'a>, Shape>>,
}
