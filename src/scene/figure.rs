//! What a view must provide to be drawn and to react to the user.

use super::geometry::overlap;
use super::target::Target;
use super::{Area, Camera, Direction, Frame, Hotspot, Pixel, Scene};

/// The data of one picture. The costly part of it is computed once, in a worker. [`Figure::scene`] then lays it out for
/// any size and zoom, and must be cheap enough to run in every animation frame.
pub(crate) trait Figure {
    /// Returns a width and a height in pixels that show the whole figure well. They are used where no panel dictates
    /// the size, as on the command line.
    fn natural_size(&self) -> (f32, f32);

    fn scene(&self, frame: &Frame) -> Scene;

    /// Returns the text alternative, which screen readers present in place of the picture.
    fn description(&self) -> String;

    /// Returns what lies under the pointer. A figure that has too many marks to give each a hotspot overrides this and
    /// searches its own data.
    fn hit(&self, _frame: &Frame, scene: &Scene, at: Pixel) -> Option<Hotspot> {
        scene.hit(at).cloned()
    }

    /// Returns what an arrow key selects next. If this is `None`, the key pans the picture instead.
    fn walk(&self, _frame: &Frame, _direction: Direction) -> Option<Target> {
        None
    }

    /// Returns a camera that brings a newly selected target into view, or `None` if the camera need not move.
    fn reveal(&self, _frame: &Frame, _target: &Target) -> Option<Camera> {
        None
    }

    /// Returns a camera that brings what is running into view, or `None` if the camera need not move.
    fn reveal_running(&self, _frame: &Frame) -> Option<Camera> {
        None
    }

    /// Returns where a target lies in the frame. Only a figure that can be laid out anew under the user's eyes needs this.
    fn locate(&self, _frame: &Frame, _target: &Target) -> Option<Area> {
        None
    }

    /// Returns what the user is probably looking at, as a target that [`Figure::locate`] finds.
    fn landmark(&self, _frame: &Frame) -> Option<Target> {
        None
    }

    /// Returns the pixel that stays in place when a key or a button zooms, so that something stays in view.
    fn zoom_centre(&self, frame: &Frame) -> Option<Pixel> {
        let area = self.locate(frame, &self.landmark(frame)?)?;
        Some(overlap(&area, &Area::new(0.0, 0.0, frame.width, frame.height)).centre())
    }

    /// Returns the zoom at which to show a target, if the frame's own is too small to read it.
    fn readable_zoom(&self, _frame: &Frame) -> Option<f32> {
        None
    }

    /// Returns the camera that shows in a frame of another `size` what `frame` shows.
    fn resized(&self, frame: &Frame, size: Pixel) -> Camera {
        let Camera { zoom, pan } = frame.camera;
        Camera { zoom, pan: (pan.0 * size.0 / frame.width, pan.1 * size.1 / frame.height) }
    }

    /// Returns the new camera if the user presses or drags on a part of the figure that steers it, such as a minimap.
    fn press(&self, _frame: &Frame, _at: Pixel) -> Option<Camera> {
        None
    }

    /// Returns the camera that is used until the user zooms or pans.
    fn home(&self, _frame: &Frame) -> Camera {
        Camera::default()
    }

    /// Returns the camera that shows the whole figure. It differs from [`Figure::home`] for a figure that is too large
    /// to be read when it is shown whole.
    fn fit(&self, frame: &Frame) -> Camera {
        self.home(frame)
    }

    /// Returns the least and the greatest zoom that the user may choose.
    fn zoom_range(&self, _frame: &Frame) -> (f32, f32) {
        (0.5, 64.0)
    }
}
