//! The cache panel: the settings of the cache, and the chart of its misses.

use itertools::Itertools;
use yew::prelude::*;

use super::app::{App, use_app};
use super::asking::use_query_even_in_exercise;
use super::canvas::{Canvas, Picture};
use super::controls::Select;
use super::terms::caption;
use crate::analysis::cache::CacheSettings;
use crate::explain::captions;
use crate::explain::memory::bytes;
use crate::explain::words;
use crate::views::ViewName;
use crate::views::cache::compute::{CacheMisses, Simulated};
use crate::views::memory::figure::Shading;

#[function_component]
pub(crate) fn CachePanel() -> Html {
    let (app, agreed_steps) = (use_app(), use_state_eq(|| 0));
    // During an exercise this panel is shown only as a counterexample.
    let asked = use_query_even_in_exercise(Some(CacheMisses {
        settings: app.document.view.cache,
        agreed_steps: *agreed_steps,
    }));
    let watch = app.on(|document, _| {
        let view = &mut document.view;
        (view.tab, view.memory.shading) = (Some(ViewName::Memory), Shading::Cache);
        (view.playback.step, view.playback.parallel) = (view.playback.step.or(Some(0)), false);
    });
    let content = asked.show(|simulated| match &**simulated {
        Simulated::Chart(chart) => html! {
            <>
                <div class="fill"><Canvas view={ViewName::Cache} figure={Picture::new(chart.clone())} /></div>
                {caption(captions::cache(&chart.arrays.iter().map(|it| it.name.as_str()).collect_vec(), chart.arrays.iter().any(|it| it.after.is_some())))}
            </>
        },
        &Simulated::Long(steps) => html! {
            <div class="cache-long">
                <p class="note">{format!("The run has {}, so simulating it takes a while.", words::instances(steps as f64))}</p>
                <button class="primary" disabled={asked.is_pending()} onclick={move |_| agreed_steps.set(steps)}>{"Simulate"}</button>
            </div>
        },
    });
    html! {
        <>
            if !app.conceals() { <div class="toolbar cache-toolbar">
                {setting(&app, "Capacity", "auto", 6..=25, bytes, |cache| &mut cache.capacity)}
                {setting(&app, "Line", "auto", 2..=8, bytes, |cache| &mut cache.line)}
                {setting(&app, "Ways", "all", 0..=5, |ways| ways.to_string(), |cache| &mut cache.ways)}
                <button title="Mark hits and misses in the memory view during playback" onclick={watch}>{"Watch"}</button>
            </div> }
            {content}
        </>
    }
}

/// A choice between no value, called `unset`, and the powers of two with these `exponents`.
fn setting(
    app: &App,
    label: &'static str,
    unset: &str,
    exponents: std::ops::RangeInclusive<u32>,
    name: fn(u64) -> String,
    field: fn(&mut CacheSettings) -> &mut Option<u32>,
) -> Html {
    let mut settings = app.document.view.cache;
    let current = *field(&mut settings);
    let values =
        [None].into_iter().chain(exponents.map(|exponent| Some(1 << exponent))).chain([current]).unique().collect_vec();
    let options = Vec::from_iter(values.iter().map(|value| value.map_or(unset.into(), |value| name(value.into()))));
    let selected = values.iter().position(|value| *value == current).unwrap_or(0);
    let on_change = app.on(move |document, choice: usize| *field(&mut document.view.cache) = values[choice]);
    html! { <Select {label} {options} {selected} {on_change} /> }
}
