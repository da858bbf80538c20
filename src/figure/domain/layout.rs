//! Where each plot goes, and where in it each point.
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

use super::data::{Axis, Domain, Layer, Offset, Plot, Spot};
use super::{FONT, LINE, SMALL_FONT, Turn, axes, legend, solid};
use crate::figure::geometry::overlap;
use crate::figure::scene::{Area, Camera, Pixel, text_width};

const MARGIN: f32 = 10.0;
const GREATEST_PITCH: f32 = 76.0;
const TICK_ROW: f32 = 22.0;
const LONGEST_LANE_NAME: f32 = 64.0;
/// A plot narrower than this has no room to label its edges.
pub(super) const LABELLED_WIDTH: f32 = 210.0;

/// A plot in its place.
pub(super) struct Stage<'a> {
    pub plot: &'a Plot,
    pub layers: &'a [Layer],
    /// All of the plot that is in view, with its title.
    pub cell: Area,
    pub inner: Area,
    pub title_at: Pixel,
    pub projection: Projection,
    /// Pixels between neighbouring cells along x and y.
    pub pitch: Pixel,
    pub radius: f32,
    pub lanes: Lanes,
}

/// Takes offsets to pixels.
#[derive(Clone, Copy, Default)]
pub(super) struct Projection {
    pub origin: (f64, f64),
    pub basis: [(f64, f64); 3],
    /// How far one step along each axis leads away from the viewer.
    pub depth: Offset,
}

#[derive(Default)]
pub(super) struct Lanes {
    /// The layers that lack x, from the left, and those that lack only y, from the top.
    pub columns: Vec<usize>,
    pub rows: Vec<usize>,
    /// A last row is for the layers that lack both.
    pub corner: bool,
    pub size: Pixel,
}

impl Projection {
    pub fn pixel(&self, at: Offset) -> Pixel {
        let step = |(x, y): (f64, f64), k: usize| (x + at[k] * self.basis[k].0, y + at[k] * self.basis[k].1);
        let (x, y) = (0..3).fold(self.origin, step);
        (x as f32, y as f32)
    }

    fn seen_through(self, camera: Camera) -> Projection {
        let zoom = f64::from(camera.zoom);
        let origin = (self.origin.0 * zoom + f64::from(camera.pan.0), self.origin.1 * zoom + f64::from(camera.pan.1));
        Projection { origin, basis: self.basis.map(|(x, y)| (x * zoom, y * zoom)), ..self }
    }
}

impl Lanes {
    fn of(plot: &Plot, layers: &[Layer], cell: &Area) -> Lanes {
        let with = |along: &dyn Fn(&Layer) -> bool| -> Vec<usize> {
            plot.layers.clone().zip(layers).filter(|(_, layer)| along(layer)).map(|(index, _)| index).collect()
        };
        let (columns, rows) = (with(&|layer| !layer.along[0]), with(&|layer| layer.along[0] && !layer.along[1]));
        let corner = layers.iter().any(|layer| !layer.along[0] && !layer.along[1]);
        let (width_share, height_share, height) = match plot.axes.len() {
            0 => (0.9, 0.5, 30.0),
            1 => (0.4, 0.66, 50.0),
            _ => (0.4, 0.3, 24.0),
        };
        let mut lanes = Lanes { columns, rows, corner, size: (0.0, 0.0) };
        let width = longest_name(layers, |layer| !layer.along[0]).max(18.0) + 10.0;
        lanes.size = (
            width.min(cell.width * width_share / lanes.columns.len() as f32),
            f32::min(height, cell.height * height_share / lanes.row_count()),
        );
        lanes
    }

    fn row_count(&self) -> f32 {
        (self.rows.len() + usize::from(self.corner)) as f32
    }

    pub fn extent(&self) -> Pixel {
        (self.columns.len() as f32 * self.size.0, self.row_count() * self.size.1)
    }
}

fn longest_name(layers: &[Layer], counts: impl Fn(&Layer) -> bool) -> f32 {
    let widths = layers.iter().filter(|layer| counts(layer)).map(|layer| text_width(&layer.statement, SMALL_FONT));
    widths.fold(0.0, f32::max).min(LONGEST_LANE_NAME)
}

/// Room on the four sides of something.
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

