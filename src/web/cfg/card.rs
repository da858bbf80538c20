//! The card about the selected block: its whole text, its edges and its place among the dominators.

use strum::VariantArray;
use yew::prelude::*;

use super::buttons::{block_link, fold_button};
use crate::cfg::{BlockId, BlockRelation};
use crate::explain::cfg::{empty_relation, reachability_note, relation_heading};
use crate::views::cfg::compute::BlockDetails;
use crate::web::app::use_app;
use crate::web::controls::Icon;
use crate::web::shared::Shared;
use crate::web::terms::Prose;

/// A list starts short, and grows by a step each time that the user asks for more.
const LISTED_AT_FIRST: usize = 6;
const LISTED_ON_REQUEST: usize = 100;

#[derive(PartialEq, Properties)]
pub(super) struct CardProps {
    pub details: Shared<BlockDetails>,
    pub on_visit: Callback<BlockId>,
}

#[function_component]
pub(super) fn Card(CardProps { details: shared, on_visit }: &CardProps) -> Html {
    let (app, details) = (use_app(), &*shared.0);
    let relations = &details.relations;
    let row = |&relation: &BlockRelation| {
        let heading = relation_heading(relation);
        // The key changes with the block, so that a list that was made longer starts short again.
        let key = format!("{relation:?} {}", details.id);
        html! {
            if !relations.blocks(relation).is_empty() {
                <dt><Prose text={heading} /></dt><dd><BlockList {key} details={shared.clone()} {relation} {on_visit} /></dd>
            } else if let Some(text) = empty_relation(relation, relations) {
                <dt><Prose text={heading} /></dt><dd>{text}</dd>
            }
        }
    };
    html! {
        <section class="cfg-card" aria-label="Selected block">
            <div class="cfg-card-title">
                <strong>{&details.title}</strong>
                if relations.is_loop_header { {fold_button(&app, &details.id)} }
                {Icon::CLOSE.button("Close", app.on(|document, _| document.select(None)))}
            </div>
            if let Some(note) = reachability_note(relations.reachability) { <p>{note}</p> }
            <details open={details.is_cut}>
                <summary>{"Whole text"}</summary>
                <pre tabindex="0">{&details.text}</pre>
            </details>
            <dl>{for BlockRelation::VARIANTS.iter().map(row)}</dl>
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct BlockListProps {
    details: Shared<BlockDetails>,
    relation: BlockRelation,
    on_visit: Callback<BlockId>,
}

#[function_component]
fn BlockList(BlockListProps { details, relation, on_visit }: &BlockListProps) -> Html {
    let limit = use_state(|| LISTED_AT_FIRST);
    let blocks = details.0.relations.blocks(*relation);
    let (shown, hidden) = blocks.split_at(blocks.len().min(*limit));
    html! {
        <>
            {for shown.iter().map(|listed| block_link(listed, None, on_visit))}
            if !hidden.is_empty() {
                <button class="cfg-link" onclick={move |_| limit.set(*limit + LISTED_ON_REQUEST)}>
                    {format!("and {} more", hidden.len())}
                </button>
            }
        </>
    }
}
