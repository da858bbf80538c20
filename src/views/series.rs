//! What looks the same in every view. Each statement has a series, which is the number that picks its colour and its marker.

use index_vec::IndexVec;

use crate::scene::Role;
use crate::scop::deps::DependenceKind;
use crate::scop::{Scop, StmtId};

/// From this many on, consecutive statements outside all loops are shown as one.
pub(crate) const SHORTEST_RUN: usize = 4;

/// Returns the name and the text under which such a run is shown.
pub(crate) fn run_label(first: &str, last: &str, length: usize) -> (String, String) {
    (format!("{first} to {last}"), format!("{length} statements outside loops"))
}

pub(crate) type Series = IndexVec<StmtId, u16>;

/// Returns the series of each statement. The user's own statements are numbered before the bookkeeping ones, so that
/// they get the most distinct colours, and keep them whether or not bookkeeping is shown.
pub(crate) fn all_series(scop: &Scop) -> Series {
    let computations = scop.statements.iter().filter(|statement| !statement.is_bookkeeping()).count();
    let (mut next_computation, mut next_bookkeeping) = (0, computations);
    let series = scop.statements.iter().map(|statement| {
        let next = if statement.is_bookkeeping() { &mut next_bookkeeping } else { &mut next_computation };
        *next += 1;
        (*next - 1) as u16
    });
    series.collect()
}

/// Returns the colour that a kind of dependence has in every view.
pub(crate) fn dependence_role(kind: DependenceKind) -> Role {
    match kind {
        DependenceKind::Flow => Role::Text,
        DependenceKind::Raw => Role::Series(2),
        DependenceKind::War => Role::Series(3),
        DependenceKind::Waw => Role::Series(4),
    }
}
