//! A slider and a number box for each parameter.

use yew::prelude::*;

use crate::query::overview::Sliders;
use crate::query::parameters::Parameter;
use crate::web::app::use_app;
use crate::web::asking::use_query;
use crate::web::controls::Slider;

#[function_component]
pub(super) fn Parameters() -> Html {
    let app = use_app();
    let Some(sliders) = use_query(Sliders).answer else { return Html::default() };
    let slider = |range: &Parameter| {
        let name = range.name.clone();
        // The document's value is ahead of the worker's.
        let value = app.document.parameters.get(&name).copied().unwrap_or(range.value);
        let on_change = app.on(move |document, value| {
            document.parameters.insert(name.clone(), value);
        });
        html! { <Slider label={range.name.clone()} {value} min={range.least} max={range.most} step={range.step} {on_change} /> }
    };
    html! { <div class="toolbar parameters" role="group" aria-label="Parameters">{for sliders.iter().map(slider)}</div> }
}
