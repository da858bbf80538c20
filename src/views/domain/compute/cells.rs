//! Counts the instances at each mark, in bins where there would be too many marks.
//!
//! The cost follows the size of the picture and not of the program. A 1536 × 1536 × 1536 matrix product, for example,
//! is counted as a histogram of 154 × 154 bins, without visiting its instances.

use num_integer::gcd;
use presburger::{Count, Int, Result, Set};

use super::plan::Plan;
use super::planned_layer::PlannedLayer;
use crate::budget::{self, PICTURE};
use crate::views::domain::data::{Axis, Cell, Layer, LayerId, Plot, Spot, Window, reading_order};

/// The limit for the whole picture, which gives about one cell to every two by two pixels of a panel.
const MOST_CELLS: usize = 52_000;
const MOST_CELLS_ALONG_AN_AXIS: usize = 640;
const MOST_POINTS_IN_3D: usize = 14_000;
/// Bins that lie behind one another are hard to read, so a 3-D plot that needs bins gets few.
const MOST_BINS_IN_3D: usize = 1_400;
/// Up to this many marks are listed one by one, however far apart they lie.
const MOST_SCATTERED: usize = 4_000;

/// How the cells of one plot are counted.
#[derive(Clone)]
pub(super) enum Grid {
    /// As a histogram, with these bins along each axis.
    Regular(Vec<Bins>),
    /// By listing the marks, which are few but far apart.
    Scattered,
}

/// `count` bins of `size` values each, the first of which starts at `first`.
#[derive(Clone, Copy)]
pub(super) struct Bins {
    first: i64,
    size: i64,
    count: usize,
}

impl Bins {
    /// Covers the values from `low` to `high`. Bins are aligned with the axis's first value, so that they stay in place
    /// when the user pans.
    fn covering(axis: &Axis, (low, high): (i64, i64), size: i64) -> Bins {
        let first = low - (low - axis.first) % size;
        Bins { first, size, count: ((high - first) / size + 1).min(1 << 30) as usize }
    }
}

fn fits(grid: &[Bins], most: usize) -> bool {
    let cells = grid.iter().try_fold(1_usize, |cells, bins| cells.checked_mul(bins.count));
    cells.is_some_and(|cells| cells <= most) && grid.iter().all(|bins| bins.count <= MOST_CELLS_ALONG_AN_AXIS)
}

/// Returns a fine grid of at most `most` cells. The size of a bin is the axis's stride times 1, 2, 5, 10, 20 and so on,
/// so that all bins hold equally many lattice points.
fn finest_grid(axes: &[Axis], ranges: &[(i64, i64)], strides: Spot, most: usize) -> Vec<Bins> {
    let mut grid = Vec::from_iter(axes.iter().zip(ranges).map(|(axis, &range)| Bins::covering(axis, range, 1)));
    while !fits(&grid, most) {
        let Some(k) = (0..grid.len()).max_by_key(|&k| grid[k].count) else { break };
        let mut sizes =
            (0..19).flat_map(|power| [1, 2, 5].map(|digit| (digit * 10_i64.pow(power)).saturating_mul(strides[k])));
        grid[k] = Bins::covering(&axes[k], ranges[k], sizes.find(|&size| size > grid[k].size).unwrap_or(i64::MAX));
    }
    grid
}

/// Chooses the grid of a plot, and records the size of its bins in the plot's axes. If a flat plot needs bins, only the
/// part in `window` is counted.
pub(super) fn choose_grid(plan: &Plan, plot: &mut Plot, window: Option<Window>) -> Grid {
    let share = (MOST_CELLS / plan.layers.len()).max(1_024);
    let [most_points, most_bins] =
        if plot.is_3d() { [MOST_POINTS_IN_3D.min(share), MOST_BINS_IN_3D.min(share)] } else { [share; 2] };
    let mut ranges = Vec::from_iter(plot.axes.iter().map(|axis| (axis.first, axis.last)));
    let whole = finest_grid(&plot.axes, &ranges, [1; 3], most_points);
    if whole.iter().all(|bins| bins.size == 1) {
        return Grid::Regular(whole);
    }
    let (mut marks, mut strides) = (0, [0; 3]);
    for layer in plot.layer_ids() {
        let spots = budget::attempt(PICTURE / 50, || first_spots(plan, layer));
        marks += spots.as_ref().map_or(MOST_SCATTERED + 1, Vec::len);
        let spots = spots.unwrap_or_default();
        for spot in &spots {
            strides = std::array::from_fn(|k| gcd(strides[k], spot[k].abs_diff(spots[0][k])));
        }
    }
    if marks <= MOST_SCATTERED && (plot.axes.len() != 1 || marks <= MOST_CELLS_ALONG_AN_AXIS) {
        return Grid::Scattered;
    }
    for (range, (low, high)) in ranges.iter_mut().zip(window.filter(|_| !plot.is_3d()).into_iter().flatten()) {
        let low = low.clamp(range.0, range.1);
        *range = (low, high.clamp(low, range.1));
    }
    let grid = finest_grid(&plot.axes, &ranges, strides.map(|stride| stride.max(1) as i64), most_bins);
    plot.too_large = true;
    for (axis, bins) in plot.axes.iter_mut().zip(&grid) {
        axis.bin = bins.size;
    }
    Grid::Regular(grid)
}

