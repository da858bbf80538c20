//! The camera of an interactive picture.
//!
//! The camera starts "at home", where the figure chooses it anew whenever the figure or its size changes. Once the user
//! zooms or pans, the camera stays where they put it.

use serde::{Deserialize, Serialize};

use super::area::{Area, Pixel};
use super::camera::Camera;
use super::figure::Figure;
use super::frame::Frame;
use super::geometry::distance;
use super::target::Target;

/// A camera as a document stores it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shot {
    pub camera: Camera,
    /// The size of the frame in which the camera was set.
    pub size: Pixel,
}

#[derive(Default)]
pub(crate) struct Viewport {
    pub frame: Frame,
    is_moved: bool,
}

impl Viewport {
    /// Tells whether the camera has left home.
    pub fn is_moved(&self) -> bool {
        self.is_moved
    }

    /// Tells whether the picture has been given a size yet.
    pub fn has_size(&self) -> bool {
        self.frame.width > 0.0
    }

    /// Takes a new size. A size of zero, which a hidden tab has, is ignored.
    pub fn resize(&mut self, figure: &dyn Figure, size: Pixel) {
        if size.0 <= 0.0 || size.1 <= 0.0 {
            return;
        }
        let keeps_selection = !self.has_size() || self.shows_selection(figure);
        if self.has_size() {
            self.frame.camera = figure.resized(&self.frame, size);
        }
        (self.frame.width, self.frame.height) = size;
        self.follow_home(figure);
        if keeps_selection {
            self.reveal_selection(figure);
        }
    }

    /// Takes a new size because a card has opened or closed beside the picture, whose corner has thereby moved `by` some
    /// pixels. What the user has selected or zoomed to stays where it is on the screen.
    pub fn make_room(&mut self, figure: &dyn Figure, size: Pixel, by: Pixel) {
        if !self.is_moved && self.frame.selected.is_none() {
            return self.resize(figure, size);
        }
        (self.frame.width, self.frame.height) = size;
        self.pan((-by.0, -by.1));
        let (camera, home) = (self.frame.camera, figure.home(&self.frame));
        self.is_moved = camera.zoom != home.zoom || distance(camera.pan, home.pan) > 1.0;
        let selected = self.frame.selected.as_ref().and_then(|target| figure.locate(&self.frame, target));
        if selected.is_some_and(|area| !area.overlaps(&self.area())) {
            self.reveal_selection(figure);
        }
    }

    pub fn area(&self) -> Area {
        Area::new(0.0, 0.0, self.frame.width, self.frame.height)
    }

    fn shows_selection(&self, figure: &dyn Figure) -> bool {
        self.frame.selected.as_ref().is_some_and(|target| figure.reveal(&self.frame, target).is_none())
    }

    /// Returns the camera to store, unless it is at home. It is given for the whole `room`, of which a card may take a part.
    pub fn shot(&self, room: Pixel, corner: Pixel) -> Option<Shot> {
        let Camera { zoom, pan } = self.frame.camera;
        let shot = Shot { camera: self.frame.camera.panned(corner), size: room };
        (self.is_moved && (zoom + pan.0 + pan.1).is_finite()).then_some(shot)
    }

    /// Takes a stored camera, for a room of which the picture has the part that starts at `corner`. The camera may come
    /// from any link, so one that makes no sense is ignored.
    pub fn restore(&mut self, figure: &dyn Figure, shot: Shot, room: Pixel, corner: Pixel) {
        let Shot { camera, size: (width, height) } = shot;
        let then = Frame { width, height, camera, ..Frame::default() };
        let (least, greatest) = figure.zoom_range(&then);
        if width >= 1.0 && height >= 1.0 && (least / 2.0..=2.0 * greatest).contains(&camera.zoom) {
            self.move_to(figure.resized(&then, room).panned((-corner.0, -corner.1)));
            self.avoid_blank(figure);
        }
    }

