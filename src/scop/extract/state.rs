//! What the extractor tracks about the current point of the program: the enclosing guards and loops, the values of
//! variables, and possible overflows.

use indexmap::IndexMap;
use presburger::{Aff, Map, Set};

use super::polynomial::Polynomial;
use super::value::Value;
use crate::ir::{Expr, SourceLoopId, VarId};
use crate::scop::StmtId;
use crate::source::Span;

/// A condition on data that encloses the current point. Each statement under it is wrapped in a test of it
/// (if-conversion).
#[derive(Clone, Copy)]
pub(super) struct Guard<'a> {
    pub test: GuardTest<'a>,
    pub is_negated: bool,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) enum GuardTest<'a> {
    /// The condition itself is evaluated again by each statement. This is right only if none of them changes its value.
    Condition(&'a Expr),
    /// The outcome was stored in a generated flag variable, given by its index among the scop's arrays.
    Flag(usize),
}

impl Guard<'_> {
    pub fn is_flag(&self, flag: Option<usize>) -> bool {
        matches!(self.test, GuardTest::Flag(tested) if Some(tested) == flag)
    }
}

/// A loop that encloses the current point.
pub(super) struct OpenLoop {
    pub id: SourceLoopId,
    /// The number of guards that are outside the loop.
    pub outer_guards: usize,
    /// The number of guards after those that stay false once they have failed, and so can end the loop.
    pub ending_guards: usize,
    /// 1 if the loop counts up, and -1 if it counts down.
    pub direction: i64,
    /// The flag variable that a `break` clears, if the loop can end on a condition on data.
    pub running: Option<usize>,
    /// The flag variable that a `continue` clears, if the loop has one under a condition on data.
    pub proceeding: Option<usize>,
    /// The iterations that reach a `break` under exact conditions.
    pub breaking: Set,
}

/// What is known about a variable's value at the current point.
#[derive(Clone)]
pub(super) enum VariableState {
    /// The value is known only at run time, so using it is a read of memory.
    InMemory,
    /// The value is an exact function of the enclosing counters and the parameters.
    Known(Value),
    /// Like `Known`, but statements keep reading the variable, since its formula would be harder to read or less general.
    Computed(Value),
    /// The value is known as a polynomial that is not affine, which is of use in flat subscripts.
    Polynomial(Polynomial),
    /// The variable has this value after a loop, provided that `trip_count` is not negative.
    Advanced { value: Polynomial, trip_count: Aff, header: Span },
    /// The variable is the counter of a loop that has ended. Its value is the first of `failures`, the values for which
    /// the loop stops, in the direction of counting. It is computed only if it is used.
    Ended { failures: Set, upward: bool },
    /// The variable is a counter whose value is unknown. It cannot be read from memory either, because updates of
    /// counters do not become statements.
    Lost,
    /// The variable is used only within the one statement that is being built, so its accesses cause no dependences and
    /// are not recorded.
    Private,
}

impl VariableState {
    pub fn of_polynomial(value: Polynomial) -> VariableState {
        value.as_aff().map_or(VariableState::Polynomial(value), |aff| VariableState::Known(Value::Affine(aff)))
    }
}

/// The iterations in which the expression at `span` would wrap around if it were evaluated.
pub(super) struct OverflowCondition {
    pub points: Set,
    pub span: Span,
}

/// An assignment to a scalar that is certain to have run.
#[derive(Clone, Copy)]
pub(super) struct Assignment {
    /// The number of loops around it.
    pub depth: usize,
    pub first_writer: StmtId,
    pub is_guarded: bool,
}

/// The scalars that have been assigned on every path to the current point.
#[derive(Clone, Default)]
pub(super) struct Assigned(pub IndexMap<VarId, Assignment>);

impl Assigned {
    /// Keeps what holds after either of two branches.
    pub fn meet(&mut self, other: &Assigned) {
        self.0.retain(|variable, mine| {
            let Some(theirs) = other.0.get(variable) else { return false };
            *mine = Assignment {
                depth: mine.depth.min(theirs.depth),
                first_writer: mine.first_writer.min(theirs.first_writer),
                is_guarded: mine.is_guarded || theirs.is_guarded,
            };
            true
        });
    }
}

/// For each variable, a map from the iterations of the open loops to its last value in them, or `None` if that is unknown.
pub(super) type LastValues = IndexMap<VarId, Option<Map>>;
