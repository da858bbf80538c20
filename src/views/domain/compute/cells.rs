//! Counts the instances behind each mark, in bins where there would be too many marks.

use num_integer::gcd;
use presburger::{Count, Int, Result, Set};

use super::member::Member;
use super::plan::Plan;
use crate::budget;
use crate::views::domain::figure::{Axis, Cell, Layer, Plot, Spot, reading_order};

/// For the whole picture: about one for every two by two pixels of a panel.
const MOST_CELLS: usize = 52_000;
const MOST_CELLS_ALONG: i64 = 640;
/// Bins behind one another cannot be read, so a 3-D plot that needs bins gets few.
const MOST_SOLID_CELLS: [usize; 2] = [14_000, 1_400];
/// As many marks are listed one by one, however far apart they lie.
const MOST_SCATTERED: usize = 4_000;

/// The part of the first two axes that is in view.
pub(crate) type Window = [(i64, i64); 2];

/// How one plot's cells are counted.
#[derive(Clone)]
pub(super) enum Grid {
    /// Along each axis: the first value, the size of a bin and the number of bins.
    Regular(Vec<(i64, i64, usize)>),
    Scattered,
}

fn fits(grid: &[(i64, i64, usize)], most: usize) -> bool {
    let cells = grid.iter().try_fold(1_usize, |all, &(_, _, cells)| all.checked_mul(cells));
    cells.is_some_and(|cells| cells <= most) && grid.iter().all(|&(_, _, cells)| cells as i64 <= MOST_CELLS_ALONG)
}

/// The bins that cover `range`, counted off from the axis's first value.
fn bins(axis: &Axis, (low, high): (i64, i64), bin: i64) -> (i64, i64, usize) {
    let first = low - (low - axis.first) % bin;
    (first, bin, ((high - first) / bin + 1).min(1 << 30) as usize)
}

/// The finest grid of at most `most` cells whose bins are round multiples of the `strides`.
fn binned(axes: &[Axis], ranges: &[(i64, i64)], strides: Spot, most: usize) -> Vec<(i64, i64, usize)> {
    let mut grid: Vec<_> = axes.iter().zip(ranges).map(|(axis, &range)| bins(axis, range, 1)).collect();
    while !fits(&grid, most) {
        let Some(k) = (0..grid.len()).max_by_key(|&k| grid[k].2) else { break };
        let mut sizes =
            (0..19).flat_map(|power| [1, 2, 5].map(|digit| (digit * 10_i64.pow(power)).saturating_mul(strides[k])));
        grid[k] = bins(&axes[k], ranges[k], sizes.find(|&size| size > grid[k].1).unwrap_or(i64::MAX));
    }
    grid
}

/// Chooses the grid of a plot, and notes its bins in the plot's axes.
pub(super) fn choose_grid(plan: &Plan, plot: &mut Plot, window: Option<Window>) -> Result<Grid> {
    let share = (MOST_CELLS / plan.members.len()).max(1_024);
    let [exact, coarse] = if plot.axes.len() == 3 { MOST_SOLID_CELLS.map(|most| most.min(share)) } else { [share; 2] };
    let mut ranges: Vec<(i64, i64)> = plot.axes.iter().map(|axis| (axis.first, axis.last)).collect();
    let whole = binned(&plot.axes, &ranges, [1; 3], exact);
    if whole.iter().all(|&(_, bin, _)| bin == 1) {
        return Ok(Grid::Regular(whole));
    }
    let (mut listed, mut strides) = (0, [0; 3]);
    for layer in plot.layers.clone() {
        let spots = budget::within(budget::PICTURE / 50, || first_spots(plan, layer));
        listed += spots.as_ref().map_or(MOST_SCATTERED + 1, Vec::len);
        let spots = spots.unwrap_or_default();
        for spot in &spots {
            strides = std::array::from_fn(|k| gcd(strides[k], spot[k].abs_diff(spots[0][k])));
        }
    }
    if listed <= MOST_SCATTERED && (plot.axes.len() != 1 || listed <= MOST_CELLS_ALONG as usize) {
        return Ok(Grid::Scattered);
    }
    for (range, (low, high)) in ranges.iter_mut().zip(window.into_iter().flatten()).filter(|_| plot.axes.len() < 3) {
        let low = low.clamp(range.0, range.1);
        *range = (low, high.clamp(low, range.1));
    }
    let grid = binned(&plot.axes, &ranges, strides.map(|stride| stride.max(1) as i64), coarse);
    plot.too_large = true;
    plot.axes.iter_mut().zip(&grid).for_each(|(axis, &(_, bin, _))| axis.bin = bin);
    Ok(Grid::Regular(grid))
}

