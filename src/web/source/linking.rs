//! The cursor selects what it stands in, and the selection is marked in the text.

use yew::prelude::*;

use super::editor::Slot;
use crate::analysis::passes::Version;
use crate::document::{Cursor, Document};
use crate::views::source::linking::{Marks, Pointed, TargetAt};
use crate::views::source::offsets::utf16_offset;
use crate::web::app::App;
use crate::web::asking::use_query_if;

/// `cursor` holds a byte offset from when the user moves the cursor until that has changed the selection.
#[hook]
pub(super) fn use_linking(app: &App, editor: &Slot, cursor: &UseStateHandle<Option<usize>>) {
    let pointed =
        use_query_if(cursor.map(|offset| TargetAt { offset, procedure: app.document.view.procedure.clone() }));
    use_effect({
        let (app, cursor) = (app.clone(), cursor.clone());
        move || {
            if cursor.is_some() && !pointed.is_pending() {
                cursor.set(None);
                pointed
                    .fresh()
                    .iter()
                    .for_each(|pointed| app.adjust(|document| point_at(document, Pointed::clone(pointed))));
            }
        }
    });

    let (selection, version) = (app.document.selection.clone(), app.document.version());
    let marks = use_query_if((selection.is_some() || version.pass.is_some()).then_some(Marks { selection, version }));
    // While an answer is on its way, the editor moves the old marks along with the text.
    let spans = (!marks.is_pending()).then(|| marks.fresh().cloned().unwrap_or_default());
    let (text, editor) = (app.document.text.clone(), editor.clone());
    use_effect_with(spans, move |spans| {
        if let (Some(spans), Some(editor)) = (spans, &*editor.borrow()) {
            let bounds = spans.iter().flat_map(|span| [span.start, span.end]);
            editor.set_marks(bounds.map(|byte| utf16_offset(&text, byte)).collect());
        }
    });
}

fn point_at(document: &mut Document, Pointed { target, block, other_procedure, pass }: Pointed) {
    document.cursor = target.is_some().then_some(Cursor { block });
    document.selection = target;
    if other_procedure.is_some() && document.version() != (Version { procedure: other_procedure.clone(), pass }) {
        document.show_procedure(other_procedure);
        document.view.cfg.pass = pass;
    }
}
