//! Sentences and badges whose terms explain themselves on a click.

use yew::prelude::*;

use super::controls::Menu;
use super::patience::try_longer;
use crate::explain;
use crate::explain::badge::{Badge, Tone};
use crate::explain::glossary::{Term, occurrences};
use crate::session::Failure;

pub(crate) fn definition(Term { forms, meaning, example }: &Term) -> Html {
    html! { <div class="definition"><dfn>{forms[0]}</dfn><div>{*meaning}</div><pre>{*example}</pre></div> }
}

fn explained(text: &str, class: &'static str, term: &Term) -> Html {
    html! { <Menu label={text.to_owned()} term_class={class}>{definition(term)}</Menu> }
}

#[derive(PartialEq, Properties)]
pub(crate) struct ProseProps {
    pub text: AttrValue,
}

#[function_component]
pub(crate) fn Prose(ProseProps { text }: &ProseProps) -> Html {
    let (mut parts, mut end) = (Vec::new(), 0);
    for (range, term) in occurrences(text) {
        parts.push(html! { <>{&text[end..range.start]}{explained(&text[range.clone()], "word", term)}</> });
        end = range.end;
    }
    html! { <>{for parts}{&text[end..]}</> }
}

/// Returns the sentence below a picture.
pub(crate) fn caption(text: String) -> Html {
    html! { <p class="caption"><Prose {text} /></p> }
}

pub(crate) fn badge_class(badge: &Badge) -> &'static str {
    match badge.tone {
        Tone::Good => "badge good",
        Tone::Caution => "badge warn",
        Tone::Bad => "badge bad",
        Tone::Plain => "badge",
    }
}

pub(crate) fn badge_with_reason(badge: &Badge) -> Html {
    let label = match occurrences(&badge.text).first() {
        Some((_, term)) => explained(&badge.text, badge_class(badge), term),
        None => html! { <span class={badge_class(badge)}>{&badge.text}</span> },
    };
    html! { <p>{label}{" "}<Prose text={badge.reason.clone()} /></p> }
}

pub(crate) fn why_no_verdict(failure: &Failure) -> Html {
    html! { <p class="quiet">{explain::failure::sentence(failure)}{try_longer(*failure == Failure::Unknown)}</p> }
}
