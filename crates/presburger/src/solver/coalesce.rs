//! Shorter descriptions of the same points, with fewer constraints and fewer basic sets.
//!
//! Two basic sets are merged by guessing and checking. The guess has those constraints of each that also hold for the
//! other, if need be after moving them outwards by 1. It contains both, so it is their union if it has no point outside
//! both. For `0 <= i <= 4` and `5 <= i <= 9` the guess is `0 <= i <= 9`, and none of its points has both `i > 4` and `i
//! < 5`.

use super::extents::{Directions, Index};
use super::{BasicSet, Polyhedron, Row};
use crate::{Int, Result};

/// Simplifies each basic set, and merges pairs of them until no pair can be merged.
pub(crate) fn coalesce(basic_sets: &[BasicSet]) -> Result<Vec<BasicSet>> {
    if let [only] = basic_sets {
        return Ok(vec![simplified(only.clone())?]);
    }
    let (mut directions, mut index) = (Directions::default(), Index::default());
    // Each has the place of the first basic set that went into it. One that was merged into a later one leaves a gap.
    let mut done: Vec<Option<(usize, BasicSet)>> = Vec::new();
    for (mut place, basic_set) in basic_sets.iter().enumerate() {
        let mut basic_set = simplified(basic_set.clone())?;
        'merging: loop {
            let extents = directions.extents(&basic_set);
            // Basic sets that are further apart do not meet even when both are widened by 1.
            let mut near = index.near(&extents, 2);
            near.sort_by_key(|&position| done[position].as_ref().map(|other| other.0));
            for position in near {
                let Some((other_place, other)) = &done[position] else { continue };
                if let Some(merged) = merge(other, &basic_set)? {
                    (basic_set, place) = (simplified(merged)?, place.min(*other_place));
                    done[position] = None;
                    continue 'merging;
                }
            }
            index.push(extents);
            done.push(Some((place, basic_set)));
            break;
        }
    }
    let mut done = Vec::from_iter(done.into_iter().flatten());
    done.sort_by_key(|(place, _)| *place);
    Ok(done.into_iter().map(|(_, basic_set)| basic_set).collect())
}

/// Drops the basic sets that lie outside `context`, and the constraints that `context` makes redundant.
pub(crate) fn gist(basic_sets: &[BasicSet], context: &[BasicSet]) -> Result<Vec<BasicSet>> {
    if basic_sets.len() > 1 && !context.is_empty() && super::is_subset(context, basic_sets)? {
        return Ok(vec![BasicSet::universe(basic_sets[0].visible())]);
    }
    let mut result = Vec::new();
    for basic_set in basic_sets {
        let mut is_relevant = false;
        for part in context {
            is_relevant = is_relevant || !basic_set.is_disjoint(part)?;
        }
        if is_relevant {
            let mut basic_set = basic_set.clone();
            basic_set.normalise()?;
            let basic_set = without_implied(basic_set, context)?;
            if basic_set.is_unconstrained() {
                return Ok(vec![basic_set]);
            }
            basic_set.add_to(&mut result);
        }
    }
    Ok(result)
}

/// Returns the basic set of those constraints that hold for all `basic_sets`, or `None` if there are no basic sets.
pub(crate) fn simple_hull(basic_sets: &[BasicSet]) -> Result<Option<BasicSet>> {
    if basic_sets.len() < 2 {
        return Ok(basic_sets.first().cloned());
    }
    let (mut hull, parts) = with_common_locals(basic_sets);
    let lifted_parts: Vec<Polyhedron> = parts.iter().map(|rows| hull.lifted().and(rows)).collect();
    'rows: for row in parts.iter().flat_map(Polyhedron::half_spaces) {
        for lifted in &lifted_parts {
            if !lifted.implies(&row)? {
                continue 'rows;
            }
        }
        hull.rows.inequalities.push(row);
    }
    simplified(hull).map(Some)
}

