//! Says which steps a drag would add, and whether they are legal.

use itertools::Itertools;
use yew::prelude::*;

use super::app::use_app;
use super::asking::use_query_if;
use super::terms::badge_class;
use crate::explain;
use crate::views::schedule::queries::CheckScript;

#[function_component]
pub(crate) fn DraftStatus() -> Html {
    let app = use_app();
    let asked = use_query_if(app.draft.as_ref().map(|_| CheckScript));
    let Some(steps) = &app.draft else { return Html::default() };
    let verdict = asked.fresh().map(|script| {
        let class = badge_class(&explain::legality::badge(&script.verdict));
        html! { <span {class}>{explain::legality::headline(&script.verdict)}</span> }
    });
    html! { <div class="draft" role="status"><code>{steps.iter().join("; ")}</code>{verdict}</div> }
}
