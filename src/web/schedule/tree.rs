//! The outline as a tree that folds.

use yew::prelude::*;

use super::row::{Neighbours, OutlineRow};
use crate::analysis::parallelism::LoopVerdict;
use crate::views::schedule::figure::{Look, Outline};
use crate::views::schedule::folding::{VisibleRow, visible_rows};
use crate::views::schedule::queries::Suggest;
use crate::web::app::use_app;
use crate::web::playback::use_running;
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
    let hidden = rows.len().saturating_sub(*limit);
    rows.truncate(*limit);
    let items = rows.iter().enumerate().map(|(position, &VisibleRow { row, fold, parent })| {
        let around = Neighbours { position, last: rows.len() - 1, parent };
        html! {
            <OutlineRow key={position} row={row.clone().with_badges(&props.verdicts.0)} {fold} {around}
                is_selected={row.is_selected(app.document.selection.as_ref())}
                is_running={matches!(row.look, Look::Statement { id, .. } if running.contains(&id))}
                is_editable={app.settings.editable} has_cursor={position == around.last.min(*cursor)}
                on_focus={&on_focus} on_suggest={&props.on_suggest} />
        }
    });
    html! {
        <div class="fill scroll">
            <div class="outline" role="tree" aria-label="Schedule tree">{for items}</div>
            if hidden > 0 {
                <p class="note">
                    <button onclick={move |_| limit.set(*limit + ROWS_AT_ONCE)}>{format!("{hidden} more rows")}</button>
                </p>
            }
        </div>
    }
}
