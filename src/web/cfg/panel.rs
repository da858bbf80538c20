//! Asks the worker for the figure, the selected block and the search results, and puts the parts of the panel together.

use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use super::attention::{Visit, use_attention};
use super::card::Card;
use super::gallery::gallery;
use super::outline::Outlines;
use super::passes::{PassList, Passes, pass_bar};
use super::rounds::{self, lens_bar};
use super::table::Sets;
use super::toolbar::Toolbar;
use super::variable::variable_card;
use crate::cfg::text::Needle;
use crate::document::exercise::Evidence;
use crate::explain::words::counted;
use crate::scene::target::Target;
use crate::scene::{Frame, Pixel};
use crate::views::ViewName;
use crate::views::cfg::compute::{BlockFacts, CfgDrawing, ControlFlow, FindBlocks};
use crate::views::cfg::figure::{CfgPicture, Click, Highlights, Origin};
use crate::views::cfg::search::needle_after_click;
use crate::views::cfg::settings::{CfgSettings, Lens};
use crate::views::cfg::table::SetTable;
use crate::views::cfg::timeline::PassEffects;
use crate::views::cfg::variable::VariableFacts;
use crate::web::app::{App, use_app};
use crate::web::asking::{use_query, use_query_if};
use crate::web::canvas::{Canvas, Picture};
use crate::web::controls::{Icon, chip, toggle_membership};
use crate::web::shared::Shared;
use crate::web::terms::caption;

#[function_component]
pub(crate) fn CfgPanel() -> Html {
    let app = use_app();
    let view = &app.document.view;
    let settings =
        if app.conceals() { CfgSettings { pass: view.cfg.pass, ..CfgSettings::default() } } else { view.cfg.clone() };
    let drawing = use_query(ControlFlow { procedure: view.procedure.clone(), settings });
    let is_undecided = view.procedure.is_none()
        && app.document.exercise.is_none()
        && app.document.selection.is_none()
        && view.page.outline.is_none()
        && view.cfg.lens == Lens::Graph;
    drawing.show(|drawing| match drawing.fit_side_by_side && is_undecided {
        true => gallery(&drawing.procedures),
        false => html! { <Graph drawing={Shared(drawing.clone())} /> },
    })
}

#[derive(PartialEq, Properties)]
struct GraphProps {
    drawing: Shared<CfgDrawing>,
}

