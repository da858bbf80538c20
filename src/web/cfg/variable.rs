//! The card about the clicked variable: where it is live, and which uses each of its assignments reaches.

use yew::prelude::*;

use crate::cfg::BlockId;
use crate::cfg::dataflow::{Chain, Site};
use crate::explain::words::counted;
use crate::views::cfg::figure::MOST_CURVES;
use crate::views::cfg::variable::VariableLife;
use crate::web::app::App;
use crate::web::controls::Icon;

const MOST_CHAINS: usize = 40;
const MOST_USES: usize = 12;

pub(super) fn variable_card(app: &App, life: &VariableLife, on_visit: &Callback<BlockId>) -> Html {
    let link = |site: Site| {
        let excerpt = life.excerpts.binary_search_by_key(&site, |excerpt| excerpt.0).ok().map(|at| &life.excerpts[at]);
        let button = excerpt.map(|(_, block, line)| {
            let onclick = on_visit.reform(move |_| site.block);
            html! { <button class="cfg-link cfg-mention" title={line.clone()} {onclick}><small>{block}{" "}</small>{line}</button> }
        });
        button.unwrap_or_default()
    };
    let more =
        |count: usize, most: usize| (count > most).then(|| html! { <li>{format!("and {} more", count - most)}</li> });
    let chain = |Chain { definition, uses }: &Chain| {
        html! {
            <li>
                {definition.map_or_else(|| html! { {"The value at the start"} }, link)}
                <ul aria-label="reaches">
                    <>{for uses.iter().take(MOST_USES).map(|&used| html! { <li>{link(used)}</li> })}</>
                    if uses.is_empty() { <li>{"no use"}</li> }
                    {more(uses.len(), MOST_USES)}
                </ul>
            </li>
        }
    };
    let curves: usize =
        life.chains.iter().filter(|chain| chain.definition.is_some()).map(|chain| chain.uses.len()).sum();
    let close = app.on(|document, _| (document.view.cfg.variable, document.selection) = (None, None));
    html! {
        <section class="cfg-card cfg-chains" aria-label="Variable">
            <div class="cfg-card-title"><strong>{&life.name}</strong>{Icon::CLOSE.button("Close", close)}</div>
            <p>
                {format!("Live in {}. Each assignment reaches the uses below it.", counted(life.range.blocks.len(), "block"))}
                if curves > MOST_CURVES { {" Only the selected block's chains are drawn."} }
            </p>
            <ul>{for life.chains.iter().take(MOST_CHAINS).map(chain)}{more(life.chains.len(), MOST_CHAINS)}</ul>
        </section>
    }
}
