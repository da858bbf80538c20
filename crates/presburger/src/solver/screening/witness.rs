//! Looks for an integer point by undoing inexact eliminations.
//!
//! The real shadow may have integer points above which the polyhedron has none. But mostly it is the other way round,
//! and one point is enough to show it. So the bounds of each eliminated variable are kept, and values are chosen in the
//! reverse order, each between its bounds at the values so far. If no integer lies between them, the search goes back.
//!
//! Eliminating `x` from `y <= 3x <= y + 1` and `1 <= y <= 7` leaves `1 <= y <= 7`. The middle value `y = 4` asks for
//! `4 <= 3x <= 5`, which fails. Its neighbour `y = 5` gives `x = 2`.

use super::word_row::{Bits, WordRow};

/// How many values the whole search may try, and how many for one variable.
const MAX_TRIES: u32 = 160;
const MAX_TRIES_OF_ONE: i64 = 4;
/// A variable that is bounded on one side gets a value this far from its bound, which leaves room for the others.
const CLEARANCE: i64 = 1 << 10;
/// With values below this limit, evaluating a row cannot overflow.
const VALUE_LIMIT: u64 = 1 << 38;

/// The eliminations from the first inexact one on.
#[derive(Default)]
pub(super) struct Trail {
    /// Each variable, with the position in `bounds` at which its rows start.
    variables: Vec<(usize, usize)>,
    bounds: Vec<WordRow>,
}

impl Trail {
    pub fn clear(&mut self) {
        self.variables.clear();
        self.bounds.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.variables.is_empty()
    }

    pub fn record(&mut self, variable: usize, bounds: &[WordRow]) {
        self.variables.push((variable, self.bounds.len()));
        self.bounds.extend_from_slice(bounds);
    }

    /// Tells whether integers were found that satisfy all rows, whose coefficients are in `words`. `false` proves nothing.
    pub fn has_witness(&self, words: &[i64]) -> bool {
        Search { words, values: [0; 64], tries_left: MAX_TRIES }.extends(&self.variables, &self.bounds)
    }
}

struct Search<'a> {
    words: &'a [i64],
    values: [i64; 64],
    tries_left: u32,
}

impl Search<'_> {
    /// Chooses values for `variables`, the last one first.
    fn extends(&mut self, variables: &[(usize, usize)], bounds: &[WordRow]) -> bool {
        let Some((&(variable, start), earlier)) = variables.split_last() else { return true };
        let (low, high) = match self.range(variable, &bounds[start..]) {
            (Some(low), Some(high)) => (low, high),
            (Some(low), None) => (low, low + 2 * CLEARANCE),
            (None, Some(high)) => (high - 2 * CLEARANCE, high),
            (None, None) => (0, 0),
        };
        let middle = low + (high - low) / 2;
        let outwards = (0..MAX_TRIES_OF_ONE).map(|k| if k % 2 == 1 { middle + (k + 1) / 2 } else { middle - k / 2 });
        for value in outwards.filter(|value| (low..=high).contains(value) && value.unsigned_abs() < VALUE_LIMIT) {
            let Some(left) = self.tries_left.checked_sub(1) else { return false };
            (self.tries_left, self.values[variable]) = (left, value);
            if self.extends(earlier, &bounds[..start]) {
                return true;
            }
        }
        false
    }

    /// Returns the least and the greatest integer that `bounds` allow for `variable`, at the values of the others.
    fn range(&self, variable: usize, bounds: &[WordRow]) -> (Option<i64>, Option<i64>) {
        let (mut low, mut high) = (None, None);
        for row in bounds {
            let others =
                Bits(row.involved() & !(1 << variable)).map(|other| self.words[row.start + other] * self.values[other]);
            let (rest, coefficient) = (row.constant + others.sum::<i64>(), self.words[row.start + variable]);
            let limit = rest.div_euclid(coefficient.abs());
            if coefficient > 0 {
                low = low.max(Some(-limit));
            } else {
                high = Some(high.map_or(limit, |high: i64| high.min(limit)));
            }
        }
        (low, high)
    }
}
