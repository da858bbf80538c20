//! What the TypeScript side does for the components. `www/src/engine.ts` declares the same interfaces.

use js_sys::{Function, JsString, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen]
extern "C" {
    /// One for each element.
    pub type Host;

    /// `reply` gets the answer's bytes, a fraction of progress, `null` once it is slow to come, or the text of a fault.
    /// TypeScript never reads `input`. It sends it to a worker unless it is the very array that it sent last.
    #[wasm_bindgen(method)]
    pub fn ask(
        this: &Host,
        is_proof: bool,
        name: &str,
        question: Vec<u8>,
        input: &Uint8Array,
        reply: &Function,
    ) -> Ticket;

    #[wasm_bindgen(method, js_name = createEditor)]
    pub fn create_editor(
        this: &Host,
        parent: &Element,
        label: &str,
        on_text: &Function,
        on_cursor: &Function,
    ) -> Editor;

    /// The document has changed in more than its selection.
    #[wasm_bindgen(method)]
    pub fn changed(this: &Host);

    #[wasm_bindgen(method)]
    pub fn selected(this: &Host);

    /// The student has answered an exercise, or has given up.
    #[wasm_bindgen(method)]
    pub fn attempted(this: &Host, attempt: JsValue);

    /// Another piece of work has taken the place of this one, whose last changes may not have been stored yet.
    #[wasm_bindgen(method)]
    pub fn leaving(this: &Host, work: u32, document: &str);

    /// Lists the stored documents, the latest first.
    #[wasm_bindgen(method)]
    pub fn recent(this: &Host) -> JsValue;

    #[wasm_bindgen(method, js_name = openRecent)]
    pub fn open_recent(this: &Host, id: &str);

    #[wasm_bindgen(method, js_name = removeRecent)]
    pub fn remove_recent(this: &Host, id: &str);

    /// Carries out one of the commands that `Command` in `www/src/engine.ts` lists.
    #[wasm_bindgen(method)]
    pub fn command(this: &Host, name: &str);

    /// Shows a message above the panels, or several that are on lines of their own.
    #[wasm_bindgen(method)]
    pub fn notify(this: &Host, message: &str);

    /// Copies the `link`, the `element` snippet or the `iframe` snippet of a document, and resolves to its text.
    #[wasm_bindgen(method)]
    pub fn share(this: &Host, kind: &str, document: &str, views: &str) -> Promise;

    /// Copies to the clipboard, and resolves to a sentence that says whether that worked.
    #[wasm_bindgen(method, js_name = copyText)]
    pub fn copy_text(this: &Host, text: &str) -> Promise;

    #[wasm_bindgen(method, js_name = saveText)]
    pub fn save_text(this: &Host, name: &str, media_type: &str, text: &str);

    #[wasm_bindgen(method, js_name = savePng)]
    pub fn save_png(this: &Host, name: &str, svg: &str);

    /// A request that waits for, or occupies, a worker.
    pub type Ticket;

    /// A newer request takes its place. If it is already running it may still be answered.
    #[wasm_bindgen(method)]
    pub fn supersede(this: &Ticket);

    /// Nothing more will be heard of it.
    #[wasm_bindgen(method)]
    pub fn cancel(this: &Ticket);

    /// Positions count UTF-16 code units.
    pub type Editor;

    /// Within one piece of work the cursor goes to what has changed, and otherwise to the top.
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &JsString, work: u32);

    #[wasm_bindgen(method, js_name = setEditable)]
    pub fn set_editable(this: &Editor, editable: bool);

    #[wasm_bindgen(method, js_name = setReport)]
    pub fn set_report(this: &Editor, report: JsValue);

    /// Takes starts and ends in turn.
    #[wasm_bindgen(method, js_name = setMarks)]
    pub fn set_marks(this: &Editor, bounds: Vec<usize>);

    /// Scrolls to a part of the text, and leaves the cursor where it is.
    #[wasm_bindgen(method, js_name = showRange)]
    pub fn show_range(this: &Editor, from: usize, to: usize);

    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, position: usize);

    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);
}
