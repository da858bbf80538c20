//! The procedure picker, the search box and the options.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Shared;
use crate::cfg::BlockId;
use crate::explain::words::counted;
use crate::views::cfg::compute::Drawing;
use crate::views::cfg::figure::text::Needle;
use crate::web::app::{App, use_app};
use crate::web::controls::{Icon, Menu, Select, Toggle};

const OUTLINE: Icon = Icon("M2 3.5h12M5 8h9M8 12.5h6");

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub drawing: Shared<Drawing>,
    pub needle: UseStateHandle<Option<Needle>>,
    pub found: Option<Shared<Vec<BlockId>>>,
    pub selected: Option<BlockId>,
    pub shows_outlines: UseStateHandle<bool>,
    pub on_visit: Callback<BlockId>,
}

#[function_component]
pub(super) fn Toolbar(props: &Props) -> Html {
    let app = use_app();
    let shows_outlines = props.shows_outlines.clone();
    let (pressed, name) = (shows_outlines.to_string(), "Loops and dominator tree");
    html! {
        <div class="toolbar cfg-toolbar">
            {picker(&app, &props.drawing)}
            <span class={classes!("cfg-summary", props.needle.is_none().then_some("idle"))} role="status">{status(props)}</span>
            {search(props)}
            <button class="icon" title={name} aria-label={name} aria-pressed={pressed}
                onclick={move |_| shows_outlines.set(!*shows_outlines)}>{OUTLINE.html()}</button>
            {options(&app)}
        </div>
    }
}

fn picker(app: &App, drawing: &Shared<Drawing>) -> Html {
    let Drawing { procedures, figure } = &*drawing.0;
    let options: Vec<_> = procedures.iter().map(|(_, title)| title.clone()).collect();
    if let [only] = &options[..] {
        return html! { <span class="cfg-name" title={only.clone()}>{only}</span> };
    }
    let selected = procedures.iter().position(|(name, _)| *name == figure.procedure).unwrap_or(0);
    let drawing = drawing.0.clone();
    let on_change = app.on(move |document, choice: usize| {
        document.view.procedure = drawing.procedures.get(choice).map(|(name, _)| name.clone());
        document.view.cfg.folded.clear();
        document.selection = None;
    });
    html! { if !options.is_empty() { <Select label="Procedure" hide_label=true {options} {selected} {on_change} /> } }
}

fn status(props: &Props) -> String {
    let Some((needle, found)) = props.needle.as_ref().zip(props.found.as_ref()) else {
        return props.drawing.0.figure.summary.clone();
    };
    match needle {
        Needle::Name(name) => format!("{name} is in {}", counted(found.0.len(), "block")),
        Needle::Text(_) => match found.0.iter().position(|&block| Some(block) == props.selected) {
            Some(position) => format!("{} of {}", position + 1, counted(found.0.len(), "block")),
            None if found.0.is_empty() => "not found".to_string(),
            None => format!("found in {}; Enter goes there", counted(found.0.len(), "block")),
        },
    }
}

fn search(props: &Props) -> Html {
    let needle = props.needle.setter();
    let oninput = move |event: InputEvent| {
        let text = event.target_unchecked_into::<HtmlInputElement>().value();
        needle.set(Some(text).filter(|text| !text.is_empty()).map(Needle::Text));
    };
    let (found, selected, on_visit) = (props.found.clone(), props.selected, props.on_visit.clone());
    let onkeydown = move |event: KeyboardEvent| {
        let Some(Shared(found)) = found.as_ref().filter(|_| event.key() == "Enter") else { return };
        let next = match event.shift_key() {
            true => found.iter().rfind(|&&block| Some(block) < selected).or(found.last()),
            false => found.iter().find(|&&block| Some(block) > selected).or(found.first()),
        };
        next.into_iter().for_each(|&block| on_visit.emit(block));
    };
    html! { <input class="cfg-search" type="search" placeholder="Find" aria-label="Find in blocks" {oninput} {onkeydown} /> }
}

fn options(app: &App) -> Html {
    let settings = &app.document.view.cfg;
    html! {
        <Menu label="Graph options" icon={Icon::SETTINGS}>
            <Toggle label="Merge straight chains" checked={settings.merge_chains}
                on_change={app.on(|document, on| document.view.cfg.merge_chains = on)} />
            <Toggle label="Hide [line, column]" checked={settings.hide_positions}
                on_change={app.on(|document, on| document.view.cfg.hide_positions = on)} />
            if !settings.folded.is_empty() {
                <button onclick={app.on(|document, _| document.view.cfg.folded.clear())}>{"Unfold all loops"}</button>
            }
        </Menu>
    }
}
