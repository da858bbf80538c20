//! The menu of steps on a loop.

use yew::prelude::*;

use crate::analysis::moves::Move;
use crate::explain;
use crate::explain::steps::Quoting;
use crate::scop::LoopId;
use crate::scop::steps::Goal;
use crate::views::schedule::queries::{Moves, Suggest};
use crate::web::app::use_app;
use crate::web::asking::use_query;
use crate::web::controls::{Icon, Menu};

#[derive(Clone, PartialEq, Properties)]
pub(super) struct LoopMenuProps {
    pub id: LoopId,
    pub name: String,
    pub on_suggest: Callback<Suggest>,
}

#[function_component]
pub(super) fn LoopMenu(props: &LoopMenuProps) -> Html {
    html! { <Menu label={format!("Transform {}", props.name)} icon={Icon::MORE}><Entries ..props.clone() /></Menu> }
}

/// This component exists only while the menu is open, so closed menus ask nothing.
#[function_component]
fn Entries(props: &LoopMenuProps) -> Html {
    let (app, asked) = (use_app(), use_query(Moves(props.id)));
    // The old entries stay after one of them has added its step, because the click has yet to close the menu.
    let Some(menu) = &asked.answer else {
        return html! { <p class="note">{asked.failure().map_or("…".to_owned(), explain::failure::sentence)}</p> };
    };
    let entry = |Move { step, rejection }: &Move| {
        let (app, steps) = (app.clone(), [step.clone()]);
        html! {
            <button disabled={rejection.is_some()} onclick={move |_| app.add_steps(&steps)}>
                {explain::moves::label(step, &menu.address)}
                {rejection.as_ref().map(|why| html! { <small>{explain::steps::rejection(why, Quoting::Plain)}</small> })}
            </button>
        }
    };
    let search = |(goal, label): (Goal, &'static str)| {
        let suggest = Suggest { nest: Some(menu.address.clone()), goal };
        html! { <button onclick={props.on_suggest.reform(move |_| suggest.clone())}>{label}</button> }
    };
    let (fitting, rejected): (Vec<_>, Vec<_>) = menu.moves.iter().partition(|each| each.rejection.is_none());
    html! {
        <>
            {for fitting.into_iter().map(entry)}
            if !app.conceals() {
                <hr />
                {for [(Goal::Tileable, "Make tileable"), (Goal::Parallel, "Expose parallelism")].map(search)}
            }
            if !rejected.is_empty() { <hr /> }
            {for rejected.into_iter().map(entry)}
        </>
    }
}
