//! The grid of panels, with their tabs and the splitters between them.

use std::rc::Rc;

use yew::prelude::*;

use super::exercise::ExerciseBar;
use super::header::{EmbedBar, Header};
use super::notices::Notices;
use super::parameters::Parameters;
use crate::analysis::exercise::Task;
use crate::document::Document;
use crate::document::exercise::Exercise;
use crate::document::marking::Grade;
use crate::document::page::{Border, PageState};
use crate::document::panels::{Panel, Place, panels, shown_views, stage};
use crate::session::Origin;
use crate::views::ViewName;
use crate::views::source::overview::{Contents, Room, Survey};
use crate::web::app::{App, use_app};
use crate::web::asking::{Asked, use_query};
use crate::web::controls::Icon;
use crate::web::panels;

const EXPAND: Icon = Icon("M9.5 2.5h4v4M13.5 2.5 9 7M6.5 13.5h-4v-4M2.5 13.5 7 9");
const HIDE: Icon = Icon("m4 6.5 4 4 4-4");
const FOLD: Icon = Icon("m4 9.5 4-4 4 4");
const SHRINK: Icon = Icon("M13.5 6.5h-4v-4M9.5 6.5 14 2M2.5 9.5h4v4M6.5 9.5 2 14");

#[function_component]
pub(super) fn Layout() -> Html {
    let app = use_app();
    let survey = use_query(Survey);
    let contents = use_contents(&app, &survey);
    let allowed = allowed_views(&app);
    let views = shown_views(&allowed, contents.as_ref().map_or(&[], |contents| &contents.views));
    let (view, task) = (&app.document.view, app.document.exercise.as_ref().and_then(Exercise::task));
    // A host that names the views has also chosen the first.
    let is_about_graph = app.settings.given.iter().any(|name| name == "show") && views.contains(&ViewName::Cfg);
    let best = contents
        .as_ref()
        .filter(|_| allowed.is_empty())
        .map(|it| if is_about_graph { ViewName::Cfg } else { it.stage });
    let first_picture = stage(&views, [view.stage, best]);
    let is_compact = app.settings.embedded && allowed.is_empty();
    let places = panels(&views, first_picture, is_compact);
    let is_size_given = app.conceals() && task.as_ref().is_some_and(Task::depends_on_size);
    let has_parameters = contents.as_ref().is_some_and(|contents| contents.has_parameters) && !is_size_given;
    let player = if first_picture == Some(ViewName::Memory) && !app.settings.embedded {
        ViewName::Memory
    } else {
        ViewName::Domain
    };
    let for_answering = match task {
        Some(Task::Reach(_)) => Some(ViewName::Schedule),
        Some(Task::Rewrite(_) | Task::Verdict(_) | Task::Distances(_)) => Some(ViewName::Source),
        _ => None,
    };
    let for_answering = for_answering.filter(|_| app.conceals() && app.evidence().is_none());
    let front =
        view.tab.or(for_answering).filter(|tab| views.contains(tab)).or(first_picture).unwrap_or(ViewName::Source);
    // A low screen, such as a phone on its side, has room for only one view at a time.
    let is_tabbed = app.settings.is_short && !app.settings.embedded && first_picture.is_some();
    let is_expanded = (view.expanded || is_tabbed) && places.len() > 1;
    let shows_controls = use_state_eq(|| false);

    // The place with tabs keeps its tab while a panel elsewhere comes to the front.
    let (open_tab, redraw) = (use_mut_ref(|| None), use_force_update());
    if places.iter().any(|place| place.views.len() > 1 && place.views.contains(&front)) {
        open_tab.replace(Some(front));
    }
    let hide_lower = (open_tab.borrow().is_some() && !app.settings.embedded).then(|| {
        let (open_tab, redraw) = (open_tab.clone(), redraw.clone());
        let hide = app.on(move |document, _| {
            document.view.tab = None;
            open_tab.take();
            redraw.force_update();
        });
        html! { <span class="hides-lower">{HIDE.button("Hide this view", hide)}</span> }
    });
    let panel = |place: &Panel| {
        let shown = [*open_tab.borrow(), first_picture]
            .into_iter()
            .flatten()
            .find(|it| place.views.contains(it))
            .unwrap_or(place.views[0]);
        // The sliders stand above the view in the middle, unless that has no use for them.
        let is_lent = !is_compact && !first_picture.is_some_and(follows_parameters);
        let has_sliders = place.place == if is_lent { Place::Lower } else { Place::Main }
            && has_parameters
            && follows_parameters(shown);
        let heading = match place.place {
            Place::Main if !app.settings.embedded && views.len() > 2 => stage_tabs(&app, &views, shown),
            _ if place.views.len() > 1 => {
                html! { <div class="tabs">{tabs(&app, &place.views, shown, short_title)}</div> }
            }
            _ => html! { <h2>{panels::title(shown)}</h2> },
        };
        let controls = html! {
            <>
                {heading}
                if has_sliders { <Parameters key={app.work} /> }
                if app.settings.is_short && shown == ViewName::Domain { {controls_button(&shows_controls)} }
                if place.place == Place::Lower { {hide_lower.clone()} }
                if shown == ViewName::Source && places.len() > 1 && !is_expanded { {fold_button(&app)} }
                if places.len() > 1 && !is_tabbed { {resize_button(&app, shown, is_expanded)} }
            </>
        };
        panel(&app, place, shown, shown == front, controls, shown == player)
    };
    let is_in_main = places.iter().any(|place| place.place == Place::Main && place.views.contains(&front));
    let mut classes: Classes = places.iter().map(|place| format!("has-{}", <&str>::from(place.place))).collect();
    classes.push((hide_lower.is_none() && !app.settings.embedded).then_some("lower-unasked"));
    classes.push((!is_in_main && follows_parameters(front)).then_some("lends-controls"));
    classes.push(
        (!app.store.document().steps.is_empty() || for_answering == Some(ViewName::Schedule)).then_some("has-steps"),
    );
    classes.push(app.document.has_second_editor().then_some("has-rewrite"));
    classes.push(is_expanded.then_some("expanded"));
    classes.push(is_tabbed.then_some("tabbed"));
    classes.push((app.settings.is_short && !*shows_controls && front == ViewName::Domain).then_some("folds-controls"));
    classes.push((first_picture == Some(ViewName::Cfg)).then_some("graph-first"));
    classes.push((first_picture.is_none() && !(app.conceals() && views == allowed)).then_some("has-main"));
    classes.push((view.page.folds_source && !is_expanded).then_some("folds-source"));
    if app.settings.is_figure {
        return figure(&app, first_picture, has_parameters, &survey);
    }
    let style = lengths(&view.page) + &contents.as_ref().map(|contents| needs(contents.room)).unwrap_or_default();
    html! {
        <ContextProvider<Option<Rc<Contents>>> context={contents.clone()}>
            if !app.settings.embedded { <Header views={views.clone()} /> }
            <Notices />
            <ExerciseBar />
            <div class={classes!("panels", classes)} role={(!app.settings.embedded).then_some("main")} {style}>
                if views.len() > 1 { <div class="tabs all-tabs">{tabs(&app, &views, front, shortest_title)}</div> }
                <>{for places.iter().map(panel)}</>
                {for SPLITTERS.map(|border| splitter(&view.page, border))}
                if first_picture.is_none() && views != allowed || views.is_empty() { {placeholder(&survey)} }
            </div>
            if app.settings.embedded { <EmbedBar /> }
        </ContextProvider<Option<Rc<Contents>>>>
    }
}

