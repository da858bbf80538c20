//! One row of the outline, with the keys of the ARIA tree pattern.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::menu::LoopMenu;
use crate::analysis::counts::InstanceCount;
use crate::explain;
use crate::scene::target::Target;
use crate::views::schedule::figure::{Look, Row};
use crate::views::schedule::folding::Fold;
use crate::views::schedule::queries::Suggest;
use crate::web::app::{App, use_store};
use crate::web::canvas::Swatch;
use crate::web::controls::{expression, toggle_membership};
use crate::web::terms::badge_class;

/// Counts up to `999×` get one width, so that the text beside them holds still while a slider moves.
const LEAST_LETTERS: usize = 4;

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub row: Row,
    pub fold: Fold,
    pub is_selected: bool,
    pub is_editable: bool,
    pub around: Neighbours,
    pub is_running: bool,
    /// The Tab key stops here.
    pub has_cursor: bool,
    pub on_focus: Callback<usize>,
    pub on_suggest: Callback<Suggest>,
}

#[function_component]
pub(super) fn OutlineRow(props: &Props) -> Html {
    let (app, &Props { ref row, fold, around, is_selected, is_running, .. }) = (App::of(&use_store()), props);
    html! {
        <div role="treeitem" class={classes!("row", is_running.then_some("running"))}
            style={format!("--depth:{}", row.depth)}
            aria-level={(row.depth + 1).to_string()}
            aria-expanded={(fold != Fold::Leaf).then(|| (fold == Fold::Open).to_string())}
            aria-selected={is_selected.to_string()}
            aria-current={is_running.then_some("step")}
            tabindex={if props.has_cursor { "0" } else { "-1" }}
            onfocus={props.on_focus.reform(move |_| around.position)}
            onclick={on_click(&app, row)}
            onkeydown={on_key(&app, row, fold, around)}>
            {content(props)}
        </div>
    }
}

fn count(count: &InstanceCount) -> Html {
    let text = explain::instances::count(count);
    html! {
        <span class="count" title="instances" style={format!("--letters:{}", text.chars().count().max(LEAST_LETTERS))}>
            <span class="island">{format!(" {text}")}</span>
        </span>
    }
}

fn content(Props { row, fold, is_editable, on_suggest, .. }: &Props) -> Html {
    let badges = row.badges.iter().map(|badge| {
        html! { <span class={badge_class(badge)} title={badge.reason.clone()}>{&badge.text}</span> }
    });
    let menu = match row.look {
        Look::Loop(id) if *is_editable => html! { <LoopMenu {id} name={row.name.clone()} {on_suggest} /> },
        _ => Html::default(),
    };
    let kind = if matches!(row.look, Look::Statement { .. }) { "text" } else { "text quiet" };
    html! {
        <>
            <span class={classes!("twisty", (*fold != Fold::Leaf).then_some("folds"))} aria-hidden="true" />
            {icon(row.look)}
            <span class="words">
                <b>{row.label()}</b>{" "}<span class={kind}>{expression(&row.text)}</span>
                if !row.condition.is_empty() { {" "}<span class="text quiet">{&row.condition}</span> }
                <span class="tail">
                    if !row.formula.is_empty() { <span class="formula" title="instances">{&row.formula}</span> }
                    {row.count.as_ref().map(count)}
                    {for badges}
                </span>
            </span>
            {menu}
        </>
    }
}

fn icon(look: Look) -> Html {
    if let Look::Statement { series, .. } = look {
        return html! { <span class="look"><Swatch {series} /></span> };
    }
    let corners = |line: &&[(u8, u8)]| line.iter().fold("M".to_owned(), |path, (x, y)| format!("{path} {x} {y}"));
    let path = String::from_iter(look.strokes().iter().map(corners));
    html! { <span class="look"><svg class="glyph" viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg></span> }
}

fn toggle_fold(app: &App, target: &Target) {
    app.adjust(|document| toggle_membership(&mut document.view.schedule.folded, target));
}

fn on_click(app: &App, row: &Row) -> Callback<MouseEvent> {
    let (app, target) = (app.clone(), row.target.clone());
    Callback::from(move |event: MouseEvent| {
        let clicked = event.target_unchecked_into::<Element>();
        let is_in = |selector| clicked.closest(selector).is_ok_and(|ancestor| ancestor.is_some());
        if is_in(".folds") || matches!(target, Target::Run { .. }) {
            toggle_fold(&app, &target);
        } else if is_in(".badge") {
            app.select(Some(target.clone()));
        } else if clicked.is_connected() && !is_in(".menu") {
            app.toggle_selection(&target);
        }
    })
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Neighbours {
    pub position: usize,
    pub last: usize,
    pub parent: Option<usize>,
}

fn on_key(app: &App, row: &Row, fold: Fold, around: Neighbours) -> Callback<KeyboardEvent> {
    let (app, target) = (app.clone(), row.target.clone());
    Callback::from(move |event: KeyboardEvent| {
        let item = event.target_unchecked_into::<Element>();
        if !item.has_attribute("aria-level") || event.alt_key() || event.ctrl_key() || event.meta_key() {
            return;
        }
        let focus = |position: usize| {
            let selector = format!(":scope > :nth-child({})", position.min(around.last) + 1);
            let next = item.parent_element().and_then(|tree| tree.query_selector(&selector).ok()?);
            next.iter().for_each(|next| drop(next.unchecked_ref::<HtmlElement>().focus()));
        };
        match (event.key().as_str(), fold) {
            ("ArrowRight", Fold::Closed) | ("ArrowLeft", Fold::Open) => toggle_fold(&app, &target),
            ("ArrowDown", _) | ("ArrowRight", Fold::Open) => focus(around.position + 1),
            ("ArrowRight", Fold::Leaf) => {}
            ("ArrowUp", _) => focus(around.position.saturating_sub(1)),
            ("ArrowLeft", _) => focus(around.parent.unwrap_or(around.position)),
            ("Home", _) => focus(0),
            ("End", _) => focus(around.last),
            ("Enter" | " ", _) if matches!(target, Target::Run { .. }) => toggle_fold(&app, &target),
            ("Enter" | " ", _) => app.toggle_selection(&target),
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    })
}