/// Returns the basic set with its implicit equalities made explicit and without redundant constraints.
fn simplified(mut basic_set: BasicSet) -> Result<BasicSet> {
    basic_set.normalise()?;
    let lifted = basic_set.lifted();
    let mut interior = lifted.clone();
    interior.inequalities[..basic_set.rows.inequalities.len()].iter_mut().for_each(|row| row.constant -= 1);
    // If some point satisfies all inequalities strictly, none of them is an implicit equality.
    if interior.is_empty()? {
        for position in (0..basic_set.rows.inequalities.len()).rev() {
            if lifted.implies(&basic_set.rows.inequalities[position].negated())? {
                basic_set.rows.equalities.push(basic_set.rows.inequalities.remove(position));
            }
        }
        basic_set.normalise()?;
    }
    let everywhere = [BasicSet::universe(basic_set.visible())];
    without_implied(basic_set, &everywhere)
}

/// Drops the constraints that the others imply within `context`. Those on local variables and inner dimensions are
/// tried first, so that the simplest ones stay.
fn without_implied(mut basic_set: BasicSet, context: &[BasicSet]) -> Result<BasicSet> {
    let surroundings: Vec<Polyhedron> =
        context.iter().map(|part| basic_set.unconstrained().and(part).lifted()).collect();
    let is_implied = |others: &Polyhedron, row: &Row| {
        for surrounding in &surroundings {
            if !Polyhedron::have_no_common_point(surrounding.variables, &[others, surrounding], &[row.complement()])? {
                return Ok(false);
            }
        }
        Ok(true)
    };
    let rows = &mut basic_set.rows;
    rows.inequalities.sort_by_cached_key(|row| {
        (row.last_involved(), row.involved().count(), row.coefficients.iter().map(Int::abs).sum::<Int>())
    });
    for position in (0..rows.inequalities.len()).rev() {
        let row = rows.inequalities.remove(position);
        if !is_implied(rows, &row)? {
            rows.inequalities.insert(position, row);
        }
    }
    for _ in 0..rows.equalities.len() {
        let row = rows.equalities.remove(0);
        if !(is_implied(rows, &row)? && is_implied(rows, &row.negated())?) {
            rows.equalities.push(row);
        }
    }
    basic_set.drop_unused_locals();
    Ok(basic_set)
}

/// Returns the union as one basic set, if the guess described at the top of this file is right.
fn merge(first: &BasicSet, second: &BasicSet) -> Result<Option<BasicSet>> {
    let (mut merged, parts) = with_common_locals(&[first.clone(), second.clone()]);
    let frame = merged.lifted();
    let boundaries: Vec<Vec<Row>> = parts.iter().map(Polyhedron::half_spaces).collect();
    // Basic sets that do not even meet when both are widened by 1 are not worth a guess.
    let mut touching = frame.clone();
    touching.inequalities.extend(boundaries.iter().flatten().map(|row| row.clone().plus(1)));
    if touching.is_empty()? {
        return Ok(None);
    }
    // For each of the two basic sets, this holds the negations of its constraints that the other one crosses.
    let mut crossed = [Vec::new(), Vec::new()];
    for (side, basic_set) in [first, second].into_iter().enumerate() {
        let other = frame.clone().and(&parts[1 - side]);
        for row in &boundaries[side] {
            // Most constraints either stand in both basic sets or fail even when relaxed, so those are tested first.
            let relaxed = row.clone().plus(1);
            let is_shared = boundaries[1 - side].iter().any(|known| known.plainly_implies(row));
            if is_shared || other.implies(&relaxed)? {
                if is_shared || other.implies(row)? {
                    merged.rows.inequalities.push(row.clone());
                    continue;
                }
                merged.rows.inequalities.push(relaxed);
            }
            crossed[side].push(row.complement());
        }
        if crossed[side].is_empty() {
            return Ok(Some(basic_set.clone()));
        }
    }
    let candidate = merged.lifted();
    for outside_first in &crossed[0] {
        let beyond = candidate.with_inequality(outside_first.clone());
        for outside_second in &crossed[1] {
            if !beyond.excludes(outside_second.clone())? {
                return Ok(None);
            }
        }
    }
    Ok(Some(merged))
}

/// Returns an unconstrained basic set with the local variables of all `basic_sets`, and the constraints of each over
/// its variables.
fn with_common_locals(basic_sets: &[BasicSet]) -> (BasicSet, Vec<Polyhedron>) {
    let mut frame = basic_sets[0].unconstrained();
    for basic_set in basic_sets.iter().filter(|basic_set| !basic_set.locals.is_empty()) {
        frame.merge_locals(basic_set);
    }
    let parts = basic_sets.iter().map(|basic_set| frame.merge_locals(basic_set)).collect();
    (frame, parts)
}
