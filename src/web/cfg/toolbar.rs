//! The bar above the graph: the procedure picker, a status line, the search box and the options.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::cfg::text::Needle;
use crate::cfg::{BlockId, OutlineKind};
use crate::explain::cfg::{procedure_title, search_status, summary};
use crate::views::cfg::compute::CfgDrawing;
use crate::views::cfg::search::{next_match, previous_match};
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
            <span class={status_class} role="status">{status(props)}</span>
            {search_box(props)}
            <button class="icon" title={name} aria-label={name} aria-pressed={pressed}
                onclick={toggle_outlines}>{OUTLINE.html()}</button>
            {options(&app)}
        </div>
    }
}

fn picker(app: &App, CfgDrawing { procedures, figure, .. }: &CfgDrawing) -> Html {
    let options: Vec<_> = procedures.iter().map(procedure_title).collect();
    if let [only] = &options[..] {
        return html! { <span class="cfg-name" title={only.clone()}>{only}</span> };
    }
    let selected = procedures.iter().position(|procedure| procedure.name == figure.procedure).unwrap_or(0);
    let procedures = procedures.clone();
    let on_change = app.on(move |document, choice: usize| {
        document.show_procedure(procedures.get(choice).map(|procedure| procedure.name.clone()));
        document.select(None);
    });
    html! { if !options.is_empty() { <Select label="Procedure" hide_label=true {options} {selected} {on_change} /> } }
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

fn options(app: &App) -> Html {
    let settings = &app.document.view.cfg;
    html! {
        <Menu label="Graph options" icon={Icon::SETTINGS}>
            <Toggle label="Merge straight chains" checked={settings.merge_chains}
                on_change={app.on(|document, on| document.view.cfg.merge_chains = on)} />
            <Toggle label="Hide [line, column]" checked={settings.hide_positions}
                on_change={app.on(|document, on| document.view.cfg.hide_positions = on)} />
        </Menu>
    }
}