/// Returns the views that the host and the exercise allow. If there are none, all are allowed.
fn allowed_views(app: &App) -> Vec<ViewName> {
    let named = &app.settings.views;
    match &app.document.exercise {
        Some(exercise) if !exercise.is_revealed => {
            let has_erred = app.attempt.as_ref().is_some_and(|marked| marked.grade == Grade::Wrong);
            exercise.harmless_views(app.evidence(), has_erred).to_vec()
        }
        Some(exercise) if app.settings.embedded && named.is_empty() => exercise.usual_views().to_vec(),
        _ => named.clone(),
    }
}

/// Returns one picture with its sliders, and nothing else.
fn figure(app: &App, view: Option<ViewName>, has_parameters: bool, survey: &Asked<Contents>) -> Html {
    let shown = view.map(|view| {
        let title = html! { if has_parameters && follows_parameters(view) { <Parameters /> } };
        panel(app, &Panel { place: Place::Main, views: vec![view] }, view, true, title, false)
    });
    html! { <><Notices /><ExerciseBar /><div class="panels has-main">{shown.unwrap_or_else(|| placeholder(survey))}</div></> }
}

/// Returns the tabs that put any view in the middle.
fn stage_tabs(app: &App, views: &[ViewName], shown: ViewName) -> Html {
    let tab = |&view: &ViewName| {
        let onclick = app.on(move |document, _| (document.view.stage, document.view.tab) = (Some(view), Some(view)));
        let (name, pressed) = (format!("{} in the middle", panels::title(view)), (view == shown).to_string());
        html! { <button aria-label={name} aria-pressed={pressed} {onclick}>{if view == ViewName::Domain { "Domain" } else { panels::title(view) }}</button> }
    };
    html! { <div class="tabs stage-tabs">{for views.iter().filter(|view| **view != ViewName::Source).map(tab)}</div> }
}

fn fold_button(app: &App) -> Html {
    let is_folded = app.document.view.page.folds_source;
    let toggle = app.on(move |document, _| document.view.page.folds_source = !is_folded);
    let (icon, name) = if is_folded { (HIDE, "Show the source") } else { (FOLD, "Fold the source away") };
    html! { <span class="folds">{icon.button(name, toggle)}</span> }
}

