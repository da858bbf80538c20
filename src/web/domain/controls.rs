//! The toolbar: axes, slices, and the way of looking.

use yew::prelude::*;

use crate::views::domain::compute::{Arrangement, Choices, Coordinates, DomainSettings};
use crate::web::app::{App, use_app};
use crate::web::controls::{Icon, Menu, Select, Slider, Toggle};

/// More than this many dimensions that are no axis go into the menu.
const MOST_SLICES_IN_BAR: usize = 2;

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub choices: Choices,
    /// Whether the list of dependences is open; `None` if there is none.
    pub listing: Option<bool>,
    pub on_listing: Callback<bool>,
}

/// A callback that changes the view's settings.
pub(super) fn setting<T>(app: &App, change: impl Fn(&mut DomainSettings, T) + 'static) -> Callback<T> {
    app.on(move |document, value| change(&mut document.view.domain, value))
}

pub(super) fn switch(label: &'static str, title: &'static str, pressed: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button {title} aria-pressed={pressed.to_string()} {onclick}>{label}</button> }
}

#[function_component]
pub(super) fn Controls(props: &Props) -> Html {
    let (app, choices) = (use_app(), &props.choices);
    let others: Vec<_> = choices.dimensions.iter().filter(|(name, _)| !choices.axes.contains(name)).collect();
    // Tile loops are seldom sliced, and would crowd out the rest.
    let (in_bar, in_menu): (Vec<_>, Vec<_>) = others.iter().partition(|(name, _)| {
        choices.slices.iter().any(|slice| slice.0 == *name)
            || (others.len() <= MOST_SLICES_IN_BAR && !name.ends_with("_tile"))
    });
    let slices = |dimensions: Vec<&&(String, [i64; 2])>| {
        dimensions.into_iter().map(|(name, range)| slice(&app, choices, name, *range)).collect::<Html>()
    };
    let is_solid = choices.axes.len() == 3;
    let axes = if is_solid { choices.axes[..2].to_vec() } else { choices.solid_axes.clone() };
    let on_solid = setting(&app, move |settings, _| settings.axes.clone_from(&axes));
    let on_arrangement = setting(&app, |settings, apart| {
        settings.arrangement = Some(if apart { Arrangement::SideBySide } else { Arrangement::Overlaid });
    });
    html! {
        <div class="toolbar domain-toolbar">
            if choices.dimensions.len() > 1 { {for (0..choices.axes.len()).map(|k| axis(&app, choices, k))} }
            {slices(in_bar)}
            {choices.coordinates.map(|chosen| coordinates(&app, chosen))}
            <span class="domain-switches">
                if !choices.solid_axes.is_empty() { {switch("3-D", "Three axes; drag to turn", is_solid, on_solid)} }
                if let Some(open) = props.listing {
                    {switch("Dependences", "List and filter the arrows", open, props.on_listing.reform(move |_| !open))}
                }
                <Menu label="Domain options" icon={Icon::SETTINGS}>
                    if let Some(arrangement) = choices.arrangement {
                        <Toggle label="Statements side by side" checked={arrangement == Arrangement::SideBySide} on_change={on_arrangement} />
                    }
                    <Toggle label="Colour by time" checked={app.document.view.domain.colour_by_time}
                        on_change={setting(&app, |settings, on| settings.colour_by_time = on)} />
                    <Toggle label="All arrows, however many" checked={app.document.view.domain.arrows.all}
                        on_change={setting(&app, |settings, on| settings.arrows.all = on)} />
                    {slices(in_menu)}
                </Menu>
            </span>
        </div>
    }
}

/// Choosing what is on another axis swaps the two.
fn axis(app: &App, choices: &Choices, k: usize) -> Html {
    let options: Vec<String> = choices.dimensions.iter().map(|(name, _)| name.clone()).collect();
    let selected = options.iter().position(|name| *name == choices.axes[k]).unwrap_or(0);
    let (names, axes) = (options.clone(), choices.axes.clone());
    let on_change = setting(app, move |settings, chosen: usize| {
        settings.axes.clone_from(&axes);
        if let Some(other) = axes.iter().position(|name| *name == names[chosen]) {
            settings.axes.swap(k, other);
        }
        settings.axes[k].clone_from(&names[chosen]);
    });
    html! { <Select label={["x", "y", "z"][k]} {options} {selected} {on_change} /> }
}

fn slice(app: &App, choices: &Choices, name: &str, [min, max]: [i64; 2]) -> Html {
    let value = choices.slices.iter().find(|slice| slice.0 == name).map(|slice| slice.1);
    // The slider follows the hand, not the worker.
    let value = value.map(|value| {
        app.document
            .view
            .domain
            .slices
            .get(name)
            .map_or(value, |&set| if (min..=max).contains(&set) { set } else { value })
    });
    let (key, axes) = (name.to_owned(), choices.axes.clone());
    let set = setting(app, move |settings, value: Option<i64>| match value {
        Some(value) => {
            settings.slices.insert(key.clone(), value);
            settings.axes.clone_from(&axes);
        }
        None => _ = settings.slices.remove(&key),
    });
    html! {
        <span class="field domain-slice">
            <Select label={name.to_owned()} options={vec!["all".to_owned(), "one".to_owned()]} selected={usize::from(value.is_some())}
                on_change={set.reform(move |chosen| (chosen == 1).then_some(min))} />
            if let Some(value) = value {
                <Slider label={format!("Value of {name}")} {value} {min} {max} on_change={set.reform(Some)} />
            }
        </span>
    }
}

fn coordinates(app: &App, chosen: Coordinates) -> Html {
    let options = [
        (Coordinates::Original, "Original", "The statements' own iterators"),
        (Coordinates::Loops, "New loops", "The loops of the schedule"),
        (Coordinates::Both, "Both", "Both, side by side"),
    ];
    let button = |(option, label, title)| {
        switch(label, title, option == chosen, setting(app, move |settings, _| settings.coordinates = Some(option)))
    };
    html! { <span class="segmented" role="group" aria-label="Coordinates">{for options.map(button)}</span> }
}
