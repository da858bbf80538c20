//! Verdicts as HTML.

use yew::prelude::*;

use crate::explain;
use crate::explain::badge::{Badge, Tone};
use crate::session::Failure;

pub(super) fn badge_class(badge: &Badge) -> &'static str {
    match badge.tone {
        Tone::Good => "badge good",
        Tone::Caution => "badge warn",
        Tone::Bad => "badge bad",
        Tone::Plain => "badge",
    }
}

pub(super) fn badge_with_reason(badge: &Badge) -> Html {
    html! { <p><span class={badge_class(badge)}>{&badge.text}</span>{" "}{&badge.reason}</p> }
}

pub(super) fn why_no_verdict(failure: &Failure) -> Html {
    html! { <p class="quiet">{explain::failure::sentence(failure)}</p> }
}
