//! The outline as a tree that folds, walked with the keys of the ARIA tree pattern.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::badge_class;
use super::menu::LoopMenu;
use crate::figure::outline::{Look, Outline, Row};
use crate::figure::target::Target;
use crate::query::schedule::moves::Suggest;
use crate::query::schedule::verdicts::LoopVerdict;
use crate::web::app::{App, use_app};
use crate::web::canvas::Swatch;

/// More rows than this would slow down every change of the page.
const ROWS_AT_ONCE: usize = 400;

#[derive(PartialEq, Properties)]
pub(super) struct TreeProps {
    pub outline: Rc<Outline>,
    pub verdicts: Rc<Vec<LoopVerdict>>,
    pub on_suggest: Callback<Suggest>,
}

#[function_component]
pub(super) fn OutlineTree(props: &TreeProps) -> Html {
    let app = use_app();
    let (cursor, limit) = (use_state_eq(|| 0), use_state_eq(|| ROWS_AT_ONCE));
    let running = crate::web::playback::use_running();
    let mut rows = props.outline.unfolded(&app.document.view.schedule.folded);
    let hidden = rows.len().saturating_sub(*limit);
    rows.truncate(*limit);
    let items = rows.iter().enumerate().map(|(position, &(row, is_open))| {
        let around = Neighbours {
            position,
            last: rows.len() - 1,
            parent: rows[..position].iter().rposition(|(outer, _)| outer.depth < row.depth),
        };
        let cursor_setter = cursor.setter();
        let is_running = matches!(row.look, Look::Statement(_)) && running.contains(&row.label);
        html! {
            <div role="treeitem" key={position} class={classes!("row", is_running.then_some("running"))}
                style={format!("--depth:{}", row.depth)}
                aria-level={(row.depth + 1).to_string()}
                aria-expanded={is_open.map(|is_open| is_open.to_string())}
                aria-selected={is_selected(row, app.document.selection.as_ref()).to_string()}
                aria-current={is_running.then_some("step")}
                tabindex={if position == around.last.min(*cursor) { "0" } else { "-1" }}
                onfocus={move |_| cursor_setter.set(position)}
                onclick={on_click(&app, row)}
                onkeydown={on_key(&app, row, is_open, around)}>
                {content(&app, props, row, is_open)}
            </div>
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

fn is_selected(row: &Row, selection: Option<&Target>) -> bool {
    match selection {
        Some(Target::Statement { name } | Target::Instance { statement: name, .. }) => {
            matches!(row.look, Look::Statement(_)) && row.label == *name
        }
        other => other == Some(&row.target),
    }
}

fn content(app: &App, props: &TreeProps, row: &Row, is_open: Option<bool>) -> Html {
    let verdict = props.verdicts.iter().find(|verdict| verdict.target == row.target);
    let badges = verdict.into_iter().flat_map(LoopVerdict::badges).map(|badge| {
        html! { <span class={badge_class(badge)} title={badge.reason.clone()}>{&badge.text}</span> }
    });
    let menu = match &row.target {
        Target::Node { path, member: Some(member) } if app.settings.editable => html! {
            <LoopMenu label={row.label.clone()} path={path.clone()} member={*member} on_suggest={&props.on_suggest} />
        },
        _ => Html::default(),
    };
    let kind = if matches!(row.look, Look::Statement(_)) { "text" } else { "text quiet" };
    html! {
        <>
            <span class={classes!("twisty", is_open.map(|_| "folds"))} aria-hidden="true" />
            {icon(row.look)}
            <span class="words">
                <b>{&row.label}</b>{" "}<span class={kind}>{&row.text}</span>
                if !row.condition.is_empty() { {" "}<span class="text quiet">{&row.condition}</span> }
                <span class="tail">
                    if !row.count.is_empty() { <span class="count" title="instances">{" "}{&row.count}</span> }
                    {for badges}
                </span>
            </span>
            {menu}
        </>
    }
}

fn icon(look: Look) -> Html {
    if let Look::Statement(series) = look {
        return html! { <span class="look"><Swatch {series} /></span> };
    }
    let corners = |line: &&[(u8, u8)]| line.iter().fold("M".to_owned(), |path, (x, y)| format!("{path} {x} {y}"));
    let path = String::from_iter(look.strokes().iter().map(corners));
    html! { <span class="look"><svg class="glyph" viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg></span> }
}

fn toggle_selection(app: &App, target: &Target) {
    app.select(Some(target.clone()).filter(|target| app.store.document().selection.as_ref() != Some(target)));
}

fn toggle_fold(app: &App, target: &Target) {
    app.adjust(|document| {
        let folded = &mut document.view.schedule.folded;
        match folded.iter().position(|other| other == target) {
            Some(position) => drop(folded.remove(position)),
            None => folded.push(target.clone()),
        }
    });
}

fn on_click(app: &App, row: &Row) -> Callback<MouseEvent> {
    let (app, target) = (app.clone(), row.target.clone());
    Callback::from(move |event: MouseEvent| {
        let clicked = event.target_unchecked_into::<Element>();
        let is_in = |selector| clicked.closest(selector).is_ok_and(|found| found.is_some());
        if is_in(".folds") {
            toggle_fold(&app, &target);
        } else if is_in(".badge") {
            app.select(Some(target.clone()));
        } else if clicked.is_connected() && !is_in(".menu") {
            toggle_selection(&app, &target);
        }
    })
}

#[derive(Clone, Copy)]
struct Neighbours {
    position: usize,
    last: usize,
    parent: Option<usize>,
}

fn on_key(app: &App, row: &Row, is_open: Option<bool>, around: Neighbours) -> Callback<KeyboardEvent> {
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
        match (event.key().as_str(), is_open) {
            ("ArrowRight", Some(false)) | ("ArrowLeft", Some(true)) => toggle_fold(&app, &target),
            ("ArrowDown", _) | ("ArrowRight", Some(true)) => focus(around.position + 1),
            ("ArrowRight", None) => {}
            ("ArrowUp", _) => focus(around.position.saturating_sub(1)),
            ("ArrowLeft", _) => focus(around.parent.unwrap_or(around.position)),
            ("Home", _) => focus(0),
            ("End", _) => focus(around.last),
            ("Enter" | " ", _) => toggle_selection(&app, &target),
            ("Escape", _) if app.document.selection.is_some() => app.select(None),
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    })
}
