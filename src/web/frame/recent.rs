//! The Recent menu. `www/src/shelf.ts` stores the documents.

use serde::Deserialize;
use yew::prelude::*;

use crate::web::app::use_app;
use crate::web::controls::{Icon, Menu};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    id: String,
    title: String,
    details: String,
    is_open: bool,
}

#[function_component]
pub(super) fn RecentMenu() -> Html {
    html! { <Menu label="Recent"><Entries /></Menu> }
}

/// This component exists only while the menu is open, so the list is read anew each time. Other tabs change it too.
#[function_component]
fn Entries() -> Html {
    let (app, removals) = (use_app(), use_state(|| 0));
    let list = use_memo(*removals, |_| {
        serde_wasm_bindgen::from_value::<Vec<Listed>>(app.store.host.recent()).unwrap_or_default()
    });
    let entry = |listed: &Listed| {
        let (store, id) = (app.store.clone(), listed.id.clone());
        let open = move |_| store.host.open_recent(&id);
        let (store, id, removals) = (app.store.clone(), listed.id.clone(), removals.clone());
        let remove = move |_| {
            store.host.remove_recent(&id);
            removals.set(*removals + 1);
        };
        html! {
            <div class="recent" key={listed.id.clone()}>
                <button class="closes" aria-current={listed.is_open.then_some("true")} onclick={open}>
                    <span>{&listed.title}</span><small>{&listed.details}</small>
                </button>
                if !listed.is_open {
                    <button class="icon" title="Remove" aria-label={format!("Remove {}", listed.title)} onclick={remove}>
                        {Icon::CLOSE.html()}
                    </button>
                }
            </div>
        }
    };
    html! {
        <>
            <button class="opens-file" onclick={app.command("open")}>{"Open a file…"}</button>
            <>{for list.iter().map(entry)}</>
            <p class="note">{if list.is_empty() { "What you type or paste will be listed here." } else { "These are kept in this browser only." }}</p>
        </>
    }
}
