//! The box around a plot with three axes: its projection onto the screen, its far walls, and its ticks.

use super::axes;
use super::metrics::{FONT, SMALL_FONT};
use super::subplot::{Projection, Subplot, aside, cells_along};
use crate::scene::geometry::{between, clip_polygon, clip_segment, distance, heading, moved};
use crate::scene::{Anchor, Area, Pixel, Role, Scene, Shape, Stroke, text_width};
use crate::views::domain::data::{Layer, Offset, Plot};
use crate::views::domain::settings::Turn;

/// Returns the lower and the upper end of the box along each axis, which lie half a cell beyond the outermost points.
fn bounds(plot: &Plot) -> [[f64; 2]; 3] {
    std::array::from_fn(|k| [-0.5 * plot.axes[k].stride as f64, plot.axes[k].span() + 0.5 * plot.axes[k].stride as f64])
}

fn corners(bounds: [[f64; 2]; 3]) -> impl Iterator<Item = Offset> {
    (0..8).map(move |bits: usize| std::array::from_fn(|k| bounds[k][bits >> k & 1]))
}

/// Returns the parallel projection that makes the box fill `room`, and the distance in pixels between neighbouring
/// cells. Before turning, x points right, y up and z away from the viewer.
pub(super) fn fit(plot: &Plot, layers: &[Layer], room: Area, turn: Turn) -> (Projection, f32) {
    let (yaw, pitch) = (f64::from(turn.yaw).to_radians().sin_cos(), f64::from(turn.pitch).to_radians().sin_cos());
    // These are the three axes after turning by the yaw, each as its components to the right, up and away.
    let turned = [(yaw.1, 0.0, -yaw.0), (0.0, 1.0, 0.0), (yaw.0, 0.0, yaw.1)];
    let longest = f64::from(plot.axes.iter().map(cells_along).fold(1.0, f32::max));
    let mut projection = Projection::default();
    let (mut bounds, mut least_step) = (bounds(plot), f64::INFINITY);
    for (k, (axis, (right, up, away))) in plot.axes.iter().zip(turned).enumerate() {
        let cells = f64::from(cells_along(axis));
        // A short axis is stretched, because otherwise its planes of marks could not be told apart.
        let step = (0.45 * longest / cells).max(1.0) / axis.stride as f64;
        least_step = least_step.min(step * axis.grain());
        projection.basis[k] = (right * step, -(up * pitch.1 + away * pitch.0) * step);
        projection.depth[k] = (away * pitch.1 - up * pitch.0) * step / longest;
        if layers.iter().any(|layer| !layer.along[k]) {
            bounds[k][0] = -aside(axis);
        }
    }
    let (mut low, mut high) = ((f32::MAX, f32::MAX), (f32::MIN, f32::MIN));
    for (x, y) in corners(bounds).map(|corner| projection.pixel(corner)) {
        (low, high) = ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)));
    }
    let scale = (room.width / (high.0 - low.0)).min(room.height / (high.1 - low.1)).min(110.0);
    let origin = moved(room.centre(), between(low, high, 0.5), -scale);
    projection.origin = (origin.0.into(), origin.1.into());
    projection.basis = projection.basis.map(|(x, y)| (x * f64::from(scale), y * f64::from(scale)));
    (projection, scale * least_step as f32)
}

pub(super) fn draw(subplot: &Subplot, scene: &mut Scene) {
    let bounds = bounds(subplot.plot);
    let ticks: [Vec<i64>; 3] = std::array::from_fn(|k| ticks(subplot, k));
    for k in 0..3 {
        draw_far_wall(subplot, k, bounds, &ticks, scene);
    }
    let mut taken = Vec::new();
    for (k, ticks) in ticks.iter().enumerate() {
        draw_axis(subplot, k, bounds, ticks, &mut taken, scene);
    }
}

fn ticks(subplot: &Subplot, k: usize) -> Vec<i64> {
    let (axis, (x, y)) = (&subplot.plot.axes[k], subplot.projection.basis[k]);
    let gap = (f64::from(axes::widest_tick(axis) + 10.0) / x.abs()).min(17.0 / y.abs());
    axes::ticks(axis, (axis.first, axis.last), gap.max(axis.span() / 40.0))
}

fn line(subplot: &Subplot, from: Offset, to: Offset, stroke: Stroke, scene: &mut Scene) {
    let ends = clip_segment(subplot.projection.pixel(from), subplot.projection.pixel(to), &subplot.inner);
    if let Some((from, to)) = ends {
        scene.line(vec![from, to], stroke);
    }
}

