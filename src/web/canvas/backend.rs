//! A plotters backend on a canvas. plotters-canvas formats and sets a colour for every shape, which costs more than
//! drawing it; this one sets only what changes, and keeps the fractions of a pixel.

use std::convert::Infallible;
use std::f64::consts::TAU;

use plotters_backend::text_anchor::HPos;
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use crate::draw::{self, SUBPIXELS, Theme};
use crate::figure::scene::Scene;

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

/// Gives the canvas `density` device pixels for each pixel of the scene, and paints the scene on it.
pub(crate) fn paint_canvas(canvas: &HtmlCanvasElement, scene: &Scene, theme: Theme, density: f32) -> Option<()> {
    let size = ((scene.width * density).round() as u32, (scene.height * density).round() as u32);
    if size != (canvas.width(), canvas.height()) {
        canvas.set_width(size.0);
        canvas.set_height(size.1);
    }
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    let scale = (f64::from(size.0) / f64::from(scene.width), f64::from(size.1) / f64::from(scene.height));
    context.set_transform(scale.0, 0.0, 0.0, scale.1, 0.0, 0.0).ok()?;
    // Tells the browser that it may drop what it has not yet drawn of the frame before.
    context.clear_rect(0.0, 0.0, scene.width.into(), scene.height.into());
    context.set_text_baseline("middle");
    context.set_line_join("round");
    let mut backend = Backend { context, size, fill: None, stroke: None, opacity: None, width: None, font: None };
    draw::paint(scene, theme, &mut backend).ok()
}

struct Backend {
    context: CanvasRenderingContext2d,
    size: (u32, u32),
    fill: Option<(u8, u8, u8)>,
    stroke: Option<(u8, u8, u8)>,
    opacity: Option<f64>,
    width: Option<u32>,
    font: Option<(f64, usize)>,
}

fn pixels(units: impl Into<f64>) -> f64 {
    units.into() / f64::from(SUBPIXELS)
}

fn changes<T: PartialEq + Copy>(current: &mut Option<T>, wanted: T) -> bool {
    current.replace(wanted) != Some(wanted)
}

impl Backend {
    fn use_opacity(&mut self, colour: BackendColor) {
        if changes(&mut self.opacity, colour.alpha) {
            self.context.set_global_alpha(colour.alpha);
        }
    }

    fn use_fill(&mut self, colour: BackendColor) {
        self.use_opacity(colour);
        if changes(&mut self.fill, colour.rgb) {
            self.context.set_fill_style_str(&draw::css(colour.rgb));
        }
    }

    fn use_stroke(&mut self, style: &impl BackendStyle) {
        self.use_opacity(style.color());
        if changes(&mut self.stroke, style.color().rgb) {
            self.context.set_stroke_style_str(&draw::css(style.color().rgb));
        }
        if changes(&mut self.width, style.stroke_width()) {
            self.context.set_line_width(pixels(style.stroke_width()));
        }
    }

    fn trace(&self, points: impl IntoIterator<Item = BackendCoord>) {
        self.context.begin_path();
        for (x, y) in points {
            self.context.line_to(pixels(x), pixels(y));
        }
    }

    fn finish(&mut self, style: &impl BackendStyle, fill: bool) -> Drawn {
        if fill {
            self.use_fill(style.color());
            self.context.fill();
        } else {
            self.use_stroke(style);
            self.context.stroke();
        }
        Ok(())
    }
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
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S, fill: bool) -> Drawn {
        if !fill {
            return self.draw_path([from, (to.0, from.1), to, (from.0, to.1), from], style);
        }
        self.use_fill(style.color());
        let (x, y) = (pixels(from.0), pixels(from.1));
        self.context.fill_rect(x, y, pixels(to.0) - x, pixels(to.1) - y);
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        self.trace(path);
        self.finish(style, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        self.trace(path);
        self.finish(style, true)
    }

    fn draw_circle<S: BackendStyle>(&mut self, (x, y): BackendCoord, radius: u32, style: &S, fill: bool) -> Drawn {
        self.context.begin_path();
        // Only a negative radius makes this fail.
        let _ = self.context.arc(pixels(x), pixels(y), pixels(radius), 0.0, TAU);
        self.finish(style, fill)
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): BackendCoord) -> Drawn {
        self.use_fill(style.color());
        if changes(&mut self.font, (style.size(), style.style() as usize)) {
            let (weight, family) = (style.style(), style.family());
            self.context.set_font(&format!("{} {}px {}", weight.as_str(), pixels(style.size()), family.as_str()));
        }
        self.context.set_text_align(match style.anchor().h_pos {
            HPos::Left => "left",
            HPos::Center => "center",
            HPos::Right => "right",
        });
        let _ = self.context.fill_text(text, pixels(x), pixels(y));
        Ok(())
    }
}
