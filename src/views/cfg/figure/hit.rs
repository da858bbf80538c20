//! Hit-testing: what lies under the pointer, and what a click on it asks for.
//!
//! A graph can have a hundred thousand nodes, so the scene gets no hotspot for each. The figure is searched instead.

use super::description::{FOLD_TOOLTIP, edge_tooltip, node_remark, node_tooltip};
use super::minimap::Minimap;
use super::model::{CfgFigure, CfgNode, Polyline, RoutedEdge};
use super::rows::ROW_HEIGHT;
use super::style::LEAST_TEXT_ZOOM;
use super::transform::layout_camera;
use crate::cfg::text::{unversioned, words};
use crate::layout::NodeId;
use crate::scene::geometry::{clip_segment, distance};
use crate::scene::target::Target;
use crate::scene::{Area, Frame, Hotspot, Pixel};

/// How near to an edge the pointer must be, in pixels on the screen.
const EDGE_TOLERANCE: f32 = 5.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Click {
    /// Selects the target. If the pointer is on a name in the text, all uses of that name are to be shown.
    Select { target: Target, name: Option<String> },
    /// Selects the far end of an edge.
    Travel { to: Target, from: Origin },
    /// Folds or unfolds the loop whose header has this id.
    Fold { header: String },
}

/// The node that the user left along an edge.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Origin {
    pub target: Target,
    pub title: String,
}

enum Hit<'a> {
    /// `row` and `name` are set only if the text is large enough to be shown.
    Node {
        node: NodeId,
        row: Option<usize>,
        name: Option<&'a str>,
    },
    LoopCaption {
        header: NodeId,
    },
    /// `far_end` is the end of the edge that is further from the pointer.
    Edge {
        edge: &'a RoutedEdge,
        far_end: NodeId,
    },
}

pub(super) fn click(figure: &CfgFigure, frame: &Frame, at: Pixel) -> Option<Click> {
    Some(match hit(figure, frame, at)? {
        Hit::Node { node, .. } if figure.nodes[node].is_folded_loop => Click::Fold { header: figure.block_id(node) },
        Hit::Node { node, row, name } => {
            Click::Select { target: figure.node_target(node, row), name: name.map(str::to_owned) }
        }
        Hit::LoopCaption { header } => Click::Fold { header: figure.block_id(header) },
        Hit::Edge { edge, far_end } => {
            let near_end = if far_end == edge.to { edge.from } else { edge.to };
            let from =
                Origin { target: figure.node_target(near_end, None), title: figure.nodes[near_end].title.clone() };
            Click::Travel { to: figure.node_target(far_end, None), from }
        }
    })
}

pub(super) fn hotspot(figure: &CfgFigure, frame: &Frame, at: Pixel) -> Option<Hotspot> {
    let (target, tooltip) = match hit(figure, frame, at)? {
        Hit::Node { node, row, .. } => {
            // Where the text can be read, a tooltip with nothing but the title would only cover it.
            let is_useful = frame.camera.zoom < LEAST_TEXT_ZOOM || node_remark(&figure.nodes[node]).is_some();
            (figure.node_target(node, row), if is_useful { node_tooltip(&figure.nodes[node]) } else { String::new() })
        }
        Hit::LoopCaption { header } => (figure.node_target(header, None), FOLD_TOOLTIP.to_owned()),
        Hit::Edge { edge, far_end } => {
            let target = Target::Edge { procedure: figure.procedure.clone(), index: edge.id.index() };
            (target, edge_tooltip(figure, edge, far_end))
        }
    };
    Some(Hotspot { area: Area::around(at, 0.0, 0.0), target: Some(target), tooltip })
}

fn hit<'a>(figure: &'a CfgFigure, frame: &Frame, at: Pixel) -> Option<Hit<'a>> {
    if Minimap::of(figure, frame).is_some_and(|minimap| minimap.outline().contains(at)) {
        return None;
    }
    let (point, zoom) = (layout_camera(figure, frame.camera).unmoved(at), frame.camera.zoom);
    let shows_text = zoom >= LEAST_TEXT_ZOOM;
    if let Some(id) = figure.nodes.position(|node| node.area.grown(1.0 / zoom).contains(point)) {
        let node = &figure.nodes[id];
        let row = row_at(node, point).filter(|_| shows_text);
        return Some(Hit::Node { node: id, row, name: row.and_then(|row| name_at(node, row, point)) });
    }
    if shows_text && let Some(region) = figure.loops.iter().find(|region| region.caption().contains(point)) {
        return Some(Hit::LoopCaption { header: region.header });
    }
    let near = Area::around(point, 0.0, 0.0).grown(EDGE_TOLERANCE / zoom);
    let passes_near = |line: &&Polyline| {
        line.bounds.overlaps(&near)
            && line.points.windows(2).any(|ends| clip_segment(ends[0], ends[1], &near).is_some())
    };
    // The line that is painted last lies on top.
    let edge = &figure.edges[figure.polylines.iter().rfind(passes_near)?.edge];
    let is_near_start = distance(point, edge.start()) <= distance(point, edge.end());
    Some(Hit::Edge { edge, far_end: if is_near_start { edge.to } else { edge.from } })
}

fn row_at(node: &CfgNode, (_, y): Pixel) -> Option<usize> {
    (0..node.rows.len()).find(|&row| (node.row_start(row).1 - y).abs() <= ROW_HEIGHT / 2.0)
}

/// Returns the word of code at a point, unless it is a number.
fn name_at(node: &CfgNode, row: usize, point: Pixel) -> Option<&str> {
    let code = node.rows[row].code();
    let word = words(code).find(|word| node.text_area(row, word.clone()).contains(point))?;
    Some(unversioned(&code[word])).filter(|word| !word.starts_with(|c: char| c.is_ascii_digit()))
}
