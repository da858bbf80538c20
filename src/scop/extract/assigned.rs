//! Tracks which scalars are certain to have been assigned in the current iteration (definite assignment).
//!
//! Under a condition on data every write is a may-write, so the access relations allow a read to get its value from any
//! earlier iteration. In `if (A[i] > 0) { t = A[i]; B[i] = t; }` it cannot, because the read runs only if the write has.
//! The same holds after an `if` that assigns in both branches.

use super::extractor::Extractor;
use super::lvalue::Lvalue;
use super::state::Assignment;
use crate::ir::{Expr, ExprKind};
use crate::scop::{ArrayId, FedRead};

impl Extractor<'_> {
    /// Records the scalars that `expr` is certain to assign. It is the text of the statement that was added last.
    pub(super) fn note_assignments(&mut self, expr: &Expr) {
        let statement = self.scop.statements.last_idx();
        let is_guarded = self.scop.statements[statement].may_run.is_some();
        for inner in expr.certain_descendants() {
            if let ExprKind::Assign(None, target, _) = &inner.kind
                && let Some(variable) = target.variable().filter(|variable| self.usage.shapes.is_scalar(*variable))
            {
                let assignment = Assignment { depth: self.loops.len(), first_writer: statement, is_guarded };
                self.assigned.0.insert(variable, assignment);
            }
        }
    }

    /// Returns what is known of the source of the next statement's reads, where the access relations do not show it.
    pub(super) fn fed_reads(&self) -> Vec<FedRead> {
        let guarded = self.assigned.0.iter().filter(|(_, assignment)| assignment.is_guarded);
        let read = guarded.filter_map(|(variable, &Assignment { depth, first_writer, .. })| {
            let array = ArrayId::new(*self.arrays.get(&Lvalue::whole(*variable).place())?);
            Some(FedRead { array, depth, first_writer })
        });
        read.collect()
    }
}
