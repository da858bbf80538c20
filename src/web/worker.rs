//! What runs in a worker: one session that answers encoded queries.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use crate::query::{Document, Input, Session, registry};

thread_local! {
    static SESSION: RefCell<Session> = RefCell::new(Session::new(&Document::default()));
}

/// The text may be megabytes long, so it travels apart from the rest of the `input`, and only when it has changed.
#[wasm_bindgen]
pub fn serve(
    name: &str,
    question: &[u8],
    input: JsValue,
    text: Option<String>,
    progress: Function,
) -> Result<Vec<u8>, JsValue> {
    let input: Input = serde_wasm_bindgen::from_value(input)?;
    SESSION.with_borrow_mut(|session| {
        let text = text.map_or_else(|| session.input().text.clone(), Rc::from);
        session.set_input(Input { text, ..input });
        session.progress = Rc::new(move |fraction| drop(progress.call1(&JsValue::NULL, &fraction.into())));
        Ok(registry::serve(session, name, question))
    })
}
