//! Which rows of an outline are on show. The user can collapse a row, and a long outline is split into pages.

use crate::cfg::{BlockId, CfgOutlineRow};

const ROWS_PER_PAGE: usize = 150;

pub(crate) struct VisibleRow<'a> {
    pub row: &'a CfgOutlineRow,
    pub has_children: bool,
}

/// The rows that lie below no collapsed row.
pub(crate) struct VisibleRows<'a>(Vec<VisibleRow<'a>>);

pub(crate) struct OutlinePage<'a> {
    pub rows: &'a [VisibleRow<'a>],
    /// The least depth on the page. Rows are indented from it, so that a page deep in a tree does not start off screen.
    pub least_depth: usize,
    /// The numbers of the neighbouring pages, where there are any.
    pub previous: Option<usize>,
    pub next: Option<usize>,
}

impl<'a> VisibleRows<'a> {
    pub fn new(rows: &'a [CfgOutlineRow], collapsed: &[BlockId]) -> VisibleRows<'a> {
        let mut visible = Vec::new();
        let mut collapsed_depth = None;
        for (position, row) in rows.iter().enumerate() {
            if collapsed_depth.is_none_or(|depth| row.depth <= depth) {
                collapsed_depth = collapsed.contains(&row.entry.block).then_some(row.depth);
                let has_children = rows.get(position + 1).is_some_and(|next| next.depth > row.depth);
                visible.push(VisibleRow { row, has_children });
            }
        }
        VisibleRows(visible)
    }

    pub fn position_of(&self, block: BlockId) -> Option<usize> {
        self.0.iter().position(|visible| visible.row.entry.block == block)
    }

    /// Returns the page with this number, or the last page if collapsing rows has left fewer pages than that.
    pub fn page(&self, number: usize) -> OutlinePage<'_> {
        let last = page_of(self.0.len().saturating_sub(1));
        let number = number.min(last);
        let rows = self.0.chunks(ROWS_PER_PAGE).nth(number).unwrap_or_default();
        OutlinePage {
            rows,
            least_depth: rows.iter().map(|visible| visible.row.depth).min().unwrap_or(0),
            previous: number.checked_sub(1),
            next: (number < last).then_some(number + 1),
        }
    }
}

/// Returns the number of the page that shows the visible row at this position.
pub(crate) fn page_of(position: usize) -> usize {
    position / ROWS_PER_PAGE
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cfg::ListedBlock;

    /// Returns rows with the given depths, for the blocks 0, 1, 2 and so on.
    fn rows(depths: impl IntoIterator<Item = usize>) -> Vec<CfgOutlineRow> {
        let entry = |block| ListedBlock { block: BlockId::new(block), title: String::new(), note: None };
        depths
            .into_iter()
            .enumerate()
            .map(|(block, depth)| CfgOutlineRow {
                depth,
                entry: entry(block),
                exits: Vec::new(),
                has_more_exits: false,
            })
            .collect()
    }

    #[test]
    fn a_collapsed_row_hides_its_descendants_and_nothing_else() {
        let rows = rows([0, 1, 2, 3, 1, 2, 0]);
        let visible = VisibleRows::new(&rows, &[1, 2].map(BlockId::new));
        let shown = visible.page(0).rows.iter().map(|visible| (visible.row.entry.block.index(), visible.has_children));
        itertools::assert_equal(shown, [(0, true), (1, true), (4, true), (5, false), (6, false)]);
        assert_eq!([3, 4].map(|block| visible.position_of(BlockId::new(block))), [None, Some(2)]);
    }

    #[test]
    fn a_long_outline_is_split_into_pages() {
        let rows = rows(0..301);
        let visible = VisibleRows::new(&rows, &[]);
        let shape = |page: OutlinePage| (page.rows.len(), page.least_depth, page.previous, page.next);
        assert_eq!(shape(visible.page(page_of(149))), (150, 0, None, Some(1)));
        assert_eq!(shape(visible.page(page_of(150))), (150, 150, Some(0), Some(2)));
        assert_eq!(shape(visible.page(7)), (1, 300, Some(1), None));
        assert_eq!(shape(VisibleRows::new(&rows, &[BlockId::new(149)]).page(2)), (150, 0, None, None));
        assert_eq!(shape(VisibleRows::new(&[], &[]).page(1)), (0, 0, None, None));
    }
}
