//! The fourth pass: gives each column its x.
//!
//! The separation constraints from the sweep have the form `x(right) ≥ x(left) + width`, and they form an acyclic
//! graph. Most columns also prefer to lie straight under the port that their wire starts from. Three steps meet all of
//! the constraints and many of the preferences:
//!
//! 1. From left to right, put each column as far left as its separations and its preference allow.
//! 2. From right to left, pull the columns on the left of the entry's column back towards it.
//! 3. In both directions, move each column as near to its preferred x as its neighbours now allow.
//!
//! For example, let the columns `a` and `b` both lie left of the entry's column `e`, with separations of 100 and 30.
//! Step 1 gives a = 0, b = 0 and e = 100, which leaves `b` needlessly far out. Step 2 moves it to 70.

use index_vec::{IndexVec, index_vec};

use super::cluster::ENTRY_ITEM;
use super::sweep::{Arrangement, ColumnId, ColumnXs, Separation};
use crate::cfg::Adjacency;

pub(super) fn place(arrangement: &Arrangement) -> ColumnXs {
    let count = arrangement.preferred_xs.len();
    let left_to_right =
        Adjacency::new(count, arrangement.separations.iter().map(|separation| (separation.left, separation.right)))
            .topological_order();
    let mut columns = Columns {
        arrangement,
        separations_on_left: Adjacency::new(
            count,
            arrangement.separations.iter().map(|&separation| (separation.right, separation)),
        ),
        separations_on_right: Adjacency::new(
            count,
            arrangement.separations.iter().map(|&separation| (separation.left, separation)),
        ),
        xs: index_vec![0; count],
    };
    columns.push_left(&left_to_right);
    columns.pull_towards_entry(&left_to_right);
    for &column in left_to_right.iter().chain(left_to_right.iter().rev()) {
        columns.straighten(column);
    }
    columns.xs
}

struct Columns<'a> {
    arrangement: &'a Arrangement,
    separations_on_left: Adjacency<ColumnId, Separation>,
    separations_on_right: Adjacency<ColumnId, Separation>,
    xs: ColumnXs,
}

impl Columns<'_> {
    /// Returns the least x that the column's left neighbours allow, or `None` if it has none.
    fn lower_bound(&self, column: ColumnId) -> Option<i32> {
        self.separations_on_left.of(column).iter().map(|separation| self.xs[separation.left] + separation.width).max()
    }

    /// Returns the greatest x that the column's right neighbours allow, or `None` if it has none.
    fn upper_bound(&self, column: ColumnId) -> Option<i32> {
        self.separations_on_right.of(column).iter().map(|separation| self.xs[separation.right] - separation.width).min()
    }

    /// Returns the column's preferred x, if it has one and the column that it is measured from is settled.
    fn preferred_x(&self, column: ColumnId, is_settled: &IndexVec<ColumnId, bool>) -> Option<i32> {
        self.arrangement.preferred_xs[column].filter(|x| is_settled[x.column]).map(|x| x.resolve(&self.xs))
    }

    fn push_left(&mut self, left_to_right: &[ColumnId]) {
        let mut is_placed = index_vec![false; self.xs.len()];
        for &column in left_to_right {
            self.xs[column] = self.lower_bound(column).max(self.preferred_x(column, &is_placed)).unwrap_or(0);
            is_placed[column] = true;
        }
    }

    fn pull_towards_entry(&mut self, left_to_right: &[ColumnId]) {
        let mut is_pulled = index_vec![false; self.xs.len()];
        is_pulled[self.arrangement.item_columns[ENTRY_ITEM]] = true;
        for &column in left_to_right.iter().rev() {
            if self.separations_on_right.of(column).iter().any(|separation| is_pulled[separation.right]) {
                let limits = [self.upper_bound(column), self.preferred_x(column, &is_pulled)];
                self.xs[column] = limits.into_iter().flatten().fold(i32::MAX, i32::min).max(self.xs[column]);
                is_pulled[column] = true;
            }
        }
    }

    fn straighten(&mut self, column: ColumnId) {
        if let Some(preferred) = self.arrangement.preferred_xs[column] {
            let (least, most) = (self.lower_bound(column), self.upper_bound(column));
            self.xs[column] = preferred.resolve(&self.xs).max(least.unwrap_or(i32::MIN)).min(most.unwrap_or(i32::MAX));
        }
    }
}