/// The first marks of a layer: all, or one more than can be scattered.
fn first_spots(plan: &Plan, layer: usize) -> Result<Vec<Spot>> {
    let member = &plan.members[layer];
    let shadow = plan.clipped(layer, &member.shown)?.project_onto(&member.axis_dims())?;
    Ok(shadow.points_i64(MOST_SCATTERED + 1)?.iter().map(|point| member.spot(point)).collect())
}

/// The cells that hold some of `points`, which are among a layer's own.
pub(super) fn count(plan: &Plan, layer: usize, grid: &Grid, points: &Set) -> Result<Vec<Cell>> {
    let member = &plan.members[layer];
    match grid {
        _ if points.is_empty() => Ok(Vec::new()),
        Grid::Regular(grid) => count_in_grid(member, grid, points),
        Grid::Scattered => {
            let counts = plan.clipped(layer, points)?.project_counts(&member.axis_dims())?;
            let mut cells = Vec::new();
            for (point, count) in counts {
                let point = point.iter().map(Int::try_to_i64).collect::<Result<Vec<i64>>>()?;
                cells.push(Cell { at: member.spot(&point), count: count.to_f64() });
            }
            cells.sort_by_key(|cell| reading_order(cell.at));
            Ok(cells)
        }
    }
}

fn count_in_grid(member: &Member, grid: &[(i64, i64, usize)], points: &Set) -> Result<Vec<Cell>> {
    // A histogram is quickest along its last axis, so that is the longest.
    let mut order = Vec::from_iter((0..3).rev().filter_map(|k| Some((k, member.dims[k]?))));
    order.sort_by_key(|&(k, _)| grid[k].2);
    let axis =
        |&(k, dim): &(usize, usize)| presburger::Axis { dim, first: grid[k].0, bin: grid[k].1, cells: grid[k].2 };
    let counts = points.histogram(&Vec::from_iter(order.iter().map(axis)))?;
    let counts: Vec<f64> = counts.iter().map(Count::to_f64).collect();

    // Along each axis: the first value, the bin, the number of bins, and the distance between their counts.
    let (mut along, mut distance) = ([(0, 0, 1, 0); 3], 1);
    for &(k, _) in order.iter().rev() {
        along[k] = (grid[k].0, grid[k].1, grid[k].2, distance);
        distance *= grid[k].2;
    }
    let value = |k: usize, bin: usize| along[k].0 + bin as i64 * along[k].1;
    let mut cells = Vec::new();
    for z in 0..along[2].2 {
        for y in 0..along[1].2 {
            for x in 0..along[0].2 {
                let count = counts[x * along[0].3 + y * along[1].3 + z * along[2].3];
                if count > 0.0 {
                    cells.push(Cell { at: [value(0, x), value(1, y), value(2, z)], count });
                }
            }
        }
    }
    Ok(cells)
}

/// Notes in each axis the step between the values that occur, so that marks and ticks can use the room.
pub(super) fn find_strides(plot: &mut Plot, layers: &[Layer], members: &[Member]) {
    // A slice that moves must not change the scale.
    if plot.too_large || members.iter().any(|member| !member.slices.is_empty()) {
        return;
    }
    for (k, axis) in plot.axes.iter_mut().enumerate() {
        let values = layers.iter().filter(|layer| layer.along[k]).flat_map(|layer| &layer.cells).map(|cell| cell.at[k]);
        let stride =
            values.fold(0, |stride, value| if stride == 1 { 1 } else { gcd(stride, value.abs_diff(axis.first)) });
        // A short axis has room to show the integers that are skipped, which is the lesson of a stride.
        axis.stride = if axis.last - axis.first > 40 { stride.max(1) as i64 } else { 1 };
    }
}

/// Gives different slots to statements that share a point, and the same to those that do not.
pub(super) fn assign_slots(plot: &mut Plot, layers: &mut [Layer]) {
    let sharing: Vec<usize> = (0..layers.len()).filter(|&index| plot.shares_points(&layers[index])).collect();
    // Bins that two statements share lie along their border, and are too small to be worth splitting for.
    let meet = |a: &Layer, b: &Layer| {
        let mut shared = a.cells.iter().filter(|cell| b.cell_index(cell.at).is_some());
        a.along == b.along
            && shared.nth(if plot.is_binned() { a.cells.len().min(b.cells.len()) / 20 } else { 0 }).is_some()
    };
    for (position, &index) in sharing.iter().enumerate() {
        let met: Vec<usize> =
            sharing[..position].iter().copied().filter(|&other| meet(&layers[index], &layers[other])).collect();
        let taken: Vec<usize> = met.iter().map(|&other| *layers[other].slot.get_or_insert(0)).collect();
        layers[index].slot = (0..).find(|slot| !taken.contains(slot)).filter(|_| !met.is_empty());
    }
    plot.slots = layers.iter().filter_map(|layer| layer.slot).max().map_or(1, |last| last + 1);
}
