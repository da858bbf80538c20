//! The outline as a tree that folds.

use std::rc::Rc;

use yew::prelude::*;

use super::counts::Uncounted;
use super::row::{Neighbours, OutlineRow};
use crate::analysis::schedule::moves::Suggest;
use crate::analysis::schedule::verdicts::LoopVerdict;
use crate::views::schedule::figure::{Look, Row};
use crate::web::app::use_app;
use crate::web::playback::use_running;

/// More rows than this would slow down every change of the page.
const ROWS_AT_ONCE: usize = 400;

#[derive(PartialEq, Properties)]
pub(super) struct TreeProps {
    pub outline: Uncounted,
    pub verdicts: Rc<Vec<LoopVerdict>>,
    pub on_suggest: Callback<Suggest>,
}

#[function_component]
pub(super) fn OutlineTree(props: &TreeProps) -> Html {
    let (app, running) = (use_app(), use_running());
    let (cursor, limit) = (use_state_eq(|| 0), use_state_eq(|| ROWS_AT_ONCE));
    let on_focus = use_callback(cursor.setter(), |position, cursor| cursor.set(position));
    let all = &props.outline.0.rows;
    let mut rows = props.outline.0.unfolded(&app.document.view.schedule.folded);
    let hidden = rows.len().saturating_sub(*limit);
    rows.truncate(*limit);
    let items = rows.iter().enumerate().map(|(position, &(index, is_open))| {
        let row = &all[index];
        let around = Neighbours {
            position,
            last: rows.len() - 1,
            parent: rows[..position].iter().rposition(|&(outer, _)| all[outer].depth < row.depth),
        };
        let verdict = props.verdicts.iter().find(|verdict| verdict.target == row.target);
        let badges = verdict.into_iter().flat_map(LoopVerdict::badges).cloned().collect();
        html! {
            <OutlineRow key={position} row={Row { badges, count: String::new(), ..row.clone() }}
                counted={(!row.count.is_empty()).then_some(index)} {is_open} {around}
                is_running={matches!(row.look, Look::Statement(_)) && running.contains(&row.label)}
                has_cursor={position == around.last.min(*cursor)} on_focus={&on_focus} on_suggest={&props.on_suggest} />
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
