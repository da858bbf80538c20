//! Keeps the editor, which is TypeScript, and the document's text the same.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::document::Document;
use crate::document::history::Change;
use crate::views::source::offsets::byte_offset;
use crate::web::app::App;
use crate::web::host::Editor;
use crate::web::shared::Shared;

/// Holds the editor from the first rendering on.
pub(super) type Slot = Rc<RefCell<Option<Editor>>>;

/// Creates an editor in `parent`. `cursor` is set to the byte offset of the cursor whenever the user moves it.
#[hook]
pub(super) fn use_editor(app: &App, parent: &NodeRef, cursor: UseStateSetter<Option<usize>>) -> Slot {
    let slot: Slot = use_mut_ref(|| None);
    use_effect_with((), {
        let (store, parent, slot) = (app.store.clone(), parent.clone(), slot.clone());
        move |()| {
            let on_text = Closure::<dyn Fn(String, bool)>::new({
                let store = store.clone();
                move |text: String, is_new_program| match is_new_program {
                    true => store.change(Change::Edit, |document| *document = Document::new(&text)),
                    false => store.change(Change::Keystroke, |document| document.set_text(text.into())),
                }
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
    use_effect_with((Shared(app.document.text.clone()), app.settings.editable), {
        let (store, slot) = (app.store.clone(), slot.clone());
        move |(_, editable)| {
            if let Some(editor) = &*slot.borrow() {
                // The user may have typed more since this rendering, so the text comes from the store.
                editor.set_text(&store.shared_text(&store.document().text));
                editor.set_editable(*editable);
            }
        }
    });
    slot
}
