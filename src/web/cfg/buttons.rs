//! The buttons that both the card and the outlines show.

use yew::prelude::*;

use crate::cfg::{BlockId, ListedBlock};
use crate::explain::cfg::block_note;
use crate::web::app::App;
use crate::web::controls::toggle_membership;

/// Returns a button that selects a block. It is marked as current if that is the `selected` block.
pub(super) fn block_link(listed: &ListedBlock, selected: Option<BlockId>, on_visit: &Callback<BlockId>) -> Html {
    let block = listed.block;
    let current = (selected == Some(block)).then_some("true");
    html! {
        <button class="cfg-link cfg-mention" aria-current={current} onclick={on_visit.reform(move |_| block)}>
            {&listed.title}
            if let Some(note) = block_note(listed) { <small>{" "}{note}</small> }
        </button>
    }
}

/// Returns a button that folds or unfolds the loop whose header has this id.
pub(super) fn fold_button(app: &App, header: &str) -> Html {
    let header = header.to_owned();
    let is_folded = app.document.view.cfg.folded.contains(&header);
    let onclick = app.on(move |document, _| toggle_membership(&mut document.view.cfg.folded, &header));
    html! { <button class="cfg-link" {onclick}>{if is_folded { "Unfold" } else { "Fold" }}</button> }
}
