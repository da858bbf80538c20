//! The Optimise button and its options.

use yew::prelude::*;

use super::job::use_job;
use crate::document::Document;
use crate::explain;
use crate::scop::scheduler::Fusion;
use crate::scop::steps::{self, optimise::Optimised};
use crate::views::schedule::optimiser::Optimise;
use crate::web::app::App;
use crate::web::controls::{Icon, Menu, Select, Toggle};

const FUSIONS: [(Fusion, &str); 3] =
    [(Fusion::Smart, "where it pays"), (Fusion::Max, "wherever possible"), (Fusion::None, "never")];

/// Returns the controls, and the status line.
#[hook]
pub(super) fn use_optimiser(app: &App) -> (Html, Html) {
    let (start, status) = use_job::<Optimise>(app, finish);
    let strategy = app.document.view.schedule.strategy;
    let on_reassociate =
        app.on(|document, is_allowed| document.steps = steps::with_reassociation(&document.steps, is_allowed));
    let controls = html! {
        <>
            <button title="Find a fast schedule, and write it as steps" onclick={start.reform(move |_| Optimise(strategy))}>{"Optimise"}</button>
            <Menu label="How to optimise" icon={Icon::MORE}>
                <Select label="Fuse loops" options={Vec::from_iter(FUSIONS.map(|(_, label)| label.to_owned()))}
                    selected={FUSIONS.iter().position(|(fusion, _)| *fusion == strategy.fusion).unwrap_or(0)}
                    on_change={app.on(|document, chosen: usize| document.view.schedule.strategy.fusion = FUSIONS[chosen].0)} />
                <Toggle label="Diamond tiles" checked={strategy.diamonds}
                    on_change={app.on(|document, wanted| document.view.schedule.strategy.diamonds = wanted)} />
                <Toggle label="Reorder reductions" checked={steps::reassociates(&app.document.steps)} on_change={on_reassociate} />
                <hr />
                <button onclick={app.on(open_reasoning)}>{"Show the reasoning"}</button>
            </Menu>
        </>
    };
    (controls, status)
}

fn open_reasoning(document: &mut Document, _: MouseEvent) {
    document.view.page.reasoning = Some(0);
    // The side panel has room for only one of them.
    document.view.page.shows_script = Some(false);
}

/// Optimising starts from the program as written, so its steps take the place of the old ones.
fn finish(app: &App, optimised: &Optimised) -> Html {
    let old = app.store.document().steps.clone();
    let new = steps::extended(&steps::with_reassociation("", steps::reassociates(&old)), &optimised.steps);
    let has_replaced = old != new && !steps::with_reassociation(&old, false).trim().is_empty();
    app.adjust(|document| document.steps = new.clone());
    html! {
        <>
            {explain::optimiser::summary(optimised)}
            if has_replaced { {" Undo brings back the earlier steps."} }
            {" "}<button onclick={app.on(open_reasoning)}>{"Why?"}</button>
        </>
    }
}
