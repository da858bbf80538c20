//! A slider and a number box for each parameter.

use yew::prelude::*;

use crate::analysis::parameters::Parameter;
use crate::views::source::overview::{SizeChangesDependences, Sliders};
use crate::web::app::use_app;
use crate::web::asking::{use_query, use_query_if};
use crate::web::controls::Slider;

#[function_component]
pub(super) fn Parameters() -> Html {
    let app = use_app();
    let sliders = use_query(Sliders).answer;
    let is_scaled =
        sliders.iter().flat_map(|all| all.iter()).any(|it| it.written.is_some_and(|written| written != it.value));
    let misleads = use_query_if(is_scaled.then_some(SizeChangesDependences)).answer.is_some_and(|changes| *changes);
    let Some(sliders) = sliders else { return Html::default() };
    let slider = |range: &Parameter| {
        // The document has the value that the user chose last, which the worker may not have seen yet.
        let value = app.document.parameters.get(&range.name).copied().unwrap_or(range.value);
        html! { <ParameterSlider parameter={Parameter { value, ..range.clone() }} /> }
    };
    html! {
        <div class="toolbar parameters" role="group" aria-label="Parameters">
            <>{for sliders.iter().map(slider)}</>
            if misleads { <p class="caveat" role="status">{"At this size the pictures have other dependences than the program."}</p> }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct SliderProps {
    parameter: Parameter,
}

#[function_component]
fn ParameterSlider(SliderProps { parameter }: &SliderProps) -> Html {
    let Parameter { name, value, least, most, step, written } = parameter.clone();
    let label =
        if written.is_some_and(|written| written.to_string() == name) { format!("{name} as") } else { name.clone() };
    let on_change = use_app().on(move |document, value| {
        document.parameters.insert(name.clone(), value);
    });
    html! { <Slider {label} {value} min={least} max={most} {step} {on_change} /> }
}
