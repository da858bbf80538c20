//! The part of the Share menu that turns the document into an exercise.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::analysis::exercise::Task;
use crate::document::marking::SuitableTasks;
use crate::web::app::App;
use crate::web::asking::use_query_if;
use crate::web::controls::{Select, Toggle};

/// Returns the controls, and the chosen task with the lecturer's own words.
#[hook]
pub(super) fn use_exercise_setter(app: &App) -> (Html, Option<(Task, String)>) {
    let (is_wanted, chosen, words) = (use_state_eq(|| false), use_state_eq(|| 0), use_state_eq(String::new));
    let asked = use_query_if(is_wanted.then(|| SuitableTasks((&*app.document).into())));
    let tasks = asked.answer.as_deref().map_or(&[][..], Vec::as_slice);
    let posed = tasks.get(*chosen).map(|(task, _)| (task.clone(), String::clone(&words)));
    let options = Vec::from_iter(tasks.iter().map(|(_, question)| question.clone()));
    let (checked, selected, is_empty) = (*is_wanted, *chosen, options.is_empty());
    let onchange = move |event: Event| words.set(event.target_unchecked_into::<HtmlInputElement>().value());
    let controls = html! {
        if app.document.open_exercise().is_none() {
            <Toggle label="As an exercise" {checked} on_change={move |wanted| is_wanted.set(wanted)} />
            if !is_empty {
                <Select label="Question" {options} {selected} on_change={move |position| chosen.set(position)} />
                <input type="text" aria-label="Your own words" placeholder="A hint or a remark of your own" {onchange} />
                if app.document.steps.trim().is_empty() {
                    <p class="note">{"To set a goal, first reach it with steps. Students do not get them."}</p>
                }
            } else if checked {
                <p class="note">{if asked.is_pending() { "Working…" } else { "No question suits this input." }}</p>
            }
        }
    };
    (controls, posed)
}
