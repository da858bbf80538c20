//! A plot at its place in the frame, with the mapping from lattice points to pixels. `placement` has a diagram of its
//! parts.

use crate::scene::{Area, Camera, Pixel};
use crate::views::domain::data::{Axis, Layer, LayerId, Offset, Plot, Spot, Window};

/// Neighbouring lattice points are at most this many pixels apart, unless the user zooms in.
pub(super) const GREATEST_PITCH: f32 = 92.0;
/// When this many statements share a point, their marks are put on a diagonal. More are put in a square.
const DIAGONAL_SLOTS: usize = 2;

/// A plot with its position and its scale in one frame.
pub(super) struct Subplot<'a> {
    pub plot: &'a Plot,
    pub layers: &'a [Layer],
    /// The visible area of the whole plot, including its title and its axes.
    pub cell: Area,
    /// The area inside the axes and lanes, whose contents the camera moves.
    pub inner: Area,
    pub title_at: Pixel,
    pub projection: Projection,
    /// The distance in pixels between neighbouring cells, along x and along y.
    pub pitch: Pixel,
    /// The radius of a marker.
    pub radius: f32,
    pub label_font: f32,
    pub lanes: Lanes,
}

/// An affine map from offsets along the axes to pixels. It uses `f64`, because deep zooms need the precision.
#[derive(Clone, Copy, Default)]
pub(super) struct Projection {
    /// The pixel at which all offsets are 0.
    pub origin: (f64, f64),
    /// The pixels by which one step along each axis moves a point.
    pub basis: [(f64, f64); 3],
    /// How far one step along each axis leads away from the viewer.
    pub depth: Offset,
}

/// The strips beside the axes of a flat plot, for statements that lack an axis. A statement without x gets a column,
/// and one with x but without y gets a row.
#[derive(Default)]
pub(super) struct Lanes {
    /// The layers that have a column, from left to right.
    pub columns: Vec<LayerId>,
    /// The layers that have a row, from top to bottom.
    pub rows: Vec<LayerId>,
    /// Some layers lack both axes, and one more row is kept for them.
    pub corner: bool,
    /// The width of a column and the height of a row.
    pub size: Pixel,
}

/// In a 3-D plot, a statement that lacks an axis is drawn outside the box. Returns how far below the axis's first value
/// it lies.
pub(super) fn aside(axis: &Axis) -> f64 {
    (1.5 * axis.grain()).max(0.2 * axis.span())
}

/// Returns the number of lattice positions along an axis.
pub(super) fn cells_along(axis: &Axis) -> f32 {
    (axis.span() / axis.stride as f64).floor() as f32 + 1.0
}

impl Projection {
    pub fn pixel(&self, at: Offset) -> Pixel {
        let [a, b, c] = self.basis;
        let x = self.origin.0 + at[0] * a.0 + at[1] * b.0 + at[2] * c.0;
        let y = self.origin.1 + at[0] * a.1 + at[1] * b.1 + at[2] * c.1;
        (x as f32, y as f32)
    }

    pub fn seen_through(self, camera: Camera) -> Projection {
        let zoom = f64::from(camera.zoom);
        let origin = (self.origin.0 * zoom + f64::from(camera.pan.0), self.origin.1 * zoom + f64::from(camera.pan.1));
        Projection { origin, basis: self.basis.map(|(x, y)| (x * zoom, y * zoom)), ..self }
    }
}

impl Lanes {
    pub fn row_count(&self) -> f32 {
        (self.rows.len() + usize::from(self.corner)) as f32
    }

    /// Returns the width of all columns and the height of all rows.
    pub fn extent(&self) -> Pixel {
        (self.columns.len() as f32 * self.size.0, self.row_count() * self.size.1)
    }
}

