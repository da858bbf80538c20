//! A plot in its place: from spots to pixels.

use super::data::{Layer, Offset, Plot, Spot};
use super::solid;
use crate::scene::{Area, Camera, Pixel};

pub(super) const GREATEST_PITCH: f32 = 92.0;
const DIAGONAL_SLOTS: usize = 2;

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
    pub label_font: f32,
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

    pub fn extent(&self) -> Pixel {
        (self.columns.len() as f32 * self.size.0, self.row_count() * self.size.1)
    }
}

impl Stage<'_> {
    pub fn is_solid(&self) -> bool {
        self.plot.axes.len() == 3
    }

    pub fn is_visible(&self) -> bool {
        let least_height = self.lanes.extent().1 + 30.0;
        self.cell.width > 30.0 && self.cell.height > least_height && self.inner.width >= 0.0 && self.inner.height >= 0.0
    }

    pub fn least_pitch(&self) -> f32 {
        self.pitch.0.min(self.pitch.1)
    }

    /// How many marks stand next to one another around a point: two on a diagonal, more in a square.
    fn slot_columns(&self) -> usize {
        (self.plot.slots.max(1) as f32).sqrt().ceil() as usize
    }

    /// Pixels between those marks, along each axis.
    fn slot_step(&self) -> f32 {
        let share = match self.plot.slots {
            _ if self.is_solid() => 0.26,
            0..=DIAGONAL_SLOTS => 0.56,
            _ => 0.68,
        };
        share * self.least_pitch().min(GREATEST_PITCH) / self.slot_columns() as f32
    }

    fn cell_count(&self) -> usize {
        self.layers.iter().map(|layer| layer.cells.len()).sum()
    }

    /// Are the cells too close for markers, so that they are filled in instead?
    pub fn is_dense(&self) -> bool {
        let crowded = self.least_pitch() < 4.0 * self.slot_columns() as f32 && self.cell_count() > 600;
        !self.is_solid() && (self.plot.is_binned() || crowded)
    }

    pub fn fitting_radius(&self) -> f32 {
        let pitch = self.least_pitch();
        let alone = if self.is_solid() { 0.07 * pitch + 1.0 } else { (0.11 * pitch + 1.5).min(0.36 * pitch) };
        let shared = match self.plot.slots {
            0 | 1 => alone,
            DIAGONAL_SLOTS => (0.52 * self.slot_step()).min(6.0),
            _ => 0.44 * self.slot_step(),
        };
        // A few points far apart on a long axis have a tiny pitch, but room enough.
        let least = if pitch < 1.0 && self.cell_count() <= 600 { 3.0 } else { 1.0 };
        let lane = if self.lanes.row_count() > 0.0 { 0.3 * self.lanes.size.1 } else { f32::INFINITY };
        alone.min(shared).min(lane).clamp(least, 7.0)
    }

    pub fn indexed_layers(&self) -> impl Iterator<Item = (usize, &Layer)> {
        self.plot.layers.clone().zip(self.layers)
    }

    pub fn layer(&self, index: usize) -> &Layer {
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
        let down = if self.plot.axes.len() == 1 { 0.58 } else { 0.5 };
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
        if self.is_dense() {
            return (self.pitch.0.max(self.pitch.1) / 2.0).min(6.0);
        }
        self.radius + self.slot_step() * (self.slot_columns() - 1) as f32 / 2.0
    }

    /// Statements that share points stand around them in the order of the program. On a diagonal, they leave the way
    /// free for arrows along both axes.
    pub fn nudge(&self, layer: &Layer) -> Pixel {
        let Some(slot) = layer.slot.filter(|_| !self.is_dense()) else { return (0.0, 0.0) };
        let (slots, columns) = (self.plot.slots, self.slot_columns());
        let row = slot / columns;
        let centred = |position: usize, count: usize| (position as f32 - (count - 1) as f32 / 2.0) * self.slot_step();
        let across = centred(slot % columns, columns.min(slots - row * columns));
        match slots {
            // In a 3-D picture, a diagonal would pass for depth.
            DIAGONAL_SLOTS if self.is_solid() => (0.0, -1.4 * across),
            DIAGONAL_SLOTS => (across, -across),
            _ => (across, centred(row, slots.div_ceil(columns))),
        }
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
