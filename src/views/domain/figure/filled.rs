//! Cells too close for markers, as rectangles on whole pixels. Equal neighbours become one rectangle.

use rustc_hash::FxHashMap;

use super::data::Cell;
use super::stage::Stage;
use crate::scene::geometry::overlap;
use crate::scene::{Area, Paint, Scene};

/// More than the rounding error of a position, which would otherwise open a gap between two neighbours.
const SEAM: f32 = 0.002;

/// `paint_of` takes the position of a cell in its layer.
pub(super) fn draw(stage: &Stage, index: usize, paint_of: &dyn Fn(usize) -> Paint, scene: &mut Scene) {
    let (layer, place, within) = (stage.layer(index), stage.marker_of(index), stage.area_of(index));
    let size = |k: usize, pitch: f32, cell: &Cell| match stage.plot.axes.get(k).filter(|_| layer.along[k]) {
        Some(axis) if axis.bin > 1 => {
            pitch * ((axis.bin_end(cell.at[k]) - cell.at[k] + 1) as f64 / axis.bin as f64) as f32
        }
        Some(_) if pitch < 8.0 => pitch,
        _ => (0.6 * pitch).clamp(6.0, 12.0),
    };
    let (slot, slots) = layer.slot.map_or((0, 1), |slot| (slot, stage.plot.slots));
    let mut runs: Vec<(Area, Paint)> = Vec::new();
    for (position, cell) in layer.cells.iter().enumerate() {
        let exact =
            Area::around(place(cell.at), size(0, stage.pitch.0, cell), size(1, stage.pitch.1, cell)).grown(SEAM);
        if !exact.overlaps(&within) {
            continue;
        }
        let (x, y) = (whole(exact.x), whole(exact.y));
        let mut area = Area::new(x, y, (whole(exact.right()) - x).max(1.0), (whole(exact.bottom()) - y).max(1.0));
        // Statements that share points take a stripe of each row.
        area.height /= slots as f32;
        area.y += area.height * slot as f32;
        let paint = paint_of(position);
        match runs.last_mut() {
            Some((open, same)) if *same == paint && open.y == area.y && (open.x..=open.right()).contains(&area.x) => {
                open.width = open.width.max(area.right() - open.x)
            }
            _ => runs.push((area, paint)),
        }
    }
    for (area, paint) in stacked(runs) {
        scene.rect(overlap(&area, &within), paint);
    }
}

/// Rounds at a point just off the half pixel, where the middle of a centred plot lies.
fn whole(position: f32) -> f32 {
    (position + 0.493).floor()
}

/// Joins runs, which come from the bottom up, to equal ones just below. Rows thinner than a pixel would otherwise be
/// darker where they overlap.
fn stacked(runs: Vec<(Area, Paint)>) -> Vec<(Area, Paint)> {
    let (mut stacks, mut last_at) = (Vec::<(Area, Paint)>::new(), FxHashMap::<usize, usize>::default());
    for (run, paint) in runs {
        let last = last_at.entry(run.x as usize).or_insert(usize::MAX);
        match stacks.get_mut(*last) {
            Some((area, same))
                if (*same, area.x, area.width) == (paint, run.x, run.width)
                    && (run.y..=run.bottom()).contains(&area.y) =>
            {
                (area.y, area.height) = (run.y, area.bottom() - run.y)
            }
            _ => {
                *last = stacks.len();
                stacks.push((run, paint));
            }
        }
    }
    stacks
}