/// Lists the marks of a layer, but stops as soon as they are too many to be scattered.
fn first_spots(plan: &Plan, layer: LayerId) -> Result<Vec<Spot>> {
    let planned = &plan.layers[layer];
    let projection = plan.visible(layer)?.project_onto(&planned.axis_dims())?;
    Ok(projection.points_i64(MOST_SCATTERED + 1)?.iter().map(|point| planned.spot(point)).collect())
}

/// Returns the cells that hold any of `points`, which must be shown points of the layer, in reading order.
pub(super) fn count(plan: &Plan, layer: LayerId, grid: &Grid, points: &Set) -> Result<Vec<Cell>> {
    let planned = &plan.layers[layer];
    match grid {
        _ if points.is_empty() => Ok(Vec::new()),
        Grid::Regular(grid) => count_in_bins(planned, grid, points),
        Grid::Scattered => {
            let mut cells = Vec::new();
            for (point, count) in plan.clip(layer, points)?.project_counts(&planned.axis_dims())? {
                let point = point.iter().map(Int::try_to_i64).collect::<Result<Vec<i64>>>()?;
                cells.push(Cell { at: planned.spot(&point), count: count.to_f64() });
            }
            cells.sort_by_key(|cell| reading_order(cell.at));
            Ok(cells)
        }
    }
}

fn count_in_bins(planned: &PlannedLayer, grid: &[Bins], points: &Set) -> Result<Vec<Cell>> {
    // A histogram is quickest along its last axis, so the axis with the most bins goes last.
    let mut order = Vec::from_iter((0..3).rev().filter_map(|k| Some((k, planned.axes[k]?))));
    order.sort_by_key(|&(k, _)| grid[k].count);
    let axis = |&(k, dim): &(usize, usize)| presburger::Axis {
        dim,
        first: grid[k].first,
        bin: grid[k].size,
        cells: grid[k].count,
    };
    let counts: Vec<Count> = points.histogram(&Vec::from_iter(order.iter().map(axis)))?;

    // The count of the cell (x, y, z) is at `x * steps[0] + y * steps[1] + z * steps[2]`. An axis that the statement
    // lacks has a single bin at 0.
    let (mut bins, mut steps, mut step) = ([Bins { first: 0, size: 0, count: 1 }; 3], [0; 3], 1);
    for &(k, _) in order.iter().rev() {
        (bins[k], steps[k]) = (grid[k], step);
        step *= grid[k].count;
    }
    let start = |k: usize, bin: usize| bins[k].first + bin as i64 * bins[k].size;
    let cells = itertools::iproduct!(0..bins[2].count, 0..bins[1].count, 0..bins[0].count).map(|(z, y, x)| Cell {
        at: [start(0, x), start(1, y), start(2, z)],
        count: counts[x * steps[0] + y * steps[1] + z * steps[2]].to_f64(),
    });
    Ok(cells.filter(|cell| cell.count > 0.0).collect())
}

/// Records in each axis the step between the values that occur, so that marks and ticks can use the room between them.
pub(super) fn find_strides(plot: &mut Plot, layers: &[Layer]) {
    for (k, axis) in plot.axes.iter_mut().enumerate() {
        let values = layers.iter().filter(|layer| layer.along[k]).flat_map(|layer| &layer.cells).map(|cell| cell.at[k]);
        let stride =
            values.fold(0, |stride, value| if stride == 1 { 1 } else { gcd(stride, value.abs_diff(axis.first)) });
        // A short axis keeps the integers that are skipped, because seeing them is how one recognises a stride.
        axis.stride = if axis.last - axis.first > 40 { stride.max(1) as i64 } else { 1 };
    }
}

/// Gives different slots to statements that share a point, by greedy graph colouring.
pub(super) fn assign_slots(plot: &mut Plot, layers: &mut [Layer]) {
    let sharing = Vec::from_iter((0..layers.len()).filter(|&index| plot.shares_points(&layers[index])));
    // Statements that merely touch share the bins along their border. A few shared bins are therefore ignored.
    let meet = |a: &Layer, b: &Layer| {
        let ignored = if plot.is_binned() { a.cells.len().min(b.cells.len()) / 20 } else { 0 };
        a.along == b.along && a.cells.iter().filter(|cell| b.cell_index(cell.at).is_some()).nth(ignored).is_some()
    };
    for (position, &index) in sharing.iter().enumerate() {
        let met =
            Vec::from_iter(sharing[..position].iter().copied().filter(|&other| meet(&layers[index], &layers[other])));
        let taken = Vec::from_iter(met.iter().map(|&other| *layers[other].slot.get_or_insert(0)));
        layers[index].slot = (0..).find(|slot| !taken.contains(slot)).filter(|_| !met.is_empty());
    }
    plot.slots = layers.iter().filter_map(|layer| layer.slot).max().map_or(1, |last| last + 1);
}
