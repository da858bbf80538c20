//! Remembers the drawing state of a canvas's context. Setting a colour or a font is slow, so it is done only when the
//! value really changes.

use std::cell::RefCell;

use js_sys::JsString;
use plotters_backend::BackendTextStyle;
use plotters_backend::text_anchor::HPos;
use rustc_hash::FxHashMap;
use wasm_bindgen::prelude::*;
use web_sys::CanvasRenderingContext2d;

use super::batch::pixels;
use crate::scene::draw::{self, Rgb};

#[wasm_bindgen]
extern "C" {
    /// The canvas context, with setters that take JavaScript strings. Those of web-sys take Rust strings, which have to
    /// be converted at every call.
    type Styles;

    #[wasm_bindgen(method, setter, js_name = fillStyle)]
    fn set_fill(this: &Styles, colour: &JsString);

    #[wasm_bindgen(method, setter, js_name = strokeStyle)]
    fn set_stroke(this: &Styles, colour: &JsString);
}

thread_local! {
    /// The CSS name of each colour used so far. It cannot grow beyond the colours of the two themes.
    static NAMES: RefCell<FxHashMap<Rgb, JsString>> = RefCell::default();
}

fn with_name(rgb: Rgb, set: impl FnOnce(&JsString)) {
    NAMES.with_borrow_mut(|names| set(names.entry(rgb).or_insert_with(|| draw::css(rgb).into())));
}

/// Stores `wanted`, and tells whether it differs from the value before.
fn changes<T: PartialEq + Copy>(current: &mut Option<T>, wanted: T) -> bool {
    current.replace(wanted) != Some(wanted)
}

#[derive(Default)]
pub(super) struct Pen {
    fill: Option<Rgb>,
    stroke: Option<Rgb>,
    opacity: Option<f64>,
    width: Option<u32>,
    font: Option<(f64, usize)>,
    side: Option<usize>,
}

impl Pen {
    fn use_opacity(&mut self, context: &CanvasRenderingContext2d, opacity: f64) {
        if changes(&mut self.opacity, opacity) {
            context.set_global_alpha(opacity);
        }
    }

    pub fn use_fill(&mut self, context: &CanvasRenderingContext2d, (rgb, opacity): (Rgb, f64)) {
        self.use_opacity(context, opacity);
        if changes(&mut self.fill, rgb) {
            with_name(rgb, |name| context.unchecked_ref::<Styles>().set_fill(name));
        }
    }

    pub fn use_stroke(&mut self, context: &CanvasRenderingContext2d, (rgb, opacity): (Rgb, f64), width: u32) {
        self.use_opacity(context, opacity);
        if changes(&mut self.stroke, rgb) {
            with_name(rgb, |name| context.unchecked_ref::<Styles>().set_stroke(name));
        }
        if changes(&mut self.width, width) {
            context.set_line_width(pixels(width));
        }
    }

    pub fn use_font(&mut self, context: &CanvasRenderingContext2d, style: &impl BackendTextStyle) {
        if changes(&mut self.font, (style.size(), style.style() as usize)) {
            let (weight, family) = (style.style(), style.family());
            context.set_font(&format!("{} {}px {}", weight.as_str(), pixels(style.size()), family.as_str()));
        }
        if changes(&mut self.side, style.anchor().h_pos as usize) {
            context.set_text_align(match style.anchor().h_pos {
                HPos::Left => "left",
                HPos::Center => "center",
                HPos::Right => "right",
            });
        }
    }
}
