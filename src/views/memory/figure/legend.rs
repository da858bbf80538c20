//! The caption above the arrays and the key below them. The caption has room for the longest text of the run, so that
//! the arrays stay in place during playback.

use super::cells::{self, Heat};
use super::data::{MemoryFigure, Shading};
use super::grid::{Cell, Presence};
use super::metrics::{FONT, LINE, MARGIN, SMALL_FONT};
use crate::explain::words;
use crate::scene::{Anchor, Area, Frame, Role, Scene, ellipsis, text_width, wrap};

const LEAST_CAPTION_LINES: usize = 2;
/// The page's zoom buttons cover this much of the top right corner.
const BUTTONS_WIDTH: f32 = 84.0;
const KEY_LINE: f32 = 22.0;
const SAMPLE: f32 = 17.0;
const RAMP_STEPS: u8 = 16;
const RAMP_STEP: f32 = 4.0;

fn key_height(figure: &MemoryFigure) -> f32 {
    6.0 + KEY_LINE * if figure.shading == Shading::Heat { 2.0 } else { 1.0 }
}

/// Returns the area between the caption and the key, in which the arrays are laid out.
pub(super) fn room(figure: &MemoryFigure, frame: &Frame) -> Area {
    let top = caption_height(figure, frame);
    Area::new(MARGIN, top, frame.width - 2.0 * MARGIN, (frame.height - top - key_height(figure) - 4.0).max(1.0))
}

fn caption_width(frame: &Frame) -> f32 {
    frame.width - MARGIN - BUTTONS_WIDTH
}

fn caption_height(figure: &MemoryFigure, frame: &Frame) -> f32 {
    let longest = figure.longest_caption as f32 * text_width(" ", FONT) / caption_width(frame);
    let reserved = longest.ceil().min(frame.height / LINE / 4.0) as usize;
    let lines = wrap(&figure.caption, FONT, caption_width(frame)).len().max(reserved).max(LEAST_CAPTION_LINES);
    lines as f32 * LINE + 10.0
}

pub(super) fn draw(figure: &MemoryFigure, frame: &Frame, heat: Option<&Heat>, overflows: bool, scene: &mut Scene) {
    let top = frame.height - key_height(figure);
    scene.rect(Area::new(0.0, 0.0, frame.width, caption_height(figure, frame) - 2.0), Role::Background.into());
    scene.rect(Area::new(0.0, top, frame.width, key_height(figure)), Role::Background.into());
    caption(&figure.caption, caption_width(frame), scene);
    let mut y = top + KEY_LINE / 2.0 + 2.0;
    if let Some(heat) = heat {
        scale(heat, figure.grids.iter().any(|grid| grid.is_approximate), y, scene);
        y += KEY_LINE;
    }
    let x = samples(figure, y, scene);
    if overflows {
        let text = ellipsis("more below: drag", SMALL_FONT, frame.width - x - MARGIN);
        scene.text((frame.width - MARGIN, y), text, SMALL_FONT, Anchor::End, Role::Warning);
    }
}

fn caption(text: &str, width: f32, scene: &mut Scene) {
    for (line, text) in wrap(text, FONT, width).into_iter().enumerate().filter(|(_, text)| !text.is_empty()) {
        scene.text((MARGIN, 5.0 + (line as f32 + 0.5) * LINE), text, FONT, Anchor::Start, Role::Text);
    }
}

/// Draws a label of the key, and returns the x at which it ends.
fn label(x: f32, y: f32, text: &str, scene: &mut Scene) -> f32 {
    scene.text((x, y), ellipsis(text, SMALL_FONT, scene.width - x - 4.0), SMALL_FONT, Anchor::Start, Role::MutedText);
    x + text_width(text, SMALL_FONT)
}

/// Draws the colour scale of the heat map, with the numbers of accesses at its ends.
fn scale(heat: &Heat, is_approximate: bool, y: f32, scene: &mut Scene) {
    let number = |mean: f64| if mean < 1.0 { "<1".to_owned() } else { words::number(mean.round()) };
    let mut x = label(MARGIN, y, &number(heat.least), scene) + 5.0;
    let is_even = heat.least == heat.most && !heat.has_countless;
    for step in 0..if is_even { 3 } else { RAMP_STEPS } {
        let place = if is_even { 0 } else { step * (u8::MAX / (RAMP_STEPS - 1)) };
        scene.rect(Area::new(x.round(), y - 5.0, RAMP_STEP, 10.0), Role::Scale(place).into());
        x += RAMP_STEP;
    }
    let parts = [
        (!is_even, number(heat.most) + " "),
        (heat.has_countless, "or more ".into()),
        (true, "accesses per element".into()),
        (is_approximate, ", at most".into()),
        (heat.is_logarithmic(), ", log scale".into()),
    ];
    label(x + 5.0, y, &String::from_iter(parts.into_iter().filter(|part| part.0).map(|part| part.1)), scene);
}

/// Draws a sample of each kind of mark that can occur, with its meaning, and returns the x at which they end.
fn samples(figure: &MemoryFigure, y: f32, scene: &mut Scene) -> f32 {
    let cells = || figure.grids.iter().flat_map(|grid| &grid.cells);
    let certain = |marks, presence| Cell { marks, presence, is_certain: true, ..Cell::default() };
    let in_cache = figure.shading == Shading::Cache && cells().any(|cell| cell.presence != Presence::Absent);
    let has_unknown = cells().any(|cell| cell.counts[2] > 0);
    let has_known = !in_cache && cells().any(|cell| cell.counts[..2] != [0, 0]);
    let samples = [
        (has_known, certain([true, false, false], Presence::Absent), "read"),
        (has_known, certain([false, true, false], Presence::Absent), "written"),
        (has_unknown, certain([false, false, true], Presence::Absent), "read or written"),
        (in_cache, certain([false; 3], Presence::Hit), "hit"),
        (in_cache, certain([false; 3], Presence::Miss), "miss"),
        (in_cache, certain([false; 3], Presence::Cached), "in the cache"),
        (
            cells().any(|cell| cell.is_marked() && !cell.is_certain),
            Cell { marks: [true, false, false], ..Cell::default() },
            "maybe",
        ),
    ];
    let mut x = MARGIN;
    for (_, cell, meaning) in samples.iter().filter(|sample| sample.0) {
        let area = Area::new(x.round() - 1.0, (y - SAMPLE / 2.0).round(), SAMPLE, SAMPLE);
        if cell.presence == Presence::Cached {
            scene.rect(area.grown(-1.0), cells::cached_paint());
        }
        cells::mark(area, cell, scene);
        x = label(x + SAMPLE + 4.0, y, meaning, scene) + 12.0;
    }
    x
}