/// For the title, the axes with their ticks and names, and the lanes.
fn furniture(plot: &Plot, layers: &[Layer], lanes: &Lanes, title: f32) -> Sides {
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

/// For the labels of the edges that face straight out.
fn label_room(plot: &Plot, layers: &[Layer], width: f32) -> Sides {
    let mut room = Sides::default();
    let edges =
        layers.iter().filter(|layer| layer.along[0] && layer.along[1]).flat_map(|layer| layer.regions.iter().flatten());
    for edge in edges.filter(|edge| !edge.label.is_empty() && width >= LABELLED_WIDTH) {
        let wide = Some(text_width(&edge.label, SMALL_FONT) + 14.0).filter(|&wide| wide < 0.24 * width).unwrap_or(0.0);
        match edge.outward {
            [-1.0, ..] => room.left = room.left.max(wide),
            [1.0, ..] => room.right = room.right.max(wide),
            [_, -1.0, _] => room.bottom = LINE + 5.0,
            [_, 1.0, _] => room.top = LINE + 5.0,
            _ => {}
        }
    }
    for (axis, [low, high]) in
        plot.axes.iter().zip([[&mut room.left, &mut room.right], [&mut room.bottom, &mut room.top]])
    {
        *low = low.max(if axis.open[0] { 22.0 } else { 4.0 });
        *high = high.max(if axis.open[1] { 22.0 } else { 4.0 });
    }
    room
}

pub(super) fn cells_along(axis: &Axis) -> f32 {
    (axis.span() / axis.stride as f64).floor() as f32 + 1.0
}

/// The size of the lattice within `room`. Its cells are square, unless that would leave most of the room empty.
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

fn through(camera: Camera, area: Area) -> Area {
    let Camera { zoom, pan } = camera;
    Area::new(area.x * zoom + pan.0, area.y * zoom + pan.1, area.width * zoom, area.height * zoom)
}

/// The columns and rows in which `count` plots come out largest.
fn grid(count: usize, room: &Area) -> (usize, usize) {
    let size =
        |columns: &usize| (room.width / *columns as f32 / 1.2).min(room.height / count.div_ceil(*columns) as f32);
    let columns = (1..=count).rev().max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(1);
    (columns, count.div_ceil(columns))
}

pub(super) fn stages(domain: &Domain, room: Area, camera: Camera, turn: Turn) -> Vec<Stage<'_>> {
    let (columns, rows) = grid(domain.plots.len(), &room);
    let (width, height) = (room.width / columns as f32, room.height / rows as f32);
    let title = legend::title_height(domain);
    let stages = domain.plots.iter().enumerate().map(|(index, plot)| {
        let cell = Area::new((index % columns) as f32 * width, (index / columns) as f32 * height, width, height);
        let mut stage = Stage {
            plot,
            layers: domain.layers_of(plot),
            cell: if domain.plots.len() == 1 { room } else { overlap(&through(camera, cell), &room) },
            inner: cell,
            title_at: (0.0, 0.0),
            projection: Projection::default(),
            pitch: (0.0, 0.0),
            radius: 0.0,
            lanes: Lanes::default(),
        };
        if stage.is_solid() {
            stage.fit_solid(cell, title, camera, turn)
        } else {
            stage.fit_flat(cell, title, camera)
        }
        stage.radius = stage.fitting_radius();
        stage
    });
    stages.collect()
}

/// The room that shows the plots well, without the legend.
pub(super) fn natural_room(domain: &Domain) -> (f32, f32) {
    let count = domain.plots.len();
    let most = if count == 1 { (560.0, 460.0) } else { (250.0, 230.0) };
    let title = legend::title_height(domain);
    let sizes = domain.plots.iter().map(|plot| {
        if plot.axes.len() == 3 {
            return (most.0 + 120.0, most.1 + 80.0);
        }
        let (layers, roomy) = (domain.layers_of(plot), Area::new(0.0, 0.0, most.0 + 140.0, 2.0 * most.1));
        let cells = |k: usize| plot.axes.get(k).map_or(0.0, cells_along);
        let (width, height) = lattice_size(plot, (most.0.min(56.0 * cells(0)), most.1.min(56.0 * cells(1))));
        let inner = label_room(plot, layers, roomy.width).around(Area::new(0.0, 0.0, width, height));
        let whole = furniture(plot, layers, &Lanes::of(plot, layers, &roomy), title).around(inner);
        (whole.width, whole.height + if plot.axes.len() < 2 { 30.0 } else { 2.0 })
    });
    let (width, height) = sizes.fold((0.0_f32, 0.0_f32), |all, size| (all.0.max(size.0), all.1.max(size.1)));
    let columns = if count <= 3 { count } else { (count as f32).sqrt().ceil() as usize };
    ((width * columns as f32).max(520.0), height * count.div_ceil(columns) as f32)
}

