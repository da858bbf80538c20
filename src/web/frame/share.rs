//! The Share menu: a link, and snippets for other pages. `www/src/share.ts` writes them.

use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use crate::web::app::use_app;
use crate::web::controls::Menu;

const KINDS: [(&str, &str); 3] = [("link", "Link"), ("element", "Embed"), ("iframe", "Iframe")];

#[derive(Default, serde::Deserialize)]
struct Shared {
    kind: String,
    text: String,
    /// Whether it was copied, and what it is good for.
    remark: String,
}

#[function_component]
pub(super) fn ShareMenu() -> Html {
    let app = use_app();
    let shared = use_state(Shared::default);
    let share = {
        let shared = shared.setter();
        Callback::from(move |kind: &'static str| {
            let (shared, done) = (shared.clone(), JsFuture::from(app.store.host.share(kind)));
            spawn_local(async move {
                shared.set(
                    done.await.ok().and_then(|done| serde_wasm_bindgen::from_value(done).ok()).unwrap_or_default(),
                );
            });
        })
    };
    let choice = |&(kind, label): &(&'static str, &'static str)| {
        html! { <button aria-pressed={(shared.kind == kind).to_string()} onclick={share.reform(move |_| kind)}>{label}</button> }
    };
    html! {
        <Menu label="Share" on_open={share.reform(|()| "link")}>
            <div class="share">
                <div class="segmented">{for KINDS.iter().map(choice)}</div>
                <textarea readonly=true rows="6" aria-label="Text to share" value={shared.text.clone()} />
                <p class="note" role="status">{&shared.remark}</p>
            </div>
        </Menu>
    }
}
