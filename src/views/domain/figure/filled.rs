//! Draws cells that are too close together for markers, as rectangles aligned to whole pixels.
//!
//! Neighbours that look the same are merged, first along each row and then from row to row. A uniform square of 100 by
//! 100 cells thus becomes a single rectangle.

use rustc_hash::FxHashMap;

use super::subplot::Subplot;
use crate::scene::geometry::overlap;
use crate::scene::{Area, Paint, Scene};
use crate::views::domain::data::{Cell, LayerId};

/// Cells are enlarged by this many pixels, so that rounding errors cannot open a gap between two neighbours.
const SEAM: f32 = 0.002;

/// Draws the layer with the given `index`. `paint_of` gives the paint for the cell at a position in that layer.
pub(super) fn draw(subplot: &Subplot, index: LayerId, paint_of: impl Fn(usize) -> Paint, scene: &mut Scene) {
    let (layer, place, within) = (subplot.layer(index), subplot.marker_of(index), subplot.area_of(index));
    let size = |k: usize, pitch: f32, cell: &Cell| match subplot.plot.axes.get(k).filter(|_| layer.along[k]) {
        Some(axis) if axis.bin > 1 => {
            pitch * ((axis.bin_end(cell.at[k]) - cell.at[k] + 1) as f64 / axis.bin as f64) as f32
        }
        Some(_) if pitch < 8.0 => pitch,
        _ => (0.6 * pitch).clamp(6.0, 12.0),
    };
    let (slot, slots) = layer.slot.map_or((0, 1), |slot| (slot, subplot.plot.slots));
    let mut runs: Vec<(Area, Paint)> = Vec::new();
    for (position, cell) in layer.cells.iter().enumerate() {
        let exact =
            Area::around(place(cell.at), size(0, subplot.pitch.0, cell), size(1, subplot.pitch.1, cell)).grown(SEAM);
        if !exact.overlaps(&within) {
            continue;
        }
        let (x, y) = (whole(exact.x), whole(exact.y));
        let mut area = Area::new(x, y, (whole(exact.right()) - x).max(1.0), (whole(exact.bottom()) - y).max(1.0));
        // Statements that share points each take one stripe of the row.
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

/// Rounds to a whole pixel. The threshold is slightly off one half, because the edges in a centred plot often lie
/// exactly on a half, and rounding errors would then send them either way.
fn whole(position: f32) -> f32 {
    (position + 0.493).floor()
}

/// Merges each run with an equal one directly below it. The runs must be in order from the bottom up. Without this,
/// translucent rows that are thinner than a pixel would overlap and look darker.
fn stacked(runs: Vec<(Area, Paint)>) -> Vec<(Area, Paint)> {
    let (mut stacks, mut last_at) = (Vec::<(Area, Paint)>::new(), FxHashMap::<usize, usize>::default());
    for (run, paint) in runs {
        match last_at.get(&(run.x as usize)).map(|&last| &mut stacks[last]) {
            Some((area, same))
                if (*same, area.x, area.width) == (paint, run.x, run.width)
                    && (run.y..=run.bottom()).contains(&area.y) =>
            {
                (area.y, area.height) = (run.y, area.bottom() - run.y)
            }
            _ => {
                last_at.insert(run.x as usize, stacks.len());
                stacks.push((run, paint));
            }
        }
    }
    stacks
}