impl Stage<'_> {
    fn fit_flat(&mut self, cell: Area, title: f32, camera: Camera) {
        self.lanes = Lanes::of(self.plot, self.layers, &cell);
        let outer = furniture(self.plot, self.layers, &self.lanes, title);
        let labels = label_room(self.plot, self.layers, cell.width);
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
            // Rows of marks have no height to zoom into, so they stay where they are.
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

    fn fit_solid(&mut self, cell: Area, title: f32, camera: Camera, turn: Turn) {
        let side = (cell.width * 0.09).clamp(22.0, 52.0);
        let room = Sides { left: side, top: MARGIN + title + 6.0, right: side, bottom: 36.0 }.inside(cell);
        let (fitted, pitch) = solid::fit(self.plot, self.layers, room, turn);
        self.projection = fitted.seen_through(camera);
        self.pitch = (pitch * camera.zoom, pitch * camera.zoom);
        self.inner = Sides { top: title, ..Sides::default() }.inside(self.cell);
        self.title_at = (self.cell.x + MARGIN, self.cell.y + MARGIN + LINE / 2.0);
    }

    pub fn is_solid(&self) -> bool {
        self.plot.axes.len() == 3
    }

    pub fn is_visible(&self) -> bool {
        self.cell.width > 30.0 && self.cell.height > 30.0 && self.inner.width >= 0.0 && self.inner.height >= 0.0
    }

    pub fn least_pitch(&self) -> f32 {
        self.pitch.0.min(self.pitch.1)
    }

    fn slot_columns(&self) -> usize {
        (self.plot.slots.max(1) as f32).sqrt().ceil() as usize
    }

    fn cell_count(&self) -> usize {
        self.layers.iter().map(|layer| layer.cells.len()).sum()
    }

    /// Are the cells too close for markers, so that they are filled in instead?
    pub fn is_dense(&self) -> bool {
        let crowded = self.least_pitch() < 4.0 * self.slot_columns() as f32 && self.cell_count() > 600;
        !self.is_solid() && (self.plot.is_binned() || crowded)
    }

    fn fitting_radius(&self) -> f32 {
        let pitch = self.least_pitch();
        let alone = if self.is_solid() { 0.07 * pitch + 1.0 } else { (0.11 * pitch + 1.5).min(0.36 * pitch) };
        let shared = if self.plot.slots > 1 { 0.3 * pitch / self.slot_columns() as f32 } else { alone };
        // A few points far apart on a long axis have a tiny pitch, but room enough.
        let least = if pitch < 1.0 && self.cell_count() <= 600 { 3.0 } else { 1.0 };
        let lane = if self.lanes.row_count() > 0.0 { 0.3 * self.lanes.size.1 } else { f32::INFINITY };
        alone.min(shared).min(lane).clamp(least, 7.0)
    }

    pub fn indexed_layers(&self) -> impl Iterator<Item = (usize, &Layer)> {
        self.plot.layers.clone().zip(self.layers)
    }

    fn layer(&self, index: usize) -> &Layer {
        &self.layers[index - self.plot.layers.start]
    }

    /// Where the axes meet.
    pub fn corner(&self) -> Pixel {
        (self.inner.x - self.lanes.extent().0, self.inner.bottom() + self.lanes.extent().1)
    }

    pub fn column_x(&self, layer: usize) -> f32 {
        let position = self.lanes.columns.partition_point(|&other| other < layer);
        self.corner().0 + (position as f32 + 0.5) * self.lanes.size.0
    }

    pub fn row_y(&self, layer: usize) -> f32 {
        let position = self.lanes.rows.binary_search(&layer).unwrap_or(self.lanes.rows.len());
        let down = if self.plot.axes.len() == 1 { 0.62 } else { 0.5 };
        self.inner.bottom() + (position as f32 + down) * self.lanes.size.1
    }

    /// Where the marks and the outline of a layer may be drawn.
    pub fn area_of(&self, layer: usize) -> Area {
        let (mut area, along) = (self.inner, self.layer(layer).along);
        if !along[0] && !self.is_solid() {
            (area.x, area.width) = (self.column_x(layer) - self.lanes.size.0 / 2.0, self.lanes.size.0);
        }
        if !along[1] && !self.is_solid() {
            (area.y, area.height) = (self.row_y(layer) - self.lanes.size.1 / 2.0, self.lanes.size.1);
        }
        area
    }

    pub fn shows(&self, layer: usize, at: Pixel) -> bool {
        self.is_visible() && self.area_of(layer).contains(at)
    }

    /// The projection for one layer, which puts it in its lane.
    pub fn projection_of(&self, layer: usize) -> Projection {
        let (mut projection, along) = (self.projection, self.layer(layer).along);
        for (k, axis) in self.plot.axes.iter().enumerate().filter(|&(k, _)| !along[k] && self.is_solid()) {
            projection.origin.0 -= projection.basis[k].0 * solid::aside(axis);
            projection.origin.1 -= projection.basis[k].1 * solid::aside(axis);
        }
        if !along[0] && !self.is_solid() {
            projection.origin.0 = self.column_x(layer).into();
        }
        if !along[1] && !self.is_solid() {
            projection.origin.1 = self.row_y(layer).into();
        }
        projection
    }

    /// The offset of the middle of the cell that starts at `at`.
    pub fn offset(&self, layer: usize, at: Spot) -> Offset {
        let along = self.layer(layer).along;
        let middle = |axis: &Axis, start: i64| (axis.offset(start) + axis.offset(axis.bin_end(start).max(start))) / 2.0;
        std::array::from_fn(|k| if along[k] { middle(&self.plot.axes[k], at[k]) } else { 0.0 })
    }

    /// Gives the centre of a layer's mark for any spot.
    pub fn marker_of(&self, layer: usize) -> impl Fn(Spot) -> Pixel {
        let (projection, nudge) = (self.projection_of(layer), self.nudge(self.layer(layer)));
        move |at| {
            let (x, y) = projection.pixel(self.offset(layer, at));
            (x + nudge.0, y + nudge.1)
        }
    }

    pub fn mark(&self, layer: usize, at: Spot) -> Pixel {
        self.marker_of(layer)(at)
    }

    /// How far the marks around one point reach from it.
    pub fn reach(&self) -> f32 {
        self.radius * (1.0 + 1.2 * (self.slot_columns() - 1) as f32)
    }

    /// Statements that share points stand in rows around them, in the order of the program.
    fn nudge(&self, layer: &Layer) -> Pixel {
        if !self.plot.shares_points(layer) || self.is_dense() {
            return (0.0, 0.0);
        }
        let (slots, columns) = (self.plot.slots.max(1), self.slot_columns());
        let row = layer.slot / columns;
        let centred = |position: usize, count: usize| (position as f32 - (count - 1) as f32 / 2.0) * 2.4 * self.radius;
        (centred(layer.slot % columns, columns.min(slots - row * columns)), centred(row, slots.div_ceil(columns)))
    }

    /// The values in view along axis `k` of a flat plot.
    pub fn in_view(&self, k: usize) -> (i64, i64) {
        let Projection { origin, basis, .. } = self.projection;
        let offsets = match k {
            0 => [self.inner.x, self.inner.right()].map(|x| (f64::from(x) - origin.0) / basis[0].0),
            _ => [self.inner.bottom(), self.inner.y].map(|y| (f64::from(y) - origin.1) / basis[1].1),
        };
        let axis = &self.plot.axes[k];
        let value =
            |offset: f64| (i128::from(axis.first) + offset as i128).clamp(axis.first.into(), axis.last.into()) as i64;
        (value(offsets[0].ceil()), value(offsets[1].floor()))
    }

    pub fn window(&self) -> Option<[(i64, i64); 2]> {
        // Rounded outwards, so that a small pan needs no new answer.
        let rounded = |(low, high): (i64, i64)| {
            let step = ((high - low) as u64 / 12 + 1).next_power_of_two() as i64;
            (low.div_euclid(step) * step - step, high.div_euclid(step) * step + 2 * step)
        };
        let along = |k: usize| if k < self.plot.axes.len() { rounded(self.in_view(k)) } else { (0, 0) };
        (self.plot.too_large && self.is_visible() && !self.is_solid()).then(|| [along(0), along(1)])
    }
}
