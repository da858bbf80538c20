//! Paints one array: its title, its rulers, the shading of its cells and the marks on them.

use super::data::{MemoryFigure, Shading};
use super::grid::{Cell, Grid, Presence, Ruler};
use super::layout::{Block, SMALLEST_LINED_CELL, TICK_HEIGHT};
use super::metrics::{FONT, LINE, SMALL_FONT, TICK_FONT};
use crate::scene::{Anchor, Area, Paint, Role, Scene, Shape, Stroke, ellipsis, text_width};

/// A smaller cell has no room for a letter, so it is only filled with the mark's colour.
const SMALLEST_SIGNED_CELL: f32 = 10.0;

/// The scale of the heat map: the range of accesses per element, over the cells with a finite, non-zero count.
pub(super) struct Heat {
    pub least: f64,
    pub most: f64,
    /// Some cell has infinitely many accesses, or too many to count.
    pub has_countless: bool,
}

impl Heat {
    pub fn of(figure: &MemoryFigure) -> Option<Heat> {
        let mut heat = Heat { least: f64::INFINITY, most: 0.0, has_countless: false };
        for grid in figure.grids.iter().filter(|_| figure.shading == Shading::Heat) {
            for accesses in (0..grid.cells.len()).map(|cell| accesses(grid, cell)).filter(|&accesses| accesses > 0.0) {
                if accesses.is_finite() {
                    (heat.least, heat.most) = (heat.least.min(accesses), heat.most.max(accesses));
                }
                heat.has_countless |= accesses.is_infinite();
            }
        }
        heat.least.is_finite().then_some(heat).or_else(|| {
            (figure.shading == Shading::Heat).then_some(Heat { least: 1.0, most: 1.0, has_countless: true })
        })
    }

    /// A wide range gets a logarithmic scale. On a linear one, a scalar that is accessed in every iteration would push
    /// all array elements into the same colour.
    pub fn is_logarithmic(&self) -> bool {
        self.most > 32.0 * self.least
    }

    fn role(&self, accesses: f64) -> Role {
        let share = if self.is_logarithmic() {
            (accesses / self.least).ln() / (self.most / self.least).ln()
        } else {
            (accesses - self.least) / (self.most - self.least).max(f64::MIN_POSITIVE)
        };
        Role::Scale((share * 255.0) as u8)
    }
}

/// Returns the mean number of accesses to the elements of a cell.
fn accesses(grid: &Grid, cell: usize) -> f64 {
    match grid.cells[cell].counts.into_iter().fold(0, u64::saturating_add) {
        u64::MAX => f64::INFINITY,
        total => total as f64 / grid.elements(cell),
    }
}

pub(super) fn draw(block: &Block, heat: Option<&Heat>, scene: &mut Scene) {
    let grid = block.grid;
    title(block, scene);
    let per_plane = grid.rows() * grid.columns();
    let visible = scene.area().grown(TICK_HEIGHT);
    for plane in (0..grid.planes()).filter(|&plane| block.plane_area(plane).overlaps(&visible)) {
        let (area, cells) = (block.plane_area(plane), plane * per_plane..(plane + 1) * per_plane);
        scene.rect(area, Role::Surface.into());
        in_runs(block, cells.clone(), |cell| shade(block, heat, cell), scene);
        lines(block, area, scene);
        rulers(block, plane, scene);
        if block.cell < SMALLEST_SIGNED_CELL {
            point_out(block, cells.clone(), scene);
            in_runs(block, cells, |cell| small_mark(&grid.cells[cell]), scene);
        } else {
            cells.for_each(|cell| mark(block.cell_area(cell), &grid.cells[cell], scene));
        }
    }
}

fn title(block: &Block, scene: &mut Scene) {
    let (grid, (x, top)) = (block.grid, block.corner);
    let (y, name) = (top + LINE / 2.0 - 1.0, ellipsis(&grid.name, FONT, block.size.0));
    let used = text_width(&name, FONT) + 7.0;
    scene.bold_text((x, y), name, FONT, Anchor::Start, Role::Text);
    if !grid.size.is_empty() {
        scene.text(
            (x + used, y),
            ellipsis(&grid.size, SMALL_FONT, block.size.0 - used),
            SMALL_FONT,
            Anchor::Start,
            Role::MutedText,
        );
    }
    for (line, note) in (1u8..).zip(&grid.notes) {
        let note = ellipsis(note, SMALL_FONT, block.size.0);
        scene.text((x, y + f32::from(line) * TICK_HEIGHT), note, SMALL_FONT, Anchor::Start, Role::MutedText);
    }
}

