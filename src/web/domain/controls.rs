//! The domain view's toolbar: axes, slices, coordinates and options.

use yew::prelude::*;

use crate::views::domain::choices::{Choices, DimensionChoice};
use crate::views::domain::settings::{Arrangement, Coordinates, DomainSettings};
use crate::web::app::{App, use_app};
use crate::web::controls::{Icon, Menu, Select, Slider, Toggle};

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub choices: Choices,
    /// The input has dependences, so there is a switch for their list.
    pub has_list: bool,
    pub is_list_open: bool,
    pub on_list_open: Callback<bool>,
}

/// Returns a callback that changes the view's settings.
pub(super) fn setting<T>(app: &App, change: impl Fn(&mut DomainSettings, T) + 'static) -> Callback<T> {
    app.on(move |document, value| change(&mut document.view.domain, value))
}

/// Does the same, but keeps the nest, the axes and the slices that the view has chosen.
fn change<T>(app: &App, choices: &Choices, change: impl Fn(&mut DomainSettings, T) + 'static) -> Callback<T> {
    let choices = choices.clone();
    setting(app, move |settings, value| {
        choices.pin(settings);
        change(settings, value);
    })
}

/// Returns a button for each nest, and one for all of them.
pub(super) fn nests(app: &App, choices: &Choices) -> Html {
    let button = |position: Option<usize>, label: String, title: String| {
        let (pressed, choices) = ((choices.nest == position).to_string(), choices.clone());
        let onclick = app.on(move |document, _| {
            choices.show_nest(&mut document.view.domain, position);
            // A selection or a playback would keep other nests in the picture.
            document.select(None);
            document.view.playback.step.take_if(|_| position.is_some());
        });
        html! { <button {title} aria-pressed={pressed} {onclick}>{label}</button> }
    };
    html! {
        if !choices.nests.is_empty() {
            <div class="nests" role="group" aria-label="Nest">
                <span>{"Nest"}</span>
                {for choices.nests.iter().enumerate().map(|(position, nest)| button(Some(position), nest.label(), nest.text.clone()))}
                {button(None, "All".into(), "All statements at once".into())}
            </div>
        }
    }
}

fn switch(label: &'static str, title: &'static str, pressed: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button {title} aria-pressed={pressed.to_string()} {onclick}>{label}</button> }
}

#[function_component]
pub(super) fn Controls(props: &Props) -> Html {
    let (app, choices, is_list_open) = (use_app(), &props.choices, props.is_list_open);
    let slice_controls = choices.slice_controls();
    let slices = |dimensions: &[&DimensionChoice]| {
        Html::from_iter(dimensions.iter().map(|dimension| slice(&app, choices, dimension)))
    };
    let switch_to_3d = choices.axes_after_3d_switch().map(|axes| {
        let onclick = change(&app, choices, move |settings, _| settings.axes.clone_from(&axes));
        switch("3-D", "Three axes; drag to turn", choices.is_3d(), onclick)
    });
    let on_arrangement = change(&app, choices, |settings, apart| {
        settings.arrangement = Some(if apart { Arrangement::SideBySide } else { Arrangement::Overlaid });
    });
    html! {
        <div class="toolbar domain-toolbar">
            if choices.dimensions.len() > 1 { {for (0..choices.axes.len()).map(|k| axis(&app, choices, k))} }
            if choices.has_many_slices() {
                <Menu label="Slices">{slices(&slice_controls.in_bar)}</Menu>
            } else {
                {slices(&slice_controls.in_bar)}
            }
            {choices.coordinates.filter(|_| choices.is_transformed).map(|chosen| coordinates(&app, chosen))}
            <span class="domain-switches">
                {switch_to_3d}
                if props.has_list {
                    {switch("Dependences", "List and filter the arrows", is_list_open, props.on_list_open.reform(move |_| !is_list_open))}
                }
                <Menu label="Domain options" icon={Icon::SETTINGS}>
                    if let Some(arrangement) = choices.arrangement {
                        <Toggle label="Statements side by side" checked={arrangement == Arrangement::SideBySide} on_change={on_arrangement} />
                    }
                    <Toggle label="Colour by time" checked={app.document.view.domain.colour_by_time}
                        on_change={setting(&app, |settings, on| settings.colour_by_time = on)} />
                    <Toggle label="All arrows, however many" checked={app.document.view.domain.arrows.all}
                        on_change={setting(&app, |settings, on| settings.arrows.all = on)} />
                    if let Some(chosen) = choices.coordinates.filter(|_| !choices.is_transformed) {
                        <Toggle label="The schedule's loops as axes" checked={chosen != Coordinates::Original}
                            on_change={setting(&app, |settings, on: bool| settings.coordinates = on.then_some(Coordinates::Loops))} />
                    }
                    {slices(&slice_controls.in_menu)}
                </Menu>
            </span>
        </div>
    }
}

fn axis(app: &App, choices: &Choices, k: usize) -> Html {
    let options = Vec::from_iter(choices.dimensions.iter().map(|dimension| dimension.name.clone()));
    let selected = options.iter().position(|name| *name == choices.axes[k]).unwrap_or(0);
    let axes = Vec::from_iter(options.iter().map(|name| choices.axes_with(k, name)));
    let on_change = change(app, choices, move |settings, chosen: usize| settings.axes.clone_from(&axes[chosen]));
    html! { <Select label={["x", "y", "z"][k]} {options} {selected} {on_change} /> }
}

fn slice(app: &App, choices: &Choices, dimension: &DimensionChoice) -> Html {
    let value = choices.slider_value(dimension, &app.document.view.domain);
    let (name, min, max) = (&dimension.name, dimension.first, dimension.last);
    let set = setting(app, {
        let (choices, name) = (choices.clone(), name.clone());
        move |settings, value| choices.set_slice(settings, &name, value)
    });
    html! {
        <span class="field domain-slice">
            <Select label={name.clone()} options={vec!["all".to_owned(), "one".to_owned()]} selected={usize::from(value.is_some())}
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
