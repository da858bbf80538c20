//! Puts the panel together: the toolbar, the picture, the list of dependences and the playback bar.

use yew::prelude::*;

use super::controls::{Controls, nests};
use super::dependences::DependenceList;
use super::plot::Plot;
use crate::views::domain::compute::Points;
use crate::views::domain::data::Window;
use crate::views::domain::filters::filters;
use crate::web::app::use_app;
use crate::web::asking::use_query;
use crate::web::controls::chip;
use crate::web::dependences::WhyCard;
use crate::web::playback::PlaybackBar;
use crate::web::shared::Shared;

#[derive(PartialEq, Properties)]
pub(crate) struct Props {
    /// Whether it has the playback bar.
    pub plays: bool,
}

#[function_component]
pub(crate) fn DomainPanel(props: &Props) -> Html {
    let app = use_app();
    let windows = use_state_eq(Vec::<Option<Window>>::new);
    let is_list_open = app.document.view.page.lists_dependences;
    let asked = use_query(Points::new(&app.document.view.domain, &app.document.focus()).within(&windows));

    let on_list_open = use_callback((), {
        let app = app.clone();
        move |open, ()| app.adjust(|document| document.view.page.lists_dependences = open)
    });
    let set_windows = windows.setter();
    let on_windows = use_callback((), move |windows, ()| set_windows.set(windows));
    let answer = asked.answer.as_ref().filter(|answer| !answer.domain.plots.is_empty());
    let has_list = answer.is_some_and(|answer| answer.has_relations && answer.choices.has_schedule) && !app.conceals();
    let filters = asked.answer.iter().flat_map(|answer| {
        filters(&app.document.view.domain, &answer.choices).into_iter().map(|it| (it, answer.choices.clone()))
    });
    let chips = Vec::from_iter(filters.map(|(filter, choices)| {
        chip(
            &filter.label(),
            app.on(move |document, _| filter.clear(&choices, &mut document.view.domain, &mut document.selection)),
        )
    }));
    html! {
        <>
            {asked.answer.as_ref().map(|answer| nests(&app, &answer.choices))}
            if let Some(answer) = answer {
                <Controls choices={answer.choices.clone()} {has_list} {is_list_open} {on_list_open} />
            }
            if !chips.is_empty() { <div class="chips" role="group" aria-label="What is hidden">{for chips}</div> }
            {asked.show(|answer| html! { <Plot points={Shared(answer.clone())} {on_windows} /> })}
            if has_list && is_list_open { <DependenceList /><WhyCard /> }
            if answer.is_some() && props.plays && !app.conceals() { <PlaybackBar /> }
        </>
    }
}
