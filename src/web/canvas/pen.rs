//! The state of a canvas's context. Each change of it is dear, so only real ones are passed on.

use std::cell::RefCell;

use js_sys::JsString;
use plotters_backend::BackendTextStyle;
use plotters_backend::text_anchor::HPos;
use rustc_hash::FxHashMap;
use wasm_bindgen::prelude::*;
use web_sys::CanvasRenderingContext2d;

use super::batch::pixels;
use crate::scene::draw;

pub(super) type Rgb = (u8, u8, u8);

#[wasm_bindgen]
extern "C" {
    /// web-sys takes colours only as Rust strings, which are decoded at every call.
    type Styles;

    #[wasm_bindgen(method, setter, js_name = fillStyle)]
    fn set_fill(this: &Styles, colour: &JsString);

    #[wasm_bindgen(method, setter, js_name = strokeStyle)]
    fn set_stroke(this: &Styles, colour: &JsString);
}

thread_local! {
    /// Bounded by the colours of the two themes.
    static NAMES: RefCell<FxHashMap<Rgb, JsString>> = RefCell::default();
}

fn with_name(rgb: Rgb, set: &dyn Fn(&JsString)) {
    NAMES.with_borrow_mut(|names| match names.get(&rgb) {
        Some(name) => set(name),
        None => set(names.entry(rgb).or_insert(draw::css(rgb).into())),
    });
}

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
            with_name(rgb, &|name| context.unchecked_ref::<Styles>().set_fill(name));
        }
    }

    pub fn use_stroke(&mut self, context: &CanvasRenderingContext2d, (rgb, opacity): (Rgb, f64), width: u32) {
        self.use_opacity(context, opacity);
        if changes(&mut self.stroke, rgb) {
            with_name(rgb, &|name| context.unchecked_ref::<Styles>().set_stroke(name));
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
