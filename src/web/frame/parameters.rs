//! A slider and a number box for each parameter.

use yew::prelude::*;

use crate::analysis::parameters::Parameter;
use crate::views::source::overview::Sliders;
use crate::web::app::use_app;
use crate::web::asking::use_query;
use crate::web::controls::Slider;

#[function_component]
pub(super) fn Parameters() -> Html {
    let app = use_app();
    let Some(sliders) = use_query(Sliders).answer else { return Html::default() };
    let slider = |range: &Parameter| {
        // The document has the value that the user chose last, which the worker may not have seen yet.
        let value = app.document.parameters.get(&range.name).copied().unwrap_or(range.value);
        html! { <ParameterSlider parameter={Parameter { value, ..range.clone() }} /> }
    };
    html! { <div class="toolbar parameters" role="group" aria-label="Parameters">{for sliders.iter().map(slider)}</div> }
}

#[derive(PartialEq, Properties)]
struct SliderProps {
    parameter: Parameter,
}

#[function_component]
fn ParameterSlider(SliderProps { parameter }: &SliderProps) -> Html {
    let Parameter { name, value, least, most, step } = parameter.clone();
    let label = name.clone();
    let on_change = use_app().on(move |document, value| {
        document.parameters.insert(name.clone(), value);
    });
    html! { <Slider {label} {value} min={least} max={most} {step} {on_change} /> }
}
