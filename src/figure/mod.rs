//! Plain data to draw. A figure is worked out once, in a worker; [`Figure::scene`] then places it in a frame of
//! any size and zoom, cheaply enough for every animation frame.

pub(crate) mod scene;
pub(crate) mod target;

use scene::{Frame, Scene};

pub(crate) trait Figure {
    /// Width and height in pixels that show the whole figure well, where no panel dictates them.
    fn natural_size(&self) -> (f32, f32);

    fn scene(&self, frame: &Frame) -> Scene;

    /// The picture in words, for screen readers.
    fn description(&self) -> String;
}
