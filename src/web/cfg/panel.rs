//! Asks the worker for the figure, the selected block and the search results, and puts the parts of the panel together.

use yew::prelude::*;

use super::card::Card;
use super::outline::Outlines;
use super::toolbar::Toolbar;
use crate::cfg::BlockId;
use crate::cfg::text::Needle;
use crate::scene::{Frame, Pixel};
use crate::views::cfg::compute::{BlockFacts, CfgDrawing, ControlFlow, FindBlocks};
use crate::views::cfg::figure::{CfgPicture, Click, Highlights};
use crate::views::cfg::search::needle_after_click;
use crate::web::app::{App, use_app};
use crate::web::asking::{use_query, use_query_if};
use crate::web::canvas::{Canvas, Picture};
use crate::web::controls::toggle_membership;
use crate::web::shared::Shared;

#[function_component]
pub(crate) fn CfgPanel() -> Html {
    let app = use_app();
    let view = &app.document.view;
    let drawing = use_query(ControlFlow { procedure: view.procedure.clone(), settings: view.cfg.clone() });
    drawing.show(|drawing| html! { <Graph drawing={Shared(drawing.clone())} /> })
}

#[derive(PartialEq, Properties)]
struct GraphProps {
    drawing: Shared<CfgDrawing>,
}

#[function_component]
fn Graph(GraphProps { drawing }: &GraphProps) -> Html {
    let (app, figure) = (use_app(), &drawing.0.figure);
    let (needle, shows_outlines) = (use_state_eq(|| None::<Needle>), use_state_eq(|| false));
    // A name that was clicked in one graph means nothing in another.
    use_effect_with(figure.identity(), {
        let needle = needle.clone();
        move |_| set_clicked_name(&needle, None)
    });
    let selection = app.document.selection.as_ref();
    let details = use_query_if(BlockFacts::of(figure, selection)).answer.map(Shared);
    let search = (*needle).clone().map(|needle| FindBlocks { procedure: figure.procedure.clone(), needle });
    let matches = use_query_if(search).answer.map(Shared);

    let inputs = (Shared(figure.clone()), details.clone(), (*needle).clone(), matches.clone());
    let picture = use_memo(inputs, |(figure, details, needle, matches)| {
        let of_selection = details.as_ref().map(|details| Highlights::of_selection(&details.0.relations));
        let matches = matches.as_ref().map(|matches| matches.0.to_vec()).unwrap_or_default();
        let highlights = Highlights { needle: needle.clone(), matches, ..of_selection.unwrap_or_default() };
        CfgPicture::new(figure.0.clone(), highlights)
    });
    let on_click = {
        let (app, picture, needle) = (app.clone(), picture.clone(), needle.clone());
        Callback::from(move |(frame, at): (Frame, Pixel)| handle_click(&app, &needle, picture.click(&frame, at)))
    };
    let on_select = {
        let (app, needle) = (app.clone(), needle.clone());
        Callback::from(move |target| {
            set_clicked_name(&needle, None);
            app.select(target);
        })
    };
    let on_visit = {
        let figure = figure.clone();
        app.on(move |document, block: BlockId| document.selection = figure.block_target(block))
    };
    let selected = figure.selected_block(selection);
    html! {
        <>
            <Toolbar drawing={drawing.clone()} needle={needle.clone()} {matches} {selected} on_visit={&on_visit}
                shows_outlines={shows_outlines.clone()} />
            <div class="fill cfg">
                <div class="cfg-parts">
                    <div class="cfg-picture">
                        <Canvas name="cfg" figure={Picture::new(picture)} selected={selection.cloned()}
                            {on_select} {on_click} fit_key={figure.identity()} />
                    </div>
                    if *shows_outlines || details.is_some() {
                        <div class="cfg-side">
                            if *shows_outlines {
                                <Outlines figure={Shared(figure.clone())} {selected} on_visit={&on_visit} />
                            }
                            if let Some(details) = details { <Card {details} {on_visit} /> }
                        </div>
                    }
                </div>
            </div>
        </>
    }
}

fn handle_click(app: &App, needle: &UseStateHandle<Option<Needle>>, click: Option<Click>) {
    match click {
        Some(Click::Fold { header }) => {
            app.adjust(|document| toggle_membership(&mut document.view.cfg.folded, &header));
        }
        Some(Click::Select { target, name }) => {
            set_clicked_name(needle, name);
            app.select(Some(target));
        }
        None => {
            set_clicked_name(needle, None);
            app.select(None);
        }
    }
}

fn set_clicked_name(needle: &UseStateHandle<Option<Needle>>, name: Option<String>) {
    needle.set(needle_after_click(needle.as_ref(), name));
}
