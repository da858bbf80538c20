//! The schedule panel's toolbar, and the questions that its parts show the answers to.

use std::rc::Rc;

use itertools::Itertools;
use yew::prelude::*;

use super::job::use_job;
use super::matrices::MatrixCard;
use super::optimise::use_optimiser;
use super::reasoning::ReasoningCard;
use super::script::Script;
use super::tree::OutlineTree;
use crate::analysis::parallelism::LoopVerdict;
use crate::analysis::suggestions::Suggestion;
use crate::document::Document;
use crate::explain;
use crate::scop::deps::Parallelism;
use crate::session::{Input, Reads};
use crate::views::schedule::compute::ScheduleOutline;
use crate::views::schedule::figure::Look;
use crate::views::schedule::queries::{LoopVerdicts, Suggest};
use crate::views::schedule::settings::ScheduleSettings;
use crate::web::app::{App, use_app};
use crate::web::asking::use_query;
use crate::web::controls::{Icon, Menu, Toggle};
use crate::web::patience::try_longer;
use crate::web::shared::Shared;
use crate::web::terms::{badge_with_reason, caption, why_no_verdict};

#[function_component]
pub(crate) fn SchedulePanel() -> Html {
    let app = use_app();
    let document = &app.document;
    // In its own words, an isl tree may say which of its loops are parallel.
    let settings =
        ScheduleSettings { isl: document.view.schedule.isl && !app.conceals(), ..document.view.schedule.clone() };
    let outline = use_query(ScheduleOutline::new(&settings, &document.focus()));
    let asked_verdicts = use_query(LoopVerdicts);
    let verdicts = use_current_verdicts(document, asked_verdicts.fresh());
    let (on_suggest, search) = use_search(&app);
    let (optimise, optimised) = use_optimiser(&app);
    // The steps of a drag do not count yet, since the rows must not move away under the pointer.
    let is_transformed = !app.store.document().steps.is_empty() || !document.schedule.is_empty();
    // The script stays open when its last step is undone, so that Redo is still there.
    let has_been_transformed = use_mut_ref(|| false);
    *has_been_transformed.borrow_mut() |= is_transformed || app.conceals() && app.can_transform();
    let wants_script = document.view.page.shows_script.unwrap_or(*has_been_transformed.borrow());
    let toggle_script = app.on(move |document, _| document.view.page.shows_script = Some(!wants_script));
    let shows_matrices = document.view.page.shows_matrices && !app.conceals();
    let loops = outline.answer.iter().flat_map(|it| &it.rows).filter(|row| matches!(row.look, Look::Loop(_)));
    let loops = loops.map(|row| row.name.as_str()).unique().collect_vec();
    let mut rows = outline.answer.iter().flat_map(|outline| &outline.rows);
    let selected =
        rows.find(|row| Some(&row.target) == document.selection.as_ref()).and_then(|row| row.verdict(&verdicts));
    html! {
        <div class="schedule">
            <div class="toolbar">
                if app.can_transform() || is_transformed {
                    <button aria-expanded={wants_script.to_string()} onclick={toggle_script}>{"Steps"}</button>
                }
                if app.can_transform() && !asked_verdicts.answer.as_ref().is_none_or(|all| all.is_empty()) { {optimise} }
                if is_transformed && !app.conceals() {
                    <button aria-expanded={shows_matrices.to_string()}
                        onclick={app.on(move |document, _| document.view.page.shows_matrices = !shows_matrices)}>{"Matrices"}</button>
                }
                <span class="gap" />
                if !app.conceals() { {options(&app, outline.answer.as_ref().is_some_and(|outline| outline.has_bookkeeping))} }
            </div>
            {outline.show(|outline| html! {
                <OutlineTree outline={Shared(outline.clone())} verdicts={Shared(verdicts.clone())} {on_suggest} />
            })}
            if outline.answer.is_some() && selected.is_none() && !wants_script {
                {caption(explain::captions::schedule(&loops, asked_verdicts.answer.is_some()))}
            }
            <div class="why" role="status">
                {try_longer(verdicts.iter().any(|verdict| verdict.parallelism == Parallelism::Unknown))}
                {search}
                {optimised}
                {selected.map(|verdict| explain::loops::all_badges(verdict).iter().map(badge_with_reason).collect::<Html>())}
                {asked_verdicts.failure().filter(|_| outline.failure().is_none()).map(why_no_verdict)}
            </div>
            if is_transformed && shows_matrices { <MatrixCard /> }
            if let Some(page) = document.view.page.reasoning.filter(|_| !app.conceals()) { <ReasoningCard {page} /> }
            if wants_script { <Script /> }
        </div>
    }
}

fn options(app: &App, has_bookkeeping: bool) -> Html {
    html! {
        <Menu label="Schedule options" icon={Icon::SETTINGS}>
            <Toggle label="isl's words" checked={app.document.view.schedule.isl}
                on_change={app.on(|document, isl| document.view.schedule.isl = isl)} />
            if has_bookkeeping {
                <Toggle label="bookkeeping" checked={app.document.view.bookkeeping}
                    on_change={app.on(|document, shown| document.view.bookkeeping = shown)} />
            }
        </Menu>
    }
}

/// Returns the verdicts to show. New parameter values change only their examples, so the old verdicts stay until the new
/// ones arrive. After any other change they could be wrong, so there are none until then.
#[hook]
fn use_current_verdicts(document: &Document, fresh: Option<&Rc<Vec<LoopVerdict>>>) -> Rc<Vec<LoopVerdict>> {
    let (last, input) = (use_mut_ref(|| None), Input::from(document));
    if let Some(fresh) = fresh {
        last.replace(Some((input.clone(), fresh.clone())));
    }
    let last = last.borrow();
    let current = last.as_ref().filter(|(about, _)| about.agrees_with(&input, Reads::PROGRAM));
    current.map(|(_, verdicts)| verdicts.clone()).unwrap_or_default()
}

/// Returns a callback that starts a search, whose steps are added to the script when it ends, and its status line.
#[hook]
fn use_search(app: &App) -> (Callback<Suggest>, Html) {
    use_job(app, |app, suggestion: &Suggestion| {
        app.add_steps(&suggestion.steps());
        html! { {explain::moves::suggestion(suggestion)} }
    })
}
