//! Chooses cameras: the one that a graph opens with, one that shows all of it, and one that brings a node into view.

use super::minimap;
use super::model::CfgFigure;
use super::style::{LEAST_TEXT_ZOOM, SLIDE_ZOOM};
use super::transform::{camera_centred_on, camera_showing, entry_x, visible_area};
use crate::scene::{Area, Camera, Frame};

/// The room between the graph and the border of the frame.
pub(super) const MARGIN: f32 = 14.0;
/// Text is still easy to read at this zoom.
pub(super) const COMFORTABLE_ZOOM: f32 = 0.8;
/// A frame of less than this height opens at no more than the comfortable zoom, so that it shows a few more nodes.
const SHORT_FRAME: f32 = 400.0;

/// Returns the camera that shows the whole graph above the legend. It never enlarges the graph.
pub(super) fn fit(figure: &CfgFigure, frame: &Frame, legend_height: f32) -> Camera {
    let (width, height) = (frame.width - 2.0 * MARGIN, frame.height - 2.0 * MARGIN - legend_height);
    let zoom = (width.max(1.0) / figure.width).min(height.max(1.0) / figure.height).min(1.0);
    camera_showing(figure, (figure.width / 2.0, 0.0), (frame.width / 2.0, MARGIN), zoom)
}

/// Returns the camera that a graph opens with. It shows the whole graph if that is readable, and otherwise its top.
pub(super) fn home(figure: &CfgFigure, frame: &Frame, legend_height: f32) -> Camera {
    let whole = fit(figure, frame, legend_height);
    // A graph with wrapped text has little to gain from being smaller.
    let least_zoom = if figure.is_narrow { SLIDE_ZOOM } else { LEAST_TEXT_ZOOM };
    if whole.zoom >= least_zoom.max((LEAST_TEXT_ZOOM + COMFORTABLE_ZOOM) / 2.0) || figure.nodes.is_empty() {
        return whole;
    }
    let room = frame.width - 2.0 * MARGIN;
    let greatest_zoom = if frame.height < SHORT_FRAME { COMFORTABLE_ZOOM.max(least_zoom) } else { 1.0 };
    let full_width_zoom = room / figure.width;

    // A graph that runs out of the bottom of the frame gets a minimap. If possible, the graph stays to the left of it.
    let right = minimap::left_limit(figure, frame);
    let zoom = ((right - MARGIN) / figure.width).min(greatest_zoom);
    if zoom >= least_zoom && MARGIN + figure.height * full_width_zoom.min(greatest_zoom) > frame.height {
        let middle = (frame.width / 2.0).min(right - figure.width * zoom / 2.0);
        return camera_showing(figure, (figure.width / 2.0, 0.0), (middle, MARGIN), zoom);
    }

    // Small text is better than loops that are cut off at both sides, as long as the text can be read at all. If it
    // cannot, the view is centred on the entry, as far as the sides of the graph allow.
    // A long graph is as wide as its widest part, which may lie far below.
    let on_top = figure.nodes.iter().map(|node| node.area).filter(|area| area.y * least_zoom < frame.height);
    let top = Area::enclosing(&Vec::from_iter(on_top.flat_map(|area| [(area.x, 0.0), (area.right(), 0.0)])));
    if full_width_zoom < COMFORTABLE_ZOOM
        && top.width * COMFORTABLE_ZOOM < right - MARGIN
        && figure.height * least_zoom > frame.height
    {
        let zoom = ((right - MARGIN) / top.width).min(greatest_zoom);
        return camera_showing(figure, top.centre(), ((right + MARGIN) / 2.0, MARGIN), zoom);
    }
    let entry_zoom = COMFORTABLE_ZOOM.min(room / figure.nodes[figure.entry].area.width);
    let zoom = if full_width_zoom >= least_zoom { full_width_zoom } else { entry_zoom };
    let zoom = zoom.clamp(least_zoom, greatest_zoom);
    let half_width = (room / zoom).clamp(0.0, figure.width) / 2.0;
    let x = entry_x(figure).clamp(half_width, figure.width - half_width);
    camera_showing(figure, (x, 0.0), (frame.width / 2.0, MARGIN), zoom)
}

/// Returns a camera that centres an area of the layout, or `None` if the frame shows it already. Of an area that is
/// too large for the frame, only the top left part counts.
pub(super) fn reveal(figure: &CfgFigure, frame: &Frame, area: Area) -> Option<Camera> {
    let visible = visible_area(figure, frame);
    let part = Area::new(area.x, area.y, area.width.min(0.8 * visible.width), area.height.min(0.8 * visible.height));
    let is_shown = visible.contains((part.x, part.y)) && visible.contains((part.right(), part.bottom()));
    (!is_shown).then(|| camera_centred_on(figure, frame, part.centre()))
}
