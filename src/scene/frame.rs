//! The circumstances in which a figure is drawn.

use super::camera::Camera;
use super::target::Target;

/// Everything apart from the figure itself that decides how it looks: the size in pixels that it is given, the camera,
/// and what the user has selected or is pointing at.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Frame {
    pub width: f32,
    pub height: f32,
    pub camera: Camera,
    pub selected: Option<Target>,
    pub hovered: Option<Target>,
}
