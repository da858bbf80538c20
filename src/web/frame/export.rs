//! The Export menu. A view that is on screen is saved from its scene, exactly as shown; any other is drawn whole.

use yew::prelude::*;

use crate::document::Document;
use crate::export::file::{Export, Language};
use crate::views::ViewName;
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

    fn save(self, app: &App, view: ViewName, text: &str) {
        let (host, name) = (&app.store.host, <&str>::from(view));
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

#[function_component]
pub(super) fn ExportMenu(props: &Props) -> Html {
    let app = use_app();
    let export = use_exporter(&app);
    let row = |&view: &ViewName| {
        let title = panels::title(view);
        let button = |&format: &Format| {
            let (name, onclick) = (format!("{title} as {}", format.label()), export.reform(move |_| (view, format)));
            html! { <button class="closes" aria-label={name} {onclick}>{format.label()}</button> }
        };
        html! { <div class="export-row"><span>{title}</span>{for Format::all_for(view).iter().map(button)}</div> }
    };
    html! {
        <Menu label="Export">
            {for props.views.iter().filter(|view| !Format::all_for(**view).is_empty()).map(row)}
            <hr />
            <button onclick={app.command("save-page")}>
                {"Save as one HTML file"}<small>{"The app and this document. It opens offline."}</small>
            </button>
        </Menu>
    }
}

#[hook]
fn use_exporter(app: &App) -> Callback<(ViewName, Format)> {
    let scenes = use_context::<Surroundings>().expect("the frame provides them").scenes;
    let wanted = use_state(|| None::<(Export, Format)>);
    let drawn = use_query_if(wanted.as_ref().map(|(export, _)| export.clone()));
    use_effect({
        let (app, wanted) = (app.clone(), wanted.clone());
        move || {
            let Some((export, format)) = wanted.as_ref().filter(|_| !drawn.is_pending()) else { return };
            match (drawn.failure(), &drawn.answer) {
                (Some(failure), _) => app.store.host.notify(&format!("Nothing was exported: {failure}")),
                (None, text) => text.iter().for_each(|text| format.save(&app, export.view, text)),
            }
            wanted.set(None);
        }
    });
    let app = app.clone();
    Callback::from(move |(view, format): (ViewName, Format)| {
        let (language, theme, is_animated) = (format.language(), app.settings.theme, format == Format::Animation);
        match scenes.get(<&str>::from(view)).filter(|scene| scene.width > 0.0 && !is_animated) {
            Some(scene) => format.save(&app, view, &language.write(&scene, theme)),
            None => {
                let settings = Document { text: "".into(), ..Document::clone(&app.store.document()) };
                wanted.set(Some((Export { settings, view, language, is_animated, theme }, format)));
            }
        }
    })
}
