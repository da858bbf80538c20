//! Keeps the editor, which is TypeScript, and the document's text the same.

use std::cell::RefCell;
use std::rc::Rc;

use serde::Deserialize;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::document::history::Change;
use crate::session::Origin;
use crate::views::source::offsets::byte_offset;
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

fn take(store: &Store, text: &str, kind: EditKind) {
    if kind == EditKind::Fresh {
        store.end_typing();
    }
    match kind {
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

/// Creates an editor in `parent`. `cursor` is set to the byte offset of the cursor whenever the user moves it.
#[hook]
pub(super) fn use_editor(app: &App, parent: &NodeRef, cursor: UseStateSetter<Option<usize>>) -> Slot {
    let slot: Slot = use_mut_ref(|| None);
    use_effect_with((), {
        let (store, parent, slot) = (app.store.clone(), parent.clone(), slot.clone());
        move |()| {
            let on_text = Closure::<dyn Fn(String, JsValue)>::new({
                let store = store.clone();
                move |text: String, kind| take(&store, &text, serde_wasm_bindgen::from_value(kind).unwrap_or_default())
            });
            let on_cursor = Closure::<dyn Fn(usize)>::new({
                let store = store.clone();
                move |position| cursor.set(Some(byte_offset(&store.document().text, position)))
            });
            let parent = parent.cast().expect("effects run after rendering");
            let editor =
                store.host.create_editor(&parent, on_text.as_ref().unchecked_ref(), on_cursor.as_ref().unchecked_ref());
            slot.replace(Some(editor));
            move || {
                slot.take().iter().for_each(Editor::destroy);
                drop((on_text, on_cursor));
            }
        }
    });
    use_effect_with((Shared(app.document.text.clone()), app.settings.editable, app.work), {
        let (store, slot) = (app.store.clone(), slot.clone());
        move |&(_, editable, work)| {
            if let Some(editor) = &*slot.borrow() {
                // The user may have typed more since this rendering, so the text comes from the store.
                editor.set_text(&store.shared_text(&store.document().text), work);
                editor.set_editable(editable);
            }
        }
    });
    slot
}
