//! GEN, KILL, IN and OUT of all blocks, as a table below the graph.

use yew::prelude::*;

use crate::cfg::BlockId;
use crate::explain::words::counted;
use crate::views::cfg::lenses::sets::{HEADINGS, Membership, ShownSet};
use crate::views::cfg::table::{SetTable, TableRow};
use crate::web::asking::use_query;
use crate::web::scroll::scroll_to;

#[derive(PartialEq, Properties)]
pub(super) struct SetsProps {
    pub question: SetTable,
    pub on_visit: Callback<BlockId>,
}

#[function_component]
pub(super) fn Sets(SetsProps { question, on_visit }: &SetsProps) -> Html {
    let (answer, scroller) = (use_query(question.clone()).answer, use_node_ref());
    use_effect_with((question.near, answer.as_ref().and_then(|table| Some(table.rows.first()?.block))), {
        let scroller = scroller.clone();
        move |_| _ = scroll_to(&scroller, "[aria-current]")
    });
    let row = |&TableRow { block, ref name, ref sets }: &TableRow| {
        let current = (question.near == Some(block)).then_some("true");
        html! {
            <tr aria-current={current}>
                <th scope="row"><button class="cfg-link cfg-mention" onclick={on_visit.reform(move |_| block)}>{name}</button></th>
                {for sets.iter().map(cell)}
            </tr>
        }
    };
    html! {
        <div class="cfg-table" ref={scroller} tabindex="0" role="region" aria-label="Table of the sets">
            if let Some(table) = answer {
                <table aria-label={table.title.clone()}>
                    <thead><tr><th scope="col">{"Block"}</th>{for HEADINGS.map(|heading| html! { <th scope="col">{heading}</th> })}</tr></thead>
                    <tbody>{for table.rows.iter().map(row)}</tbody>
                </table>
                if table.left_out > 0 {
                    <p class="note">{format!("{} not listed. Select one to see its row.", counted(table.left_out, "other block"))}</p>
                }
            }
        </div>
    }
}

fn cell((set, more): &(ShownSet, usize)) -> Html {
    let members = set.as_deref().unwrap_or_default();
    let runs = members.chunk_by(|a, b| a.1 == b.1).enumerate().map(|(position, run)| {
        // No member is broken across lines.
        let names = Vec::from_iter(run.iter().map(|member| member.0.replace(' ', "\u{a0}"))).join(", ");
        let shown = match run[0].1 {
            Membership::Kept => html! { {names} },
            Membership::Gained => html! { <ins>{names}</ins> },
            Membership::Lost => html! { <del>{names}</del> },
        };
        html! { <>{(position > 0).then_some(", ")}{shown}</> }
    });
    html! {
        <td>
            {set.as_ref().map_or("all", |members| if members.is_empty() { "∅" } else { "" })}
            <>{for runs}</>
            {(*more > 0).then(|| format!(" … {more} more"))}
        </td>
    }
}
