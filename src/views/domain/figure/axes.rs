//! Draws the axes of a flat plot: integer ticks, grid lines, and the names of the lanes.
//!
//! This is not a plotters chart. Its coordinates must stay exact up to 2⁶¹ and follow a stride, whereas plotters maps
//! values through `f64` and chooses its own steps.

use super::metrics::{FONT, SMALL_FONT};
use super::subplot::Subplot;
use crate::scene::{Anchor, Pixel, Role, Scene, Shape, Stroke, ellipsis, text_width};
use crate::views::domain::data::Axis;

/// Returns round values from `low` to `high` that are at least `gap` apart. On an axis with a stride, they are values
/// that instances can have.
pub(super) fn ticks(axis: &Axis, (low, high): (i64, i64), gap: f64) -> Vec<i64> {
    let strided = axis.stride > 1 && gap > 1.0;
    let (unit, phase) = if strided { (i128::from(axis.stride), i128::from(axis.first)) } else { (1, 0) };
    let mut steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i128.pow(power) * unit));
    let Some(step) = steps.find(|&step| step as f64 >= gap) else { return vec![low] };
    let first = i128::from(low) + (phase - i128::from(low)).rem_euclid(step);
    let values = (0..200).map(|count| first + count * step).take_while(|&value| value <= high.into());
    let values: Vec<i64> = values.map(|value| value as i64).collect();
    if values.is_empty() { vec![low] } else { values }
}

pub(super) fn widest_tick(axis: &Axis) -> f32 {
    text_width(&axis.first.to_string(), SMALL_FONT).max(text_width(&axis.last.to_string(), SMALL_FONT))
}

/// Moves a position to the middle of its pixel, where a line of width 1 is not blurred.
fn sharp(position: f32) -> f32 {
    position.floor() + 0.5
}

pub(super) fn draw(subplot: &Subplot, scene: &mut Scene) {
    let corner = (sharp(subplot.corner().0), sharp(subplot.corner().1));
    draw_lanes(subplot, corner, scene);
    if let Some(axis) = subplot.plot.axes.first() {
        draw_x(subplot, axis, corner, scene);
    }
    if let Some(axis) = subplot.plot.axes.get(1) {
        draw_y(subplot, axis, corner, scene);
    }
}

fn draw_x(subplot: &Subplot, axis: &Axis, corner: Pixel, scene: &mut Scene) {
    let width = widest_tick(axis);
    let gap = f64::from(width + 9.0 + width.min(24.0) / 2.0) / subplot.projection.basis[0].0;
    let clear = if subplot.lanes.columns.is_empty() { subplot.cell.x } else { subplot.inner.x };
    for value in ticks(axis, subplot.in_view(0), gap) {
        let x = sharp(subplot.projection.pixel([axis.offset(value), 0.0, 0.0]).0);
        scene.line(vec![(x, subplot.inner.y), (x, corner.1)], Stroke::solid(Role::Grid.faded(0.7), 1.0));
        scene.line(vec![(x, corner.1), (x, corner.1 + 4.0)], Stroke::solid(Role::Outline, 1.0));
        let (text, half) = (value.to_string(), text_width(&value.to_string(), SMALL_FONT) / 2.0);
        if x - half >= clear - 4.0 && x + half <= subplot.cell.right() {
            scene.text((x, corner.1 + 13.0), text, SMALL_FONT, Anchor::Middle, Role::MutedText);
        }
    }
    let tip = (subplot.inner.right() + 10.0, corner.1);
    axis_line(corner, tip, scene);
    let name = ellipsis(&axis.name, FONT, subplot.cell.right() - tip.0 - 6.0);
    axis_name((tip.0 + 4.0, tip.1), name, Anchor::Start, scene);
}

fn draw_y(subplot: &Subplot, axis: &Axis, corner: Pixel, scene: &mut Scene) {
    // While there is room, every integer gets a tick. Once there is not, a few ticks are easier to read than many.
    let gap = if subplot.pitch.1 > 9.0 && axis.bin == 1 { 16.0 } else { 36.0 };
    for value in ticks(axis, subplot.in_view(1), gap / -subplot.projection.basis[1].1) {
        let y = sharp(subplot.projection.pixel([0.0, axis.offset(value), 0.0]).1);
        scene.line(vec![(corner.0, y), (subplot.inner.right(), y)], Stroke::solid(Role::Grid.faded(0.7), 1.0));
        scene.line(vec![(corner.0 - 4.0, y), (corner.0, y)], Stroke::solid(Role::Outline, 1.0));
        scene.text((corner.0 - 8.0, y), value.to_string(), SMALL_FONT, Anchor::End, Role::MutedText);
    }
    let tip = (corner.0, subplot.inner.y - 8.0);
    axis_line(corner, tip, scene);
    let name = ellipsis(&axis.name, FONT, subplot.cell.width - 12.0);
    let x = tip.0.max(subplot.cell.x + 4.0 + text_width(&name, FONT) / 2.0);
    axis_name((x, tip.1 - 9.0), name, Anchor::Middle, scene);
}

fn axis_line(from: Pixel, to: Pixel, scene: &mut Scene) {
    scene.shapes.push(Shape::Arrow { points: vec![from, to], stroke: Stroke::solid(Role::Outline, 1.0), head: 7.0 });
}

pub(super) fn axis_name(at: Pixel, text: String, anchor: Anchor, scene: &mut Scene) {
    scene.bold_text(at, text, FONT, anchor, Role::Text);
}

fn draw_lanes(subplot: &Subplot, corner: Pixel, scene: &mut Scene) {
    let (lanes, divider) = (&subplot.lanes, Stroke::dashed(Role::Outline.faded(0.6), 1.0));
    if !lanes.columns.is_empty() && !subplot.plot.axes.is_empty() {
        scene.line(vec![(sharp(subplot.inner.x), subplot.inner.y), (sharp(subplot.inner.x), corner.1)], divider);
    }
    if lanes.extent().1 > 0.0 && subplot.plot.axes.len() > 1 {
        let y = sharp(subplot.inner.bottom());
        scene.line(vec![(corner.0, y), (subplot.inner.right(), y)], divider);
    }
    for (index, layer) in subplot.indexed_layers() {
        if !layer.along[0] && lanes.size.0 > 20.0 {
            let name = ellipsis(&layer.name, SMALL_FONT, lanes.size.0 - 4.0);
            scene.text((subplot.column_x(index), corner.1 + 13.0), name, SMALL_FONT, Anchor::Middle, Role::Text);
        } else if layer.along[0] && !layer.along[1] && lanes.size.1 > SMALL_FONT {
            let name = ellipsis(&layer.name, SMALL_FONT, corner.0 - 10.0 - subplot.cell.x);
            scene.text((corner.0 - 8.0, subplot.row_y(index)), name, SMALL_FONT, Anchor::End, Role::Text);
        }
    }
}
