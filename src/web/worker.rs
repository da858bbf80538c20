//! What runs in a worker: one session that answers encoded queries.

use std::cell::RefCell;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use crate::registry;
use crate::session::{Input, Session};

thread_local! {
    static SESSION: RefCell<Session> = RefCell::new(Session::new(Input::default()));
}

/// Answers an encoded question. The encoded `input` is left out while it is the same as for the last question, because
/// its text may be megabytes long.
#[wasm_bindgen]
pub fn serve(name: &str, question: &[u8], input: Option<Vec<u8>>, progress: Function) -> Result<Vec<u8>, JsValue> {
    SESSION.with_borrow_mut(|session| {
        if let Some(input) = input {
            *session = session.about(registry::decode::<Input>(&input).map_err(|failure| failure.to_string())?);
        }
        session.set_progress_listener(move |fraction| drop(progress.call1(&JsValue::NULL, &fraction.into())));
        Ok(registry::serve(session, name, question))
    })
}
