//! The schedule panel: the outline, the verdict on the selected loop, and the steps.

mod counts;
mod menu;
mod row;
mod script;
mod tree;

use std::rc::Rc;

use yew::prelude::*;

use super::app::{App, use_app};
use super::asking::{use_query, use_query_if};
use super::controls::Toggle;
use super::shared::Shared;
use crate::analysis::schedule::moves::{Suggest, extended};
use crate::analysis::schedule::verdicts::{LoopVerdict, Verdicts};
use crate::document::Document;
use crate::session::Failure;
use crate::views::schedule::figure::{Badge, Tone};
use crate::views::schedule::outline::OutlineQuery;
use counts::{Counts, Uncounted};
use script::Script;
use tree::OutlineTree;

#[function_component]
pub(crate) fn SchedulePanel() -> Html {
    let app = use_app();
    let (outline, verdicts) = (use_query(OutlineQuery::of(&app.document)), use_query(Verdicts));
    let (suggest, search) = use_search(&app);
    let is_transformed = !app.document.steps.is_empty() || !app.document.schedule.is_empty();
    let wants_script = use_state_eq(|| false);
    use_effect_with(is_transformed, {
        let wants_script = wants_script.setter();
        move |is_transformed| is_transformed.then(|| wants_script.set(true)).unwrap_or_default()
    });
    let toggle_script = {
        let wants_script = wants_script.clone();
        move |_| wants_script.set(!*wants_script)
    };
    let told = use_current_verdicts(&app.document, verdicts.fresh());
    let selected = told.iter().find(|verdict| Some(&verdict.target) == app.document.selection.as_ref());
    html! {
        <div class="schedule">
            <div class="toolbar">
                <Toggle label="isl's words" checked={app.document.view.schedule.isl}
                    on_change={app.on(|document, isl| document.view.schedule.isl = isl)} />
                if outline.answer.as_ref().is_some_and(|outline| outline.bookkeeping > 0) {
                    <Toggle label="bookkeeping" checked={app.document.view.bookkeeping}
                        on_change={app.on(|document, shown| document.view.bookkeeping = shown)} />
                }
                <span class="gap" />
                if app.settings.editable || is_transformed {
                    <button aria-expanded={wants_script.to_string()} onclick={toggle_script}>{"Steps"}</button>
                }
            </div>
            {outline.show(|outline| html! {
                <ContextProvider<Counts> context={Shared(outline.clone())}>
                    <OutlineTree outline={Uncounted(outline.clone())} verdicts={told.clone()} on_suggest={suggest} />
                </ContextProvider<Counts>>
            })}
            <div class="why" role="status">
                {search}
                {selected.map(explanation)}
                {verdicts.failure.as_ref().filter(|_| outline.failure.is_none()).map(no_verdicts)}
            </div>
            if *wants_script { <Script /> }
        </div>
    }
}

/// Verdicts outlast a change of parameters, but never one of the loops that they are about.
#[hook]
fn use_current_verdicts(document: &Rc<Document>, fresh: Option<&Rc<Vec<LoopVerdict>>>) -> Rc<Vec<LoopVerdict>> {
    let program =
        (Shared(document.text.clone()), document.view.region, document.schedule.clone(), document.steps.clone());
    let last = use_memo(program, |_| std::cell::RefCell::new(Rc::default()));
    fresh.iter().for_each(|fresh| *last.borrow_mut() = Rc::clone(fresh));
    last.borrow().clone()
}

/// Starts a search, whose steps are added when it ends; and shows how it stands.
#[hook]
fn use_search(app: &App) -> (Callback<Suggest>, Html) {
    let wanted = use_state_eq(|| None::<Suggest>);
    // With the text and the steps that it speaks of.
    let message = use_state_eq(|| None::<(String, Rc<str>, String)>);
    let asked = use_query_if((*wanted).clone());
    use_effect({
        let (app, wanted, message) = (app.clone(), wanted.clone(), message.setter());
        move || {
            let told = match (asked.fresh(), &asked.failure) {
                _ if wanted.is_none() || asked.pending => return,
                (Some(found), _) => {
                    add_steps(&app, &found.steps);
                    found.message.clone()
                }
                (_, failure) => failure.as_ref().map_or(String::new(), sentence),
            };
            let document = app.store.document();
            message.set(Some((told, document.text.clone(), document.steps.clone())));
            wanted.set(None);
        }
    });
    let suggest = use_callback(wanted.setter(), |suggest, wanted| wanted.set(Some(suggest)));
    let status = match &*message {
        _ if wanted.is_some() => {
            html! { <p>{"Searching… "}<button onclick={move |_| wanted.set(None)}>{"Cancel"}</button></p> }
        }
        Some((told, text, steps)) if *text == app.document.text && *steps == app.document.steps => {
            html! { <p>{told}</p> }
        }
        _ => Html::default(),
    };
    (suggest, status)
}

fn add_steps(app: &App, steps: &[String]) {
    if !steps.is_empty() {
        app.edit(|document| {
            document.steps = extended(&document.steps, steps);
            forget_nodes(document);
        });
    }
}

/// Paths into the tree mean other nodes once the schedule changes.
fn forget_nodes(document: &mut Document) {
    document.selection.take_if(|selection| matches!(selection, crate::scene::target::Target::Node { .. }));
    document.view.schedule.folded.clear();
}

fn explanation(verdict: &LoopVerdict) -> Html {
    [&verdict.badge].into_iter().chain(&verdict.tiling).map(told).collect()
}

fn no_verdicts(failure: &Failure) -> Html {
    html! { <p class="quiet">{sentence(failure)}</p> }
}

fn told(badge: &Badge) -> Html {
    html! { <p><span class={badge_class(badge)}>{&badge.text}</span>{" "}{&badge.reason}</p> }
}

fn badge_class(badge: &Badge) -> &'static str {
    match badge.tone {
        Tone::Good => "badge good",
        Tone::Caution => "badge warn",
        Tone::Bad => "badge bad",
        Tone::Plain => "badge",
    }
}

fn sentence(failure: &Failure) -> String {
    let text = failure.to_string();
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    format!("{}{rest}.", first.to_ascii_uppercase())
}
