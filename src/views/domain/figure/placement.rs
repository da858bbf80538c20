//! Divides the frame among the plots, and chooses the scale of each.
//!
//! ```text
//!  title
//!   i ▲      ┌ inner ───────────┐   A statement that lacks the x axis has a column of its own, and one that
//!   1 │  ■   │ j ≥ 0  ● ● ●     │   lacks the y axis has a row. These lanes, the axes and the title keep their
//!   0 │  ■   │        ● ● ●     │   size and stay in view; the camera moves only what is inside `inner`.
//!     │      └──────────────────┘
//!  S2 │               ▲ ▲ ▲
//!     └───────────────────────────▶ j
//!        S1           0 1 2
//! ```

use super::metrics::{FONT, LINE, SMALL_FONT};
use super::subplot::{GREATEST_PITCH, Lanes, Projection, Subplot, cells_along};
use super::title::{has_title, title_height};
use super::{axes, three_d};
use crate::scene::geometry::overlap;
use crate::scene::{Area, Camera, Pixel, text_width};
use crate::views::domain::data::{Axis, Domain, Layer, LayerId, Plot};
use crate::views::domain::settings::Turn;

const MARGIN: f32 = 10.0;
const TICK_ROW: f32 = 22.0;
const LONGEST_LANE_NAME: f32 = 64.0;
/// A plot narrower than this has no room to label its edges.
pub(super) const LABELLED_WIDTH: f32 = 190.0;
/// Where there are many plots, none gets less height than this, because it could not be read.
const LEAST_HEIGHT: f32 = 135.0;
const LEAST_PITCH: f32 = 12.0;
/// The ratio of width to height that suits a plot.
const ASPECT: f32 = 1.2;

impl Lanes {
    fn of(plot: &Plot, layers: &[Layer], cell: &Area, title: f32) -> Lanes {
        let with = |along: &dyn Fn(&Layer) -> bool| -> Vec<LayerId> {
            plot.layer_ids().zip(layers).filter(|(_, layer)| along(layer)).map(|(index, _)| index).collect()
        };
        let (columns, rows) = (with(&|layer| !layer.along[0]), with(&|layer| layer.along[0] && !layer.along[1]));
        let corner = layers.iter().any(|layer| !layer.along[0] && !layer.along[1]);
        let (width_share, height_share, height) = match plot.axes.len() {
            0 => (0.9, 0.5, 30.0),
            1 if rows.len() == 1 && !corner => (0.4, 0.5, 110.0),
            1 => (0.4, 0.7, 64.0),
            _ => (0.4, 0.3, 24.0),
        };
        let mut lanes = Lanes { columns, rows, corner, size: (0.0, 0.0) };
        let width = longest_name(layers, |layer| !layer.along[0]).max(18.0) + 10.0;
        let between_title_and_ticks = (cell.height - MARGIN - title - TICK_ROW - 2.0).max(1.0);
        lanes.size = (
            width.min(cell.width * width_share / lanes.columns.len() as f32),
            f32::min(height, (cell.height * height_share).min(between_title_and_ticks) / lanes.row_count()),
        );
        lanes
    }
}

fn longest_name(layers: &[Layer], counts: impl Fn(&Layer) -> bool) -> f32 {
    let widths = layers.iter().filter(|layer| counts(layer)).map(|layer| text_width(&layer.name, SMALL_FONT));
    widths.fold(0.0, f32::max).min(LONGEST_LANE_NAME)
}

/// Margins on the four sides of an area.
#[derive(Clone, Copy, Default)]
struct Sides {
    left: f32,
    top: f32,
    right: f32,
    bottom: f32,
}

impl Sides {
    fn inside(self, area: Area) -> Area {
        let (width, height) = (area.width - self.left - self.right, area.height - self.top - self.bottom);
        Area::new(area.x + self.left, area.y + self.top, width.max(1.0), height.max(1.0))
    }

    fn around(self, area: Area) -> Area {
        let (width, height) = (area.width + self.left + self.right, area.height + self.top + self.bottom);
        Area::new(area.x - self.left, area.y - self.top, width, height)
    }
}

/// Returns the margins needed for the title, the lanes, and the axes with their ticks and names.
fn decorations(plot: &Plot, layers: &[Layer], lanes: &Lanes, title: f32) -> Sides {
    let ticks = plot.axes.get(1).map_or(0.0, axes::widest_tick);
    let names = longest_name(layers, |layer| layer.along[0] && !layer.along[1]);
    Sides {
        left: MARGIN + ticks.max(names) + 8.0 + lanes.extent().0,
        top: MARGIN + title + if plot.axes.len() > 1 { LINE + 6.0 } else { 0.0 },
        right: MARGIN
            + plot.axes.first().map_or(0.0, |axis| 14.0 + text_width(&axis.name, FONT).min(LONGEST_LANE_NAME)),
        bottom: TICK_ROW + lanes.extent().1,
    }
}

