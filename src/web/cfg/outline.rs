//! The loop forest and the dominator tree, beside the graph.

use web_sys::Element;
use yew::prelude::*;

use super::card::link;
use super::{Shared, fold_button};
use crate::cfg::BlockId;
use crate::views::cfg::compute::{Outline, OutlineKind, OutlineRow};
use crate::views::cfg::figure::CfgFigure;
use crate::web::app::use_app;
use crate::web::asking::use_query;

/// A long outline is shown a page at a time, starting with the page of the selected block.
const PAGE: usize = 150;

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub figure: Shared<CfgFigure>,
    pub selected: Option<BlockId>,
    pub on_visit: Callback<BlockId>,
}

#[function_component]
pub(super) fn Outlines(Props { figure, selected, on_visit }: &Props) -> Html {
    let kind = use_state_eq(|| OutlineKind::Loops);
    let tab = |name: &'static str, own: OutlineKind| {
        let kind = kind.clone();
        html! { <button aria-pressed={(*kind == own).to_string()} onclick={move |_| kind.set(own)}>{name}</button> }
    };
    html! {
        <section class="cfg-outlines" aria-label="Outlines">
            <div class="segmented">{tab("Loops", OutlineKind::Loops)}{tab("Dominator tree", OutlineKind::Dominators)}</div>
            <Tree key={format!("{} {}", *kind as u8, figure.0.procedure)} figure={figure.clone()} kind={*kind} selected={*selected} {on_visit} />
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct TreeProps {
    figure: Shared<CfgFigure>,
    kind: OutlineKind,
    selected: Option<BlockId>,
    on_visit: Callback<BlockId>,
}

#[function_component]
fn Tree(TreeProps { figure, kind, selected, on_visit }: &TreeProps) -> Html {
    let (app, list) = (use_app(), use_node_ref());
    let (closed, page) = (use_state(Vec::<BlockId>::new), use_state_eq(|| 0));
    let answer = use_query(Outline { procedure: figure.0.procedure.clone(), kind: *kind }).answer;
    let rows = open_rows(answer.as_deref().map_or(&[], Vec::as_slice), &closed);
    let position = rows.iter().position(|(row, _)| Some(row.mention.block) == *selected);
    use_effect_with(position, {
        let page = page.setter();
        move |position| position.iter().for_each(|position| page.set(position / PAGE))
    });
    use_effect_with((position, *page), {
        let list = list.clone();
        move |_| _ = scroll_to_current(&list)
    });

    let first = (*page).min(rows.len().saturating_sub(1) / PAGE) * PAGE;
    let shown = &rows[first..rows.len().min(first + PAGE)];
    let shallowest = shown.iter().map(|(row, _)| row.depth).min().unwrap_or(0);
    let item = |&(row, has_children): &(&OutlineRow, bool)| {
        let block = row.mention.block;
        let header = figure.0.blocks.get(block).filter(|_| *kind == OutlineKind::Loops);
        html! {
            <li aria-level={(row.depth + 1).to_string()} style={format!("--depth:{}", row.depth - shallowest)}>
                if has_children { {opener(row, &closed)} } else { <span class="cfg-opener" /> }
                {link(&row.mention, on_visit, Some(block) == *selected)}
                {for header.map(|(id, _)| fold_button(&app, id))}
            </li>
        }
    };
    let turn = |name: &'static str, to: usize| {
        let page = page.setter();
        html! { <li><button class="cfg-link" onclick={move |_| page.set(to)}>{name}</button></li> }
    };
    html! {
        <ul ref={list}>
            if first > 0 { {turn("Earlier blocks", first / PAGE - 1)} }
            <>{for shown.iter().map(item)}</>
            if first + PAGE < rows.len() { {turn("Later blocks", first / PAGE + 1)} }
            if answer.is_some() && rows.is_empty() { <li>{"No loops"}</li> }
        </ul>
    }
}

/// The rows that no closed row hides, each with whether it has children.
fn open_rows<'a>(rows: &'a [OutlineRow], closed: &[BlockId]) -> Vec<(&'a OutlineRow, bool)> {
    let mut open = Vec::new();
    let mut hidden_below = usize::MAX;
    for (position, row) in rows.iter().enumerate() {
        if row.depth <= hidden_below {
            hidden_below = if closed.contains(&row.mention.block) { row.depth } else { usize::MAX };
            open.push((row, rows.get(position + 1).is_some_and(|next| next.depth > row.depth)));
        }
    }
    open
}

fn opener(row: &OutlineRow, closed: &UseStateHandle<Vec<BlockId>>) -> Html {
    let (block, closed) = (row.mention.block, closed.clone());
    let is_open = !closed.contains(&block);
    let onclick = move |_| {
        let others = closed.iter().copied().filter(|&other| other != block);
        closed.set(others.chain(is_open.then_some(block)).collect());
    };
    html! {
        <button class="cfg-link cfg-opener" aria-label={format!("Below {}", row.mention.title)}
            aria-expanded={is_open.to_string()} {onclick}>{if is_open { "▾" } else { "▸" }}</button>
    }
}

/// Scrolls the list alone; `scrollIntoView` would move a host's page too.
fn scroll_to_current(list: &NodeRef) -> Option<()> {
    let list = list.cast::<Element>()?;
    let (view, row) =
        (list.get_bounding_client_rect(), list.query_selector("[aria-current]").ok()??.get_bounding_client_rect());
    if row.top() < view.top() || row.bottom() > view.bottom() {
        list.set_scroll_top(list.scroll_top() + (row.top() - view.top() - view.height() / 2.0) as i32);
    }
    if row.left() < view.left() || row.right() > view.right() {
        list.set_scroll_left(list.scroll_left() + (row.left() - view.left() - view.width() / 4.0) as i32);
    }
    Some(())
}
