//! Moves the marks from their old places to their new ones when the same instances are drawn another way.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::views::domain::figure::DomainFigure;

const MILLISECONDS: f64 = 650.0;

struct Motion {
    /// The last figure, its key and its program.
    last: (Rc<DomainFigure>, u64, u64),
    /// The figure to come from, and when that began.
    from: Option<(Rc<DomainFigure>, f64)>,
}

fn prefers_stillness() -> bool {
    let query = web_sys::window().and_then(|window| window.match_media("(prefers-reduced-motion: reduce)").ok()?);
    query.is_none_or(|query| query.matches())
}

/// `figure`, or one frame of the way to it. Marks glide when `key` changes and `program` does not.
#[hook]
pub(super) fn use_glide(figure: &Rc<DomainFigure>, key: u64, program: u64) -> Rc<DomainFigure> {
    let motion = use_mut_ref(|| Motion { last: (figure.clone(), key, program), from: None });
    let redraw = use_force_update();
    let (mut motion, now) = (motion.borrow_mut(), js_sys::Date::now());
    let (last, last_key, last_program) = std::mem::replace(&mut motion.last, (figure.clone(), key, program));
    if (key, program) != (last_key, last_program) {
        let glides = program == last_program && figure.domain.can_glide_from(&last.domain) && !prefers_stillness();
        motion.from = glides.then_some((last, now));
    }
    motion.from.take_if(|(_, start)| !(0.0..MILLISECONDS).contains(&(now - *start)));

    let is_moving = motion.from.is_some();
    use_effect(move || {
        let frame = is_moving.then(|| Closure::<dyn Fn()>::new(move || redraw.force_update()));
        let request = frame
            .as_ref()
            .and_then(|frame| web_sys::window()?.request_animation_frame(frame.as_ref().unchecked_ref()).ok());
        move || {
            if let Some((window, request)) = web_sys::window().zip(request) {
                let _ = window.cancel_animation_frame(request);
            }
            drop(frame);
        }
    });
    match &motion.from {
        Some((from, start)) => {
            let glide = Some((from.clone(), ((now - start) / MILLISECONDS) as f32));
            Rc::new(DomainFigure { glide, ..DomainFigure::clone(figure) })
        }
        None => figure.clone(),
    }
}
