//! Puts the memory view's scene together, and answers the pointer and the arrow keys.

use super::data::MemoryFigure;
use super::grid::{Cell, Use};
use super::layout::{Block, Sheet};
use super::metrics::{FONT, MARGIN};
use super::{cells, legend};
use crate::explain::words;
use crate::scene::geometry::distance;
use crate::scene::target::Target;
use crate::scene::{Anchor, Area, Camera, Direction, Figure, Frame, Hotspot, Pixel, Role, Scene};

impl MemoryFigure {
    /// Returns the index of the grid and the index of the cell that show `target`, if it is an array element in the
    /// picture.
    fn find(&self, target: Option<&Target>) -> Option<(usize, usize)> {
        let Target::Element { array, index } = target? else { return None };
        let grid = self.grids.iter().position(|grid| grid.array == *array)?;
        Some((grid, self.grids[grid].cell_of(index)?))
    }

    /// Returns a cell that is written, or else one that is read.
    fn marked_cell(&self) -> Option<(usize, usize)> {
        let first = |test: fn(&Cell) -> bool| {
            self.grids.iter().enumerate().find_map(|(at, grid)| Some((at, grid.cells.iter().position(test)?)))
        };
        first(|cell| cell.marks[Use::Write as usize]).or_else(|| first(Cell::is_marked))
    }

    fn centred_if_hidden(&self, frame: &Frame, (grid, cell): (usize, usize)) -> Option<Camera> {
        let (at, room) = (self.sheet(frame).blocks[grid].cell_area(cell).centre(), legend::room(self, frame));
        (!room.contains(at)).then(|| frame.camera.panned((room.centre().0 - at.0, room.centre().1 - at.1)))
    }

    fn sheet(&self, frame: &Frame) -> Sheet<'_> {
        Sheet::new(&self.grids, legend::room(self, frame), frame.camera)
    }
}

fn hotspot(block: &Block, cell: usize) -> Hotspot {
    Hotspot { area: block.cell_area(cell), target: Some(block.grid.target(cell)), tooltip: block.grid.tooltip(cell) }
}

impl Figure for MemoryFigure {
    fn natural_size(&self) -> (f32, f32) {
        const WIDTHS: (f32, f32) = (420.0, 900.0);
        let frame = Frame { width: WIDTHS.1, height: 1e9, ..Frame::default() };
        let (used_width, used_height) = self.sheet(&frame).size;
        let frame =
            Frame { width: (used_width + 2.0 * MARGIN + 2.0).clamp(WIDTHS.0, WIDTHS.1).ceil(), height: 1e4, ..frame };
        (frame.width, (frame.height - legend::room(self, &frame).height + used_height + 2.0).ceil())
    }

    fn scene(&self, frame: &Frame) -> Scene {
        let mut scene = Scene::new(frame);
        if self.grids.is_empty() {
            scene.text(scene.area().centre(), "no accesses to memory", FONT, Anchor::Middle, Role::MutedText);
            return scene;
        }
        let (sheet, heat) = (self.sheet(frame), cells::Heat::of(self));
        for block in &sheet.blocks {
            cells::draw(block, heat.as_ref(), &mut scene);
            let marked = (0..block.grid.cells.len()).filter(|&cell| block.grid.cells[cell].is_marked());
            // `hit` finds any cell by arithmetic. These few hotspots are only there for screen readers.
            scene.hotspots.extend(marked.take(32).map(|cell| hotspot(block, cell)));
        }
        for (target, role) in [(&frame.hovered, Role::Text), (&frame.selected, Role::Selection)] {
            if let Some((grid, cell)) = self.find(target.as_ref()) {
                let hotspot = hotspot(&sheet.blocks[grid], cell);
                cells::outline(hotspot.area.grown(1.0), role, 2.0, &mut scene);
                scene.hotspots.push(hotspot);
            }
        }
        legend::draw(self, frame, heat.as_ref(), sheet.overflows, &mut scene);
        scene
    }

    fn description(&self) -> String {
        let arrays = self.grids.iter().map(|grid| format!("{} {} {}", grid.name, grid.size, grid.notes.join(", ")));
        let arrays = Vec::from_iter(arrays.map(|text| text.trim_end().to_owned()));
        let heat = cells::Heat::of(self)
            .map(|heat| format!(" Shaded by accesses per element, up to {}.", words::number(heat.most)));
        format!("Memory: {}. {}{}", arrays.join("; "), self.caption, heat.unwrap_or_default())
    }

    fn hit(&self, frame: &Frame, _: &Scene, at: Pixel) -> Option<Hotspot> {
        let room = legend::room(self, frame);
        if !Area::new(0.0, room.y, frame.width, room.height).contains(at) {
            return (at.1 < room.y).then(|| Hotspot { area: room, target: None, tooltip: self.caption.clone() });
        }
        self.sheet(frame).blocks.iter().find_map(|block| Some(hotspot(block, block.cell_at(at)?)))
    }

    /// Moves to the neighbouring cell. Beyond the first or the last cell of an array, it moves to the array before or
    /// after.
    fn walk(&self, frame: &Frame, direction: Direction) -> Option<Target> {
        let Some((position, cell)) = self.find(frame.selected.as_ref()) else {
            return self.grids.first().map(|grid| grid.target(0));
        };
        let grid = &self.grids[position];
        let distance = if matches!(direction, Direction::Up | Direction::Down) { grid.columns() } else { 1 };
        match direction {
            Direction::Left | Direction::Up if cell >= distance => Some(grid.target(cell - distance)),
            Direction::Left | Direction::Up => {
                self.grids[..position].last().map(|grid| grid.target(grid.cells.len() - 1))
            }
            _ if cell + distance < grid.cells.len() => Some(grid.target(cell + distance)),
            _ => self.grids.get(position + 1).map(|grid| grid.target(0)),
        }
    }

    fn reveal(&self, frame: &Frame, target: &Target) -> Option<Camera> {
        self.centred_if_hidden(frame, self.find(Some(target))?)
    }

    fn reveal_running(&self, frame: &Frame) -> Option<Camera> {
        self.centred_if_hidden(frame, self.marked_cell()?)
    }

    /// The arrays seldom reach the middle of the frame, so a zoom about the middle would soon show nothing.
    fn zoom_centre(&self, frame: &Frame) -> Option<Pixel> {
        let (sheet, room) = (self.sheet(frame), legend::room(self, frame));
        let centre = |(grid, cell): (usize, usize)| sheet.blocks[grid].cell_area(cell).centre();
        let in_question = self.find(frame.selected.as_ref()).or_else(|| self.marked_cell()).map(centre);
        let cells = self.grids.iter().enumerate().flat_map(|(at, grid)| (0..grid.cells.len()).map(move |it| (at, it)));
        let nearest = || cells.map(centre).min_by_key(|&at| distance(at, room.centre()) as u32);
        in_question.filter(|&at| room.contains(at)).or_else(nearest)
    }

    fn zoom_range(&self, _: &Frame) -> (f32, f32) {
        (1.0, 16.0)
    }
}
