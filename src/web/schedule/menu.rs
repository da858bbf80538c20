//! The menu of steps on a loop.

use yew::prelude::*;

use super::add_steps;
use crate::analysis::schedule::moves::{Move, Moves, Suggest};
use crate::scop::steps::Goal;
use crate::web::app::use_app;
use crate::web::asking::use_query;
use crate::web::controls::{Icon, Menu};

#[derive(Clone, PartialEq, Properties)]
pub(super) struct LoopMenuProps {
    pub label: String,
    pub path: Vec<usize>,
    pub member: usize,
    pub on_suggest: Callback<Suggest>,
}

#[function_component]
pub(super) fn LoopMenu(props: &LoopMenuProps) -> Html {
    let label = format!("Transform {}", props.label.trim_start_matches("for "));
    html! { <Menu {label} icon={Icon::MORE}><Entries ..props.clone() /></Menu> }
}

/// Exists, and so asks, only while the menu is open.
#[function_component]
fn Entries(props: &LoopMenuProps) -> Html {
    let app = use_app();
    let asked = use_query(Moves { path: props.path.clone(), member: props.member });
    // The entries outlast the step that one of them adds, so that its click still closes the menu.
    let Some(menu) = &asked.answer else {
        return html! { <p class="note">{asked.failure.as_ref().map_or("…".to_owned(), super::sentence)}</p> };
    };
    let entry = |Move { label, step, refusal }: &Move| {
        let (app, step) = (app.clone(), [step.clone()]);
        html! {
            <button disabled={refusal.is_some()} onclick={move |_| add_steps(&app, &step)}>
                {label}{refusal.as_ref().map(|why| html! { <small>{why}</small> })}
            </button>
        }
    };
    let search = |(goal, label): (Goal, &'static str)| {
        let suggest = Suggest { nest: Some(menu.address.clone()), goal };
        html! { <button onclick={props.on_suggest.reform(move |_| suggest.clone())}>{label}</button> }
    };
    html! {
        <>
            {for menu.moves.iter().filter(|it| it.refusal.is_none()).map(entry)}
            <hr />
            {for [(Goal::Tileable, "Make tileable"), (Goal::Parallel, "Expose parallelism")].map(search)}
            if menu.moves.iter().any(|it| it.refusal.is_some()) { <hr /> }
            {for menu.moves.iter().filter(|it| it.refusal.is_some()).map(entry)}
        </>
    }
}
