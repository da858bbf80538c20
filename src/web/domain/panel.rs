//! Puts the panel together: the toolbar, the picture, the list of dependences and the playback bar.

use yew::prelude::*;

use super::controls::Controls;
use super::dependences::DependenceList;
use super::plot::Plot;
use crate::views::domain::compute::Points;
use crate::views::domain::data::Window;
use crate::web::app::use_app;
use crate::web::asking::use_query;
use crate::web::playback::PlaybackBar;
use crate::web::shared::Shared;

#[function_component]
pub(crate) fn DomainPanel() -> Html {
    let app = use_app();
    let windows = use_state_eq(Vec::<Option<Window>>::new);
    let is_list_open = use_state_eq(|| false);
    let asked = use_query(Points::new(&app.document.view.domain, &app.document.focus()).within(&windows));

    let on_list_open = use_callback(is_list_open.setter(), |open, setter| setter.set(open));
    let set_windows = windows.setter();
    let on_windows = use_callback((), move |windows, ()| set_windows.set(windows));
    let answer = asked.answer.as_ref().filter(|answer| !answer.domain.plots.is_empty());
    let has_list = answer.is_some_and(|answer| answer.has_relations && answer.choices.has_schedule);
    html! {
        <>
            if let Some(answer) = answer {
                <Controls choices={answer.choices.clone()} {has_list} is_list_open={*is_list_open} {on_list_open} />
            }
            {asked.show(|answer| html! { <Plot points={Shared(answer.clone())} {on_windows} /> })}
            if has_list && *is_list_open { <DependenceList /> }
            if answer.is_some() { <PlaybackBar /> }
        </>
    }
}
