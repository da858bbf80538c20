//! Places the arrays from left to right and wraps them like words on a page. The cells are made as large as they can be
//! with all arrays still in view.

use super::grid::Grid;
use super::metrics::{FONT, LINE, SMALL_FONT, TICK_FONT};
use crate::scene::{Area, Camera, Pixel, text_width};

/// The layout first tries cells of this many pixels. While the arrays do not fit, it multiplies the size by `SHRINK`,
/// for at most `TRIES` attempts.
const LARGEST_CELL: f32 = 28.0;
const SHRINK: f32 = 0.92;
const TRIES: i32 = 22;

/// Smaller cells are drawn without lines between them.
pub(super) const SMALLEST_LINED_CELL: f32 = 5.0;

const BLOCK_GAP: Pixel = (22.0, 12.0);
const PLANE_GAP: f32 = 8.0;
pub(super) const TICK_HEIGHT: f32 = 13.0;
/// The room for the three dots which show that an array goes on beyond the part that is drawn.
const CUT_ROOM: f32 = 10.0;

/// The position and the measures of one array, including its title and its subscript labels.
pub(super) struct Block<'a> {
    pub grid: &'a Grid,
    /// The top left corner of the title.
    pub corner: Pixel,
    pub size: Pixel,
    /// The side of a cell.
    pub cell: f32,
    /// The offset from `corner` to the first cell.
    inset: Pixel,
    /// The distance from one plane to the next, across and down.
    pitch: Pixel,
    pub planes_across: usize,
}

/// The layout of all arrays.
pub(super) struct Sheet<'a> {
    pub blocks: Vec<Block<'a>>,
    pub size: Pixel,
    /// The arrays do not fit the room, even with the smallest cells.
    pub overflows: bool,
}

