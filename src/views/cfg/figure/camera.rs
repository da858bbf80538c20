//! From the layout's coordinates to the screen's. The camera holds on to the entry's axis and the graph's top, not to
//! its outline, so the view stays put when an edit makes the graph wider or longer.

use super::{CfgFigure, minimap};
use crate::scene::{Area, Camera, Frame, Pixel};

pub(super) const MARGIN: f32 = 14.0;
/// Below this zoom, blocks show only their names.
pub(super) const LEAST_TEXT_ZOOM: f32 = 0.5;
const COMFORTABLE_ZOOM: f32 = 0.8;
const LOW_FRAME: f32 = 400.0;

#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub zoom: f32,
    origin: Pixel,
}

impl Lens {
    pub fn pixel(self, (x, y): Pixel) -> Pixel {
        (self.origin.0 + x * self.zoom, self.origin.1 + y * self.zoom)
    }

    pub fn area(self, area: Area) -> Area {
        let (x, y) = self.pixel((area.x, area.y));
        Area::new(x, y, area.width * self.zoom, area.height * self.zoom)
    }

    pub fn point_under(self, (x, y): Pixel) -> Pixel {
        ((x - self.origin.0) / self.zoom, (y - self.origin.1) / self.zoom)
    }

    /// The part of the layout that the frame shows.
    pub fn window(self, frame: &Frame) -> Area {
        let (x, y) = self.point_under((0.0, 0.0));
        Area::new(x, y, frame.width / self.zoom, frame.height / self.zoom)
    }
}

impl CfgFigure {
    fn axis(&self) -> f32 {
        self.nodes.get(self.entry).map_or(0.0, |entry| entry.area.centre().0)
    }

    pub(super) fn lens(&self, Camera { zoom, pan }: Camera) -> Lens {
        Lens { zoom, origin: (pan.0 - self.axis() * zoom, pan.1) }
    }

    /// The camera that shows a point of the layout at a pixel.
    pub(super) fn aimed(&self, point: Pixel, at: Pixel, zoom: f32) -> Camera {
        Camera { zoom, pan: (at.0 - (point.0 - self.axis()) * zoom, at.1 - point.1 * zoom) }
    }

    /// Shows all of the graph above a legend of the given height.
    pub(super) fn fitted(&self, frame: &Frame, legend: f32) -> Camera {
        let room = (frame.width - 2.0 * MARGIN, frame.height - 2.0 * MARGIN - legend);
        let zoom = (room.0.max(1.0) / self.size.0).min(room.1.max(1.0) / self.size.1).min(1.0);
        self.aimed((self.size.0 / 2.0, 0.0), (frame.width / 2.0, MARGIN), zoom)
    }

    /// Shows all of the graph if it can still be read, and else its start.
    pub(super) fn opening(&self, frame: &Frame, legend: f32) -> Camera {
        let fitted = self.fitted(frame, legend);
        if fitted.zoom >= (LEAST_TEXT_ZOOM + COMFORTABLE_ZOOM) / 2.0 || self.nodes.is_empty() {
            return fitted;
        }
        let (room, entry) = (frame.width - 2.0 * MARGIN, self.nodes[self.entry].area);
        let greatest = if frame.height < LOW_FRAME { COMFORTABLE_ZOOM } else { 1.0 };
        let across = room / self.size.0;
        // A graph that runs out of the frame has a minimap, which should not cover it.
        let right = minimap::left_edge(self.size, frame);
        let beside_map = ((right - MARGIN) / self.size.0).min(greatest);
        if beside_map >= LEAST_TEXT_ZOOM && MARGIN + self.size.1 * across.min(greatest) > frame.height {
            let middle = (frame.width / 2.0).min(right - self.size.0 * beside_map / 2.0);
            return self.aimed((self.size.0 / 2.0, 0.0), (middle, MARGIN), beside_map);
        }
        // Smaller text is better than loops cut off at both sides, for as long as it can be read at all.
        let zoom = if across >= LEAST_TEXT_ZOOM { across } else { COMFORTABLE_ZOOM.min(room / entry.width) };
        let zoom = zoom.clamp(LEAST_TEXT_ZOOM, greatest);
        let half = (room / zoom).clamp(0.0, self.size.0) / 2.0;
        self.aimed((self.axis().clamp(half, self.size.0 - half), 0.0), (frame.width / 2.0, MARGIN), zoom)
    }

    /// A camera that centres an area of the layout, unless the frame shows it already.
    pub(super) fn showing(&self, frame: &Frame, area: Area) -> Option<Camera> {
        let window = self.lens(frame.camera).window(frame);
        let core = Area::new(area.x, area.y, area.width.min(0.8 * window.width), area.height.min(0.8 * window.height));
        let is_shown = window.contains((core.x, core.y)) && window.contains((core.right(), core.bottom()));
        (!is_shown).then(|| self.aimed(core.centre(), (frame.width / 2.0, frame.height / 2.0), frame.camera.zoom))
    }
}