/// Returns the font size for the labels of edges in a plot of this width.
pub(super) fn label_font(width: f32) -> f32 {
    if width < 420.0 { SMALL_FONT } else { 13.0 }
}

/// Returns the margins needed for the labels of horizontal and vertical edges. Labels of slanted edges find room in the
/// empty corners of the plot.
fn label_room(plot: &Plot, layers: &[Layer], width: f32) -> Sides {
    let mut room = Sides::default();
    let around_tiles = if plot.tiles.is_empty() { 0.0 } else { 5.0 };
    let edges =
        layers.iter().filter(|layer| layer.along[0] && layer.along[1]).flat_map(|layer| layer.regions.iter().flatten());
    for edge in edges.filter(|edge| !edge.label.is_empty() && width >= LABELLED_WIDTH) {
        let wide = Some(text_width(&edge.label, label_font(width)) + 14.0 + around_tiles)
            .filter(|&wide| wide < 0.24 * width)
            .unwrap_or(0.0);
        match edge.outward {
            [-1.0, ..] => room.left = room.left.max(wide),
            [1.0, ..] => room.right = room.right.max(wide),
            [_, -1.0, _] => room.bottom = label_font(width) + 11.0 + around_tiles,
            [_, 1.0, _] => room.top = label_font(width) + 11.0 + around_tiles,
            _ => {}
        }
    }
    if room.left + room.right > 0.36 * width {
        (room.left, room.right) = (0.0, 0.0);
    }
    for (axis, [low, high]) in
        plot.axes.iter().zip([[&mut room.left, &mut room.right], [&mut room.bottom, &mut room.top]])
    {
        *low = low.max(if axis.open[0] { 22.0 } else { 4.0 });
        *high = high.max(if axis.open[1] { 22.0 } else { 4.0 });
    }
    room
}

/// Returns the size in pixels of the lattice within `room`. Its cells are square, unless that would leave most of the
/// room empty.
fn lattice_size(plot: &Plot, room: Pixel) -> Pixel {
    const STRETCH: f32 = 1.5;
    const COMFORTABLE_PITCH: f32 = 24.0;
    let fit = |axis: &Axis, length: f32| (length / cells_along(axis)).min(GREATEST_PITCH);
    match &plot.axes[..] {
        [] => (0.0, 0.0),
        [x] => (fit(x, room.0) * cells_along(x), 0.0),
        [x, y, ..] => {
            let pitch = (fit(x, room.0), fit(y, room.1));
            let (least, most) = (pitch.0.min(pitch.1), pitch.0.max(pitch.1));
            let is_square = x.stride == y.stride && (0.66..1.5).contains(&(cells_along(x) / cells_along(y)));
            let cap = if is_square || most < 1.2 * least { least } else { (least * STRETCH).max(COMFORTABLE_PITCH) };
            (pitch.0.min(cap) * cells_along(x), pitch.1.min(cap) * cells_along(y))
        }
    }
}

/// Returns where the camera shows an area of the unmoved picture.
fn through(camera: Camera, area: Area) -> Area {
    let Camera { zoom, pan } = camera;
    Area::new(area.x * zoom + pan.0, area.y * zoom + pan.1, area.width * zoom, area.height * zoom)
}

/// Returns the number of columns and of visible rows that makes `count` plots largest. If they would be too small to
/// read, only some rows fit in the room, and the user drags to see the others.
pub(super) fn grid(count: usize, room: &Area) -> (usize, usize) {
    let size =
        |columns: &usize| (room.width / *columns as f32 / ASPECT).min(room.height / count.div_ceil(*columns) as f32);
    let columns = (1..=count).rev().max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(1);
    if count <= 2 || size(&columns) >= LEAST_HEIGHT {
        return (columns, count.div_ceil(columns));
    }
    let columns = ((room.width / ASPECT / LEAST_HEIGHT) as usize).clamp(1, count);
    (columns, ((room.height / LEAST_HEIGHT) as usize).clamp(1, count.div_ceil(columns)))
}

pub(super) fn subplots(domain: &Domain, room: Area, camera: Camera, turn: Turn) -> Vec<Subplot<'_>> {
    let (columns, rows) = grid(domain.plots.len(), &room);
    let (width, height) = (room.width / columns as f32, room.height / rows as f32);
    let title = title_height(domain);
    let subplots = domain.plots.iter().enumerate().map(|(index, plot)| {
        let cell = Area::new((index % columns) as f32 * width, (index / columns) as f32 * height, width, height);
        let mut subplot = Subplot {
            plot,
            layers: domain.layers_of(plot),
            cell: if domain.plots.len() == 1 { room } else { overlap(&through(camera, cell), &room) },
            inner: cell,
            title_at: (0.0, 0.0),
            projection: Projection::default(),
            pitch: (0.0, 0.0),
            radius: 0.0,
            label_font: label_font(width),
            lanes: Lanes::default(),
        };
        let title = if has_title(plot, subplot.layers) { title } else { 0.0 };
        if subplot.is_3d() {
            subplot.fit_3d(cell, title, camera, turn)
        } else {
            subplot.fit_flat(cell, title, camera)
        }
        subplot.radius = subplot.fitting_radius();
        subplot
    });
    subplots.collect()
}

