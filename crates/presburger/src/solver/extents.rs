//! Tells most pairs of basic sets apart without a test for emptiness, which matters in unions of many pieces.
//!
//! Each constraint bounds a linear expression, its **direction**, from below or from above. Pieces that came from
//! splitting one set share their directions: one has `i - n >= 0` where the other has `i - n <= -1`. So the directions
//! are numbered, a basic set's **extents** are its range along each of its directions, and two basic sets are disjoint
//! if their ranges along one direction are.

use std::collections::{BTreeMap, HashMap};

use super::{BasicSet, Row};
use crate::Int;

/// The terms of a linear expression, each a variable's number and its coefficient.
type Terms = Vec<(usize, Int)>;

/// Numbers the directions and the floors of basic sets that have the same visible variables.
#[derive(Default)]
pub(super) struct Directions {
    directions: HashMap<Terms, usize>,
    /// The key is a floor's numerator, its constant and its denominator.
    floors: HashMap<(Terms, Int, Int), usize>,
}

/// Each direction, in ascending order, with the least and the greatest value. An open end is the limit of `i64`.
pub(super) struct Extents(Vec<(usize, i64, i64)>);

impl Directions {
    pub fn extents(&mut self, basic_set: &BasicSet) -> Extents {
        let terms = |row: &Row, numbers: &[usize]| {
            let mut terms = Terms::from_iter(row.involved().map(|k| (numbers[k], row.coefficients[k].clone())));
            terms.sort_unstable_by_key(|term| term.0);
            terms
        };
        let mut numbers = Vec::from_iter(0..basic_set.visible());
        for local in &basic_set.locals {
            let key = (terms(&local.numerator, &numbers), local.numerator.constant.clone(), local.denominator.clone());
            let next = basic_set.visible() + self.floors.len();
            numbers.push(*self.floors.entry(key).or_insert(next));
        }
        let (rows, mut ranges) = (&basic_set.rows, Vec::new());
        for (position, row) in rows.equalities.iter().chain(&rows.inequalities).enumerate() {
            let mut direction = terms(row, &numbers);
            let (Some((_, first)), Some(constant)) = (direction.first(), row.constant.to_i64()) else { continue };
            let is_upper = first.is_negative();
            let Some(bound) = constant.checked_mul(-first.sign()) else { continue };
            if is_upper {
                direction.iter_mut().for_each(|(_, coefficient)| *coefficient = -&*coefficient);
            }
            let next = self.directions.len();
            let number = *self.directions.entry(direction).or_insert(next);
            ranges.push(match (position < rows.equalities.len(), is_upper) {
                (true, _) => (number, bound, bound),
                (false, true) => (number, i64::MIN, bound),
                (false, false) => (number, bound, i64::MAX),
            });
        }
        ranges.sort_unstable();
        ranges.dedup_by(|later, kept| {
            let is_same = later.0 == kept.0;
            if is_same {
                (kept.1, kept.2) = (kept.1.max(later.1), kept.2.min(later.2));
            }
            is_same
        });
        Extents(ranges)
    }
}

impl Extents {
    /// Tells whether the two ranges along some direction differ by more than `gap`.
    pub fn is_apart(&self, other: &Extents, gap: i64) -> bool {
        let (mut here, mut there) = (0, 0);
        while let (Some(a), Some(b)) = (self.0.get(here), other.0.get(there)) {
            if a.0 == b.0 && (a.2.saturating_add(gap) < b.1 || b.2.saturating_add(gap) < a.1) {
                return true;
            }
            (here, there) = (here + usize::from(a.0 <= b.0), there + usize::from(b.0 <= a.0));
        }
        false
    }
}

/// The extents of a list of basic sets. Those that are flat along one direction, as single points are, are also sorted
/// by where they lie, so a search passes over the distant ones.
#[derive(Default)]
pub(super) struct Index {
    extents: Vec<Extents>,
    direction: Option<usize>,
    flat: BTreeMap<i64, Vec<usize>>,
    others: Vec<usize>,
}

impl Index {
    /// Adds a basic set. Its position is the number of those before it.
    pub fn push(&mut self, extents: Extents) {
        let mut flat = extents.0.iter().filter(|range| range.1 == range.2);
        match flat.find(|range| *self.direction.get_or_insert(range.0) == range.0) {
            Some(range) => self.flat.entry(range.1).or_default().push(self.extents.len()),
            None => self.others.push(self.extents.len()),
        }
        self.extents.push(extents);
    }

    /// Returns, in ascending order, the positions of the basic sets that are not [apart](Extents::is_apart) from `own`.
    pub fn near(&self, own: &Extents, gap: i64) -> Vec<usize> {
        let range = own.0.iter().find(|range| Some(range.0) == self.direction && range.1 <= range.2);
        let (low, high) = range.map_or((i64::MIN, i64::MAX), |it| (it.1.saturating_sub(gap), it.2.saturating_add(gap)));
        let candidates = self.flat.range(low..=high).flat_map(|(_, positions)| positions).chain(&self.others);
        let mut compared = 0;
        let mut near = Vec::from_iter(candidates.copied().filter(|&position| {
            compared += 1;
            !own.is_apart(&self.extents[position], gap)
        }));
        // An exhausted budget stays exhausted, so the caller's next step reports it.
        let _ = crate::budget::spend(own.0.len() * 4 + compared * (1 + own.0.len() / 16));
        near.sort_unstable();
        near
    }
}
