//! Puts the domain view's scene together, and answers the pointer and the arrow keys.

use super::layout::Layout;
use super::legend::Legend;
use super::model::{DomainFigure, Glide};
use super::shading::Shading;
use super::subplot::Subplot;
use super::{arrows, axes, marks, outline, pick, placement, prose, three_d, title};
use crate::explain;
use crate::scene::geometry::distance;
use crate::scene::target::Target;
use crate::scene::{Anchor, Camera, Direction, Figure, Frame, Hotspot, Pixel, Role, Scene, wrap};
use crate::views::domain::data::{Mark, Window};

impl DomainFigure {
    /// Returns, for each binned plot, the range of values in view along its first two axes. After the user zooms in,
    /// the worker is asked to count finer bins within these ranges.
    pub fn windows(&self, frame: &Frame) -> Vec<Option<Window>> {
        if frame.camera.zoom <= 1.0 || !self.domain.plots.iter().any(|plot| plot.too_large) {
            return Vec::new();
        }
        Layout::new(self, frame).subplots.iter().map(Subplot::window).collect()
    }

    fn centred_if_hidden(&self, frame: &Frame, mark: Mark) -> Option<Camera> {
        let layout = Layout::new(self, frame);
        let is_whole = frame.camera == Camera::default() && layout.subplot_of(mark.layer)?.is_visible();
        if is_whole || layout.locate(mark).is_some() {
            return None;
        }
        let (at, centre) = (layout.subplot_of(mark.layer)?.mark(mark.layer, mark.at), layout.room.centre());
        Some(frame.camera.panned((centre.0 - at.0, centre.1 - at.1)))
    }

    /// Returns a scene that only says why there is nothing to draw.
    fn message(&self, frame: &Frame) -> Scene {
        let mut scene = Scene::new(frame);
        let lines: Vec<String> = self
            .domain
            .notes
            .iter()
            .flat_map(|note| wrap(&explain::domain::note(note), 14.0, frame.width - 32.0))
            .collect();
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
        let (width, height) = placement::natural_room(&self.domain);
        let legend = Legend::new(self, &Shading::of(&self.domain, &self.states), width, f32::INFINITY);
        (width.round(), (height + legend.height()).round())
    }

    fn scene(&self, frame: &Frame) -> Scene {
        if self.domain.plots.is_empty() {
            return self.message(frame);
        }
        let (layout, mut scene) = (Layout::new(self, frame), Scene::new(frame));
        let visible = || layout.subplots.iter().filter(|subplot| subplot.is_visible());
        for subplot in visible() {
            if subplot.is_3d() {
                three_d::draw(subplot, &mut scene)
            } else {
                axes::draw(subplot, &mut scene)
            }
            title::draw(&self.domain, subplot, &mut scene);
        }
        if let Some(Glide { from, progress }) = &self.glide {
            marks::glide(&Layout::new(from, frame), &layout, *progress, &mut scene);
        } else {
            visible().for_each(|subplot| outline::draw(subplot, &mut scene));
            marks::draw(self, &layout, frame, &mut scene);
            arrows::draw(self, &layout, &mut scene);
            marks::draw_pointed(self, &layout, frame, &mut scene);
        }
        let unplaced = visible()
            .filter(|_| self.glide.is_none())
            .flat_map(|subplot| outline::label(subplot, &mut scene))
            .collect();
        layout.legend.draw(layout.room.bottom(), unplaced, &mut scene);
        scene
    }

    fn description(&self) -> String {
        prose::description(self)
    }

    fn hit(&self, frame: &Frame, scene: &Scene, at: Pixel) -> Option<Hotspot> {
        let layout = Layout::new(self, frame);
        let nearest = pick::nearest(&layout, at).and_then(|mark| pick::hotspot(self, &layout, mark));
        nearest.or_else(|| scene.hit(at).cloned())
    }

    fn walk(&self, frame: &Frame, direction: Direction) -> Option<Target> {
        let next = pick::neighbour(&Layout::new(self, frame), self.selected_marks(frame).first().copied(), direction)?;
        Some(self.domain.target(next))
    }

    fn reveal(&self, frame: &Frame, _: &Target) -> Option<Camera> {
        self.centred_if_hidden(frame, *self.selected_marks(frame).first()?)
    }

    fn reveal_running(&self, frame: &Frame) -> Option<Camera> {
        self.centred_if_hidden(frame, *self.states.running.first()?)
    }

    fn zoom_centre(&self, frame: &Frame) -> Option<Pixel> {
        let layout = Layout::new(self, frame);
        let in_question = self.selected_marks(frame).into_iter().chain(self.states.running.first().copied());
        let centre = |mark| Some(layout.locate(mark)?.0);
        let marks = self
            .domain
            .layers
            .iter_enumerated()
            .flat_map(|(layer, it)| it.cells.iter().map(move |cell| Mark { layer, at: cell.at }));
        let nearest = || marks.filter_map(centre).min_by_key(|&at| distance(at, layout.room.centre()) as u32);
        in_question.filter_map(centre).next().or_else(nearest)
    }

    fn zoom_range(&self, _: &Frame) -> (f32, f32) {
        // The camera uses `f32`. Beyond this zoom, its rounding errors would make the picture shake.
        const FINEST: f32 = 20_000.0;
        let axes = self.domain.plots.iter().flat_map(|plot| &plot.axes);
        let longest = axes.map(|axis| axis.span() as f32).fold(0.0, f32::max);
        (1.0, ((longest / 4.0).max(4.0) * (self.domain.plots.len() as f32).sqrt()).min(FINEST))
    }
}
