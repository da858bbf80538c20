//! The bar above the whole page, and the smaller one below an embedded figure.

use yew::prelude::*;

use super::export::ExportMenu;
use super::help::HelpMenu;
use super::recent::RecentMenu;
use super::share::ShareMenu;
use crate::document::Document;
use crate::document::history::Change;
use crate::views::ViewName;
use crate::web::app::{App, use_app};
use crate::web::controls::{Icon, Menu};
use crate::web::examples::{Example, SUBJECTS};

const THEME: Icon = Icon("M8 2a6 6 0 0 0 0 12A6 6 0 0 0 8 2v12M9.5 2.5v11M11 3v10M12.5 4.5v7");

#[derive(PartialEq, Properties)]
pub(super) struct HeaderProps {
    pub views: Vec<ViewName>,
}

#[function_component]
pub(super) fn Header(props: &HeaderProps) -> Html {
    let app = use_app();
    let subject = |&(title, examples): &(&'static str, &'static [Example])| {
        html! { <><h2 class="subject">{title}</h2>{for examples.iter().map(|example| example_item(&app, example))}</> }
    };
    html! {
        <header>
            <h1>{logo()}<span>{"loopscope"}</span></h1>
            <Menu label="Examples">{SUBJECTS.iter().map(subject).collect::<Html>()}</Menu>
            <RecentMenu />
            <button class="open" onclick={app.command("open")}>{"Open…"}</button>
            <span class="gap" />
            <ShareMenu views={props.views.clone()} />
            <ExportMenu views={props.views.clone()} />
            <HelpMenu />
            {THEME.button("Switch between light and dark", app.command("theme"))}
        </header>
    }
}

fn example_item(app: &App, example: &'static Example) -> Html {
    let store = app.store.clone();
    let open = |document: &mut Document| *document = example.in_place_of(document);
    let onclick = move |_| store.change(Change::Replacement, open);
    html! { <button {onclick}>{example.title}<small>{example.notice}</small></button> }
}

/// A triangular domain.
fn logo() -> Html {
    html! {
        <svg viewBox="0 0 20 20" aria-hidden="true">
            <path d="M3 17h0M10 17h0M17 17h0M3 10h0M3 3h0" /><path class="lit" d="M10 10h0" />
        </svg>
    }
}

#[function_component]
pub(super) fn EmbedBar() -> Html {
    let app = use_app();
    html! {
        <div class="embed-bar">
            <span class="brand">{logo()}{"loopscope"}</span>
            <HelpMenu />
            <button onclick={app.command("reset")}>{"Reset"}</button>
            <button onclick={app.command("full-view")}>{"Open full view"}</button>
        </div>
    }
}
