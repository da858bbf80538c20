//! The camera of an interactive picture.
//!
//! The camera starts "at home", where the figure chooses it anew whenever the figure or its size changes. Once the user
//! zooms or pans, the camera stays where they put it.

use super::area::Pixel;
use super::camera::Camera;
use super::figure::Figure;
use super::frame::Frame;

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

    /// Takes a new size. A size of zero, which a hidden tab has, is ignored, so that its picture can still be exported.
    pub fn resize(&mut self, figure: &dyn Figure, (width, height): Pixel) {
        if width > 0.0 && height > 0.0 {
            (self.frame.width, self.frame.height) = (width, height);
            self.follow_home(figure);
            self.reveal_selection(figure);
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
        let target = self.frame.selected.as_ref().filter(|_| self.has_size());
        if let Some(camera) = target.and_then(|target| figure.reveal(&self.frame, target)) {
            self.move_to(camera);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;
    use crate::scene::target::Target;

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
        assert_eq!(viewport.frame.camera, Camera { zoom: 2.0, pan: (5.0, 0.0) });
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
    fn a_selection_is_revealed_once_there_is_a_size() {
        let mut viewport = Viewport::default();
        viewport.frame.selected = Some(Target::Statement { name: "S".into() });
        viewport.reveal_selection(&Strip);
        assert!(!viewport.is_moved());
        viewport.resize(&Strip, (60.0, 50.0));
        assert_eq!(viewport.frame.camera.pan, (-40.0, 0.0));
    }
}
