//! The bar that says what a lens shows, and steps through the rounds of the solver or the placement of φ-functions.

use yew::prelude::*;

use crate::cfg::ssa::SsaForm;
use crate::document::Document;
use crate::views::cfg::compute::CfgDrawing;
use crate::views::cfg::settings::Lens;
use crate::web::app::App;
use crate::web::controls::{Icon, Toggle};

/// The result lies both before the first round and after the last, so that either key starts to step.
pub(super) fn step(document: &mut Document, rounds: usize, is_later: bool) {
    let cfg = &mut document.view.cfg;
    // The last step towards SSA form is the renaming, which is the result.
    let last = rounds - usize::from(cfg.lens == Lens::Ssa);
    cfg.round = match (cfg.round, is_later) {
        (None, _) => Some(if is_later { 0 } else { last }),
        (Some(round), true) => Some(round + 1).filter(|&next| next <= last),
        (Some(round), false) => round.min(last).checked_sub(1),
    };
}

pub(super) fn lens_bar(app: &App, CfgDrawing { figure, obstacle, timeline, .. }: &CfgDrawing) -> Html {
    let (settings, caption) = (&app.document.view.cfg, &figure.caption);
    if let Some(obstacle) = obstacle {
        return html! { <p class="note cfg-obstacle" role="status">{obstacle.to_string()}</p> };
    }
    let changes = caption.changes.as_ref().filter(|_| timeline.is_none());
    let sentence = changes.unwrap_or(&caption.sentence);
    if sentence.is_empty() {
        return Html::default();
    }
    let stepper = caption.rounds.map(|rounds| {
        let (is_ssa, on_step) = (settings.lens == Lens::Ssa, app.on(move |document, is_later| step(document, rounds, is_later)));
        let place = match settings.round.map(|round| round.min(rounds)) {
            None => "Result".into(),
            Some(0) => "Start".into(),
            Some(round) if is_ssa => format!("φ {round} of {}", rounds - 1),
            Some(round) => format!("Round {round} of {rounds}"),
        };
        html! {
            <>
                <span class="cfg-buttons">
                    {Icon::BACK.stepper("Back (,)", true, on_step.reform(|_| false))}
                    {Icon::FORWARD.stepper("Forward (.)", true, on_step.reform(|_| true))}
                </span>
                <b class="cfg-round">{place}</b>
                if is_ssa {
                    <Toggle label="Pruned" checked={settings.form == SsaForm::Pruned}
                        on_change={app.on(|document, on| document.view.cfg.form = if on { SsaForm::Pruned } else { SsaForm::Minimal })} />
                } else {
                    <Toggle label="Table" checked={settings.shows_table} on_change={app.on(|document, on| document.view.cfg.shows_table = on)} />
                }
            </>
        }
    });
    html! {
        <div class="toolbar cfg-stepper" role="group" aria-label={caption.title.clone()}>
            {stepper}<span class="cfg-sentence" role="status">{sentence}</span>
        </div>
    }
}
