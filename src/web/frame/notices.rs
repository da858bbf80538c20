//! The bars above the panels: where the document came from, and what went wrong.

use yew::prelude::*;

use crate::web::app::{Visit, use_app};

#[function_component]
pub(super) fn Notices() -> Html {
    let app = use_app();
    let visit = app.settings.visiting.map(|visit| match visit {
        Visit::Link => "This document is from a link.",
        Visit::Page => "This document came with the page.",
    });
    html! {
        <>
            if let Some(origin) = visit {
                <p class="visit">
                    <span>{origin}</span>
                    <button title="Add it to Recent as your own" onclick={app.command("keep")}>{"Keep"}</button>
                    <button onclick={app.command("go-back")}>{"Back to my work"}</button>
                </p>
            }
            if !app.settings.notices.is_empty() {
                <div class="notice" role="alert">
                    <div>{for app.settings.notices.iter().map(|notice| html! { <p>{notice}</p> })}</div>
                    <button onclick={app.command("dismiss")}>{"Dismiss"}</button>
                </div>
            }
        </>
    }
}
