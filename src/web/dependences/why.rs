//! Whether two accesses depend on each other: their system of constraints, and a solution or the reason that there is none.

use yew::prelude::*;

use crate::analysis::questions::{Inquiry, Outcome};
use crate::explain;
use crate::scene::target::Target;
use crate::views::dependences::queries::{Accesses, Why, first_question};
use crate::web::app::use_app;
use crate::web::asking::{use_query, use_query_if};
use crate::web::controls::{Icon, Select};

#[function_component]
pub(crate) fn WhyButton() -> Html {
    let app = use_app();
    let accesses = use_query(Accesses).answer.unwrap_or_default();
    let (is_open, disabled) = (matches!(app.document.selection, Some(Target::Accesses(_))), accesses.is_empty());
    let onclick = app
        .on(move |document, _| document.select(first_question(&accesses).filter(|_| !is_open).map(Target::Accesses)));
    html! {
        <button title="Ask whether two references depend on each other" aria-pressed={is_open.to_string()} {disabled} {onclick}>
            {"Why?"}
        </button>
    }
}

/// Shows nothing unless two accesses are selected.
#[function_component]
pub(crate) fn WhyCard() -> Html {
    let app = use_app();
    let names = if let Some(Target::Accesses(names)) = &app.document.selection { Some(names.clone()) } else { None };
    let (accesses, asked) =
        (use_query_if(names.as_ref().map(|_| Accesses)).answer, use_query_if(names.clone().map(Why)));
    let (Some(names), Some(accesses)) = (names, accesses) else { return Html::default() };
    let picker = |end: usize| {
        let options = Vec::from_iter(accesses.iter().map(explain::questions::access));
        let selected = accesses.iter().position(|access| access.name == names[end]).unwrap_or(0);
        let (names, accesses) = (names.clone(), accesses.clone());
        let on_change = app.on(move |document, chosen: usize| {
            let mut names = names.clone();
            names[end] = accesses[chosen].name.clone();
            document.select(Some(Target::Accesses(names)));
        });
        html! { <Select label={["First reference", "Second reference"][end]} hide_label=true {options} {selected} {on_change} /> }
    };
    html! {
        <section class="inquiry" aria-label="Why">
            <div class="toolbar">
                {picker(0)}{picker(1)}
                {Icon::CLOSE.button("Close", app.on(|document, _| document.select(None)))}
            </div>
            <div class="scroll" role="status" tabindex="0">
                {asked.fresh().map(|inquiry| answer(inquiry))}
                {asked.failure().map(|failure| html! { <p>{explain::failure::sentence(failure)}</p> })}
            </div>
        </section>
    }
}

fn answer(Inquiry { equations, bounds, is_incomplete, outcome }: &Inquiry) -> Html {
    let (heading, sentences) = explain::questions::outcome(outcome);
    let part = |label: &'static str, lines: &[String]| {
        html! { if !lines.is_empty() { <dt>{label}</dt><dd>{for lines.iter().map(|line| html! { <div>{line}</div> })}</dd> } }
    };
    let badge = html! { <span class={classes!("badge", if matches!(outcome, Outcome::Solutions(_)) { "warn" } else { "good" })}>{heading}</span> };
    html! {
        <>
            if !equations.is_empty() || !bounds.is_empty() { <dl>{part("same element", equations)}{part("bounds", bounds)}</dl> }
            if *is_incomplete { <p>{"A subscript that is not affine gives no equation: it may have any value."}</p> }
            {for sentences.iter().enumerate().map(|(position, sentence)| html! {
                <p>if position == 0 { {badge.clone()}{" "} }{sentence}</p>
            })}
        </>
    }
}
