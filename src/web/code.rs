//! The panel of generated loops.

use std::rc::Rc;

use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::app::{App, use_app, use_store};
use super::asking::use_query;
use super::canvas::Swatch;
use super::controls::expression;
use super::scroll::scroll_to;
use super::shared::Shared;
use crate::explain::failure::sentence;
use crate::scene::target::Target;
use crate::scop::codegen::Line;
use crate::session::{Failure, Refusal};
use crate::views::code::compute::{Code, GeneratedCode, LineLink};
use crate::views::code::markup::{Markup, markup};

const OUTDATED: &str = "This code is out of date, so it cannot be copied or saved.";

#[function_component]
pub(crate) fn CodePanel() -> Html {
    let selection = use_app().document.selection.clone();
    let asked = use_query(GeneratedCode);
    asked.show(|code| html! { <Listing code={Shared(code.clone())} {selection} is_outdated={asked.is_outdated()} /> })
}

#[derive(PartialEq, Properties)]
struct Props {
    code: Shared<Code>,
    selection: Option<Target>,
    is_outdated: bool,
}

#[function_component]
fn Listing(Props { code: Shared(code), selection, is_outdated }: &Props) -> Html {
    let app = App::of(&use_store());
    // What came of copying is shown until the code changes.
    let copying = use_state(|| None::<(Shared<Code>, String)>);
    let scroller = use_node_ref();
    use_effect_with(selection.clone(), {
        let scroller = scroller.clone();
        move |_| _ = scroll_to(&scroller, "[aria-pressed=true]")
    });
    if code.listing.lines.is_empty() {
        return html! { <p class="note">{"No statement ever runs, so there is no code."}</p> };
    }
    let listing = code.listing.to_string();
    let uses_floord = listing.contains("floord(");
    let (language, ending) = &code.language;
    // The new file gets a name of its own, so that saving it does not replace the original.
    let name = match app.document.name.rsplit_once('.') {
        Some((stem, _)) => format!("{stem}-rewritten.{ending}"),
        None => format!("loops.{ending}"),
    };
    let (text, remark) = match &code.file {
        Ok(file) => {
            (Rc::<str>::from(file.as_str()), "Copy and Save give your whole file with these loops in it.".into())
        }
        Err(Failure::Refused(Refusal::NoFile)) => (listing.into(), String::new()),
        Err(failure) => (listing.into(), format!("{} Copy and Save give only these loops.", sentence(failure))),
    };
    let outcome = copying.as_ref().filter(|(of, _)| Rc::ptr_eq(&of.0, code)).map(|(_, outcome)| outcome.clone());
    let (copied, store, of) = (text.clone(), app.store.clone(), code.clone());
    let copy = move |_| {
        let (done, copying, of) = (JsFuture::from(store.host.copy_text(&copied)), copying.setter(), Shared(of.clone()));
        spawn_local(async move { copying.set(done.await.ok().and_then(|it| Some((of, it.as_string()?)))) });
    };
    let store = app.store.clone();
    let save = move |_| store.host.save_text(&name, "text/plain", &text);
    let validity = match (&code.condition, &code.file) {
        (None, _) => "For all parameter values.".into(),
        (Some(condition), Ok(_)) => format!("If {condition}; the file tests that, and else runs the original."),
        (Some(condition), Err(_)) => format!("Only if {condition}."),
    };
    html! {
        <>
            <div class="fill scroll code" ref={scroller} role="group" aria-label="Generated loops" tabindex="0">
                {for code.listing.lines.iter().zip(&code.links).map(|(text, link)| line(&app, text, link, selection.as_ref()))}
            </div>
            <div class="toolbar code-foot">
                <span class="gap">
                    {validity}
                    if uses_floord { {" floord(a, b) is a/b rounded down."} }
                    {" "}<span role="status">{if *is_outdated { OUTDATED.into() } else { outcome.unwrap_or(remark) }}</span>
                </span>
                <button disabled={*is_outdated} onclick={copy}>{"Copy"}</button>
                <button disabled={*is_outdated} onclick={save}>{"Save as "}{language}</button>
            </div>
        </>
    }
}

fn line(app: &App, line: &Line, link: &LineLink, selection: Option<&Target>) -> Html {
    let content = html! {
        <>
            <span class="gutter">{link.series.map(|series| html! { <Swatch {series} /> })}</span>
            <code>{str::repeat("  ", line.depth)}</code>
            <code class="wraps">{highlighted(&line.text)}</code>
        </>
    };
    let Some(target) = link.target.clone() else { return html! { <div class="line">{content}</div> } };
    let is_selected = match selection {
        Some(Target::Instance { statement, .. }) => line.statement.as_ref() == Some(statement),
        selection => selection == Some(&target),
    };
    let app = app.clone();
    let onclick = move |_| app.toggle_selection(&target);
    html! { <button class="line" aria-pressed={is_selected.to_string()} {onclick}>{content}</button> }
}

fn highlighted(text: &str) -> Html {
    match markup(text) {
        Markup::Directive => html! { <span class="pragma">{text}</span> },
        Markup::Keyword { before, keyword, after } => {
            html! { <>{before}<span class="keyword">{keyword}</span>{expression(after)}</> }
        }
        Markup::Plain => expression(text),
    }
}
