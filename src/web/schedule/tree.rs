//! The outline as a tree that folds.

use yew::prelude::*;

use super::dragging::{Handlers, use_dragging};
use super::row::{Neighbours, OutlineRow};
use crate::analysis::parallelism::LoopVerdict;
use crate::scene::target::Target;
use crate::views::schedule::figure::{Look, Outline, Row};
use crate::views::schedule::folding::{VisibleRow, visible_rows};
use crate::views::schedule::queries::Suggest;
use crate::views::schedule::totals::{Total, Totals};
use crate::web::app::use_app;
use crate::web::asking::use_query;
use crate::web::draft::DraftStatus;
use crate::web::playback::use_running;
use crate::web::scroll::scroll_to;
use crate::web::shared::Shared;

/// More rows than this would slow down every change of the page.
const ROWS_AT_ONCE: usize = 400;

#[derive(PartialEq, Properties)]
pub(super) struct TreeProps {
    pub outline: Shared<Outline>,
    pub verdicts: Shared<Vec<LoopVerdict>>,
    pub on_suggest: Callback<Suggest>,
}

#[function_component]
pub(super) fn OutlineTree(props: &TreeProps) -> Html {
    let (app, running) = (use_app(), use_running());
    let (cursor, limit) = (use_state_eq(|| 0), use_state_eq(|| ROWS_AT_ONCE));
    let on_focus = use_callback(cursor.setter(), |position, cursor| cursor.set(position));
    let mut rows = visible_rows(&props.outline.0.rows, &app.document.view.schedule.folded);
    let all = &props.outline.0.rows;
    let is_running = |row: &Row| matches!(row.look, Look::Statement { id, .. } if running.contains(&id));
    let selection = app.document.selection.as_ref();
    // A folded row stands for all the rows in it.
    let holds = |visible: &VisibleRow, test: &dyn Fn(&Row) -> bool| visible.with_folded(all).iter().any(test);
    let running_row = rows.iter().position(|row| holds(row, &is_running));
    let selected_row = rows.iter().position(|row| holds(row, &|row| row.is_selected(selection)));
    let scroller = use_node_ref();
    use_row_in_view(&scroller, selected_row);
    use_row_in_view(&scroller, running_row);
    let shown = (*limit).max(running_row.max(selected_row).map_or(0, |row| (row + 1).next_multiple_of(ROWS_AT_ONCE)));
    let hidden = rows.len().saturating_sub(shown);
    rows.truncate(shown);
    let tree = use_node_ref();
    let Handlers { pointer, key } = use_dragging(&app, &tree, rows.iter().map(|visible| visible.row.part()).collect());
    let items = rows.iter().enumerate().map(|(position, visible @ &VisibleRow { row, fold, parent, .. })| {
        let around = Neighbours { position, last: rows.len() - 1, parent };
        html! {
            <OutlineRow key={position} row={row.clone().with_badges(&props.verdicts.0)} {fold} {around}
                is_selected={row.is_selected(selection) || matches!(row.target, Target::Run { .. }) && selected_row == Some(position)}
                is_running={holds(visible, &is_running)}
                is_editable={app.can_transform()} has_cursor={position == around.last.min(*cursor)}
                on_focus={&on_focus} on_suggest={&props.on_suggest} />
        }
    });
    html! {
        <div class="fill scroll" ref={scroller}>
            <div class={classes!("outline", app.can_transform().then_some("draggable"))} role="tree" aria-label="Schedule tree" ref={tree}
                onpointerdown={&pointer} onpointermove={&pointer} onpointerup={&pointer} onpointercancel={&pointer} onkeydown={key}>
                {for items}
            </div>
            <DraftStatus />
            <TotalLines />
            if hidden > 0 {
                <p class="note">
                    <button onclick={move |_| limit.set(shown + ROWS_AT_ONCE)}>{format!("{hidden} more rows")}</button>
                </p>
            }
        </div>
    }
}

#[function_component]
fn TotalLines() -> Html {
    let asked = use_query(Totals);
    let totals = asked.answer.as_ref().filter(|totals| !totals.is_empty() && asked.failure().is_none());
    let line = |Total { label, formula }: &Total| html! { <div><dt>{label}</dt><dd>{formula}</dd></div> };
    html! { if let Some(totals) = totals { <dl class="totals">{for totals.iter().map(line)}</dl> } }
}

/// Scrolls to the row at `position` whenever that changes.
#[hook]
fn use_row_in_view(scroller: &NodeRef, position: Option<usize>) {
    let scroller = scroller.clone();
    use_effect_with(position, move |position| {
        _ = position.and_then(|position| scroll_to(&scroller, &format!(".outline > :nth-child({})", position + 1)));
    });
}
