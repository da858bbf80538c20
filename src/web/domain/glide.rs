//! Drives the gliding of marks with the browser's clock and animation frames.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::views::domain::data::Identity;
use crate::views::domain::figure::DomainFigure;
use crate::views::domain::motion::Glider;

fn allows_motion() -> bool {
    let query = web_sys::window().and_then(|window| window.match_media("(prefers-reduced-motion: reduce)").ok()?);
    query.is_some_and(|query| !query.matches())
}

/// Returns `figure`, or one frame on the way to it. While marks glide, the component renders in every animation frame.
#[hook]
pub(super) fn use_glide(figure: &Rc<DomainFigure>, identity: &Identity, may_glide: bool) -> Rc<DomainFigure> {
    let glider = use_mut_ref(Glider::default);
    let redraw = use_force_update();
    let shown = glider.borrow_mut().frame(figure, identity, js_sys::Date::now(), || may_glide && allows_motion());
    let is_moving = shown.glide.is_some();
    use_effect(move || {
        let callback = is_moving.then(|| Closure::<dyn Fn()>::new(move || redraw.force_update()));
        let request = callback
            .as_ref()
            .and_then(|callback| web_sys::window()?.request_animation_frame(callback.as_ref().unchecked_ref()).ok());
        move || {
            if let Some((window, request)) = web_sys::window().zip(request) {
                let _ = window.cancel_animation_frame(request);
            }
            drop(callback);
        }
    });
    shown
}