/// Returns the style that tells the grid how many lines the source and the outline have.
fn needs(Room { source, outline }: Room) -> String {
    const GLIMPSE: usize = 5;
    format!("--source-lines:{};--outline-lines:{outline};", source.unwrap_or(GLIMPSE))
}

fn follows_parameters(view: ViewName) -> bool {
    !matches!(view, ViewName::Source | ViewName::Cfg | ViewName::Dependences | ViewName::Code)
}

fn controls_button(is_shown: &UseStateHandle<bool>) -> Html {
    let (pressed, is_shown) = (is_shown.to_string(), is_shown.clone());
    html! {
        <button class="icon controls" title="Axes, options and playback" aria-label="Controls" aria-pressed={pressed}
            onclick={move |_| is_shown.set(!*is_shown)}>{Icon::SETTINGS.html()}</button>
    }
}

fn resize_button(app: &App, view: ViewName, is_expanded: bool) -> Html {
    let toggle = app.on(move |document: &mut Document, _| {
        (document.view.expanded, document.view.tab) = (!is_expanded, Some(view));
    });
    if is_expanded { SHRINK.button("Show all views", toggle) } else { EXPAND.button("Expand this view", toggle) }
}

fn panel(app: &App, place: &Panel, shown: ViewName, is_front: bool, title: Html, plays: bool) -> Html {
    let name: &str = place.place.into();
    // A view starts afresh with each piece of work. The editor stays, since the user may be typing in it.
    let work = if shown == ViewName::Source { 0 } else { app.work };
    html! {
        <section key={name} class={classes!("panel", name, is_front.then_some("front"))}
            data-panel={<&str>::from(shown)} role="group" aria-label={panels::title(shown)}>
            <div class="title">{title}</div>
            <div class="body" key={work}>{panels::body(shown, plays)}</div>
        </section>
    }
}

/// Each border with its name, its direction, and where it starts in per cent.
const SPLITTERS: [(Border, &str, &str, f32); 3] = [
    (Border::Source, "Width of the source", "vertical", 28.0),
    (Border::Side, "Width of the views on the right", "vertical", 29.0),
    (Border::Upper, "Height of the upper panel", "horizontal", 44.0),
];

/// Returns a border between panels. `www/src/splitters.ts` lets the user drag it.
fn splitter(page: &PageState, (border, name, direction, usual): (Border, &'static str, &'static str, f32)) -> Html {
    let share = page.borders.get(&border).unwrap_or(&usual).round().to_string();
    html! {
        <div class="splitter" data-sets={<&str>::from(border)} role="separator" tabindex="0" aria-label={name}
            aria-orientation={direction} aria-valuenow={share} />
    }
}

/// Returns the style that gives the grid the lengths which the user has dragged.
fn lengths(page: &PageState) -> String {
    let length = |(&border, &percent): (&Border, &f32)| {
        format!("--{}-length:{}%;", <&str>::from(border), border.limited(percent))
    };
    page.borders.iter().map(length).collect()
}

/// Returns what there is to see. While the text is broken that is what there last was, but never that of another program.
#[hook]
fn use_contents(app: &App, survey: &Asked<Contents>) -> Option<Rc<Contents>> {
    let work = use_mut_ref(|| app.work);
    if survey.failure().is_none_or(|failure| failure.origin() != Some(Origin::Text)) && !survey.is_pending() {
        work.replace(app.work);
    }
    survey.answer.clone().filter(|_| *work.borrow() == app.work || survey.failure().is_none())
}

/// Returns a title that is short enough for all tabs to fit across a phone.
fn shortest_title(view: ViewName) -> &'static str {
    if view == ViewName::Dependences { "Graph" } else { short_title(view) }
}

fn short_title(view: ViewName) -> &'static str {
    match view {
        ViewName::Domain => "Domain",
        ViewName::Cfg => "Flow",
        ViewName::Dependences => "Dependence",
        _ => panels::title(view),
    }
}

fn tabs(app: &App, views: &[ViewName], front: ViewName, title: fn(ViewName) -> &'static str) -> Html {
    let tab = |&view: &ViewName| {
        let onclick = app.on(move |document, _| document.view.tab = Some(view));
        let pressed = (view == front).to_string();
        html! { <button aria-label={panels::title(view)} aria-pressed={pressed} {onclick}>{title(view)}</button> }
    };
    views.iter().map(tab).collect()
}

/// Takes the place of the pictures until there has been something to draw.
fn placeholder(survey: &Asked<Contents>) -> Html {
    let message = match (survey.failure(), survey.is_pending()) {
        (Some(failure), _) => failure.to_string(),
        (None, true) => String::new(),
        (None, false) => "This input has none of the chosen views.".to_owned(),
    };
    html! { <section class="panel main placeholder"><p class="note" role="status">{message}</p></section> }
}
