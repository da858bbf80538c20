//! The bar above the graph: the procedure picker, a status line, the search box and the options.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::analysis::passes::Version;
use crate::cfg::text::Needle;
use crate::cfg::{BlockId, OutlineKind};
use crate::explain::cfg::{procedure_title, search_status, summary};
use crate::views::cfg::compute::CfgDrawing;
use crate::views::cfg::search::{next_match, previous_match};
use crate::views::cfg::settings::Lens;
use crate::web::app::{App, use_app};
use crate::web::controls::{Icon, Menu, Select, Toggle};
use crate::web::shared::Shared;

const OUTLINE: Icon = Icon("M2 3.5h12M5 8h9M8 12.5h6");

#[derive(PartialEq, Properties)]
pub(super) struct ToolbarProps {
    pub drawing: Shared<CfgDrawing>,
    pub needle: UseStateHandle<Option<Needle>>,
    /// The blocks in which the needle occurs, once the worker has answered.
    pub matches: Option<Shared<Vec<BlockId>>>,
    pub selected: Option<BlockId>,
    pub on_visit: Callback<BlockId>,
}

#[function_component]
pub(super) fn Toolbar(props: &ToolbarProps) -> Html {
    let app = use_app();
    let shows_outlines = app.document.view.page.outline.is_some();
    let toggle_outlines =
        app.on(move |document, _| document.view.page.outline = (!shows_outlines).then_some(OutlineKind::Loops));
    let (pressed, name) = (shows_outlines.to_string(), "Loops and dominator tree");
    let status_class = classes!("cfg-summary", props.needle.is_none().then_some("idle"));
    html! {
        <div class="toolbar cfg-toolbar">
            {picker(&app, &props.drawing.0)}
            {lens_picker(&app, &props.drawing.0)}
            <span class={status_class} role="status">{status(props)}</span>
            {search_box(props)}
            <button class="icon" title={name} aria-label={name} aria-pressed={pressed}
                onclick={toggle_outlines}>{OUTLINE.html()}</button>
            {options(&app, &props.drawing.0)}
        </div>
    }
}

fn picker(app: &App, drawing @ CfgDrawing { procedures, .. }: &CfgDrawing) -> Html {
    let options: Vec<_> = procedures.iter().map(procedure_title).collect();
    if let [only] = &options[..] {
        return html! { <span class="cfg-name" title={only.clone()}>{only}</span> };
    }
    let selected = procedures.iter().position(|procedure| procedure.name == listed_name(drawing)).unwrap_or(0);
    let procedures = procedures.clone();
    let on_change = app.on(move |document, choice: usize| {
        document.show_procedure(procedures.get(choice).map(|procedure| procedure.name.clone()));
        document.view.cfg.pass = procedures.get(choice).and_then(|procedure| procedure.pass);
        document.select(None);
    });
    html! { if !options.is_empty() { <Select label="Procedure" hide_label=true {options} {selected} {on_change} /> } }
}

/// Each of a function's DOT dumps has a name of its own, but they are listed as one.
fn listed_name(drawing: &CfgDrawing) -> &str {
    drawing.timeline.as_ref().map_or(&drawing.figure.procedure, |timeline| &timeline.name)
}

fn lens_picker(app: &App, drawing: &CfgDrawing) -> Html {
    let chosen = app.document.view.cfg.lens;
    let lenses = Vec::from_iter(
        Lens::ALL.iter().copied().filter(|lens| drawing.has_code || !lens.needs_code() || *lens == chosen),
    );
    let options = Vec::from_iter(lenses.iter().map(|lens| lens.title().to_owned()));
    let selected = lenses.iter().position(|lens| *lens == chosen).unwrap_or(0);
    let on_change = app.on(move |document, choice: usize| {
        let cfg = &mut document.view.cfg;
        (cfg.lens, cfg.round) = (lenses[choice], None);
    });
    html! { <Select label="Show" hide_label=true {options} {selected} {on_change} /> }
}

fn comparison_picker(app: &App, drawing: &CfgDrawing) -> Html {
    let others = drawing.procedures.iter().filter(|procedure| procedure.name != listed_name(drawing));
    let versions = Vec::from_iter(others.clone().map(|it| Version { procedure: Some(it.name.clone()), pass: it.pass }));
    let options = Vec::from_iter(std::iter::once("no other procedure".into()).chain(others.map(procedure_title)));
    let selected =
        versions.iter().position(|it| Some(it) == app.document.view.cfg.against.as_ref()).map_or(0, |it| it + 1);
    let on_change = app.on(move |document, choice: usize| {
        let cfg = &mut document.view.cfg;
        (cfg.lens, cfg.against) = (Lens::Graph, choice.checked_sub(1).map(|choice| versions[choice].clone()));
    });
    html! { if options.len() > 1 { <Select label="Compare with" {options} {selected} {on_change} /> } }
}

fn status(props: &ToolbarProps) -> String {
    match props.needle.as_ref().zip(props.matches.as_ref()) {
        Some((needle, matches)) => search_status(needle, &matches.0, props.selected),
        None => props.drawing.0.figure.summary.as_ref().map(summary).unwrap_or_default(),
    }
}

fn search_box(props: &ToolbarProps) -> Html {
    let needle = props.needle.setter();
    let oninput = move |event: InputEvent| {
        let text = event.target_unchecked_into::<HtmlInputElement>().value();
        needle.set(Some(text).filter(|text| !text.is_empty()).map(Needle::Text));
    };
    let (matches, selected, on_visit) = (props.matches.clone(), props.selected, props.on_visit.clone());
    let onkeydown = move |event: KeyboardEvent| {
        let Some(Shared(matches)) = matches.as_ref().filter(|_| event.key() == "Enter") else { return };
        let step = if event.shift_key() { previous_match } else { next_match };
        if let Some(block) = step(matches, selected) {
            on_visit.emit(block);
        }
    };
    html! {
        <input class="cfg-search" type="search" placeholder="Find" aria-label="Find in blocks" {oninput} {onkeydown} />
    }
}

fn options(app: &App, drawing: &CfgDrawing) -> Html {
    let settings = &app.document.view.cfg;
    html! {
        <Menu label="Graph options" icon={Icon::SETTINGS}>
            <Toggle label="Merge straight chains" checked={settings.merge_chains}
                on_change={app.on(|document, on| document.view.cfg.merge_chains = on)} />
            <Toggle label="Hide positions and metadata" checked={settings.hide_positions}
                on_change={app.on(|document, on| document.view.cfg.hide_positions = on)} />
            if drawing.timeline.is_some() {
                <Toggle label="Mark what a pass has changed" checked={!settings.hides_changes}
                    on_change={app.on(|document, on: bool| document.view.cfg.hides_changes = !on)} />
            }
            {comparison_picker(app, drawing)}
        </Menu>
    }
}