#[function_component]
fn Graph(GraphProps { drawing }: &GraphProps) -> Html {
    let (app, figure) = (use_app(), &drawing.0.figure);
    // An open exercise gets the bare graph, without any fact about it.
    let tells_facts = !app.conceals();
    let (needle, shows_outlines) =
        (use_state_eq(|| None::<Needle>), app.document.view.page.outline.is_some() && tells_facts);
    let (attention, visit) = use_attention(&app, figure);
    // The last edge that the user travelled along, as where it led and where it came from.
    let journey = use_state_eq(|| None::<(Target, Origin)>);
    let side = use_state_eq(Classes::new);
    // A name that was clicked in one graph means nothing in another.
    use_effect_with(figure.identity(), {
        let needle = needle.clone();
        move |_| set_clicked_name(&needle, None)
    });
    let selection = app.document.graph_selection();
    let details = use_query_if(BlockFacts::of(
        figure,
        selection.filter(|it| tells_facts && !matches!(it, Target::Instance { .. })),
    ))
    .answer
    .map(Shared);
    let search = (*needle).clone().map(|needle| FindBlocks { version: figure.version(), needle });
    let matches = use_query_if(search).answer.map(Shared);

    let (settings, selected) = (&app.document.view.cfg, figure.selected_block(selection));
    let variable = settings.variable.clone().filter(|_| tells_facts && !figure.is_forest);
    let life = use_query_if(variable.map(|name| VariableFacts { version: figure.version(), name, selected })).answer;
    let life = life.filter(|life| life.is_some()).map(Shared);
    let effects = use_query_if(drawing.timeline.as_ref().map(|timeline| PassEffects { timeline: timeline.position }));
    let passes =
        Passes { drawing: drawing.clone(), effects: effects.fresh().map(|effects| Shared(Rc::clone(&**effects))) };
    let lists_passes = tells_facts
        && drawing.timeline.is_some()
        && app.document.view.page.lists_passes.unwrap_or(!app.settings.embedded);

    let inputs = (
        Shared(figure.clone()),
        details.clone(),
        life.clone(),
        (*needle).clone(),
        matches.clone(),
        app.evidence().cloned(),
    );
    let picture = use_memo(inputs, |(figure, details, life, needle, matches, evidence)| {
        let matches = matches.as_ref().map(|matches| matches.0.to_vec()).unwrap_or_default();
        let highlights = match (life.as_deref().and_then(Option::as_ref), details) {
            _ if let Some(Evidence::Path { edges, marked }) = evidence => {
                Highlights { path: edges.clone(), matches: marked.clone(), ..Highlights::default() }
            }
            (Some(life), _) if !matches!(needle, Some(Needle::Text(_))) => Highlights::of_variable(life),
            // The marks of a comparison or of a step leave no room for those of dominance.
            (_, Some(details)) if !figure.has_marks() => {
                Highlights { needle: needle.clone(), matches, ..Highlights::of_selection(&details.relations) }
            }
            _ => Highlights { needle: needle.clone(), matches, ..Highlights::default() },
        };
        CfgPicture::new(figure.0.clone(), highlights)
    });
    let on_click = {
        let (app, picture, needle) = (app.clone(), picture.clone(), needle.clone());
        let (journey, side, has_side) =
            (journey.setter(), side.setter(), shows_outlines || lists_passes || details.is_some());
        Callback::from(move |(frame, at): (Frame, Pixel)| {
            if !has_side {
                side.set(side_away_from(&frame, at));
            }
            let click = picture.click(&frame, at);
            journey.set(if let Some(Click::Travel { to, from }) = click.clone() { Some((to, from)) } else { None });
            handle_click(&app, &needle, click, picture.follows_variables());
        })
    };
    let on_select = {
        let (app, needle) = (app.clone(), needle.clone());
        Callback::from(move |target| {
            set_clicked_name(&needle, None);
            select(&app, target, None);
        })
    };
    let on_visit = visit.reform(Visit::Listed);
    let way_back = journey.as_ref().filter(|(to, _)| Some(to) == selection).map(|(_, from)| {
        let target = from.target.clone();
        let onclick = app.on(move |document, _| document.select(Some(target.clone())));
        html! { <button class="chip" {onclick}>{Icon::UNDO.html()}<span>{format!("Back to {}", from.title)}</span></button> }
    });
    let folds = (!figure.folds.is_empty()).then(|| {
        let label = format!("{} folded", counted(figure.folds.len(), "loop"));
        chip(&label, app.on(|document, _| document.view.cfg.folded.clear()))
    });
    let to_gallery = (drawing.0.fit_side_by_side && app.document.exercise.is_none()).then(|| {
        let show_all = app.on(|document, _| {
            document.show_procedure(None);
            (document.selection, document.view.page.outline) = (None, None);
        });
        chip("Only this procedure", show_all)
    });
    let comparison =
        settings.against.as_ref().map(|_| chip("Compared", app.on(|document, _| document.view.cfg.against = None)));
    let table = settings.lens.analysis().filter(|_| tells_facts && settings.shows_table && drawing.obstacle.is_none());
    let table =
        table.map(|analysis| SetTable { version: figure.version(), analysis, round: settings.round, near: selected });
    let is_unasked = app.document.view.page.lists_passes.is_none();
    html! {
        <div class="cfg-keys" onkeydown={stepping_keys(&app, &passes)}>
            if tells_facts {
                <Toolbar drawing={drawing.clone()} needle={needle.clone()} {matches} {selected} on_visit={visit.reform(Visit::Found)} />
                {pass_bar(&app, &passes, lists_passes)}
                {lens_bar(&app, drawing)}
            }
            <div class="fill cfg">
                <div class={classes!("cfg-parts", (*side).clone(), is_unasked.then_some("lists-unasked"))}>
                    <div class="cfg-picture">
                        <Canvas view={ViewName::Cfg} procedure={figure.procedure.clone()} figure={Picture::new(picture)} selected={selection.cloned()}
                            {on_select} {on_click} fit_key={figure.identity()} attention={Some(attention)} />
                        <div class="chips">{way_back}{folds}{comparison}{to_gallery}</div>
                    </div>
                    if shows_outlines || lists_passes || details.is_some() || life.is_some() {
                        <div class="cfg-side">
                            if lists_passes { <PassList {passes} /> }
                            if shows_outlines {
                                <Outlines figure={Shared(figure.clone())} {selected} on_visit={&on_visit} />
                            }
                            if let Some(life) = life.as_deref().and_then(Option::as_ref) {
                                {variable_card(&app, life, &on_visit)}
                            } else if let Some(details) = details {
                                <Card {details} on_visit={&on_visit} />
                            }
                        </div>
                    }
                </div>
            </div>
            if !figure.nodes.is_empty() { {caption(figure.explanation(if tells_facts && drawing.obstacle.is_none() { settings.lens } else { Lens::Graph }))} }
            if let Some(question) = table { <Sets {question} {on_visit} /> }
        </div>
    }
}

fn stepping_keys(app: &App, passes: &Passes) -> Callback<KeyboardEvent> {
    let passes = passes.clone();
    app.on(move |document, event: KeyboardEvent| {
        let is_typing = event.target_dyn_into::<Element>().is_some_and(|it| it.matches("[type=search]") == Ok(true));
        // Many keyboards make brackets with AltGr, which some browsers report as Ctrl and Alt.
        if is_typing || event.meta_key() || event.ctrl_key() && !event.alt_key() {
            return;
        }
        match (event.key().as_str(), passes.drawing.figure.caption.rounds) {
            (key @ ("[" | "]"), _) if document.open_exercise().is_none() && passes.drawing.timeline.is_some() => {
                passes.step(document, key == "]")
            }
            (key @ ("," | "."), Some(count)) => rounds::step(document, count, key == "."),
            _ => return,
        }
        event.prevent_default();
    })
}

fn select(app: &App, target: Option<Target>, variable: Option<String>) {
    app.adjust(|document| {
        document.select(target);
        document.view.cfg.variable = variable;
    });
}

/// The card opens on the right or below, unless it would then cover the block that was clicked.
fn side_away_from(frame: &Frame, (x, y): Pixel) -> Classes {
    classes!((x > 0.55 * frame.width).then_some("side-left"), (y > 0.55 * frame.height).then_some("side-above"))
}

fn handle_click(app: &App, needle: &UseStateHandle<Option<Needle>>, click: Option<Click>, follows_variables: bool) {
    match click {
        Some(Click::Fold { header }) => {
            app.adjust(|document| toggle_membership(&mut document.view.cfg.folded, &header));
        }
        Some(Click::Select { target, name }) => {
            set_clicked_name(needle, name.clone());
            select(app, Some(target), name.filter(|_| follows_variables));
        }
        Some(Click::Travel { to, .. }) => {
            set_clicked_name(needle, None);
            app.select(Some(to));
        }
        None => {
            set_clicked_name(needle, None);
            select(app, None, None);
        }
    }
}

fn set_clicked_name(needle: &UseStateHandle<Option<Needle>>, name: Option<String>) {
    needle.set(needle_after_click(needle.as_ref(), name));
}
