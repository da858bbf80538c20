//! The dependence graph with its filters.

use yew::prelude::*;

use super::why::{WhyButton, WhyCard};
use crate::analysis::relations::RelationKind;
use crate::explain::captions;
use crate::explain::domain::arrow_meaning;
use crate::explain::questions::book_word;
use crate::scop::deps::DependenceKind;
use crate::views::ViewName;
use crate::views::dependences::compute::StatementGraph;
use crate::views::dependences::settings::Level;
use crate::web::app::use_app;
use crate::web::asking::use_query;
use crate::web::canvas::{Canvas, Picture};
use crate::web::controls::{Select, chip, toggle_membership};
use crate::web::terms::caption;

/// Returns a switch for each kind of dependence. `on_change` gets the kinds that are then chosen.
pub(crate) fn kind_switches(chosen: &[DependenceKind], on_change: &Callback<Vec<DependenceKind>>) -> Html {
    let switch = |kind: DependenceKind| {
        let mut kinds = chosen.to_vec();
        toggle_membership(&mut kinds, &kind);
        kinds.sort();
        let meaning = arrow_meaning(RelationKind::Dependence(kind));
        let title =
            if kind == DependenceKind::Flow { meaning.to_owned() } else { format!("{meaning} ({})", kind.name()) };
        let (pressed, onclick) = (chosen.contains(&kind).to_string(), on_change.reform(move |_| kinds.clone()));
        html! { <button {title} aria-pressed={pressed} {onclick}>{book_word(kind)}</button> }
    };
    let kinds = [DependenceKind::Flow, DependenceKind::Raw, DependenceKind::War, DependenceKind::Waw];
    html! { <span class="segmented" role="group" aria-label="Kinds of dependence">{for kinds.map(switch)}</span> }
}

#[function_component]
pub(crate) fn DependencePanel() -> Html {
    let app = use_app();
    let settings = &app.document.view.dependences;
    let asked = use_query(StatementGraph(settings.clone()));
    let toolbar = asked.answer.as_ref().map(|graph| {
        let levels = Level::choices(graph.nodes.iter().map(|node| node.depth).max().unwrap_or(0));
        let options = Vec::from_iter(levels.iter().map(|level| level.label()));
        let selected = levels.iter().position(|level| *level == settings.level).unwrap_or(0);
        let on_change = app.on(move |document, chosen: usize| document.view.dependences.level = levels[chosen]);
        let on_kinds = app.on(|document, kinds| document.view.dependences.kinds = Some(kinds));
        html! {
            <div class="toolbar graph-toolbar">
                {kind_switches(settings.kinds.as_ref().unwrap_or(&graph.kinds), &on_kinds)}
                <Select label="Level" {options} {selected} {on_change} />
                <WhyButton />
            </div>
        }
    });
    let clear_level = app.on(|document, _| document.view.dependences.level = Level::All);
    let (selected, on_select) = (app.document.selection.clone(), app.on(|document, target| document.select(target)));
    html! {
        <>
            {toolbar}
            if settings.level != Level::All {
                <div class="chips">{chip(&format!("Only level {}", settings.level.label()), clear_level)}</div>
            }
            {asked.show(|graph| html! {
                <><div class="fill">
                    <Canvas view={ViewName::Dependences} figure={Picture::new(graph.clone())} {selected} {on_select} />
                </div>
                {caption(captions::dependence_graph(&Vec::from_iter(graph.nodes.iter().map(|node| node.name.as_str())), !graph.edges.is_empty()))}</>
            })}
            <WhyCard />
        </>
    }
}
