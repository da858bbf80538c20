//! The Export menu. A view that is on screen is saved from its scene, exactly as shown. Any other is drawn whole, and so is
//! a graph, of which the screen may hold only a small part.

use yew::prelude::*;

use crate::document::Document;
use crate::explain;
use crate::export::file::{Export, Language, file_stem};
use crate::scene::Scene;
use crate::session::{Failure, Origin, Status};
use crate::views::ViewName;
use crate::views::cfg::settings::Lens;
use crate::web::app::{App, use_app};
use crate::web::asking::use_query_if;
use crate::web::canvas::Surroundings;
use crate::web::controls::Menu;
use crate::web::panels;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Svg,
    Png,
    Tikz,
    Animation,
}

impl Format {
    fn all_for(view: ViewName) -> &'static [Format] {
        match view {
            ViewName::Source => &[],
            ViewName::Domain => &[Format::Svg, Format::Png, Format::Tikz, Format::Animation],
            ViewName::Dependences | ViewName::Cfg => &[Format::Svg, Format::Png, Format::Tikz],
            ViewName::Memory => &[Format::Svg, Format::Png, Format::Animation],
            _ => &[Format::Svg, Format::Png],
        }
    }

    fn label(self) -> &'static str {
        match self {
            Format::Svg => "SVG",
            Format::Png => "PNG",
            Format::Tikz => "TikZ",
            Format::Animation => "Animation",
        }
    }

    fn language(self) -> Language {
        if self == Format::Tikz { Language::Tikz } else { Language::Svg }
    }

    fn save(self, app: &App, name: &str, text: &str) {
        let host = &app.store.host;
        match self {
            Format::Svg => host.save_text(&format!("{name}.svg"), "image/svg+xml", text),
            Format::Png => host.save_png(&format!("{name}.png"), text),
            Format::Tikz => host.save_text(&format!("{name}.tex"), "application/x-tex", text),
            Format::Animation => host.save_text(&format!("{name}-playback.svg"), "image/svg+xml", text),
        }
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub views: Vec<ViewName>,
}

#[derive(Clone, Copy)]
struct Request {
    view: ViewName,
    format: Format,
    /// Whether the picture on the screen is wanted, if there is one.
    is_as_shown: bool,
    /// Whether the table of a data-flow analysis is wanted instead of its graph.
    is_table: bool,
}

#[function_component]
pub(super) fn ExportMenu(props: &Props) -> Html {
    let app = use_app();
    let (export, progress) = use_exporter(&app);
    html! { <><Menu label="Export"><Entries views={props.views.clone()} {export} /></Menu>{progress}</> }
}

#[derive(PartialEq, Properties)]
struct EntriesProps {
    views: Vec<ViewName>,
    export: Callback<Request>,
}

#[function_component]
fn Entries(EntriesProps { views, export }: &EntriesProps) -> Html {
    let (app, scenes) = (use_app(), use_context::<Surroundings>().expect("the frame provides them").scenes);
    let row = |view: ViewName, title: &str, is_as_shown: bool, is_table: bool| {
        let button = |&format: &Format| {
            let onclick = export.reform(move |_| Request { view, format, is_as_shown, is_table });
            html! { <button class="closes" aria-label={format!("{title} as {}", format.label())} {onclick}>{format.label()}</button> }
        };
        html! { <div class="export-row"><span>{title}</span>{for Format::all_for(view).iter().map(button)}</div> }
    };
    let rows = |&view: &ViewName| {
        let is_graph = view == ViewName::Cfg;
        // A graph has a minimap exactly if only a part of it is in view.
        let is_partial = is_graph && scenes.get(view).is_some_and(|shown| shown.scene.controls > 0);
        let lens = Some(app.document.view.cfg.lens).filter(|_| is_graph);
        html! {
            <>
                {row(view, lens.map_or(panels::title(view), Lens::title), !is_graph, false)}
                if is_partial { {row(view, "The part in view", true, false)} }
                if lens.and_then(Lens::analysis).is_some() { {row(view, "Table of the sets", false, true)} }
            </>
        }
    };
    html! {
        <>
            {for views.iter().filter(|view| !Format::all_for(**view).is_empty() && !app.conceals()).map(rows)}
            <hr />
            <button onclick={app.command("save-page")}>
                {"Save as one HTML file"}<small>{"The app and this document. It opens offline."}</small>
            </button>
        </>
    }
}

/// Returns a callback that exports, and the progress of an export that takes long.
#[hook]
fn use_exporter(app: &App) -> (Callback<Request>, Html) {
    let scenes = use_context::<Surroundings>().expect("the frame provides them").scenes;
    let wanted = use_state(|| None::<(Export, Format)>);
    let drawn = use_query_if(wanted.as_ref().map(|(export, _)| export.clone()));
    let progress = match drawn.status {
        Status::Pending { is_slow, progress, .. } if is_slow || progress.is_some() => {
            let wanted = wanted.setter();
            html! {
                <div class="exporting" role="status">
                    {"Exporting…"}<progress aria-label="Progress of the export" value={progress.map(|done| done.to_string())} />
                    <button onclick={move |_| wanted.set(None)}>{"Cancel"}</button>
                </div>
            }
        }
        _ => Html::default(),
    };
    use_effect({
        let (app, wanted) = (app.clone(), wanted.clone());
        move || {
            let Some((_, format)) = wanted.as_ref().filter(|_| !drawn.is_pending()) else { return };
            match (drawn.failure(), &drawn.answer) {
                (Some(failure), _) => app.store.host.notify(&refusal(failure, &app.document)),
                (None, file) => file.iter().for_each(|file| format.save(&app, &file.stem, &file.text)),
            }
            wanted.set(None);
        }
    });
    let app = app.clone();
    let export = Callback::from(move |Request { view, format, is_as_shown, is_table }| {
        let (language, theme, is_animated) = (format.language(), app.settings.theme, format == Format::Animation);
        match scenes.get(view).filter(|_| is_as_shown && !is_animated) {
            Some(shown) => {
                let text = language.write(&Scene::clone(&shown.scene).without_controls(), theme);
                format.save(&app, &file_stem(view, shown.procedure.as_deref()), &text);
            }
            None => {
                let mut settings = Document { text: "".into(), ..Document::clone(&app.store.document()) };
                settings.view.cfg.shows_table = is_table;
                wanted.set(Some((Export { settings, view, language, is_animated, theme }, format)));
            }
        }
    });
    (export, progress)
}

fn refusal(failure: &Failure, document: &Document) -> String {
    let Some((origin, diagnostic)) = explain::failure::located(failure) else {
        return format!("Nothing was exported: {failure}.");
    };
    let (line, column) = diagnostic.span.line_and_column(document.text_of(origin));
    let text = match origin {
        Origin::Text => "source",
        Origin::Schedule => "pasted schedule",
        Origin::Steps => "script",
        Origin::Rewrite => "rewrite",
    };
    format!("Nothing was exported. The {text} has an error at line {line}, column {column}: {}.", diagnostic.message)
}
