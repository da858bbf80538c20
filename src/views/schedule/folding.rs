//! Which rows of the outline are visible when some are folded.

use super::figure::Row;
use crate::scene::target::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    /// The row has no rows below it.
    Leaf,
    Open,
    Closed,
}

pub(crate) struct VisibleRow<'a> {
    pub row: &'a Row,
    pub fold: Fold,
    /// The position, among the visible rows, of the row that this one lies in.
    pub parent: Option<usize>,
    /// Its position among all rows.
    index: usize,
}

impl VisibleRow<'_> {
    /// Returns this row of `all`, with the rows that are folded into it.
    pub fn with_folded<'a>(&self, all: &'a [Row]) -> &'a [Row] {
        let inside =
            all[self.index + 1..].iter().take_while(|row| self.fold == Fold::Closed && row.depth > self.row.depth);
        &all[self.index..=self.index + inside.count()]
    }
}

/// Returns those of `rows`, which are in preorder, that do not lie below a `folded` one.
pub(crate) fn visible_rows<'a>(rows: &'a [Row], folded: &[Target]) -> Vec<VisibleRow<'a>> {
    let mut visible: Vec<VisibleRow> = Vec::new();
    // The positions of the visible rows around the present one, outermost first.
    let mut ancestors: Vec<usize> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        ancestors.retain(|&ancestor| visible[ancestor].row.depth < row.depth);
        let parent = ancestors.last().copied();
        if let Some(parent) = parent.map(|position| &mut visible[position]) {
            // A run starts closed, so for a run the list says that it is open.
            let is_closed = folded.contains(&parent.row.target) != matches!(parent.row.target, Target::Run { .. });
            parent.fold = if is_closed { Fold::Closed } else { Fold::Open };
            if parent.fold == Fold::Closed {
                continue;
            }
        }
        ancestors.push(visible.len());
        visible.push(VisibleRow { row, fold: Fold::Leaf, parent, index });
    }
    visible
}

/// Returns the visible rows, with an ellipsis for what lies below each `folded` one.
pub(super) fn fold(rows: &[Row], folded: &[Target]) -> Vec<Row> {
    let marked = |VisibleRow { row, fold, .. }| match fold {
        Fold::Closed if matches!(row.target, Target::Run { .. }) => row.clone(),
        Fold::Closed => Row { condition: "{ … }".into(), ..row.clone() },
        Fold::Leaf | Fold::Open => row.clone(),
    };
    visible_rows(rows, folded).into_iter().map(marked).collect()
}
