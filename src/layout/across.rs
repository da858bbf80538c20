//! Gives each column its x. The entry's column stays put, and the others pack towards it from both sides.

use super::sweep::Order;
use crate::cfg::Adjacency;

pub(super) fn place(order: &Order) -> Vec<i32> {
    let count = order.columns.len();
    let left_to_right = Adjacency::new(count, order.gaps.iter().map(|gap| (gap.left, gap.right))).topological_order();
    let mut columns = Columns {
        order,
        on_left: Adjacency::new(count, order.gaps.iter().map(|gap| gap.right).zip(0..)),
        on_right: Adjacency::new(count, order.gaps.iter().map(|gap| gap.left).zip(0..)),
        xs: vec![0; count],
    };
    columns.pack(&left_to_right);
    for &column in left_to_right.iter().chain(left_to_right.iter().rev()) {
        columns.straighten(column);
    }
    columns.xs
}

struct Columns<'a> {
    order: &'a Order,
    /// The gaps on each side of each column.
    on_left: Adjacency<usize>,
    on_right: Adjacency<usize>,
    xs: Vec<i32>,
}

impl Columns<'_> {
    fn least(&self, column: usize) -> Option<i32> {
        let gaps = self.on_left.of(column).iter().map(|&gap| self.order.gaps[gap]);
        gaps.map(|gap| self.xs[gap.left] + gap.width).max()
    }

    fn most(&self, column: usize) -> Option<i32> {
        let gaps = self.on_right.of(column).iter().map(|&gap| self.order.gaps[gap]);
        gaps.map(|gap| self.xs[gap.right] - gap.width).min()
    }

    fn wish(&self, column: usize, is_placed: &[bool]) -> Option<i32> {
        self.order.columns[column].filter(|place| is_placed[place.column]).map(|place| place.x(&self.xs))
    }

    /// Pushes everything left, and then pulls what lies left of the entry's column back to the right.
    fn pack(&mut self, left_to_right: &[usize]) {
        let mut is_placed = vec![false; self.xs.len()];
        for &column in left_to_right {
            self.xs[column] = self.least(column).max(self.wish(column, &is_placed)).unwrap_or(0);
            is_placed[column] = true;
        }
        let mut is_pulled = vec![false; self.xs.len()];
        is_pulled[self.order.item_columns[0]] = true;
        for &column in left_to_right.iter().rev() {
            if self.on_right.of(column).iter().any(|&gap| is_pulled[self.order.gaps[gap].right]) {
                let limits = [self.most(column), self.wish(column, &is_pulled)];
                self.xs[column] = limits.into_iter().flatten().fold(i32::MAX, i32::min).max(self.xs[column]);
                is_pulled[column] = true;
            }
        }
    }

    /// Moves a column as near to its port as its neighbours let it.
    fn straighten(&mut self, column: usize) {
        if let Some(port) = self.order.columns[column] {
            let wish = port.x(&self.xs);
            self.xs[column] = wish.max(self.least(column).unwrap_or(wish)).min(self.most(column).unwrap_or(i32::MAX));
        }
    }
}
