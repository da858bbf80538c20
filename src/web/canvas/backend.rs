//! A plotters backend that paints on an HTML canvas.
//!
//! The plotters-canvas crate formats and sets a colour for every shape, which costs more than drawing the shape. This
//! backend changes the context's state only when it must, draws small shapes of one style together, and keeps fractions
//! of a pixel.

use std::convert::Infallible;

use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::batch::{Batch, pixels};
use super::pen::Pen;
use crate::scene::damage::damage;
use crate::scene::draw::{self, Rgb, Surface, Theme};
use crate::scene::geometry::signed_area;
use crate::scene::{Area, Pixel, Scene};

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

/// A filled polygon that reaches further than this many pixels from its first corner is drawn on its own. Translucent
/// shapes in one batch do not get darker where they overlap, but large ones, such as nested loop regions, must.
const WIDEST_BATCHED: f32 = 20.0;

/// Sizes the canvas to `density` device pixels for each pixel of the scene, and paints the scene. If the canvas already
/// shows the scene `before` in the same theme, only the areas that differ are repainted.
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
    // Clearing first lets the browser skip whatever it has not yet drawn of the previous frame.
    context.clear_rect(0.0, 0.0, size.0.into(), size.1.into());
    context.scale(scale.0.into(), scale.1.into()).ok()?;
    context.set_text_baseline("middle");
    context.set_line_join("round");
    let mut backend = Backend::new(context, size);
    let drawn = draw::paint(part.as_ref().unwrap_or(scene), theme, density, &mut backend);
    backend.context.restore();
    drawn.ok()
}

/// Clips the context to `areas`, rounded outwards to whole device pixels, and returns a scene of only the shapes that
/// reach into them.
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
    /// The shapes that are waiting to be drawn. They all have the colour `colour`, so their order does not matter.
    fills: Batch,
    strokes: Batch,
    /// The colour and the opacity of the waiting shapes.
    colour: (Rgb, f64),
    /// The line width of the waiting strokes.
    width: u32,
    pen: Pen,
    /// A buffer that is reused for the points of each path.
    points: Vec<Pixel>,
}

impl Backend {
    fn new(context: CanvasRenderingContext2d, size: (u32, u32)) -> Backend {
        let (fills, strokes, colour, width, pen, points) = Default::default();
        Backend { context, size, fills, strokes, colour, width, pen, points }
    }

    /// Draws the waiting shapes.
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

    /// Returns the batch for a shape of this style, after drawing any waiting shapes of another style.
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
        points.extend(path.into_iter().map(|(x, y)| (pixels(x) as f32, pixels(y) as f32)));
        let is_far = |&(x, y): &Pixel| (x - points[0].0).abs().max((y - points[0].1).abs()) > WIDEST_BATCHED;
        let is_alone = fill && points.iter().any(is_far);
        if is_alone {
            self.flush();
        } else if fill && signed_area(&points) < 0.0 {
            // Within one path, two polygons of opposite orientation would cancel out where they overlap.
            points.reverse();
        }
        self.batch(style, fill).add_path(&points);
        if is_alone {
            self.flush();
        }
        self.points = points;
        Ok(())
    }
}

impl Surface for Backend {}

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
