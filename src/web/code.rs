//! The panel of generated loops.

use yew::prelude::*;

use super::app::{App, use_app};
use super::asking::use_query;
use super::canvas::Swatch;
use super::controls::expression;
use crate::scene::target::Target;
use crate::scop::codegen::Line;
use crate::views::code::compute::{Code, GeneratedCode};

#[function_component]
pub(crate) fn CodePanel() -> Html {
    let app = use_app();
    use_query(GeneratedCode).show(|code| listing(&app, code))
}

fn listing(app: &App, code: &Code) -> Html {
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
                {for code.listing.lines.iter().zip(&code.series).zip(&code.loops).map(|((text, &series), opens)| line(app, text, series, opens))}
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

fn line(app: &App, line: &Line, series: Option<u16>, opens: &Option<Target>) -> Html {
    let content = html! {
        <>
            <span class="gutter">{series.map(|series| html! { <Swatch {series} /> })}</span>
            <code>{str::repeat("  ", line.depth)}</code>
            <code class="wraps">{highlighted(&line.text)}</code>
        </>
    };
    let target = match (&line.statement, opens) {
        (Some(name), _) => Target::Statement { name: name.clone() },
        (_, Some(target)) => target.clone(),
        _ => return html! { <div class="line">{content}</div> },
    };
    let is_selected = match &app.document.selection {
        Some(Target::Instance { statement, .. }) => line.statement.as_ref() == Some(statement),
        selection => selection.as_ref() == Some(&target),
    };
    let onclick = app.on(move |document, _: MouseEvent| {
        document.selection = Some(target.clone()).filter(|target| document.selection.as_ref() != Some(target));
    });
    html! { <button class="line" aria-pressed={is_selected.to_string()} {onclick}>{content}</button> }
}

/// Sets off what the generator wrote at the start of a line; the statements stay as the user wrote them.
fn highlighted(text: &str) -> Html {
    if text.starts_with('#') {
        return html! { <span class="pragma">{text}</span> };
    }
    let keyword = [("", "for", " ("), ("", "if", " ("), ("} ", "else", " {")];
    let found = keyword.into_iter().find_map(|(before, word, after)| {
        Some((before, word, text.strip_prefix(before)?.strip_prefix(word).filter(|rest| rest.starts_with(after))?))
    });
    match found {
        Some((before, word, rest)) => html! { <>{before}<span class="keyword">{word}</span>{expression(rest)}</> },
        None => expression(text),
    }
}