fn with(mut at: Offset, k: usize, value: f64) -> Offset {
    at[k] = value;
    at
}

/// Of the two walls perpendicular to axis `k`, draws the one further from the viewer, with grid lines at the ticks of
/// the other two axes.
fn draw_far_wall(subplot: &Subplot, k: usize, bounds: [[f64; 2]; 3], ticks: &[Vec<i64>; 3], scene: &mut Scene) {
    let base = with([0.0; 3], k, bounds[k][usize::from(subplot.projection.depth[k] > 0.0)]);
    let (u, v) = ((k + 1) % 3, (k + 2) % 3);
    let corner = |(a, b): (usize, usize)| subplot.projection.pixel(with(with(base, u, bounds[u][a]), v, bounds[v][b]));
    let points = clip_polygon([(0, 0), (1, 0), (1, 1), (0, 1)].map(corner).to_vec(), &subplot.inner);
    scene.shapes.push(Shape::Polygon { points, fill: Role::Grid.faded(0.16 + 0.1 * k as f32) });
    for (across, along) in [(u, v), (v, u)] {
        for &value in &ticks[across] {
            let at = with(base, across, subplot.plot.axes[across].offset(value));
            let [from, to] = bounds[along].map(|end| with(at, along, end));
            line(subplot, from, to, Stroke::solid(Role::Grid, 1.0), scene);
        }
    }
}

/// Draws axis `k` along the lowest edge of the box that is parallel to it, or along the leftmost for the vertical axis.
/// `taken` holds the areas of the labels so far; a label that would overlap one is left out.
fn draw_axis(
    subplot: &Subplot,
    k: usize,
    bounds: [[f64; 2]; 3],
    ticks: &[i64],
    taken: &mut Vec<Area>,
    scene: &mut Scene,
) {
    let (axis, projection) = (&subplot.plot.axes[k], &subplot.projection);
    let along = heading((0.0, 0.0), (projection.basis[k].0 as f32 * 1e6, projection.basis[k].1 as f32 * 1e6));
    let flip = if k == 1 { along.1 < 0.0 } else { along.0 < 0.0 };
    let outward: Pixel = if flip { (along.1, -along.0) } else { (-along.1, along.0) };
    let reach = |corner: &Offset| projection.pixel(*corner).0 * outward.0 + projection.pixel(*corner).1 * outward.1;
    let Some(edge) = corners(bounds).max_by(|a, b| reach(a).total_cmp(&reach(b))) else { return };
    let [from, to] = bounds[k].map(|end| with(edge, k, end));
    line(subplot, from, to, Stroke::solid(Role::Outline, 1.0), scene);
    if distance(projection.pixel(from), projection.pixel(to)) < 12.0 {
        return;
    }
    let mut place = |on_axis: Pixel, text: &str, size: f32, gap: f32| {
        let (width, height) = (text_width(text, size), size);
        let centre = moved(on_axis, outward, gap + (outward.0.abs() * width + outward.1.abs() * height) / 2.0);
        let area = Area::around(centre, width, height);
        let inside = subplot.inner.contains((area.x, area.y)) && subplot.inner.contains((area.right(), area.bottom()));
        let free = inside && !taken.iter().any(|other: &Area| other.overlaps(&area));
        free.then(|| taken.push(area.grown(1.0))).map(|()| centre)
    };
    let tick_depth = outward.0.abs() * axes::widest_tick(axis) + outward.1.abs() * SMALL_FONT;
    let middle = between(projection.pixel(from), projection.pixel(to), 0.5);
    if let Some(at) =
        place(middle, &axis.name, FONT, 11.0 + tick_depth).or_else(|| place(middle, &axis.name, FONT, 5.0))
    {
        axes::axis_name(at, axis.name.clone(), Anchor::Middle, scene);
    }
    for value in ticks {
        let (on_axis, text) = (projection.pixel(with(edge, k, axis.offset(*value))), value.to_string());
        if let Some(at) = place(on_axis, &text, SMALL_FONT, 6.0) {
            scene.line(vec![on_axis, moved(on_axis, outward, 3.0)], Stroke::solid(Role::Outline, 1.0));
            scene.text(at, text, SMALL_FONT, Anchor::Middle, Role::MutedText);
        }
    }
}
