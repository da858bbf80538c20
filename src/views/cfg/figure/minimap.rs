//! The whole graph in a corner, while the frame shows only a part of it.

use super::CfgFigure;
use crate::scene::{Area, Camera, Frame, Pixel, Role, Scene, Shape, Stroke};

const MARGIN: f32 = 10.0;
const RIM: f32 = 4.0;
/// In a narrower frame, a graph that is taller than wide gets the narrowest map.
const NARROW_FRAME: f32 = 480.0;
/// A very long graph is stretched across, so that there is something to see and to press.
const LEAST_SIDE: f32 = 28.0;
const CELLS: (usize, usize) = (24, 64);
const MOST_MARKS: usize = 200;

/// The nodes themselves or, where they are many, the runs of grid cells that they touch.
pub(super) fn overview(nodes: &[Area], size: (f32, f32)) -> Vec<Area> {
    if nodes.len() <= MOST_MARKS {
        return nodes.to_vec();
    }
    let cell = (size.0 / CELLS.0 as f32, size.1 / CELLS.1 as f32);
    let cells =
        |from: f32, to: f32, side: f32, count: usize| (from / side) as usize..((to / side) as usize + 1).min(count);
    let mut grid = [[false; CELLS.0]; CELLS.1];
    for node in nodes {
        for row in cells(node.y, node.bottom(), cell.1, CELLS.1) {
            grid[row][cells(node.x, node.right(), cell.0, CELLS.0)].fill(true);
        }
    }
    let mut runs = Vec::new();
    for (row, taken) in grid.iter().enumerate() {
        let mut x = 0.0;
        for run in taken.chunk_by(|a, b| a == b) {
            let width = run.len() as f32 * cell.0;
            runs.extend(run[0].then(|| Area::new(x, row as f32 * cell.1, width, cell.1)));
            x += width;
        }
    }
    runs
}

fn place(size: (f32, f32), frame: &Frame) -> Area {
    let room = ((frame.width / 5.0).min(140.0), (frame.height / 3.0).min(180.0));
    let scale = (room.0 / size.0).min(room.1 / size.1);
    let is_strip = frame.width < NARROW_FRAME && size.0 < size.1;
    let width = if is_strip { LEAST_SIDE } else { (size.0 * scale).max(LEAST_SIDE) };
    let height = (size.1 * scale).max(LEAST_SIDE);
    Area::new(frame.width - MARGIN - width, frame.height - MARGIN - height, width, height)
}

/// Where the map of a graph of this size begins, with a little air.
pub(super) fn left_edge(size: (f32, f32), frame: &Frame) -> f32 {
    place(size, frame).x - 2.0 * RIM
}

pub(super) struct Minimap<'a> {
    figure: &'a CfgFigure,
    frame: &'a Frame,
    area: Area,
}

impl<'a> Minimap<'a> {
    pub fn of(figure: &'a CfgFigure, frame: &'a Frame) -> Option<Minimap<'a>> {
        let window = figure.lens(frame.camera).window(frame).grown(1.0);
        if window.contains((0.0, 0.0)) && window.contains(figure.size) || figure.nodes.is_empty() {
            return None;
        }
        Some(Minimap { figure, frame, area: place(figure.size, frame) })
    }

    pub fn outline(&self) -> Area {
        self.area.grown(RIM)
    }

    /// Keeps the result inside the map, and large enough to see.
    fn shrunk(&self, area: Area, least: f32) -> Area {
        let side = |from: f32, to: f32, whole: f32, room: f32| {
            let [from, to] = [from, to].map(|at| (at / whole).clamp(0.0, 1.0) * room);
            (from.min(room - least), (to - from).max(least))
        };
        let (x, width) = side(area.x, area.right(), self.figure.size.0, self.area.width);
        let (y, height) = side(area.y, area.bottom(), self.figure.size.1, self.area.height);
        Area::new(self.area.x + x, self.area.y + y, width, height)
    }

    pub fn paint(&self, scene: &mut Scene, found: &[usize], selected: &[usize]) {
        let (fill, stroke) = (Some(Role::Background.faded(0.94)), Some(Stroke::solid(Role::Outline.faded(0.5), 1.0)));
        scene.shapes.push(Shape::Box { area: self.outline(), corner_radius: 4.0, fill, stroke });
        for &area in &self.figure.overview {
            scene.rect(self.shrunk(area, 1.0), Role::Outline.faded(0.5));
        }
        for (nodes, role) in [(found, Role::Warning), (selected, Role::Selection)] {
            for &node in nodes.iter().step_by(nodes.len() / MOST_MARKS + 1) {
                scene.rect(self.shrunk(self.figure.nodes[node].area, 2.0), role.into());
            }
        }
        let area = self.shrunk(self.figure.lens(self.frame.camera).window(self.frame), 3.0);
        let (fill, stroke) = (Some(Role::Selection.faded(0.08)), Some(Stroke::solid(Role::Selection, 1.0)));
        scene.shapes.push(Shape::Box { area, corner_radius: 0.0, fill, stroke });
    }

    /// The camera that centres what the map shows at a pixel.
    pub fn press(&self, at: Pixel) -> Option<Camera> {
        let (size, frame) = (self.figure.size, self.frame);
        let point = ((at.0 - self.area.x) / self.area.width * size.0, (at.1 - self.area.y) / self.area.height * size.1);
        let centre = (frame.width / 2.0, frame.height / 2.0);
        self.outline().contains(at).then(|| self.figure.aimed(point, centre, frame.camera.zoom))
    }
}
