//! The loop forest and the dominator tree, as lists beside the graph.

use yew::prelude::*;

use super::buttons::{block_link, fold_button};
use crate::cfg::{BlockId, ListedBlock, OutlineKind};
use crate::views::cfg::compute::CfgOutline;
use crate::views::cfg::figure::CfgFigure;
use crate::views::cfg::outline::{VisibleRow, VisibleRows, page_of};
use crate::web::app::use_app;
use crate::web::asking::use_query;
use crate::web::controls::toggle_membership;
use crate::web::scroll::scroll_to;
use crate::web::shared::Shared;

#[derive(PartialEq, Properties)]
pub(super) struct OutlinesProps {
    pub figure: Shared<CfgFigure>,
    pub selected: Option<BlockId>,
    pub on_visit: Callback<BlockId>,
}

#[function_component]
pub(super) fn Outlines(OutlinesProps { figure, selected, on_visit }: &OutlinesProps) -> Html {
    let app = use_app();
    let shown = app.document.view.page.outline.unwrap_or(OutlineKind::Loops);
    let tab = |name: &'static str, kind: OutlineKind| {
        let onclick = app.on(move |document, _| document.view.page.outline = Some(kind));
        html! { <button aria-pressed={(shown == kind).to_string()} {onclick}>{name}</button> }
    };
    // A new key makes a new list, without the page and the collapsed rows of the old one.
    let key = format!("{shown:?} {:?}", figure.version());
    html! {
        <section class="cfg-outlines" aria-label="Outlines">
            <div class="segmented">
                {tab("Loops", OutlineKind::Loops)}{tab("Dominator tree", OutlineKind::Dominators)}
            </div>
            <OutlineList {key} figure={figure.clone()} kind={shown} selected={*selected} {on_visit} />
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct OutlineListProps {
    figure: Shared<CfgFigure>,
    kind: OutlineKind,
    selected: Option<BlockId>,
    on_visit: Callback<BlockId>,
}

#[function_component]
fn OutlineList(OutlineListProps { figure, kind, selected, on_visit }: &OutlineListProps) -> Html {
    let (app, list) = (use_app(), use_node_ref());
    let (collapsed, page_number) = (use_state(Vec::<BlockId>::new), use_state_eq(|| 0));
    let answer = use_query(CfgOutline { version: figure.version(), kind: *kind }).answer;
    let visible = VisibleRows::new(answer.as_deref().map_or(&[], Vec::as_slice), &collapsed);

    // The list follows the selection: it first turns to the selected block's page, and then scrolls to its row.
    let position = selected.and_then(|block| visible.position_of(block));
    use_effect_with(position, {
        let page_number = page_number.setter();
        move |position| position.iter().for_each(|&position| page_number.set(page_of(position)))
    });
    use_effect_with((position, *page_number), {
        let list = list.clone();
        move |_| _ = scroll_to(&list, "[aria-current]")
    });

    let page = visible.page(*page_number);
    let item = |&VisibleRow { row, has_children }: &VisibleRow| {
        let header = figure.0.blocks.get(row.entry.block).filter(|_| *kind == OutlineKind::Loops);
        let style = format!("--depth:{}", row.depth - page.least_depth);
        let exit = |[from, to]: &[ListedBlock; 2]| {
            html! { <li class="cfg-exit" style={style.clone()}>{"exit"}{block_link(from, None, on_visit)}{"→"}{block_link(to, None, on_visit)}</li> }
        };
        let remark = if row.has_more_exits {
            Some("and more")
        } else {
            header.filter(|_| row.exits.is_empty()).map(|_| "no exit")
        };
        html! {
            <>
            <li aria-level={(row.depth + 1).to_string()} style={style.clone()}>
                if has_children { {collapse_button(&row.entry, &collapsed)} } else { <span class="cfg-opener" /> }
                {block_link(&row.entry, *selected, on_visit)}
                {for header.map(|header| fold_button(&app, &header.id))}
            </li>
            <>{for row.exits.iter().map(exit)}</>
            if let Some(remark) = remark { <li class="cfg-exit" style={style.clone()}>{remark}</li> }
            </>
        }
    };
    let page_link = |name: &'static str, number: usize| {
        let page_number = page_number.setter();
        html! { <li><button class="cfg-link" onclick={move |_| page_number.set(number)}>{name}</button></li> }
    };
    html! {
        <ul ref={list}>
            if let Some(number) = page.previous { {page_link("Earlier blocks", number)} }
            <>{for page.rows.iter().map(item)}</>
            if let Some(number) = page.next { {page_link("Later blocks", number)} }
            if answer.is_some() && page.rows.is_empty() { <li>{"No loops"}</li> }
        </ul>
    }
}

fn collapse_button(entry: &ListedBlock, collapsed: &UseStateHandle<Vec<BlockId>>) -> Html {
    let (block, collapsed) = (entry.block, collapsed.clone());
    let is_expanded = !collapsed.contains(&block);
    let onclick = move |_| {
        let mut blocks = collapsed.to_vec();
        toggle_membership(&mut blocks, &block);
        collapsed.set(blocks);
    };
    html! {
        <button class="cfg-link cfg-opener" aria-label={format!("Below {}", entry.title)}
            aria-expanded={is_expanded.to_string()} {onclick}>{if is_expanded { "▾" } else { "▸" }}</button>
    }
}
