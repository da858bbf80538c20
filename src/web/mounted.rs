//! One running application, as the custom element holds it.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Renderer};

use super::app::Store;
use super::examples::OPENING;
use super::frame::{Root, RootProps};
use super::host::Host;
use crate::document::Document;
use crate::document::history::Change;
use crate::document::options::Options;
use crate::export::standalone;

#[wasm_bindgen]
pub struct Mounted {
    store: Rc<Store>,
    handle: AppHandle<Root>,
}

#[wasm_bindgen]
impl Mounted {
    #[wasm_bindgen(constructor)]
    pub fn new(root: Element, host: Host, settings: JsValue, document: &str) -> Result<Mounted, JsValue> {
        let store = Rc::new(Store::new(host, parse(document)?, serde_wasm_bindgen::from_value(settings)?));
        let handle = Renderer::with_root_and_props(root, RootProps { store: store.clone() }).render();
        Ok(Mounted { store, handle })
    }

    pub fn configure(&self, settings: JsValue) -> Result<(), JsValue> {
        self.store.configure(serde_wasm_bindgen::from_value(settings)?);
        Ok(())
    }

    pub fn document(&self) -> String {
        self.store.document().to_json()
    }

    pub fn load(&self, document: &str) -> Result<(), JsValue> {
        let loaded = parse(document)?;
        self.store.change(Change::Replacement, |document| *document = loaded);
        Ok(())
    }

    pub fn destroy(self) {
        self.handle.destroy();
    }
}

/// Returns the JSON of the document `base` with the `options` set. Throws a message if either is invalid.
#[wasm_bindgen]
pub fn compose(base: &str, options: JsValue) -> Result<String, JsValue> {
    let mut document = parse(base)?;
    serde_wasm_bindgen::from_value::<Options>(options)?.apply(&mut document);
    Ok(document.to_json())
}

#[wasm_bindgen(js_name = openingText)]
pub fn opening_text() -> String {
    OPENING.text.to_owned()
}

#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> String {
    crate::read::decode(bytes)
}

fn parse(json: &str) -> Result<Document, JsValue> {
    let mut document = Document::from_json(json).map_err(|error| error.to_string())?;
    // The editor turns every line break into LF, and the offsets in spans have to agree with its text.
    if document.text.contains('\r') {
        document.text = document.text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    Ok(document)
}

#[wasm_bindgen(js_name = standalonePage)]
pub fn standalone_page(script: &str, document: &str) -> Result<String, JsValue> {
    Ok(standalone::page(script, &parse(document)?).map_err(|error| error.to_string())?)
}
