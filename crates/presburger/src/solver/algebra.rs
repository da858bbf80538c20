//! Intersection and difference of unions of basic sets.
//!
//! A point is outside a basic set if it fails one of its constraints. Sorting such points by the first constraint that
//! they fail gives disjoint parts: `A \ (c1 and c2)` is the union of `A and not c1` and `A and c1 and not c2`. So `0 <=
//! i <= 9` without `3 <= i <= 5` is `0 <= i <= 2` and `6 <= i <= 9`.

use super::BasicSet;
use super::extents::{Directions, Index};
use crate::Result;

/// With fewer pieces than this on one side, testing every pair is quicker than indexing them.
const MANY: usize = 6;

/// The pieces of a union, among which to find those that another basic set may meet.
struct Pieces {
    count: usize,
    index: Option<(Directions, Index)>,
}

impl Pieces {
    /// Prepares for about as many searches as there are `seekers`.
    fn new(pieces: &[BasicSet], seekers: usize) -> Pieces {
        let index = (pieces.len().min(seekers) >= MANY).then(|| {
            let (mut directions, mut index) = (Directions::default(), Index::default());
            pieces.iter().for_each(|piece| index.push(directions.extents(piece)));
            (directions, index)
        });
        Pieces { count: pieces.len(), index }
    }

    /// Returns the positions, from `first` on, of the pieces that may meet `basic_set`.
    fn near(&mut self, basic_set: &BasicSet, first: usize) -> impl Iterator<Item = usize> + use<> {
        let (found, all) = match &mut self.index {
            Some((directions, index)) => (index.near(&directions.extents(basic_set), 0), 0..0),
            None => (Vec::new(), first..self.count),
        };
        found.into_iter().filter(move |&position| position >= first).chain(all)
    }
}

pub(crate) fn intersect(left: &[BasicSet], right: &[BasicSet]) -> Result<Vec<BasicSet>> {
    let (mut basic_sets, mut pieces) = (Vec::new(), Pieces::new(right, left.len()));
    for a in left {
        for b in pieces.near(a, 0).map(|position| &right[position]) {
            let both = match (a.is_unconstrained(), b.is_unconstrained()) {
                (true, _) => Some(b.clone()),
                (_, true) => Some(a.clone()),
                _ if a.is_disjoint(b)? => None,
                _ => {
                    let mut both = a.clone().and(b);
                    both.normalise()?.then_some(both)
                }
            };
            if let Some(both) = both {
                both.add_to(&mut basic_sets);
            }
        }
    }
    Ok(basic_sets)
}

/// Returns `left \ right`. The parts that are left of any one basic set do not overlap.
pub(crate) fn subtract(left: &[BasicSet], right: &[BasicSet]) -> Result<Vec<BasicSet>> {
    let (mut result, mut pieces) = (Vec::new(), Pieces::new(right, left.len().max(right.len() / MANY)));
    for basic_set in left {
        visit_difference(basic_set, right, &mut pieces, &mut |part| {
            result.push(part);
            true
        })?;
    }
    Ok(result)
}

pub(crate) fn is_subset(left: &[BasicSet], right: &[BasicSet]) -> Result<bool> {
    Ok(first_outside(left, right)?.is_none())
}

/// Returns one part of `left \ right`, if it has any.
pub(crate) fn first_outside(left: &[BasicSet], right: &[BasicSet]) -> Result<Option<BasicSet>> {
    let (mut found, mut pieces) = (None, Pieces::new(right, left.len().max(right.len() / MANY)));
    for basic_set in left.iter().filter(|basic_set| !right.contains(basic_set)) {
        let mut keep = |part| {
            found = Some(part);
            false
        };
        if !visit_difference(basic_set, right, &mut pieces, &mut keep)? {
            break;
        }
    }
    Ok(found)
}

/// Returns the same union with each basic set reduced to the points that no earlier one has.
pub(crate) fn disjoint(basic_sets: &[BasicSet]) -> Result<Vec<BasicSet>> {
    let (mut result, mut pieces) = (Vec::new(), Pieces::new(basic_sets, basic_sets.len()));
    for (position, basic_set) in basic_sets.iter().enumerate() {
        visit_difference(basic_set, &basic_sets[..position], &mut pieces, &mut |part| {
            result.push(part);
            true
        })?;
    }
    Ok(result)
}

/// Hands the disjoint parts of `basic_set \ removed` to `visit` while that returns `true`, and tells whether it always
/// did. The first of `pieces` are those of `removed`. The search is depth first, so the first part comes early.
fn visit_difference(
    basic_set: &BasicSet,
    removed: &[BasicSet],
    pieces: &mut Pieces,
    visit: &mut dyn FnMut(BasicSet) -> bool,
) -> Result<bool> {
    let mut open = vec![(basic_set.clone(), 0)];
    'parts: while let Some((part, first)) = open.pop() {
        for position in pieces.near(&part, first).take_while(|&position| position < removed.len()) {
            if !part.is_disjoint(&removed[position])? {
                open.extend(outside(part, &removed[position])?.into_iter().rev().map(|rest| (rest, position + 1)));
                continue 'parts;
            }
        }
        if !visit(part) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Returns the disjoint parts of `basic_set \ removed`.
fn outside(basic_set: BasicSet, removed: &BasicSet) -> Result<Vec<BasicSet>> {
    let (mut inside, mut result) = (basic_set, Vec::new());
    for boundary in inside.merge_locals(removed).half_spaces() {
        if inside.rows.inequalities.iter().any(|row| row.plainly_implies(&boundary)) {
            continue;
        }
        if !inside.excludes(Some(boundary.complement()))? {
            let mut outside = inside.clone();
            outside.rows.inequalities.push(boundary.complement());
            outside.normalise()?;
            result.push(outside);
            inside.rows.inequalities.push(boundary);
        }
    }
    Ok(result)
}
