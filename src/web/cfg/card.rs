//! The selected block in words: its whole text, its edges and its place among the dominators.

use yew::prelude::*;

use super::{Shared, fold_button};
use crate::cfg::BlockId;
use crate::views::cfg::compute::{Facts, Mention};
use crate::views::cfg::figure::Reachability;
use crate::web::app::use_app;
use crate::web::controls::Icon;

const CLOSE: Icon = Icon("m4 4 8 8M12 4l-8 8");
const LISTED_AT_FIRST: usize = 6;
const LISTED_ON_REQUEST: usize = 100;

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub facts: Shared<Facts>,
    pub on_visit: Callback<BlockId>,
}

#[function_component]
pub(super) fn Card(Props { facts, on_visit }: &Props) -> Html {
    let (app, facts) = (use_app(), &*facts.0);
    let is_reachable = facts.reachability != Reachability::Unreachable;
    let no_decider = match (is_reachable, facts.reaches_an_exit) {
        (true, true) => "no branch",
        (true, false) => "undefined, since no exit follows",
        (false, _) => "",
    };
    let rows: [(&str, &[Mention], &str); 7] = [
        ("Comes from", &facts.predecessors, ""),
        ("Goes to", &facts.successors, ""),
        ("Dominated by", &facts.dominators, ""),
        ("Dominates", &facts.dominated, if is_reachable { "only itself" } else { "" }),
        ("Depends on", &facts.deciders, no_decider),
        ("Dominance frontier", &facts.frontier, ""),
        ("Post-dominator", facts.post_dominator.as_slice(), ""),
    ];
    let row = |(term, mentions, otherwise): (&str, &[Mention], &'static str)| {
        let (key, mentions) = (format!("{term} {}", facts.id), mentions.to_vec());
        html! {
            if !mentions.is_empty() {
                <dt>{term}</dt><dd><Mentions {key} {mentions} {on_visit} /></dd>
            } else if !otherwise.is_empty() {
                <dt>{term}</dt><dd>{otherwise}</dd>
            }
        }
    };
    html! {
        <section class="cfg-card" aria-label="Selected block">
            <div class="cfg-card-title">
                <strong>{&facts.title}</strong>
                if facts.is_loop_header { {fold_button(&app, &facts.id)} }
                {CLOSE.button("Close", app.on(|document, _| document.selection = None))}
            </div>
            {match facts.reachability {
                Reachability::Normal => Html::default(),
                Reachability::ExceptionOnly => html! { <p>{"Runs only after an exception."}</p> },
                Reachability::Unreachable => html! { <p>{"Never runs: no path from the entry leads here."}</p> },
            }}
            <details open={facts.is_cut}>
                <summary>{"Whole text"}</summary>
                <pre tabindex="0">{&facts.text}</pre>
            </details>
            <dl>{for rows.map(row)}</dl>
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct MentionsProps {
    mentions: Vec<Mention>,
    on_visit: Callback<BlockId>,
}

#[function_component]
fn Mentions(MentionsProps { mentions, on_visit }: &MentionsProps) -> Html {
    let listed = use_state(|| LISTED_AT_FIRST);
    let (shown, hidden) = mentions.split_at(mentions.len().min(*listed));
    html! {
        <>
            {for shown.iter().map(|mention| link(mention, on_visit, false))}
            if !hidden.is_empty() {
                <button class="cfg-link" onclick={move |_| listed.set(*listed + LISTED_ON_REQUEST)}>
                    {format!("and {} more", hidden.len())}
                </button>
            }
        </>
    }
}

pub(super) fn link(mention: &Mention, on_visit: &Callback<BlockId>, is_current: bool) -> Html {
    let block = mention.block;
    html! {
        <button class="cfg-link cfg-mention" aria-current={is_current.then_some("true")} onclick={on_visit.reform(move |_| block)}>
            {&mention.title}
            if !mention.remark.is_empty() { <small>{" "}{&mention.remark}</small> }
        </button>
    }
}
