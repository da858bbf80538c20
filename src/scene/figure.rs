//! Plain data to draw. A figure is worked out once, in a worker; [`Figure::scene`] then places it in a frame of
//! any size and zoom, cheaply enough for every animation frame.

use super::target::Target;
use super::{Camera, Direction, Frame, Hotspot, Pixel, Scene};

pub(crate) trait Figure {
    /// Width and height in pixels that show the whole figure well, where no panel dictates them.
    fn natural_size(&self) -> (f32, f32);

    fn scene(&self, frame: &Frame) -> Scene;

    /// The picture in words, for screen readers.
    fn description(&self) -> String;

    /// What lies under the pointer. A figure with too many marks to give each a hotspot works it out here.
    fn hit(&self, _frame: &Frame, scene: &Scene, at: Pixel) -> Option<Hotspot> {
        scene.hit(at).cloned()
    }

    /// What an arrow key selects next. Where there is nothing, the key pans.
    fn walk(&self, _frame: &Frame, _direction: Direction) -> Option<Target> {
        None
    }

    /// A camera that shows a newly selected target, if the frame's does not.
    fn reveal(&self, _frame: &Frame, _target: &Target) -> Option<Camera> {
        None
    }

    /// Where pressing or dragging at a pixel sends the camera, for a part that steers it, such as a minimap.
    fn press(&self, _frame: &Frame, _at: Pixel) -> Option<Camera> {
        None
    }

    /// The camera until the user moves it.
    fn home(&self, _frame: &Frame) -> Camera {
        Camera::default()
    }

    /// The camera that shows all of the figure, which a large one need not do at home.
    fn fit(&self, frame: &Frame) -> Camera {
        self.home(frame)
    }

    /// The least and the greatest zoom.
    fn zoom_range(&self, _frame: &Frame) -> (f32, f32) {
        (0.5, 64.0)
    }
}
