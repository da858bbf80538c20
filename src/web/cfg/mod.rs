//! The control-flow panel: the picture, with a card about the selected block and outlines on request.

mod card;
mod outline;
mod toolbar;

use yew::prelude::*;

use super::app::{App, use_app};
use super::asking::{use_query, use_query_if};
use super::canvas::{Canvas, Picture};
use super::controls::toggle_membership;
use super::shared::Shared;
use crate::cfg::BlockId;
use crate::scene::{Frame, Pixel};
use crate::views::cfg::compute::{BlockFacts, ControlFlow, Drawing, Find};
use crate::views::cfg::figure::text::Needle;
use crate::views::cfg::figure::{CfgPicture, Click, Marks};
use card::Card;
use outline::Outlines;
use toolbar::Toolbar;

#[function_component]
pub(crate) fn CfgPanel() -> Html {
    let app = use_app();
    use_query(ControlFlow { procedure: app.document.view.procedure.clone(), settings: app.document.view.cfg.clone() })
        .show(|drawing| html! { <Graph drawing={Shared(drawing.clone())} /> })
}

#[derive(PartialEq, Properties)]
struct GraphProps {
    drawing: Shared<Drawing>,
}

#[function_component]
fn Graph(GraphProps { drawing }: &GraphProps) -> Html {
    let (app, figure) = (use_app(), &drawing.0.figure);
    let (needle, shows_outlines) = (use_state_eq(|| None::<Needle>), use_state_eq(|| false));
    use_effect_with(figure.identity(), {
        let needle = needle.clone();
        move |_| point_at_name(&needle, None)
    });
    let facts = use_query_if(BlockFacts::of(figure, app.document.selection.as_ref())).answer.map(Shared);
    let find = (*needle).clone().map(|needle| Find { procedure: figure.procedure.clone(), needle });
    let found = use_query_if(find).answer.map(Shared);

    let inputs = (Shared(figure.clone()), facts.clone(), (*needle).clone(), found.clone());
    let picture = use_memo(inputs, |(figure, facts, needle, found)| {
        let marks = facts.as_ref().map(|facts| facts.0.marks()).unwrap_or_default();
        let found = found.as_ref().map(|found| found.0.to_vec()).unwrap_or_default();
        CfgPicture::new(figure.0.clone(), Marks { needle: needle.clone(), found, ..marks })
    });
    let on_click = {
        let (app, picture, needle) = (app.clone(), picture.clone(), needle.clone());
        Callback::from(move |(frame, at): (Frame, Pixel)| click(&app, &needle, picture.click(&frame, at)))
    };
    let on_select = {
        let (app, needle) = (app.clone(), needle.clone());
        Callback::from(move |target| {
            point_at_name(&needle, None);
            app.select(target);
        })
    };
    let on_visit = {
        let figure = figure.clone();
        app.on(move |document, block: BlockId| document.selection = figure.block_target(block))
    };
    let selected = app.document.selection.as_ref().and_then(|target| figure.blocks_of(target).first().copied());
    html! {
        <>
            <Toolbar drawing={drawing.clone()} needle={needle.clone()} {found} {selected} on_visit={&on_visit}
                shows_outlines={shows_outlines.clone()} />
            <div class="fill cfg">
                <div class="cfg-parts">
                    <div class="cfg-picture">
                        <Canvas name="cfg" figure={Picture::new(picture)} selected={app.document.selection.clone()}
                            {on_select} {on_click} fit_key={figure.identity()} />
                    </div>
                    if *shows_outlines || facts.is_some() {
                        <div class="cfg-side">
                            if *shows_outlines { <Outlines figure={Shared(figure.clone())} {selected} on_visit={&on_visit} /> }
                            if let Some(facts) = facts { <Card {facts} {on_visit} /> }
                        </div>
                    }
                </div>
            </div>
        </>
    }
}

fn click(app: &App, needle: &UseStateHandle<Option<Needle>>, click: Option<Click>) {
    match click {
        Some(Click::Fold(header)) => app.adjust(|document| toggle_membership(&mut document.view.cfg.folded, &header)),
        Some(Click::Select(target, name)) => {
            point_at_name(needle, name);
            app.select(Some(target));
        }
        None => {
            point_at_name(needle, None);
            app.select(None);
        }
    }
}

/// A typed search outlasts clicks, so that its results can be looked through.
fn point_at_name(needle: &UseStateHandle<Option<Needle>>, name: Option<String>) {
    if !matches!(**needle, Some(Needle::Text(_))) {
        needle.set(name.map(Needle::Name));
    }
}

fn fold_button(app: &App, header: &str) -> Html {
    let is_folded = app.document.view.cfg.folded.iter().any(|id| id == header);
    let header = header.to_string();
    let onclick = app.on(move |document, _| toggle_membership(&mut document.view.cfg.folded, &header));
    html! { <button class="cfg-link" {onclick}>{if is_folded { "Unfold" } else { "Fold" }}</button> }
}
