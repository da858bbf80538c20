//! A small map of the whole graph, shown in a corner while the frame shows only a part of the graph.

use std::ops::Range;

use super::model::CfgFigure;
use super::transform::{camera_centred_on, visible_area};
use crate::layout::NodeId;
use crate::scene::{Area, Camera, Frame, Pixel, Role, Scene, Shape, Stroke};

/// The distance from the map to the border of the frame.
const MARGIN: f32 = 10.0;
/// The distance from the map to its own outline.
const PADDING: f32 = 4.0;
/// In a frame narrower than this, the map of a tall graph is made as narrow as it can be.
const NARROW_FRAME: f32 = 480.0;
/// The map of a very long or very wide graph is stretched to this size, so that there is something to see and to press.
const LEAST_SIDE: f32 = 28.0;
const MOST_RECTANGLES: usize = 200;
const GRID_COLUMNS: usize = 24;
const GRID_ROWS: usize = 64;

/// Returns rectangles that cover the nodes of a graph of the given size. For a small graph they are the nodes
/// themselves. A large graph is put on a coarse grid, and each run of occupied cells in a row becomes one rectangle.
pub(super) fn overview(nodes: &[Area], width: f32, height: f32) -> Vec<Area> {
    if nodes.len() <= MOST_RECTANGLES {
        return nodes.to_vec();
    }
    let (cell_width, cell_height) = (width / GRID_COLUMNS as f32, height / GRID_ROWS as f32);
    let cells = |span: Range<f32>, side: f32, count: usize| {
        (span.start / side) as usize..((span.end / side) as usize + 1).min(count)
    };
    let mut is_occupied = [[false; GRID_COLUMNS]; GRID_ROWS];
    for node in nodes {
        for row in cells(node.y..node.bottom(), cell_height, GRID_ROWS) {
            is_occupied[row][cells(node.x..node.right(), cell_width, GRID_COLUMNS)].fill(true);
        }
    }
    let mut runs = Vec::new();
    for (row, cells) in is_occupied.iter().enumerate() {
        let mut x = 0.0;
        for run in cells.chunk_by(|a, b| a == b) {
            let run_width = run.len() as f32 * cell_width;
            runs.extend(run[0].then(|| Area::new(x, row as f32 * cell_height, run_width, cell_height)));
            x += run_width;
        }
    }
    runs
}

/// Returns where the map lies on the screen, whether or not it is shown.
fn map_area(figure: &CfgFigure, frame: &Frame) -> Area {
    let (most_width, most_height) = ((frame.width / 5.0).min(140.0), (frame.height / 3.0).min(180.0));
    let scale = (most_width / figure.width).min(most_height / figure.height);
    let is_strip = frame.width < NARROW_FRAME && figure.width < figure.height;
    let width = if is_strip { LEAST_SIDE } else { (figure.width * scale).max(LEAST_SIDE) };
    let height = (figure.height * scale).max(LEAST_SIDE);
    Area::new(frame.width - MARGIN - width, frame.height - MARGIN - height, width, height)
}

/// Returns the x on the screen that the graph must stay to the left of, to keep clear of the map.
pub(super) fn left_limit(figure: &CfgFigure, frame: &Frame) -> f32 {
    map_area(figure, frame).x - 2.0 * PADDING
}

pub(super) struct Minimap<'a> {
    figure: &'a CfgFigure,
    frame: &'a Frame,
    area: Area,
}

impl<'a> Minimap<'a> {
    /// Returns the map, or `None` if the frame shows the whole graph.
    pub fn of(figure: &'a CfgFigure, frame: &'a Frame) -> Option<Minimap<'a>> {
        let visible = visible_area(figure, frame).grown(1.0);
        let shows_everything = visible.contains((0.0, 0.0)) && visible.contains((figure.width, figure.height));
        (!shows_everything && !figure.nodes.is_empty()).then(|| Minimap {
            figure,
            frame,
            area: map_area(figure, frame),
        })
    }

    pub fn outline(&self) -> Area {
        self.area.grown(PADDING)
    }

    /// Returns where an area of the layout lies on the map. The result stays inside the map, and no side of it is
    /// shorter than `least_side`.
    fn on_map(&self, area: Area, least_side: f32) -> Area {
        let scale = |span: Range<f32>, graph_side: f32, map_side: f32| {
            let [start, end] = [span.start, span.end].map(|at| (at / graph_side).clamp(0.0, 1.0) * map_side);
            (start.min(map_side - least_side), (end - start).max(least_side))
        };
        let (x, width) = scale(area.x..area.right(), self.figure.width, self.area.width);
        let (y, height) = scale(area.y..area.bottom(), self.figure.height, self.area.height);
        Area::new(self.area.x + x, self.area.y + y, width, height)
    }

    pub fn paint(&self, scene: &mut Scene, matches: &[NodeId], selected: &[NodeId]) {
        let (fill, stroke) = (Some(Role::Background.faded(0.94)), Some(Stroke::solid(Role::Outline.faded(0.5), 1.0)));
        scene.shapes.push(Shape::Box { area: self.outline(), corner_radius: 4.0, fill, stroke });
        for &area in &self.figure.overview {
            scene.rect(self.on_map(area, 1.0), Role::Outline.faded(0.5));
        }
        for (nodes, role) in [(matches, Role::Warning), (selected, Role::Selection)] {
            for &node in nodes.iter().step_by(nodes.len() / MOST_RECTANGLES + 1) {
                scene.rect(self.on_map(self.figure.nodes[node].area, 2.0), role.into());
            }
        }
        let area = self.on_map(visible_area(self.figure, self.frame), 3.0);
        let (fill, stroke) = (Some(Role::Selection.faded(0.08)), Some(Stroke::solid(Role::Selection, 1.0)));
        scene.shapes.push(Shape::Box { area, corner_radius: 0.0, fill, stroke });
    }

    /// Returns the camera that centres what the map shows at a pixel, or `None` if the pixel is not on the map.
    pub fn press(&self, at: Pixel) -> Option<Camera> {
        let x = (at.0 - self.area.x) / self.area.width * self.figure.width;
        let y = (at.1 - self.area.y) / self.area.height * self.figure.height;
        self.outline().contains(at).then(|| camera_centred_on(self.figure, self.frame, (x, y)))
    }
}
