//! The Share menu: a link, and snippets for other pages. `www/src/share.ts` writes them.

use itertools::Itertools;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::setting::use_exercise_setter;
use crate::document::Document;
use crate::scene::draw::Theme;
use crate::views::ViewName;
use crate::web::app::use_app;
use crate::web::controls::{Menu, Toggle, toggle_membership};
use crate::web::panels;

#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Kind {
    Link,
    Element,
    Iframe,
}

const KINDS: [(Kind, &str); 3] = [(Kind::Link, "Link"), (Kind::Element, "Embed"), (Kind::Iframe, "Iframe")];

#[derive(Clone, Default, serde::Deserialize)]
struct Snippet {
    /// It is empty if this page cannot be shared in that way.
    text: String,
    /// Whether it was copied.
    outcome: String,
    /// What it is good for.
    advice: String,
}

#[derive(Clone, PartialEq, Properties)]
pub(super) struct Props {
    pub views: Vec<ViewName>,
}

#[function_component]
pub(super) fn ShareMenu(props: &Props) -> Html {
    html! { <Menu label="Share"><Sheet ..props.clone() /></Menu> }
}

/// A figure opens on its first picture, whatever the author last clicked and however they divided their own screen.
fn as_figure(mut document: Document) -> Document {
    (document.view.tab, document.view.expanded) = (None, false);
    document.view.page.borders.clear();
    document
}

#[function_component]
fn Sheet(Props { views }: &Props) -> Html {
    let app = use_app();
    let (kind, left_out) = (use_state_eq(|| Kind::Link), use_state(Vec::<ViewName>::new));
    let (setter, posed) = use_exercise_setter(&app);
    let is_exercise = posed.is_some() || app.document.exercise.is_some();
    let json = use_memo((*kind == Kind::Link, posed), |(is_link, posed)| {
        let document = posed
            .as_ref()
            .map_or(Document::clone(&app.document), |(task, words)| app.document.as_exercise(task, words));
        if *is_link { document.to_json() } else { as_figure(document).to_json() }
    });
    // A figure that names no views shows them all, as tabs.
    let chosen = Vec::from_iter(views.iter().filter(|view| !left_out.contains(view)));
    let named =
        chosen.iter().filter(|_| !left_out.is_empty() && !is_exercise).map(|&&view| <&str>::from(view)).join(" ");
    // The kind comes with the snippet, so that a button is marked only when its text is there.
    let shared = use_state(|| (None, Snippet::default()));
    use_effect_with((*kind, named.clone(), json.clone()), {
        let (store, shared) = (app.store.clone(), shared.setter());
        move |&(kind, ref named, ref json)| {
            let done = JsFuture::from(store.host.share(kind.into(), json, named));
            spawn_local(async move {
                let snippet = done.await.ok().and_then(|done| serde_wasm_bindgen::from_value(done).ok());
                shared.set((Some(kind), snippet.unwrap_or_default()));
            });
        }
    });
    let (shown_kind, snippet) = &*shared;
    let choice = |(option, label): (Kind, &'static str)| {
        let kind = kind.setter();
        html! { <button aria-pressed={(*shown_kind == Some(option)).to_string()} onclick={move |_| kind.set(option)}>{label}</button> }
    };
    let toggle = |&view: &ViewName| {
        let (left_out, is_last) = (left_out.clone(), chosen == [&view]);
        let checked = !left_out.contains(&view);
        let on_change = move |_| {
            let mut views = left_out.to_vec();
            toggle_membership(&mut views, &view);
            left_out.set(views);
        };
        html! { <Toggle label={panels::title(view)} {checked} disabled={is_last} {on_change} /> }
    };
    let copy = {
        let (store, shared) = (app.store.clone(), shared.clone());
        move |_| {
            let (shared, done) = (shared.clone(), JsFuture::from(store.host.copy_text(&shared.1.text)));
            spawn_local(async move {
                let outcome = done.await.ok().and_then(|outcome| outcome.as_string()).unwrap_or_default();
                shared.set((shared.0, Snippet { outcome, ..shared.1.clone() }));
            });
        }
    };
    let theme = if app.settings.theme == Theme::Dark { "dark" } else { "light" };
    html! {
        <div class="share">
            <div class="segmented">{for KINDS.map(choice)}</div>
            {setter}
            if *kind != Kind::Link {
                if !is_exercise { <div class="share-views" role="group" aria-label="Views to show">{for views.iter().map(toggle)}</div> }
                <div class="share-preview" role="img" aria-label="Preview">
                    <loop-scope inert="" state={json.to_string()} views={named.clone()} {theme} />
                </div>
            }
            if !snippet.text.is_empty() {
                <textarea readonly=true rows="4" aria-label="Text to share" value={snippet.text.clone()} />
                <div class="share-actions">
                    <button onclick={copy}>{"Copy"}</button>
                    if *kind == Kind::Element { <button onclick={app.command("save-script")}>{"Save loopscope.js"}</button> }
                </div>
            }
            <p class="note" role="status">{&snippet.outcome}{" "}{&snippet.advice}</p>
        </div>
    }
}
