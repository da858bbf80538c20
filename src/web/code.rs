//! The panel of generated loops.

use yew::prelude::*;

use super::app::{App, use_app, use_store};
use super::asking::use_query;
use super::canvas::Swatch;
use super::controls::expression;
use super::shared::Shared;
use crate::scene::target::Target;
use crate::scop::codegen::Line;
use crate::views::code::compute::{Code, GeneratedCode, LineLink};
use crate::views::code::markup::{Markup, markup};

#[function_component]
pub(crate) fn CodePanel() -> Html {
    let selection = use_app().document.selection.clone();
    use_query(GeneratedCode).show(|code| html! { <Listing code={Shared(code.clone())} {selection} /> })
}

#[derive(PartialEq, Properties)]
struct Props {
    code: Shared<Code>,
    selection: Option<Target>,
}

#[function_component]
fn Listing(Props { code: Shared(code), selection }: &Props) -> Html {
    let app = App::of(&use_store());
    if code.listing.lines.is_empty() {
        return html! { <p class="note">{"No statement ever runs, so there is no code."}</p> };
    }
    let text = code.listing.to_string();
    let uses_floord = text.contains("floord(");
    let store = app.store.clone();
    let save = move |_| store.host.save_text("loops.c", "text/x-c", &text);
    html! {
        <>
            <div class="fill scroll code" role="group" aria-label="Generated loops" tabindex="0">
                {for code.listing.lines.iter().zip(&code.links).map(|(text, link)| line(&app, text, link, selection.as_ref()))}
            </div>
            <div class="toolbar code-foot">
                <span class="gap">
                    {"For all parameter values."}
                    if uses_floord { {" floord(a, b) is a/b rounded down."} }
                </span>
                <button onclick={save}>{"Save as C"}</button>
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