    /// Lets the figure choose the camera, unless the user has moved it.
    pub fn follow_home(&mut self, figure: &dyn Figure) {
        if !self.is_moved {
            self.frame.camera = figure.home(&self.frame);
        }
    }

    /// Forgets that the user moved the camera, so that the next [`Viewport::follow_home`] takes it home.
    pub fn forget_moves(&mut self) {
        self.is_moved = false;
    }

    pub fn move_to(&mut self, camera: Camera) {
        (self.frame.camera, self.is_moved) = (camera, true);
    }

    pub fn pan(&mut self, by: Pixel) {
        self.move_to(self.frame.camera.panned(by));
    }

    /// Zooms by `factor` about the pixel `fixed`, as far as the figure's zoom range allows.
    pub fn zoom(&mut self, figure: &dyn Figure, factor: f32, fixed: Pixel) {
        let (least, greatest) = figure.zoom_range(&self.frame);
        let camera = self.frame.camera;
        // `clamp` would panic on a range that is empty, which a tiny frame can bring about.
        let zoom = (camera.zoom * factor).min(greatest).max(least);
        self.move_to(camera.zoomed(zoom / camera.zoom, fixed));
    }

    /// Shows the whole figure. For most figures this is the home camera, and then the camera is at home again.
    pub fn fit(&mut self, figure: &dyn Figure) {
        self.frame.camera = figure.fit(&self.frame);
        self.is_moved = self.frame.camera != figure.home(&self.frame);
    }

    /// Moves the camera if the selected target is out of view.
    pub fn reveal_selection(&mut self, figure: &dyn Figure) {
        self.frame.selected.clone().iter().for_each(|target| self.reveal(figure, target));
    }

    fn reveal(&mut self, figure: &dyn Figure, target: &Target) {
        if let Some(camera) = self.has_size().then(|| figure.reveal(&self.frame, target)).flatten() {
            self.move_to(camera);
        }
    }

    /// Brings a target into view, and zooms in on it if it is too small to read.
    pub fn show(&mut self, figure: &dyn Figure, target: &Target) {
        if self.has_size()
            && let Some((area, zoom)) = figure.locate(&self.frame, target).zip(figure.readable_zoom(&self.frame))
        {
            let (from, to) = (area.centre(), self.area().centre());
            self.zoom(figure, zoom / self.frame.camera.zoom, from);
            self.pan((to.0 - from.0, to.1 - from.1));
        }
        self.reveal(figure, target);
    }

    /// Changes to a figure that is laid out anew, so that the `landmark` keeps its place on the screen.
    pub fn hold(&mut self, old: &dyn Figure, new: &dyn Figure, landmark: &Target) {
        let places = old.locate(&self.frame, landmark).zip(new.locate(&self.frame, landmark));
        if let Some((before, after)) = places.filter(|_| self.is_moved) {
            self.pan((before.centre().0 - after.centre().0, before.y - after.y));
        }
        self.follow_home(new);
    }

    /// Moves to the nearest part of the figure if nothing of it is in view, as after an edit that made it smaller.
    pub fn avoid_blank(&mut self, figure: &dyn Figure) {
        let is_hidden = |it: &Target| figure.locate(&self.frame, it).is_some_and(|area| !area.overlaps(&self.area()));
        if let Some(nearest) = figure.landmark(&self.frame).filter(|it| self.is_moved && is_hidden(it)) {
            self.reveal(figure, &nearest);
        }
    }

