//! The offer to work longer on what is unknown.

use yew::prelude::*;

use super::app::use_app;

/// Each press allows this many times as much work.
const FACTOR: u32 = 8;

pub(crate) fn try_longer(is_unknown: bool) -> Html {
    html! { if is_unknown { {" "}<TryLonger /> } }
}

#[function_component]
fn TryLonger() -> Html {
    let raise = use_app().on(|document, _| {
        document.view.patience = Some(document.view.patience.unwrap_or(1).saturating_mul(FACTOR));
    });
    html! { <button class="try-longer" title="Work eight times as long before giving up" onclick={raise}>{"Try longer"}</button> }
}
