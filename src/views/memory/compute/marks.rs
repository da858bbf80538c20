//! Marks on the cells: what some instances access, and what the cache holds.

use presburger::Result;

use super::grids::{axes, use_of};
use crate::analysis::memory::Footprint;
use crate::scop::Scop;
use crate::scop::cache::Simulation;
use crate::views::memory::figure::{Grid, Presence};

/// The cache's contents are worked out element by element, so they are not shown for an array with more than this.
const MOST_ELEMENTS: f64 = 300_000.0;

/// Marks the cells that hold an element of the footprint.
pub(super) fn mark(scop: &Scop, footprint: &Footprint, grids: &mut [Grid]) -> Result<()> {
    for (&array, elements) in &footprint.arrays {
        let Some(grid) = grids.iter_mut().find(|grid| grid.array == scop.arrays[array].name) else { continue };
        let counts = elements.histogram(&axes(&grid.rulers, 0))?;
        for (cell, _) in grid.cells.iter_mut().zip(counts).filter(|(_, count)| !count.is_zero()) {
            cell.marks[use_of(footprint.direction) as usize] = true;
            cell.is_certain |= footprint.is_certain;
        }
    }
    Ok(())
}

/// Marks what the cache holds, and the hits and misses of the latest step.
pub(super) fn mark_cache(scop: &Scop, simulation: &Simulation, grids: &mut [Grid]) {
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
