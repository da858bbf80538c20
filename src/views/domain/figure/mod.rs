//! The iteration domain: instances as marks on up to three axes, with outlines, tiles and arrows.

mod arrows;
mod axes;
mod data;
mod filled;
mod layout;
mod legend;
mod marks;
mod outline;
mod pick;
pub(crate) mod polytope;
mod prose;
mod shading;
mod solid;
mod stage;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::explain::words::wrap;
use crate::scene::target::Target;
use crate::scene::{Anchor, Area, Camera, Direction, Figure, Frame, Hotspot, Pixel, Role, Scene};
use legend::Legend;
use shading::Shading;
use stage::Stage;

pub(crate) use data::*;

const FONT: f32 = 12.0;
const SMALL_FONT: f32 = 11.0;
const LINE: f32 = 17.0;

/// How the 3-D view is turned, in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Turn {
    pub yaw: i16,
    pub pitch: i16,
}

impl Default for Turn {
    fn default() -> Turn {
        Turn { yaw: 24, pitch: 17 }
    }
}

/// The answers of both workers, put together.
#[derive(Clone, Default)]
pub(crate) struct DomainFigure {
    pub domain: Rc<Domain>,
    pub states: Rc<States>,
    pub arrows: Rc<Arrows>,
    /// The arrows of the hovered mark.
    pub hovered_arrows: Rc<Vec<Arrow>>,
    /// More for the tooltip of one mark than the picture knows.
    pub inspected: Option<(Target, String)>,
    pub turn: Turn,
    /// The picture that the marks are gliding from, and how far they have come, from 0 to 1.
    pub glide: Option<(Rc<DomainFigure>, f32)>,
}

/// The figure in a frame.
struct Layout<'a> {
    domain: &'a Domain,
    shading: Shading,
    legend: Legend,
    /// All but the legend.
    room: Area,
    /// One for each plot.
    stages: Vec<Stage<'a>>,
}

impl Layout<'_> {
    fn stage_of(&self, layer: usize) -> Option<&Stage<'_>> {
        self.stages.get(self.domain.layers.get(layer)?.plot)
    }

    /// Where the mark of `end` is and how large, if it is in view.
    fn locate(&self, end: End) -> Option<(Pixel, f32)> {
        let stage = self.stage_of(end.layer)?;
        let centre = stage.mark(end.layer, stage.plot.cell_spot(&self.domain.layers[end.layer], end.at));
        stage.shows(end.layer, centre).then_some((centre, stage.radius))
    }
}

impl DomainFigure {
    fn layout(&self, frame: &Frame) -> Layout<'_> {
        let shading = Shading::of(&self.domain, &self.states);
        let mut legend = Legend::new(self, &shading, frame.width, frame.height);
        let above = |legend: &Legend| Area::new(0.0, 0.0, frame.width, (frame.height - legend.height()).max(1.0));
        let (count, (columns, rows)) =
            (self.domain.plots.len(), layout::grid(self.domain.plots.len(), &above(&legend)));
        if columns * rows < count {
            legend.warn(&format!("Not all {count} plots fit: drag for the rest."), frame.width);
        }
        let room = above(&legend);
        let stages = layout::stages(&self.domain, room, frame.camera, self.turn);
        Layout { domain: &self.domain, shading, legend, room, stages }
    }

    /// For each binned plot, the values in view along its first two axes. Zooming in asks for finer bins there.
    pub fn windows(&self, frame: &Frame) -> Vec<Option<[(i64, i64); 2]>> {
        if frame.camera.zoom <= 1.0 || !self.domain.plots.iter().any(|plot| plot.too_large) {
            return Vec::new();
        }
        self.layout(frame).stages.iter().map(Stage::window).collect()
    }

    fn message(&self, frame: &Frame) -> Scene {
        let mut scene = Scene::new(frame);
        let lines: Vec<String> =
            self.domain.notes.iter().flat_map(|note| wrap(note, 14.0, frame.width - 32.0)).collect();
        let top = frame.height / 2.0 - 10.0 * (lines.len() as f32 - 1.0);
        for (row, line) in lines.into_iter().enumerate() {
            scene.text((frame.width / 2.0, top + 20.0 * row as f32), line, 14.0, Anchor::Middle, Role::MutedText);
        }
        scene
    }
}

impl Figure for DomainFigure {
    fn natural_size(&self) -> (f32, f32) {
        if self.domain.plots.is_empty() {
            return (480.0, 120.0);
        }
        let (width, height) = layout::natural_room(&self.domain);
        let legend = Legend::new(self, &Shading::of(&self.domain, &self.states), width, f32::INFINITY);
        (width.round(), (height + legend.height()).round())
    }

    fn scene(&self, frame: &Frame) -> Scene {
        if self.domain.plots.is_empty() {
            return self.message(frame);
        }
        let (layout, mut scene) = (self.layout(frame), Scene::new(frame));
        let visible = || layout.stages.iter().filter(|stage| stage.is_visible());
        for stage in visible() {
            if stage.is_solid() {
                solid::draw(stage, &mut scene)
            } else {
                axes::draw(stage, &mut scene)
            }
            legend::title(&self.domain, stage, &mut scene);
        }
        if let Some((before, progress)) = &self.glide {
            marks::glide(&before.layout(frame), &layout, *progress, &mut scene);
        } else {
            visible().for_each(|stage| outline::draw(stage, &mut scene));
            marks::draw(self, &layout, frame, &mut scene);
            arrows::draw(self, &layout, &mut scene);
            marks::draw_pointed(self, &layout, frame, &mut scene);
        }
        let unplaced =
            visible().filter(|_| self.glide.is_none()).flat_map(|stage| outline::label(stage, &mut scene)).collect();
        layout.legend.draw(layout.room.bottom(), unplaced, &mut scene);
        scene
    }

    fn description(&self) -> String {
        prose::description(self)
    }

    fn hit(&self, frame: &Frame, scene: &Scene, at: Pixel) -> Option<Hotspot> {
        let layout = self.layout(frame);
        let nearest = pick::nearest(&layout, at).and_then(|end| pick::hotspot(self, &layout, end));
        nearest.or_else(|| scene.hit(at).cloned())
    }

    fn walk(&self, frame: &Frame, direction: Direction) -> Option<Target> {
        let next = pick::neighbour(&self.layout(frame), self.selected_ends(frame).first().copied(), direction)?;
        Some(self.domain.target(next))
    }

    fn reveal(&self, frame: &Frame, _: &Target) -> Option<Camera> {
        let (layout, end) = (self.layout(frame), *self.selected_ends(frame).first()?);
        let is_whole = frame.camera == Camera::default() && layout.stage_of(end.layer)?.is_visible();
        if is_whole || layout.locate(end).is_some() {
            return None;
        }
        let (at, centre) = (layout.stage_of(end.layer)?.mark(end.layer, end.at), layout.room.centre());
        Some(frame.camera.panned((centre.0 - at.0, centre.1 - at.1)))
    }

    fn zoom_range(&self, _: &Frame) -> (f32, f32) {
        // Beyond this, the camera's single precision would make the picture shake.
        const FINEST: f32 = 20_000.0;
        let axes = self.domain.plots.iter().flat_map(|plot| &plot.axes);
        let longest = axes.map(|axis| axis.span() as f32).fold(0.0, f32::max);
        (1.0, ((longest / 4.0).max(4.0) * (self.domain.plots.len() as f32).sqrt()).min(FINEST))
    }
}
