//! Converts between the layout's coordinates and pixels on the screen.
//!
//! The camera's pan gives the pixel of one fixed point of the graph: the top of the picture, straight above the middle
//! of the entry. The top left corner would not do, since an edit that makes the graph wider would then move the view.

use super::model::CfgFigure;
use crate::scene::{Area, Camera, Frame, Pixel};

/// Returns the camera that takes the layout's own coordinates to the screen.
pub(super) fn layout_camera(figure: &CfgFigure, camera: Camera) -> Camera {
    camera.panned((-entry_x(figure) * camera.zoom, 0.0))
}

/// Returns the x of the middle of the entry node.
pub(super) fn entry_x(figure: &CfgFigure) -> f32 {
    figure.nodes.get(figure.entry).map_or(0.0, |entry| entry.area.centre().0)
}

/// Returns the part of the layout that the frame shows.
pub(super) fn visible_area(figure: &CfgFigure, frame: &Frame) -> Area {
    let (x, y) = layout_camera(figure, frame.camera).unmoved((0.0, 0.0));
    Area::new(x, y, frame.width / frame.camera.zoom, frame.height / frame.camera.zoom)
}

/// Returns the camera that shows the layout's `point` at the screen's pixel `at`.
pub(super) fn camera_showing(figure: &CfgFigure, point: Pixel, at: Pixel, zoom: f32) -> Camera {
    Camera { zoom, pan: (at.0 - (point.0 - entry_x(figure)) * zoom, at.1 - point.1 * zoom) }
}

/// Returns the camera that shows a point of the layout in the middle of the frame, at the frame's present zoom.
pub(super) fn camera_centred_on(figure: &CfgFigure, frame: &Frame, point: Pixel) -> Camera {
    camera_showing(figure, point, (frame.width / 2.0, frame.height / 2.0), frame.camera.zoom)
}