/// Returns a size that shows the plots well, not counting the legend.
pub(super) fn natural_room(domain: &Domain) -> (f32, f32) {
    let count = domain.plots.len();
    let most = match count {
        1 => (560.0, 460.0),
        2 => (400.0, 340.0),
        _ => (250.0, 230.0),
    };
    let title = title_height(domain);
    let sizes = domain.plots.iter().map(|plot| {
        if plot.is_3d() {
            return (most.0 + 120.0, most.1 + 80.0);
        }
        let (layers, roomy) = (domain.layers_of(plot), Area::new(0.0, 0.0, most.0 + 140.0, 2.0 * most.1));
        let cells = |k: usize| plot.axes.get(k).map_or(0.0, cells_along);
        let (width, height) = lattice_size(plot, (most.0.min(56.0 * cells(0)), most.1.min(56.0 * cells(1))));
        let inner = label_room(plot, layers, roomy.width).around(Area::new(0.0, 0.0, width, height));
        let whole = decorations(plot, layers, &Lanes::of(plot, layers, &roomy, title), title).around(inner);
        (whole.width, whole.height + if plot.axes.len() < 2 { 12.0 } else { 2.0 })
    });
    let least = if count > 2 { LEAST_HEIGHT + LINE } else { 0.0 };
    let (width, height) =
        sizes.fold((ASPECT * least, least), |largest, size| (largest.0.max(size.0), largest.1.max(size.1)));
    let columns = if count <= 3 { count } else { (count as f32).sqrt().ceil() as usize };
    ((width * columns as f32).max(520.0), height * count.div_ceil(columns) as f32)
}

impl Subplot<'_> {
    fn fit_flat(&mut self, cell: Area, title: f32, camera: Camera) {
        self.lanes = Lanes::of(self.plot, self.layers, &cell, title);
        let outer = decorations(self.plot, self.layers, &self.lanes, title);
        let mut labels = label_room(self.plot, self.layers, cell.width);
        // In a low frame the marks need the height more than the labels above and below them do.
        let rows = self.plot.axes.get(1).map_or(0.0, cells_along);
        if labels.inside(outer.inside(cell)).height < (LEAST_PITCH * rows).min(LEAST_HEIGHT) {
            let without = label_room(self.plot, self.layers, 0.0);
            (labels.top, labels.bottom) = (without.top, without.bottom);
        }
        let room = labels.inside(outer.inside(cell));
        let (width, height) = lattice_size(self.plot, (room.width, room.height));
        let lattice = Area::around(room.centre(), width, height);

        let mut fitted = Projection { origin: (lattice.x.into(), lattice.bottom().into()), ..Projection::default() };
        let scale = |axis: &Axis, length: f32| f64::from(length) / (axis.span() + axis.stride as f64);
        if let Some(x) = self.plot.axes.first() {
            fitted.basis[0].0 = scale(x, width);
            fitted.origin.0 += fitted.basis[0].0 * x.stride as f64 / 2.0;
        }
        if let Some(y) = self.plot.axes.get(1) {
            fitted.basis[1].1 = -scale(y, height);
            fitted.origin.1 += fitted.basis[1].1 * y.stride as f64 / 2.0;
        }
        self.projection = fitted.seen_through(camera);
        let pitch =
            |k: usize, step: f64| self.plot.axes.get(k).map_or(GREATEST_PITCH, |axis| (step * axis.grain()) as f32);
        self.pitch = (pitch(0, self.projection.basis[0].0), pitch(1, -self.projection.basis[1].1));

        let limit = outer.inside(self.cell);
        self.inner = overlap(&labels.around(through(camera, lattice)), &limit);
        if self.plot.axes.len() < 2 {
            // A plot with one axis has nothing to magnify vertically, so its rows stay in place.
            (self.inner.y, self.inner.height) = (limit.centre().1, 0.0);
        }
        let whole = outer.around(self.inner);
        let left = if self.layers.len() > 1 || self.cell.width < 320.0 {
            self.cell.x
        } else {
            whole.x.min(self.cell.right() - 320.0)
        };
        self.title_at = (left + MARGIN, whole.y + MARGIN + LINE / 2.0);
    }

    fn fit_3d(&mut self, cell: Area, title: f32, camera: Camera, turn: Turn) {
        let side = (cell.width * 0.09).clamp(22.0, 52.0);
        let room = Sides { left: side, top: MARGIN + title + 6.0, right: side, bottom: 36.0 }.inside(cell);
        let (fitted, pitch) = three_d::fit(self.plot, self.layers, room, turn);
        self.projection = fitted.seen_through(camera);
        self.pitch = (pitch * camera.zoom, pitch * camera.zoom);
        self.inner = Sides { top: title, ..Sides::default() }.inside(self.cell);
        self.title_at = (self.cell.x + MARGIN, self.cell.y + MARGIN + LINE / 2.0);
    }
}
