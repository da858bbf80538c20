//! A plotters backend on a canvas. plotters-canvas formats and sets a colour for every shape, which costs more than
//! drawing it; this one sets only what changes, draws alike shapes together, and keeps the fractions of a pixel.

use std::convert::Infallible;

use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::batch::{Batch, pixels};
use super::pen::{Pen, Rgb};
use crate::scene::damage::damage;
use crate::scene::draw::{self, Theme};
use crate::scene::{Area, Scene};

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

/// Overlaps within a batch are not darker. Nested regions must be, so shapes wider than this, in pixels, go alone.
const WIDEST_BATCHED: f64 = 20.0;

/// Gives the canvas `density` device pixels for each pixel of the scene, and paints the scene on it. If it holds a scene
/// `before` in this theme, only the difference is painted.
pub(super) fn paint_canvas(
    canvas: &HtmlCanvasElement,
    scene: &Scene,
    before: Option<&Scene>,
    theme: Theme,
    density: f32,
) -> Option<()> {
    let size = ((scene.width * density).round() as u32, (scene.height * density).round() as u32);
    let is_resized = size != (canvas.width(), canvas.height());
    if is_resized {
        canvas.set_width(size.0);
        canvas.set_height(size.1);
    }
    let areas = before.filter(|_| !is_resized).and_then(|before| damage(before, scene));
    if areas.as_ref().is_some_and(Vec::is_empty) {
        return Some(());
    }
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    let scale = (size.0 as f32 / scene.width, size.1 as f32 / scene.height);
    context.save();
    let part = areas.map(|areas| clip(&context, scene, &areas, scale));
    // Tells the browser that it may drop what it has not yet drawn of the frame before.
    context.clear_rect(0.0, 0.0, size.0.into(), size.1.into());
    context.scale(scale.0.into(), scale.1.into()).ok()?;
    context.set_text_baseline("middle");
    context.set_line_join("round");
    let mut backend = Backend::new(context, size);
    let drawn = draw::paint(part.as_ref().unwrap_or(scene), theme, density, &mut backend);
    backend.context.restore();
    drawn.ok()
}

/// Confines painting to whole device pixels around `areas`, and gives the shapes that reach into those.
fn clip(context: &CanvasRenderingContext2d, scene: &Scene, areas: &[Area], scale: (f32, f32)) -> Scene {
    context.begin_path();
    for area in areas {
        let (x, y) = ((area.x * scale.0).floor(), (area.y * scale.1).floor());
        let (right, bottom) = ((area.right() * scale.0).ceil(), (area.bottom() * scale.1).ceil());
        context.rect(x.into(), y.into(), (right - x).into(), (bottom - y).into());
    }
    context.clip();
    let areas = Vec::from_iter(areas.iter().map(|area| area.grown(1.0 / scale.0.min(scale.1))));
    let shapes = scene.shapes.iter().filter(|shape| {
        let reach = shape.reach();
        areas.iter().any(|area| area.overlaps(&reach))
    });
    Scene { shapes: shapes.cloned().collect(), hotspots: Vec::new(), ..*scene }
}

struct Backend {
    context: CanvasRenderingContext2d,
    size: (u32, u32),
    /// These wait to be drawn. They have one colour, so their order makes no difference.
    fills: Batch,
    strokes: Batch,
    colour: (Rgb, f64),
    width: u32,
    pen: Pen,
    points: Vec<BackendCoord>,
}

impl Backend {
    fn new(context: CanvasRenderingContext2d, size: (u32, u32)) -> Backend {
        let (fills, strokes, colour, width, pen, points) = Default::default();
        Backend { context, size, fills, strokes, colour, width, pen, points }
    }

    fn flush(&mut self) {
        if self.strokes.trace(&self.context) {
            self.pen.use_stroke(&self.context, self.colour, self.width);
            self.context.stroke();
        }
        if self.fills.trace(&self.context) {
            self.pen.use_fill(&self.context, self.colour);
            self.context.fill();
        }
    }

    fn use_colour(&mut self, colour: BackendColor) {
        if self.colour != (colour.rgb, colour.alpha) {
            self.flush();
            self.colour = (colour.rgb, colour.alpha);
        }
    }

    /// The batch that takes a shape of this style.
    fn batch(&mut self, style: &impl BackendStyle, fill: bool) -> &mut Batch {
        self.use_colour(style.color());
        if !fill && self.width != style.stroke_width() {
            self.flush();
            self.width = style.stroke_width();
        }
        if self.fills.is_full() || self.strokes.is_full() {
            self.flush();
        }
        if fill { &mut self.fills } else { &mut self.strokes }
    }

    fn shape(&mut self, path: impl IntoIterator<Item = BackendCoord>, style: &impl BackendStyle, fill: bool) -> Drawn {
        let mut points = std::mem::take(&mut self.points);
        points.clear();
        points.extend(path);
        let is_alone = fill && !is_small_and_clockwise(&mut points);
        if is_alone {
            self.flush();
        }
        self.batch(style, fill).add_path(&points);
        if is_alone {
            self.flush();
        }
        self.points = points;
        Ok(())
    }
}

/// Turns a small polygon clockwise, since two of opposite senses would cancel out where they overlap.
fn is_small_and_clockwise(corners: &mut [BackendCoord]) -> bool {
    let Some(&(left, top)) = corners.first() else { return false };
    let (mut area, mut last) = (0.0, (0.0, 0.0));
    for &(x, y) in &*corners {
        let next = (pixels(x) - pixels(left), pixels(y) - pixels(top));
        if next.0.abs() > WIDEST_BATCHED || next.1.abs() > WIDEST_BATCHED {
            return false;
        }
        (area, last) = (area + last.0 * next.1 - last.1 * next.0, next);
    }
    if area < 0.0 {
        corners.reverse();
    }
    true
}

impl DrawingBackend for Backend {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        self.flush();
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S, fill: bool) -> Drawn {
        if !fill {
            return self.draw_path([from, (to.0, from.1), to, (from.0, to.1), from], style);
        }
        self.use_colour(style.color());
        self.pen.use_fill(&self.context, self.colour);
        let (x, y) = (pixels(from.0), pixels(from.1));
        self.context.fill_rect(x, y, pixels(to.0) - x, pixels(to.1) - y);
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        self.shape(path, style, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        self.shape(path, style, true)
    }

    fn draw_circle<S: BackendStyle>(&mut self, centre: BackendCoord, radius: u32, style: &S, fill: bool) -> Drawn {
        self.batch(style, fill).add_circle(centre, radius);
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): BackendCoord) -> Drawn {
        self.use_colour(style.color());
        self.pen.use_fill(&self.context, self.colour);
        self.pen.use_font(&self.context, style);
        let _ = self.context.fill_text(text, pixels(x), pixels(y));
        Ok(())
    }
}
