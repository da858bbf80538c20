//! Intersection and difference of unions of basic sets.
//!
//! A point is outside a basic set if it fails one of its constraints. Sorting such points by the first constraint that
//! they fail gives disjoint parts: `A \ (c1 and c2)` is the union of `A and not c1` and `A and c1 and not c2`. So `0 <=
//! i <= 9` without `3 <= i <= 5` is `0 <= i <= 2` and `6 <= i <= 9`.

use super::BasicSet;
use crate::Result;

pub(crate) fn intersect(left: &[BasicSet], right: &[BasicSet]) -> Result<Vec<BasicSet>> {
    let mut basic_sets = Vec::new();
    for a in left {
        for b in right {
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
    let mut basic_sets = left.to_vec();
    for removed in right {
        for basic_set in std::mem::take(&mut basic_sets) {
            subtract_one(basic_set, removed, &mut basic_sets)?;
        }
    }
    Ok(basic_sets)
}

pub(crate) fn is_subset(left: &[BasicSet], right: &[BasicSet]) -> Result<bool> {
    // The difference is explored depth first, so that the search can stop at the first part that nothing removes.
    let mut open: Vec<(BasicSet, usize)> =
        left.iter().filter(|basic_set| !right.contains(basic_set)).map(|basic_set| (basic_set.clone(), 0)).collect();
    while let Some((basic_set, next)) = open.pop() {
        let Some(removed) = right.get(next) else { return Ok(false) };
        let mut rest = Vec::new();
        subtract_one(basic_set, removed, &mut rest)?;
        open.extend(rest.into_iter().map(|basic_set| (basic_set, next + 1)));
    }
    Ok(true)
}

/// Returns the same union with each basic set reduced to the points that no earlier one has.
pub(crate) fn disjoint(basic_sets: &[BasicSet]) -> Result<Vec<BasicSet>> {
    let mut result = Vec::new();
    for position in 0..basic_sets.len() {
        result.extend(subtract(&basic_sets[position..=position], &basic_sets[..position])?);
    }
    Ok(result)
}

/// Adds the disjoint parts of `basic_set \ removed` to `result`.
fn subtract_one(basic_set: BasicSet, removed: &BasicSet, result: &mut Vec<BasicSet>) -> Result<()> {
    if basic_set.is_disjoint(removed)? {
        result.push(basic_set);
        return Ok(());
    }
    let mut inside = basic_set;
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
    Ok(())
}