fn shade(block: &Block, heat: Option<&Heat>, cell: usize) -> Option<Paint> {
    match heat {
        Some(heat) => {
            Some(accesses(block.grid, cell)).filter(|&count| count > 0.0).map(|count| heat.role(count).into())
        }
        None => (block.grid.cells[cell].presence >= Presence::Cached).then(cached_paint),
    }
}

pub(super) fn cached_paint() -> Paint {
    Role::TrueEdge.faded(0.25)
}

/// Fills cells, using a single rectangle for each run of neighbours in a row that have the same paint.
fn in_runs(block: &Block, cells: std::ops::Range<usize>, paint_of: impl Fn(usize) -> Option<Paint>, scene: &mut Scene) {
    let (mut cell, paints) = (cells.start, Vec::from_iter(cells.map(paint_of)));
    for run in paints.chunks(block.grid.columns()).flat_map(|row| row.chunk_by(|a, b| a == b)) {
        if let Some(paint) = run[0] {
            scene.rect(Area { width: run.len() as f32 * block.cell, ..block.cell_area(cell) }, paint);
        }
        cell += run.len();
    }
}

/// Draws the lines between the cells and the border, which is dashed on a side where the array goes on.
fn lines(block: &Block, area: Area, scene: &mut Scene) {
    let (grid, inner) = (block.grid, Stroke::solid(Role::Outline.faded(0.3), 1.0));
    let (left, top, right, bottom) = (area.x + 0.5, area.y + 0.5, area.right() + 0.5, area.bottom() + 0.5);
    for (back, cells) in [(0, grid.columns()), (1, grid.rows())] {
        let is_cut = grid.ruler_from_end(back).map_or([false; 2], |ruler| ruler.is_cut);
        for place in (0..=cells).filter(|&place| block.cell >= SMALLEST_LINED_CELL || place % cells == 0) {
            let stroke = match place % cells {
                0 if is_cut[place / cells] => Stroke::dashed(Role::Outline, 1.0),
                0 => Stroke::solid(Role::Outline, 1.0),
                _ => inner,
            };
            let (x, y) = (left + place as f32 * block.cell, top + place as f32 * block.cell);
            scene.line(if back == 0 { vec![(x, top), (x, bottom)] } else { vec![(left, y), (right, y)] }, stroke);
        }
        let (middle, across) = (area.centre(), back == 0);
        for step in [-3.0, 0.0, 3.0].into_iter().filter(|_| is_cut[1]) {
            let dot = if across { (right + 6.0 + step, middle.1) } else { (middle.0, bottom + 6.0 + step) };
            scene.rect(Area::around(dot, 1.5, 1.5), Role::MutedText.into());
        }
    }
}

/// Draws the subscript values above the top planes and beside the leftmost ones, and a plane's label below it.
fn rulers(block: &Block, plane: usize, scene: &mut Scene) {
    let (grid, area) = (block.grid, block.plane_area(plane));
    let mut tick = |at, text: String, anchor| scene.text(at, text, TICK_FONT, anchor, Role::MutedText);
    if let Some(ruler) = grid.ruler_from_end(0).filter(|_| plane < block.planes_across) {
        let widest =
            text_width(&ruler.last.to_string(), TICK_FONT).max(text_width(&ruler.first.to_string(), TICK_FONT));
        for (offset, text) in ticks(ruler, block.cell, widest + 4.0) {
            let half = text_width(&text, TICK_FONT) / 2.0;
            if offset + half <= area.width + 3.0 || offset < block.cell {
                tick((area.x + offset.max(half), area.y - TICK_HEIGHT / 2.0), text, Anchor::Middle);
            }
        }
    }
    if let Some(ruler) = grid.ruler_from_end(1).filter(|_| plane.is_multiple_of(block.planes_across)) {
        for (offset, text) in ticks(ruler, block.cell, TICK_FONT + 1.0) {
            tick((area.x - 4.0, area.y + offset), text, Anchor::End);
        }
    }
    let label = grid.plane_label(plane);
    if !label.is_empty()
        && (text_width(&label, TICK_FONT) <= area.width + 6.0 || plane.is_multiple_of(block.planes_across))
    {
        let dots = if grid.ruler_from_end(1).is_some_and(|ruler| ruler.is_cut[1]) { 10.0 } else { 0.0 };
        tick((area.x, area.bottom() + dots + TICK_HEIGHT / 2.0 + 1.0), label, Anchor::Start);
    }
}