impl Subplot<'_> {
    pub fn is_3d(&self) -> bool {
        self.plot.is_3d()
    }

    pub fn is_visible(&self) -> bool {
        let least_height = self.lanes.extent().1 + 30.0;
        self.cell.width > 30.0 && self.cell.height > least_height && self.inner.width >= 0.0 && self.inner.height >= 0.0
    }

    pub fn least_pitch(&self) -> f32 {
        self.pitch.0.min(self.pitch.1)
    }

    /// Returns how many marks stand side by side around a point that statements share.
    fn slot_columns(&self) -> usize {
        (self.plot.slots.max(1) as f32).sqrt().ceil() as usize
    }

    /// Returns the distance in pixels between the marks around a shared point.
    fn slot_step(&self) -> f32 {
        let share = match self.plot.slots {
            _ if self.is_3d() => 0.26,
            0..=DIAGONAL_SLOTS => 0.56,
            _ => 0.68,
        };
        share * self.least_pitch().min(GREATEST_PITCH) / self.slot_columns() as f32
    }

    fn cell_count(&self) -> usize {
        self.layers.iter().map(|layer| layer.cells.len()).sum()
    }

    /// Tells whether the cells are too close together for markers, so that they are drawn as filled rectangles.
    pub fn is_dense(&self) -> bool {
        let crowded = self.least_pitch() < 4.0 * self.slot_columns() as f32 && self.cell_count() > 600;
        !self.is_3d() && (self.plot.is_binned() || crowded)
    }

    pub fn fitting_radius(&self) -> f32 {
        let pitch = self.least_pitch();
        let alone = if self.is_3d() { 0.07 * pitch + 1.0 } else { (0.11 * pitch + 1.5).min(0.36 * pitch) };
        let shared = match self.plot.slots {
            0 | 1 => alone,
            DIAGONAL_SLOTS => (0.52 * self.slot_step()).min(6.0),
            _ => 0.44 * self.slot_step(),
        };
        // A few points that lie far apart on a long axis have a tiny pitch, but there is room for visible markers.
        let least = if pitch < 1.0 && self.cell_count() <= 600 { 3.0 } else { 1.0 };
        let lane = if self.lanes.row_count() > 0.0 { 0.3 * self.lanes.size.1 } else { f32::INFINITY };
        alone.min(shared).min(lane).clamp(least, 7.0)
    }

    pub fn indexed_layers(&self) -> impl Iterator<Item = (LayerId, &Layer)> {
        self.plot.layer_ids().zip(self.layers)
    }

    pub fn layer(&self, index: LayerId) -> &Layer {
        &self.layers[index.index() - self.plot.layers.start.index()]
    }

    /// Returns the pixel at which the axes meet.
    pub fn corner(&self) -> Pixel {
        (self.inner.x - self.lanes.extent().0, self.inner.bottom() + self.lanes.extent().1)
    }

    pub fn column_x(&self, layer: LayerId) -> f32 {
        let position = self.lanes.columns.partition_point(|&other| other < layer);
        self.corner().0 + (position as f32 + 0.5) * self.lanes.size.0
    }

    pub fn row_y(&self, layer: LayerId) -> f32 {
        let position = self.lanes.rows.binary_search(&layer).unwrap_or(self.lanes.rows.len());
        let down = if self.plot.axes.len() == 1 { 0.58 } else { 0.5 };
        self.inner.bottom() + (position as f32 + down) * self.lanes.size.1
    }

    /// Returns the area to which the marks and the outline of a layer are clipped.
    pub fn area_of(&self, layer: LayerId) -> Area {
        let (mut area, along) = (self.inner, self.layer(layer).along);
        if !along[0] && !self.is_3d() {
            (area.x, area.width) = (self.column_x(layer) - self.lanes.size.0 / 2.0, self.lanes.size.0);
        }
        if !along[1] && !self.is_3d() {
            (area.y, area.height) = (self.row_y(layer) - self.lanes.size.1 / 2.0, self.lanes.size.1);
        }
        area
    }

    pub fn shows(&self, layer: LayerId, at: Pixel) -> bool {
        self.is_visible() && self.area_of(layer).contains(at)
    }

    /// Returns the projection for one layer, shifted into its lane if it lacks an axis.
    pub fn projection_of(&self, layer: LayerId) -> Projection {
        let (mut projection, along) = (self.projection, self.layer(layer).along);
        for (k, axis) in self.plot.axes.iter().enumerate().filter(|&(k, _)| !along[k] && self.is_3d()) {
            projection.origin.0 -= projection.basis[k].0 * aside(axis);
            projection.origin.1 -= projection.basis[k].1 * aside(axis);
        }
        if !along[0] && !self.is_3d() {
            projection.origin.0 = self.column_x(layer).into();
        }
        if !along[1] && !self.is_3d() {
            projection.origin.1 = self.row_y(layer).into();
        }
        projection
    }

    /// Returns the offset of the middle of the cell that starts at `at`.
    pub fn offset(&self, layer: LayerId, at: Spot) -> Offset {
        let along = self.layer(layer).along;
        let mut offset = [0.0; 3];
        for (k, axis) in self.plot.axes.iter().enumerate() {
            if along[k] {
                let start = axis.offset(at[k]);
                offset[k] =
                    if axis.bin == 1 { start } else { (start + axis.offset(axis.bin_end(at[k]).max(at[k]))) / 2.0 };
            }
        }
        offset
    }

    /// Returns a function from a lattice point to the centre of the layer's mark there. For many points, this is
    /// quicker than [`Subplot::mark`].
    pub fn marker_of(&self, layer: LayerId) -> impl Fn(Spot) -> Pixel {
        let (projection, nudge) = (self.projection_of(layer), self.nudge(self.layer(layer)));
        move |at| {
            let (x, y) = projection.pixel(self.offset(layer, at));
            (x + nudge.0, y + nudge.1)
        }
    }

    pub fn mark(&self, layer: LayerId, at: Spot) -> Pixel {
        self.marker_of(layer)(at)
    }

    /// Returns how many pixels the marks around one lattice point extend from it.
    pub fn reach(&self) -> f32 {
        if self.is_dense() {
            return (self.pitch.0.max(self.pitch.1) / 2.0).min(6.0);
        }
        self.radius + self.slot_step() * (self.slot_columns() - 1) as f32 / 2.0
    }

    /// Returns how far a layer's marks are shifted from their lattice points. Statements that share points stand around
    /// them in program order. Two stand on a diagonal, which leaves the way free for arrows along both axes.
    pub fn nudge(&self, layer: &Layer) -> Pixel {
        let Some(slot) = layer.slot.filter(|_| !self.is_dense()) else { return (0.0, 0.0) };
        let (slots, columns) = (self.plot.slots, self.slot_columns());
        let row = slot / columns;
        let centred = |position: usize, count: usize| (position as f32 - (count - 1) as f32 / 2.0) * self.slot_step();
        let across = centred(slot % columns, columns.min(slots - row * columns));
        match slots {
            // In a 3-D plot, a diagonal shift would be mistaken for depth.
            DIAGONAL_SLOTS if self.is_3d() => (0.0, -1.4 * across),
            DIAGONAL_SLOTS => (across, -across),
            _ => (across, centred(row, slots.div_ceil(columns))),
        }
    }

    /// Returns the first and the last value in view along axis `k` of a flat plot.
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

    /// Returns the ranges of x and y for which a binned plot needs cells, or `None` if it needs no finer ones.
    pub fn window(&self) -> Option<Window> {
        // The ranges are rounded outwards, so that a small pan does not need a new answer from the worker.
        let rounded = |(low, high): (i64, i64)| {
            let step = ((high - low) as u64 / 12 + 1).next_power_of_two() as i64;
            (low.div_euclid(step) * step - step, high.div_euclid(step) * step + 2 * step)
        };
        let along = |k: usize| if k < self.plot.axes.len() { rounded(self.in_view(k)) } else { (0, 0) };
        (self.plot.too_large && self.is_visible() && !self.is_3d()).then(|| [along(0), along(1)])
    }
}
