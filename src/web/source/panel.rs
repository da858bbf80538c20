//! The editor, and the line below it that says what was read.

use std::rc::Rc;

use itertools::Itertools;
use yew::prelude::*;

use super::editor::{Slot, report, use_editor};
use super::linking::use_linking;
use super::rewrite::RewritePane;
use crate::explain::words::counted;
use crate::read::Format;
use crate::session::Origin;
use crate::source::{Diagnostic, Severity};
use crate::views::ViewName;
use crate::views::source::offsets::utf16_offset;
use crate::views::source::overview::{Check, Checked, Contents};
use crate::web::app::{App, use_app};
use crate::web::asking::use_query;
use crate::web::controls::{Icon, Menu, Select, with_code};
use crate::web::shared::Shared;

#[function_component]
pub(crate) fn SourcePanel() -> Html {
    let app = use_app();
    let parent = use_node_ref();
    let cursor = use_state(|| None);
    let editor = use_editor(&app, &parent, Origin::Text, {
        let cursor = cursor.setter();
        Callback::from(move |offset| cursor.set(Some(offset)))
    });
    use_linking(&app, &editor, &cursor);
    let check = use_query(Check);
    let contents = use_context::<Option<Rc<Contents>>>().flatten();

    // Moving a slider checks the text again but seldom changes the result, and updating the editor costs a layout.
    let reported = use_mut_ref(|| None);
    use_effect({
        let (app, editor, checked) = (app.clone(), editor.clone(), check.fresh().cloned());
        move || {
            let (Some(checked), Some(editor)) = (&checked, &*editor.borrow()) else { return };
            let latest = Some((checked.clone(), Shared(app.document.text.clone())));
            if reported.replace(latest.clone()) == latest {
                return;
            }
            editor.set_report(report(checked.format, &checked.diagnostics, &app.document.text));
            // An edit may have removed the chosen region. An attribute that names none gets a message first.
            let is_gone = !checked.regions.is_empty() && app.document.view.region >= checked.regions.len();
            if is_gone && (app.can_undo || !app.settings.given.iter().any(|name| name == "region")) {
                app.adjust(|document| document.view.region = 0);
            }
        }
    });
    // A whole file begins with comments and declarations, so the editor scrolls to the loops that are shown.
    let region = check.fresh().and_then(|checked| checked.region_spans.get(app.document.view.region).copied());
    let revealed = use_mut_ref(|| None);
    use_effect({
        let (app, editor) = (app.clone(), editor.clone());
        move || {
            let (Some(span), Some(editor)) = (region, &*editor.borrow()) else { return };
            let (latest, text) = (Some((app.work, app.document.view.region)), &app.document.text);
            if revealed.replace(latest) != latest && app.document.selection.is_none() {
                editor.show_range(utf16_offset(text, span.start), utf16_offset(text, span.end));
            }
        }
    });
    html! {
        <>
            <div class="fill editor" ref={parent} />
            if let Some(checked) = &check.answer { {status(&app, &editor, checked, contents.as_deref())} }
            if let Some(checked) = check.answer.as_ref().filter(|_| app.document.has_second_editor()) { <RewritePane format={checked.format} /> }
        </>
    }
}

fn status(app: &App, editor: &Slot, checked: &Checked, contents: Option<&Contents>) -> Html {
    let is_broken = checked.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    let summary = contents.filter(|_| !is_broken).map(|contents| format!(" · {}", contents.size.in_words()));
    let file = app.document.name.contains('.').then(|| format!("{} · ", app.document.name));
    let region = |(index, name): (usize, &String)| format!("{index} {name}");
    let choose_region = app.on(|document, region| (document.view.region, document.selection) = (region, None));
    let is_program = checked.format.is_handwritten() && contents.is_some_and(|it| it.views.contains(&ViewName::Cache));
    let can_compare = is_program && !app.document.has_second_editor();
    let open_rewrite = app.on(|document, _| document.rewrite = Some(document.text.to_string()));
    let list = html! {
        <ul class="diagnostics" aria-label="Messages about the text">
            {for checked.diagnostics.iter().map(|diagnostic| message(app, editor, diagnostic))}
        </ul>
    };
    // What a tool wrote, the user seldom means to mend.
    let has_only_notes = checked.diagnostics.iter().all(|diagnostic| diagnostic.severity == Severity::Note);
    let most = if !checked.format.is_handwritten() {
        1
    } else if has_only_notes {
        2
    } else {
        3
    };
    let is_folded = !is_broken && checked.diagnostics.len() > most;
    html! {
        <>
            if is_folded {
                <details class={classes!("folded-diagnostics", has_only_notes.then_some("notes"))}><summary>{tally(&checked.diagnostics)}</summary>{list}</details>
            } else if !checked.diagnostics.is_empty() {
                {list}
            }
            <div class="status">
                <span role="status">{file}{&checked.title}{app.document.language.map(|_| " (chosen)")}{summary}</span>
                if app.can_edit_text() { {language_menu(app)} }
                if checked.regions.len() > 1 && !app.conceals() {
                    <Select label="Region" options={checked.regions.iter().enumerate().map(region).collect::<Vec<_>>()}
                        selected={app.document.view.region} on_change={choose_region} />
                }
                if app.can_edit_text() || app.document.has_second_editor() {
                    <span class="history">
                        if can_compare { {Icon::COMPARE.button("Check a rewrite of this program", open_rewrite)} }
                        <span>{app.history_buttons()}</span>
                    </span>
                }
            </div>
        </>
    }
}

fn language_menu(app: &App) -> Html {
    let choice = |language: Option<Format>| {
        let pressed = (app.document.language == language).to_string();
        let onclick = app.on(move |document, _| document.language = language);
        html! { <button aria-pressed={pressed} {onclick}>{language.map_or("Detect the language", Format::title)}</button> }
    };
    html! {
        <Menu label="Read as another language" icon={Icon("m5 6.5 3 3 3-3")}>
            {choice(None)}<hr />{for Format::choices().map(Some).map(choice)}
        </Menu>
    }
}

/// Returns `3 warnings and 1 note`.
fn tally(diagnostics: &[Diagnostic]) -> String {
    let counts = diagnostics.iter().map(|diagnostic| diagnostic.severity).sorted().dedup_with_count();
    counts.map(|(count, severity)| counted(count, severity.as_str())).join(" and ")
}

fn message(app: &App, editor: &Slot, diagnostic: &Diagnostic) -> Html {
    let (text, editor, start) = (app.document.text.clone(), editor.clone(), diagnostic.span.start);
    let (line, column) = diagnostic.span.line_and_column(&text);
    let onclick = move |_| editor.borrow().iter().for_each(|editor| editor.go_to(utf16_offset(&text, start)));
    let severity = diagnostic.severity.as_str();
    html! {
        <li class={severity}>
            <button {onclick}><b>{format!("{severity} {line}:{column}")}</b>{" "}{with_code(&diagnostic.message)}</button>
        </li>
    }
}