/// Returns the offset in pixels and the text of each subscript label. Cells are skipped so that every label has `room`
/// pixels.
fn ticks(ruler: &Ruler, cell: f32, room: f32) -> impl Iterator<Item = (f32, String)> {
    let stride = [1, 2, 5, 10, 20].into_iter().find(|&stride| stride as f32 * cell >= room).unwrap_or(50);
    let tick = move |place: usize| ((place as f32 + 0.5) * cell, (ruler.first + place as i64 * ruler.bin).to_string());
    (0..ruler.cells()).step_by(stride).map(tick)
}

/// How a marked cell is drawn.
struct Look {
    role: Role,
    /// Writes and misses get a stronger fill than reads and hits, so that they also differ in a greyscale print.
    is_strong: bool,
    /// The letters in the cell.
    sign: &'static str,
    /// A cell that is both read and written has the fill of a write and a border in the colour of a read.
    has_read_border: bool,
}

fn look(cell: &Cell) -> Option<Look> {
    let (role, is_strong, sign) = match (cell.presence, cell.marks) {
        (Presence::Miss, _) => (Role::Error, true, "M"),
        (Presence::Hit, _) => (Role::TrueEdge, false, "H"),
        (_, [true, true, _]) => (Role::Write, true, "RW"),
        (_, [_, true, _]) => (Role::Write, true, "W"),
        (_, [true, _, _]) => (Role::Read, false, "R"),
        (_, [_, _, true]) => (Role::MutedText, false, "?"),
        _ => return None,
    };
    let has_read_border = cell.presence < Presence::Hit && matches!(cell.marks, [true, true, _]);
    Some(Look { role, is_strong, sign, has_read_border })
}

/// Draws a frame around each marked cell if there are only a few, because tiny cells are easy to overlook.
fn point_out(block: &Block, cells: std::ops::Range<usize>, scene: &mut Scene) {
    const FEW: usize = 12;
    let marked = cells.filter_map(|cell| Some((block.cell_area(cell).grown(2.5), look(&block.grid.cells[cell])?.role)));
    let marked = Vec::from_iter(marked.take(FEW + 1));
    if marked.len() <= FEW {
        marked.iter().for_each(|&(area, role)| scene.rect(area.grown(1.5), role.into()));
        marked.iter().for_each(|&(area, _)| scene.rect(area, Role::Background.into()));
    }
}

fn small_mark(cell: &Cell) -> Option<Paint> {
    let doubt = if cell.is_certain { 1.0 } else { 0.5 };
    look(cell).map(|Look { role, is_strong, .. }| role.faded(doubt * if is_strong { 1.0 } else { 0.7 }))
}

/// Draws the mark of a cell, if it has one. An access that only may happen is dashed and pale.
pub(super) fn mark(area: Area, cell: &Cell, scene: &mut Scene) {
    let Some(Look { role, is_strong, sign, has_read_border }) = look(cell).filter(|_| area.overlaps(&scene.area()))
    else {
        return;
    };
    let area = Area::new(area.x + 1.5, area.y + 1.5, area.width - 2.0, area.height - 2.0);
    let is_solid = is_strong && cell.is_certain;
    let border = if has_read_border { Role::Read } else { role };
    let stroke = Stroke { dashed: !cell.is_certain, ..Stroke::solid(border, if has_read_border { 1.6 } else { 1.0 }) };
    scene.rect(area, Role::Background.into());
    let fill = role.faded(if is_solid {
        1.0
    } else if cell.is_certain {
        0.22
    } else {
        0.08
    });
    scene.shapes.push(Shape::Box { area, corner_radius: 0.0, fill: Some(fill), stroke: Some(stroke) });
    let size = (area.height - 1.0).min(SMALL_FONT).min((area.width - 2.0) / text_width(sign, 1.0));
    let (sign, size) =
        if size < 7.0 { (&sign[sign.len() - 1..], (area.height - 1.0).min(SMALL_FONT)) } else { (sign, size) };
    let text_role = if is_solid { Role::Background } else { Role::Text };
    scene.bold_text(area.centre(), sign, size, Anchor::Middle, text_role);
}

pub(super) fn outline(area: Area, role: Role, width: f32, scene: &mut Scene) {
    scene.shapes.push(Shape::Box { area, corner_radius: 2.0, fill: None, stroke: Some(Stroke::solid(role, width)) });
}
