//! Keeps the editor, which is TypeScript, and the document's text the same.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::document::history::Change;
use crate::read::Format;
use crate::session::Origin;
use crate::source::{Diagnostic, Severity};
use crate::views::source::offsets::{byte_offset, utf16_offset};
use crate::web::app::{App, Store};
use crate::web::host::Editor;
use crate::web::shared::Shared;

/// Holds the editor from the first rendering on.
pub(super) type Slot = Rc<RefCell<Option<Editor>>>;

/// How the user has changed the text. `www/src/editor.ts` decides.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum EditKind {
    /// It starts a step of undo.
    #[default]
    Fresh,
    /// It goes on from the last edit.
    Continued,
    PastedOver,
    TypedOver,
}

fn take(store: &Store, origin: Origin, text: &str, kind: EditKind) {
    if kind == EditKind::Fresh || origin == Origin::Rewrite && kind != EditKind::Continued {
        store.end_typing();
    }
    match kind {
        _ if origin == Origin::Rewrite => {
            store.change(Change::Keystroke(origin), |document| document.rewrite = Some(text.into()))
        }
        EditKind::Fresh | EditKind::Continued => {
            store.change(Change::Keystroke(Origin::Text), |document| document.set_text(text.into()));
        }
        EditKind::PastedOver => store.change(Change::Replacement, |document| *document = document.successor(text)),
        // The editor must stay in front for the keys that follow.
        EditKind::TypedOver => store.change(Change::Replacement, |document| {
            let (tab, expanded) = (document.view.tab, document.view.expanded);
            *document = document.successor(text);
            (document.view.tab, document.view.expanded) = (tab, expanded);
        }),
    }
}

/// Creates an editor in `parent`, for the program or for its rewrite. `on_cursor` gets the byte offset of the cursor whenever
/// the user moves it.
#[hook]
pub(super) fn use_editor(app: &App, parent: &NodeRef, origin: Origin, on_cursor: Callback<usize>) -> Slot {
    let slot: Slot = use_mut_ref(|| None);
    use_effect_with((), {
        let (store, parent, slot) = (app.store.clone(), parent.clone(), slot.clone());
        move |()| {
            let on_text = Closure::<dyn Fn(String, JsValue)>::new({
                let store = store.clone();
                move |text: String, kind| {
                    take(&store, origin, &text, serde_wasm_bindgen::from_value(kind).unwrap_or_default())
                }
            });
            let on_cursor = Closure::<dyn Fn(usize)>::new({
                let store = store.clone();
                move |position| on_cursor.emit(byte_offset(store.document().text_of(origin), position))
            });
            let parent = parent.cast().expect("effects run after rendering");
            let editor = store.host.create_editor(
                &parent,
                if origin == Origin::Text { "Source text" } else { "Rewritten text" },
                on_text.as_ref().unchecked_ref(),
                on_cursor.as_ref().unchecked_ref(),
            );
            slot.replace(Some(editor));
            move || {
                slot.take().iter().for_each(Editor::destroy);
                drop((on_text, on_cursor));
            }
        }
    });
    let (rewrite, editable) =
        if origin == Origin::Text { (None, app.can_edit_text()) } else { (app.document.rewrite.clone(), true) };
    use_effect_with((Shared(app.document.text.clone()), rewrite, editable, app.work), {
        let (store, slot) = (app.store.clone(), slot.clone());
        move |&(_, _, editable, work)| {
            if let Some(editor) = &*slot.borrow() {
                // The user may have typed more since this rendering, so the text comes from the store.
                let document = store.document();
                let text = if origin == Origin::Text {
                    store.shared_text(&document.text)
                } else {
                    document.text_of(origin).into()
                };
                editor.set_text(&text, work);
                editor.set_editable(editable);
            }
        }
    });
    slot
}

/// Returns what an editor needs to highlight its text and to underline the faults.
pub(super) fn report(format: Format, diagnostics: &[Diagnostic], text: &str) -> JsValue {
    #[derive(Serialize)]
    struct Report<'a> {
        format: Format,
        diagnostics: Vec<(usize, usize, Severity, &'a str)>,
    }
    let diagnostics = diagnostics.iter().map(|Diagnostic { severity, message, span }| {
        (utf16_offset(text, span.start), utf16_offset(text, span.end), *severity, message.as_str())
    });
    serde_wasm_bindgen::to_value(&Report { format, diagnostics: diagnostics.collect() }).unwrap_or_default()
}
