//! One running application, as the custom element holds it.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Renderer};

use super::app::{App, Store};
use super::examples::OPENING;
use super::frame::{Root, RootProps};
use super::host::Host;
use crate::document::Document;
use crate::document::history::{Change, WorkId};
use crate::document::options::Options;
use crate::document::page::Border;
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

    pub fn work(&self) -> WorkId {
        self.store.work()
    }

    /// Takes another piece of work, or a change of the present one.
    pub fn load(&self, document: &str, is_other_work: bool) -> Result<(), JsValue> {
        let mut loaded = parse(document)?;
        let app = App::of(&self.store);
        if loaded.view.page.borders.is_empty() && !app.settings.embedded {
            loaded.view.page.borders.clone_from(&app.document.view.page.borders);
        }
        self.store.has_checked_attributes.set(false);
        self.store
            .change(if is_other_work { Change::Replacement } else { Change::Edit }, |document| *document = loaded);
        Ok(())
    }

    pub fn undo(&self) {
        let app = App::of(&self.store);
        if app.settings.editable || app.conceals() {
            self.store.undo();
        }
    }

    pub fn redo(&self) {
        self.store.redo();
    }

    /// Does what Esc does, and tells whether there was anything to do.
    pub fn escape(&self) -> bool {
        let mut has_effect = false;
        self.store.change(Change::Edit, |document| has_effect = document.escape());
        has_effect
    }

    #[wasm_bindgen(js_name = moveBorder)]
    pub fn move_border(&self, border: JsValue, percent: f32) -> Result<(), JsValue> {
        let border: Border = serde_wasm_bindgen::from_value(border)?;
        self.store
            .change(Change::Edit, |document| _ = document.view.page.borders.insert(border, border.limited(percent)));
        Ok(())
    }

    pub fn destroy(self) {
        self.handle.destroy();
    }
}

/// Returns the JSON of the document `base`, or of a new one, with the `options` set. Throws a message if either is invalid.
#[wasm_bindgen]
pub fn compose(base: Option<String>, options: JsValue) -> Result<String, JsValue> {
    let mut document = base.as_deref().map(parse).transpose()?.unwrap_or_default();
    serde_wasm_bindgen::from_value::<Options>(options)?.apply(&mut document);
    Ok(document.to_json())
}

#[wasm_bindgen(js_name = openingDocument)]
pub fn opening_document() -> String {
    OPENING.in_place_of(&Document::default()).to_json()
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

#[wasm_bindgen(js_name = pageThatLoads)]
pub fn page_that_loads(address: &str, document: &str) -> Result<String, JsValue> {
    Ok(standalone::page_that_loads(address, &parse(document)?))
}
