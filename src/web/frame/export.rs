//! The Export menu. Pictures are saved from the scenes on screen, so they are exactly as shown.

use yew::prelude::*;

use super::header::HeaderProps;
use crate::draw;
use crate::query::ViewName;
use crate::web::app::{App, use_app};
use crate::web::canvas::Surroundings;
use crate::web::controls::Menu;
use crate::web::panels;

#[function_component]
pub(super) fn ExportMenu(props: &HeaderProps) -> Html {
    let app = use_app();
    html! {
        <Menu label="Export">
            {for props.views.iter().map(|&view| html! { <ExportRow {view} /> })}
            <hr />
            <button onclick={app.command("save-page")}>
                {"Save as one HTML file"}<small>{"The app and this document. It opens offline."}</small>
            </button>
        </Menu>
    }
}

#[derive(PartialEq, Properties)]
struct RowProps {
    view: ViewName,
}

#[function_component]
fn ExportRow(&RowProps { view }: &RowProps) -> Html {
    let app = use_app();
    let surroundings = use_context::<Surroundings>().expect("the frame provides them");
    let Some(scene) = surroundings.scenes.get(view.as_str()) else { return Html::default() };
    let title = panels::title(view);
    let button = |format: Format| {
        let (app, scene) = (app.clone(), scene.clone());
        let label = format.label();
        html! {
            <button class="closes" aria-label={format!("{title} as {label}")} onclick={move |_| format.save(&app, view, &scene)}>
                {label}
            </button>
        }
    };
    html! { <div class="export-row"><span>{title}</span>{for [Format::Svg, Format::Png].map(button)}</div> }
}

#[derive(Clone, Copy)]
enum Format {
    Svg,
    Png,
}

impl Format {
    fn label(self) -> &'static str {
        match self {
            Format::Svg => "SVG",
            Format::Png => "PNG",
        }
    }

    fn save(self, app: &App, view: ViewName, scene: &crate::figure::scene::Scene) {
        let (host, name) = (&app.store.host, view.as_str());
        let svg = || draw::svg(scene, app.settings.theme);
        match self {
            Format::Svg => host.save_text(&format!("{name}.svg"), "image/svg+xml", &svg()),
            Format::Png => host.save_png(&format!("{name}.png"), &svg()),
        }
    }
}
