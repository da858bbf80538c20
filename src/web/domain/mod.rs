//! The iteration domain's panel.

mod controls;
mod dependences;
mod glide;
mod plot;

use yew::prelude::*;

use super::app::use_app;
use super::asking::use_query;
use super::playback::PlaybackBar;
use super::shared::Shared;
use crate::views::domain::compute::{Points, Window};
use controls::Controls;
use dependences::DependenceList;
use plot::Plot;

#[function_component]
pub(crate) fn DomainPanel() -> Html {
    let app = use_app();
    let windows = use_state_eq(Vec::<Option<Window>>::new);
    let listing = use_state_eq(|| false);
    let asked = use_query(Points::new(&app.document.view.domain, &app.document.focus()).within(&windows));

    let on_listing = use_callback(listing.setter(), |open, listing| listing.set(open));
    let set_windows = windows.setter();
    let on_windows = use_callback((), move |windows, ()| set_windows.set(windows));
    let answer = asked.answer.as_ref().filter(|answer| !answer.domain.plots.is_empty());
    let has_dependences = answer.is_some_and(|answer| answer.has_relations && answer.choices.has_schedule);
    html! {
        <>
            if let Some(answer) = answer {
                <Controls choices={answer.choices.clone()} listing={has_dependences.then_some(*listing)} {on_listing} />
            }
            {asked.show(|answer| html! { <Plot points={Shared(answer.clone())} {on_windows} /> })}
            if has_dependences && *listing { <DependenceList /> }
            if answer.is_some() { <PlaybackBar /> }
        </>
    }
}
