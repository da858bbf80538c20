//! A statement's marker, for use in running text.

use yew::prelude::*;

use super::Surroundings;
use crate::scene::Role;
use crate::scene::draw::{css, marker};

#[derive(Properties, PartialEq)]
pub(crate) struct SwatchProps {
    pub series: u16,
}

#[function_component]
pub(crate) fn Swatch(props: &SwatchProps) -> Html {
    let theme = use_context::<Surroundings>().unwrap_or_default().theme;
    let outline = match marker::corners(props.series) {
        Some(corners) => corners.iter().fold("M".to_owned(), |path, (x, y)| format!("{path} {x} {y}")),
        None => "M-1 0a1 1 0 0 0 2 0a1 1 0 0 0-2 0".to_owned(),
    };
    html! {
        <svg class="swatch" viewBox="-1.3 -1.3 2.6 2.6" aria-hidden="true">
            <path d={outline} fill={css(theme.colour(Role::Series(props.series)))} />
        </svg>
    }
}
