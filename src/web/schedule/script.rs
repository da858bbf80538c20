//! The script, a pasted schedule, and whether they are legal.

use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::*;

use crate::analysis::legality::{LegalityVerdict, StepVerdict};
use crate::document::Document;
use crate::document::history::Change;
use crate::explain;
use crate::session::{Failure, Origin};
use crate::views::schedule::compute::ScheduleOutline;
use crate::views::schedule::queries::CheckScript;
use crate::web::app::{App, use_app};
use crate::web::asking::use_query_if;
use crate::web::controls::{Icon, with_code};
use crate::web::patience::try_longer;
use crate::web::terms::{badge_class, badge_with_reason, why_no_verdict};

const PASTE: Icon = Icon("M5.5 3H3v11h10V3h-2.5M5.5 2h5v2.5h-5zM5.5 8h5M5.5 11h3");

#[function_component]
pub(super) fn Script() -> Html {
    let app = use_app();
    let Document { steps, schedule, .. } = &*app.document;
    let asked = use_query_if((!steps.trim().is_empty() || !schedule.trim().is_empty()).then_some(CheckScript));
    // During an exercise there are no verdicts, but a step that does not apply must still be reported.
    let outline =
        use_query_if(app.conceals().then(|| ScheduleOutline::new(&app.document.view.schedule, &app.document.focus())));
    let wants_schedule = use_state_eq(|| false);
    let shows_schedule = *wants_schedule || !schedule.is_empty();
    let verdicts = asked.answer.as_ref().filter(|_| asked.failure().is_none());
    // A line with several steps shows the verdict after the last of them.
    let lines = verdicts.iter().flat_map(|verdicts| verdicts.steps.chunk_by(|a, b| a.line == b.line));
    let marks = lines.filter_map(<[_]>::last).map(|StepVerdict { line, verdict, .. }| {
        let (badge, headline) = (explain::legality::badge(verdict), explain::legality::headline(verdict));
        let style = format!("--line-number:{line}");
        html! { <span class={badge_class(&badge)} {style} title={badge.reason.clone()}>{headline}</span> }
    });
    let (rows, scroller) = (steps.split('\n').count().max(2), use_node_ref());
    // A step from a menu lands at the end, which may be out of view. Typing scrolls by itself.
    use_effect_with(rows, {
        let scroller = scroller.clone();
        move |_| {
            let idle = scroller.cast::<Element>().filter(|scroller| scroller.matches(":focus-within") != Ok(true));
            idle.iter().for_each(|scroller| scroller.set_scroll_top(scroller.scroll_height()));
        }
    });
    html! {
        <section class={classes!("script", asked.is_pending().then_some("waiting"))} aria-label="Steps">
            <div class="scroll" ref={scroller}>
                if shows_schedule {
                    {field(&app, "Pasted schedule", "An isl schedule tree, or a map such as\n{ S[i, j] -> [j, i] }", schedule, 3,
                        Origin::Schedule)}
                }
                <div class="lines">
                    {field(&app, "Script", "One step a line, such as: skew j i\nor pick one from a loop's ⋯ menu", steps, rows,
                        Origin::Steps)}
                    // The marks have a list of their own. yew matches siblings from the end, so a change in their
                    // number would otherwise replace the field that has the cursor.
                    <>{for marks}</>
                </div>
            </div>
            <div class="foot">
                <div class="why" role="status">
                    {verdicts.map(|verdicts| badge_with_reason(&explain::legality::badge(&verdicts.verdict)))}
                    {try_longer(verdicts.is_some_and(|it| it.verdict == LegalityVerdict::Unknown(Failure::Unknown)))}
                    {asked.failure().or(outline.failure()).map(|failure| fault(failure, &app.document))}
                </div>
                if app.can_transform() {
                    {app.history_buttons()}
                    if schedule.is_empty() {
                        {PASTE.button("Paste a whole schedule", (move |_| wants_schedule.set(!shows_schedule)).into())}
                    }
                }
            </div>
        </section>
    }
}

fn field(app: &App, label: &'static str, placeholder: &'static str, value: &str, rows: usize, origin: Origin) -> Html {
    let store = app.store.clone();
    let onblur = move |_| store.end_typing();
    let store = app.store.clone();
    let oninput = move |event: InputEvent| {
        store.change(Change::Keystroke(origin), |document| {
            let text = if origin == Origin::Steps { &mut document.steps } else { &mut document.schedule };
            *text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
        });
    };
    html! {
        <textarea aria-label={label} {placeholder} value={value.to_owned()} rows={rows.to_string()} {oninput} {onblur}
            readonly={!app.can_transform()} wrap="off" spellcheck="false" autocapitalize="off" />
    }
}

fn fault(failure: &Failure, document: &Document) -> Html {
    let Some((origin, diagnostic)) = explain::failure::located(failure) else { return why_no_verdict(failure) };
    let name = match origin {
        Origin::Steps => "Line",
        Origin::Schedule => "Pasted schedule, line",
        Origin::Text | Origin::Rewrite => return Html::default(),
    };
    let (line, column) = diagnostic.span.line_and_column(document.text_of(origin));
    html! { <p class="fault">{format!("{name} {line}, column {column}: ")}{with_code(&diagnostic.message)}</p> }
}
