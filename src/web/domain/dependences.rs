//! The list of dependences, which also filters the arrows.

use yew::prelude::*;

use super::controls::setting;
use crate::explain::domain::direction_vector;
use crate::explain::questions::{book_word, level};
use crate::scene::target::Target;
use crate::views::domain::compute::{ListDependences, ListedDependence, ListedStatement};
use crate::views::domain::list::{DependenceRows, Remark};
use crate::web::app::{App, use_app};
use crate::web::asking::use_query;
use crate::web::canvas::Swatch;
use crate::web::controls::Select;
use crate::web::dependences::{WhyButton, kind_switches};

const HEADS: [&str; 6] = ["Kind", "Statements", "References", "Distance", "Direction", "Level"];

#[function_component]
pub(super) fn DependenceList() -> Html {
    let app = use_app();
    let settings = &app.document.view.domain.arrows;
    let asked = use_query(ListDependences { kinds: settings.kinds.clone() });
    let list = asked.answer.as_deref().filter(|_| asked.failure().is_none());
    let DependenceRows { arrays, rows, remark } = DependenceRows::new(list.map_or(&[], |list| list), settings);
    let remark = match asked.failure() {
        Some(failure) => Some(failure.to_string()),
        None if list.is_none() => Some("Working…".to_owned()),
        None => remark.map(|remark| match remark {
            Remark::NoKindChosen => "Choose a kind to see its dependences.".to_owned(),
            Remark::NoDependences => "No dependences of this kind.".to_owned(),
            Remark::MoreRows(count) => format!("{count} more; choose an array to see them."),
        }),
    };
    // The first option stands for all arrays.
    let options = [&["all".to_owned()], &arrays[..]].concat();
    let selected =
        arrays.iter().position(|name| Some(name) == settings.array.as_ref()).map_or(0, |position| position + 1);
    let on_array = setting(&app, move |settings, chosen: usize| {
        settings.arrows.array = chosen.checked_sub(1).map(|position| arrays[position].clone());
        settings.arrows.matching = None;
    });
    html! {
        <section class="dependences" aria-label="Dependences">
            <div class="toolbar">
                {kind_switches(&settings.kinds, &setting(&app, |settings, kinds| settings.arrows.choose(kinds)))}
                <Select label="Array" {options} {selected} on_change={on_array} />
                <WhyButton />
            </div>
            <div class="scroll">
                if !rows.is_empty() {
                    <div class="dependence-heads">{for HEADS.map(|head| html! { <span>{head}</span> })}</div>
                }
                <>{for rows.iter().map(|listed| row(&app, listed))}</>
                if let Some(remark) = remark { <p class="note">{remark}</p> }
            </div>
        </section>
    }
}

fn row(app: &App, listed: &ListedDependence) -> Html {
    let line = listed.line();
    let pressed = app.document.view.domain.arrows.matching.as_ref().is_some_and(|text| line.contains(text));
    let accesses = Target::Accesses(listed.accesses.clone());
    let onclick = app.on(move |document, _| {
        document.view.domain.arrows.matching = (!pressed).then(|| line.clone());
        // While the explanation is open, it follows the row.
        if matches!(document.selection, Some(Target::Accesses(_))) {
            document.select(Some(accesses.clone()));
        }
    });
    let statement =
        |ListedStatement { name, series }: &ListedStatement| html! { <><Swatch series={*series} />{" "}{name}</> };
    // There is no distance if no loop lies around both ends.
    let distance = Some(&listed.distance).filter(|distance| !distance.is_empty());
    html! {
        <button class="dependence" aria-pressed={pressed.to_string()} title="Draw only these arrows" {onclick}>
            <span class="dependence-kind">{listed.may.then_some("may ")}{book_word(listed.kind)}</span>
            <span>{statement(&listed.source)}{" → "}{statement(&listed.sink)}</span>
            <span>{listed.references.join(" → ")}</span>
            <span>{distance.map(ToString::to_string)}</span>
            <span class="dependence-direction">{distance.map(direction_vector)}</span>
            <span>{level(&listed.distance)}</span>
        </button>
    }
}