impl<'a> Sheet<'a> {
    pub fn new(grids: &'a [Grid], room: Area, camera: Camera) -> Sheet<'a> {
        let mut sheet = Sheet::with_cells(grids, LARGEST_CELL, room);
        for attempt in 1..TRIES {
            if sheet.overflows {
                sheet = Sheet::with_cells(grids, LARGEST_CELL * SHRINK.powi(attempt), room);
            }
        }
        let zoomed = |(x, y): Pixel| (x * camera.zoom, y * camera.zoom);
        for block in &mut sheet.blocks {
            // Text does not grow with the zoom. So it is the first cell that follows the camera, and the title keeps
            // its distance from that.
            let first = zoomed((room.x + block.corner.0 + block.inset.0, room.y + block.corner.1 + block.inset.1));
            block.corner =
                ((first.0 + camera.pan.0 - block.inset.0).round(), (first.1 + camera.pan.1 - block.inset.1).round());
            (block.cell, block.pitch, block.size) = (block.cell * camera.zoom, zoomed(block.pitch), zoomed(block.size));
        }
        sheet
    }

    fn with_cells(grids: &'a [Grid], cell: f32, room: Area) -> Sheet<'a> {
        let (mut blocks, mut size, mut next) = (Vec::new(), (0.0_f32, 0.0_f32), (0.0, 0.0));
        for grid in grids {
            let mut block = Block::new(grid, cell, room.width);
            if next.0 > 0.0 && next.0 + block.size.0 > room.width {
                next = (0.0, size.1 + BLOCK_GAP.1);
            }
            block.corner = next;
            size = (size.0.max(next.0 + block.size.0), size.1.max(next.1 + block.size.1));
            next.0 += block.size.0 + BLOCK_GAP.0;
            blocks.push(block);
        }
        Sheet { blocks, size, overflows: size.0 > room.width || size.1 > room.height }
    }
}

impl<'a> Block<'a> {
    fn new(grid: &'a Grid, usual_cell: f32, width: f32) -> Block<'a> {
        let (rows, columns, planes) = (grid.rows() as f32, grid.columns() as f32, grid.planes());
        let (across, down) = (grid.ruler_from_end(0), grid.ruler_from_end(1));
        let widest_tick =
            down.map(|ruler| [ruler.first, ruler.last].map(|end| text_width(&end.to_string(), TICK_FONT)));
        let left = widest_tick.map_or(0.0, |[first, last]| first.max(last).ceil() + 5.0);
        let cut = [across, down].map(|ruler| if ruler.is_some_and(|ruler| ruler.is_cut[1]) { CUT_ROOM } else { 0.0 });
        // An array with many cells gets smaller ones, so that it does not crowd out the others.
        let cell = match grid.cells.len() {
            1 => usual_cell.max(18.0),
            cells => usual_cell * (12.0 / (cells as f32).sqrt()).min(1.0).powf(0.8),
        };
        let cell = cell.min((width - left - cut[0]) / columns);
        // Cells of whole pixels keep the lines between them sharp. The smallest cells have no lines, so they can have
        // any size.
        let cell = if cell >= SMALLEST_LINED_CELL { cell.floor() } else { cell.max(1.0) };
        let label = if grid.rulers.len() > 2 { TICK_HEIGHT } else { 0.0 };
        let ticks = if across.is_some() { TICK_HEIGHT } else { 2.0 };
        let pitch = (columns * cell + cut[0] + PLANE_GAP, rows * cell + cut[1] + label + PLANE_GAP / 2.0);
        let fitting = (((width - left + PLANE_GAP) / pitch.0) as usize).clamp(1, planes);
        // With four subscripts, it reads best if each value of the first starts a new row of planes. If its planes do
        // not fit in one row, they are spread evenly over several.
        let natural = grid.ruler_from_end(2).map_or(1, |ruler| ruler.cells());
        let planes_across =
            if natural <= fitting { fitting / natural * natural } else { natural.div_ceil(natural.div_ceil(fitting)) };
        let title = text_width(&grid.name, FONT) + text_width(&grid.size, SMALL_FONT) + 8.0;
        let text = grid.notes.iter().map(|note| text_width(note, SMALL_FONT)).fold(title, f32::max).min(width);
        let inset = (left, LINE + grid.notes.len() as f32 * TICK_HEIGHT + ticks);
        let size = (
            text.max(left + planes_across as f32 * pitch.0 - PLANE_GAP),
            inset.1 + planes.div_ceil(planes_across) as f32 * pitch.1 - PLANE_GAP / 2.0,
        );
        Block { grid, corner: (0.0, 0.0), size, cell, inset, pitch, planes_across }
    }

    pub fn plane_area(&self, plane: usize) -> Area {
        let (across, down) = ((plane % self.planes_across) as f32, (plane / self.planes_across) as f32);
        let (x, y) =
            (self.corner.0 + self.inset.0 + across * self.pitch.0, self.corner.1 + self.inset.1 + down * self.pitch.1);
        Area::new(x, y, self.grid.columns() as f32 * self.cell, self.grid.rows() as f32 * self.cell)
    }

    pub fn cell_area(&self, cell: usize) -> Area {
        let (rows, columns) = (self.grid.rows(), self.grid.columns());
        let plane = self.plane_area(cell / (rows * columns));
        let (column, row) = ((cell % columns) as f32, (cell / columns % rows) as f32);
        Area::new(plane.x + column * self.cell, plane.y + row * self.cell, self.cell, self.cell)
    }

    pub fn cell_at(&self, at: Pixel) -> Option<usize> {
        let (rows, columns) = (self.grid.rows(), self.grid.columns());
        let plane = (0..self.grid.planes()).find(|&plane| self.plane_area(plane).contains(at))?;
        let area = self.plane_area(plane);
        let (column, row) = (((at.0 - area.x) / self.cell) as usize, ((at.1 - area.y) / self.cell) as usize);
        Some((plane * rows + row.min(rows - 1)) * columns + column.min(columns - 1))
    }
}
