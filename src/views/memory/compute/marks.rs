//! Marks on the cells, and the same in words.

use presburger::{Result, Set};

use super::grids::{axes, use_of};
use crate::explain::words;
use crate::scop::cache::Simulation;
use crate::scop::memory::BoundAccess;
use crate::scop::{ArrayId, Scop};
use crate::views::memory::figure::{Grid, Presence, Use};

/// More elements of one array are counted, not named.
const MOST_NAMED: usize = 9;
/// The cache's contents are worked out element by element.
const MOST_ELEMENTS: f64 = 300_000.0;

/// Marks what `instances`, a set for each statement, read and write. Returns `reads A[1], A[2]; writes s`.
pub(super) fn mark(scop: &Scop, references: &[BoundAccess], instances: &[Set], grids: &mut [Grid]) -> Result<String> {
    let mut clauses = Vec::new();
    for (kind, verbs) in
        Use::ALL.into_iter().zip([["reads", "may read"], ["writes", "may write"], ["touches", "may touch"]])
    {
        for (is_certain, verb) in [true, false].into_iter().zip(verbs) {
            let mut alike = references.iter().filter(|it| use_of(it.direction) == kind && it.is_certain == is_certain);
            let mut objects = Vec::new();
            for (position, elements) in elements_by_array(&mut alike, instances)? {
                let array = &scop.arrays[position];
                let Some(grid) = grids.iter_mut().find(|grid| grid.array == array.name) else { continue };
                for (cell, count) in grid.cells.iter_mut().zip(elements.histogram(&axes(&grid.rulers, 0))?) {
                    cell.marks[kind as usize] |= !count.is_zero();
                    cell.is_certain |= !count.is_zero() && is_certain;
                }
                match elements.count()?.to_f64() {
                    f64::INFINITY => objects.push(format!("any element of {}", grid.name)),
                    count if count > MOST_NAMED as f64 => {
                        objects.push(format!("{} elements of {}", words::number(count), grid.name))
                    }
                    _ => objects.extend(elements.points_i64(MOST_NAMED)?.iter().map(|index| array.element(index))),
                }
            }
            clauses.extend((!objects.is_empty()).then(|| format!("{verb} {}", objects.join(", "))));
        }
    }
    Ok(if clauses.is_empty() { "no accesses".to_owned() } else { clauses.join("; ") })
}

fn elements_by_array(
    references: &mut dyn Iterator<Item = &BoundAccess>,
    instances: &[Set],
) -> Result<Vec<(ArrayId, Set)>> {
    let mut arrays: Vec<(ArrayId, Set)> = Vec::new();
    for reference in references.filter(|reference| !instances[reference.statement.index()].is_empty()) {
        let elements = instances[reference.statement.index()].apply(&reference.pairs)?;
        match arrays.iter_mut().find(|(array, _)| *array == reference.array) {
            Some((_, earlier)) => *earlier = earlier.union(&elements)?,
            None => arrays.push((reference.array, elements)),
        }
    }
    Ok(arrays)
}

/// Marks what the cache holds, and the hits and misses of the latest step. Returns `A[1] miss, A[2] hit`.
pub(super) fn mark_cache(scop: &Scop, simulation: &Simulation, grids: &mut [Grid]) -> String {
    for grid in grids {
        let Some(array) = scop.array_id(&grid.array) else { continue };
        if grid.rulers.iter().map(|ruler| (ruler.last - ruler.first + 1) as f64).product::<f64>() <= MOST_ELEMENTS {
            mark_contents(grid, &|index| simulation.holds(array, index));
        } else {
            grid.notes.push("too large to show what is cached".into());
        }
        for outcome in simulation.latest.iter().filter(|outcome| outcome.array == array) {
            if let Some(cell) = grid.cell_of(&outcome.index) {
                let presence = &mut grid.cells[cell].presence;
                *presence = if outcome.is_hit { Presence::Hit.max(*presence) } else { Presence::Miss };
            }
        }
    }
    let outcomes = simulation.latest.iter().map(|outcome| {
        format!(
            "{} {}",
            scop.arrays[outcome.array].element(&outcome.index),
            if outcome.is_hit { "hit" } else { "miss" }
        )
    });
    Vec::from_iter(outcomes).join(", ")
}

fn mark_contents(grid: &mut Grid, is_cached: &dyn Fn(&[i64]) -> bool) {
    let mut index = Vec::from_iter(grid.rulers.iter().map(|ruler| ruler.first));
    loop {
        if is_cached(&index)
            && let Some(cell) = grid.cell_of(&index)
        {
            grid.cells[cell].presence = Presence::Cached;
        }
        let Some(dim) = (0..index.len()).rfind(|&dim| index[dim] < grid.rulers[dim].last) else { return };
        index[dim] += 1;
        index.iter_mut().zip(&grid.rulers).skip(dim + 1).for_each(|(value, ruler)| *value = ruler.first);
    }
}