    /// Follows playback. A user who has panned away is left there until the next step.
    pub fn follow_running(&mut self, old: &dyn Figure, new: &dyn Figure) {
        if let Some(camera) = self.has_size().then(|| new.reveal_running(&self.frame)).flatten()
            && old.reveal_running(&self.frame) != Some(camera)
        {
            self.move_to(camera);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;

    /// A strip 100 pixels long. At home it fills the frame's width, but is never shrunk. Its targets lie at its far end.
    struct Strip;

    impl Figure for Strip {
        fn natural_size(&self) -> (f32, f32) {
            (100.0, 10.0)
        }

        fn scene(&self, frame: &Frame) -> Scene {
            Scene::new(frame)
        }

        fn description(&self) -> String {
            "A strip.".to_owned()
        }

        fn home(&self, frame: &Frame) -> Camera {
            Camera { zoom: self.fit(frame).zoom.max(1.0), ..Camera::default() }
        }

        fn fit(&self, frame: &Frame) -> Camera {
            Camera { zoom: frame.width / 100.0, ..Camera::default() }
        }

        fn reveal(&self, frame: &Frame, _: &Target) -> Option<Camera> {
            let beyond = 100.0 * frame.camera.zoom + frame.camera.pan.0 - frame.width;
            (beyond > 0.0).then(|| frame.camera.panned((-beyond, 0.0)))
        }
    }

    fn viewport(width: f32) -> Viewport {
        let mut viewport = Viewport::default();
        viewport.resize(&Strip, (width, 50.0));
        viewport
    }

    #[test]
    fn the_camera_follows_the_size_until_the_user_moves_it() {
        let mut viewport = viewport(200.0);
        viewport.resize(&Strip, (0.0, 0.0));
        assert_eq!((viewport.frame.width, viewport.frame.camera.zoom), (200.0, 2.0));
        viewport.pan((5.0, 0.0));
        viewport.resize(&Strip, (400.0, 50.0));
        assert_eq!(viewport.frame.camera, Camera { zoom: 2.0, pan: (10.0, 0.0) });
        viewport.forget_moves();
        viewport.follow_home(&Strip);
        assert_eq!(viewport.frame.camera, Camera { zoom: 4.0, pan: (0.0, 0.0) });
    }

    #[test]
    fn zooming_stops_at_the_ends_of_the_range_without_drifting() {
        let mut viewport = viewport(100.0);
        for _ in 0..2 {
            viewport.zoom(&Strip, 1000.0, (1.0, 0.0));
            assert_eq!(viewport.frame.camera, Camera { zoom: 64.0, pan: (-63.0, 0.0) });
        }
        viewport.zoom(&Strip, 1e-6, (1.0, 0.0));
        assert_eq!(viewport.frame.camera.zoom, 0.5);
    }

    #[test]
    fn fitting_goes_home_only_if_home_shows_everything() {
        for (width, is_moved) in [(200.0, false), (50.0, true)] {
            let mut viewport = viewport(width);
            viewport.pan((5.0, 5.0));
            viewport.fit(&Strip);
            assert_eq!((viewport.frame.camera.zoom, viewport.is_moved()), (width / 100.0, is_moved));
        }
    }

    #[test]
    fn a_stored_camera_shows_the_same_part_at_another_size_and_a_senseless_one_is_ignored() {
        let mut first = viewport(100.0);
        let shot = |viewport: &Viewport| viewport.shot((100.0, 50.0), (0.0, 0.0));
        assert_eq!(shot(&first), None);
        first.zoom(&Strip, 4.0, (100.0, 0.0));
        let (shot, mut second) = (shot(&first).unwrap(), viewport(200.0));
        for senseless in
            [Shot { camera: Camera { zoom: 0.0, ..shot.camera }, ..shot }, Shot { size: (0.0, 0.0), ..shot }]
        {
            second.restore(&Strip, senseless, (200.0, 50.0), (0.0, 0.0));
        }
        assert!(!second.is_moved());
        second.restore(&Strip, shot, (200.0, 50.0), (0.0, 0.0));
        assert_eq!(second.frame.camera, Camera { zoom: 4.0, pan: (-600.0, 0.0) });
    }

    #[test]
    fn a_selection_is_revealed_once_there_is_a_size() {
        let mut viewport = Viewport::default();
        viewport.frame.selected = Some(Target::Statement { name: "S".into() });
        viewport.reveal_selection(&Strip);
        assert!(!viewport.is_moved());
        viewport.resize(&Strip, (60.0, 50.0));
        assert_eq!(viewport.frame.camera.pan, (-40.0, 0.0));
    }
}
