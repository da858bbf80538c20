//! The list of dependences, which filters the arrows.

use yew::prelude::*;

use super::controls::{setting, switch};
use crate::explain::words::distinct;
use crate::views::domain::compute::{ListDependences, Listed};
use crate::views::domain::figure::ArrowKind;
use crate::web::app::{App, use_app};
use crate::web::asking::use_query;
use crate::web::canvas::Swatch;
use crate::web::controls::{Select, toggle_membership};

const MOST_ROWS: usize = 300;

#[function_component]
pub(super) fn DependenceList() -> Html {
    let app = use_app();
    let settings = &app.document.view.domain.arrows;
    let asked = use_query(ListDependences { kinds: settings.kinds.clone() });
    let lines: &[Listed] = asked.answer.as_deref().filter(|_| asked.failure().is_none()).map_or(&[], |lines| lines);

    let arrays = distinct(lines.iter().map(|listed| listed.array.clone()).chain(settings.array.clone()));
    let selected =
        arrays.iter().position(|name| Some(name) == settings.array.as_ref()).map_or(0, |position| position + 1);
    let options = [&["all".to_owned()], &arrays[..]].concat();
    let on_array = setting(&app, move |settings, chosen: usize| {
        settings.arrows.array = chosen.checked_sub(1).map(|position| arrays[position].clone());
        settings.arrows.matching = None;
    });
    let shown: Vec<&Listed> =
        lines.iter().filter(|listed| settings.array.as_ref().is_none_or(|name| *name == listed.array)).collect();
    let remark = match asked.failure() {
        Some(failure) => Some(failure.to_string()),
        None if asked.answer.is_none() => Some("Working…".to_owned()),
        None if settings.kinds.is_empty() => Some("Choose a kind to see its dependences.".to_owned()),
        None if shown.is_empty() => Some("No dependences of this kind.".to_owned()),
        None => {
            (shown.len() > MOST_ROWS).then(|| format!("{} more; choose an array to see them.", shown.len() - MOST_ROWS))
        }
    };
    html! {
        <section class="dependences" aria-label="Dependences">
            <div class="toolbar">
                <span class="segmented" role="group" aria-label="Kinds of dependence">
                    {for [ArrowKind::Flow, ArrowKind::Raw, ArrowKind::War, ArrowKind::Waw].map(|kind| kind_switch(&app, kind))}
                </span>
                <Select label="Array" {options} {selected} on_change={on_array} />
            </div>
            <div class="scroll">
                <>{for shown.iter().take(MOST_ROWS).map(|listed| row(&app, listed))}</>
                if let Some(remark) = remark { <p class="note">{remark}</p> }
            </div>
        </section>
    }
}

fn kind_switch(app: &App, kind: ArrowKind) -> Html {
    let pressed = app.document.view.domain.arrows.kinds.contains(&kind);
    let toggle = setting(app, move |settings, _| {
        toggle_membership(&mut settings.arrows.kinds, &kind);
        settings.arrows.kinds.sort();
    });
    switch(kind.name(), kind.meaning(), pressed, toggle)
}

fn row(app: &App, listed: &Listed) -> Html {
    let line = listed.line();
    let pressed = app.document.view.domain.arrows.matching.as_ref().is_some_and(|text| line.contains(text));
    let onclick = setting(app, move |settings, _| settings.arrows.matching = (!pressed).then(|| line.clone()));
    let end = |(name, series): &(String, u16)| html! { <><Swatch series={*series} />{" "}{name}</> };
    // Without a loop around both ends there is no distance.
    let has_distance = listed.distance != "()";
    html! {
        <button class="dependence" aria-pressed={pressed.to_string()} title="Draw only these arrows" {onclick}>
            <span class="dependence-kind">{listed.may.then_some("may ")}{listed.kind.name()}</span>
            <span>{&listed.array}</span>
            <span>{end(&listed.source)}{" → "}{end(&listed.sink)}</span>
            <span title="Distance">{has_distance.then_some(&listed.distance)}</span>
            <span class="dependence-direction" title="Direction">{has_distance.then_some(&listed.direction)}</span>
        </button>
    }
}
