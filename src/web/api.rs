//! What the JavaScript API calls. It gives the answers that the command line gives, and needs no DOM.

use js_sys::Reflect;
use presburger::Int;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::cfg::dataflow::FlowAnalysis;
use crate::document::Document;
use crate::document::options::Options;
use crate::export::figures::{self, Size};
use crate::report::order::Interruption;
use crate::scene::draw::{self, Theme};
use crate::session::{Failure, Session};
use crate::views::ViewName;
use crate::{explain, report};

/// A JavaScript array would not hold a longer order. The command line streams it instead.
const MOST_INSTANCES: i64 = 5_000_000;

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("{0}")]
    Failed(Failure),
    #[error("there is no command “{0}”")]
    NoSuchCommand(String),
    #[error("a width or a height must lie between 100 and 65535 pixels")]
    Size,
    #[error("{0} instances are too many to list; choose smaller parameters")]
    TooManyInstances(Int),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        Error::Failed(failure)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Question {
    command: Option<String>,
    statement: Option<String>,
    axes: Option<Vec<String>>,
    analysis: Option<FlowAnalysis>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Picture {
    view: Option<ViewName>,
    theme: Option<Theme>,
    width: Option<f32>,
    height: Option<f32>,
}

/// Returns the JSON of one command.
#[wasm_bindgen]
pub fn analyse(options: JsValue) -> Result<String, JsValue> {
    let Question { command, statement, axes, analysis } = serde_wasm_bindgen::from_value(options.clone())?;
    in_session(options, |session, document| match command.as_deref().unwrap_or("info") {
        "info" => json(&report::info::info(session)?),
        "points" => json(&report::points::projection(session, statement.as_deref(), &axes.unwrap_or_default())?),
        "count" => json(&report::counts::count_report(session)?),
        "order" => order(session),
        "deps" => {
            let report = report::dependences::brief(session)?;
            report.check_whole()?;
            json(&report)
        }
        "check" => json(&report::legality::check(session)?),
        "transform" => json(&report::legality::transform(session)?),
        "cfg" => json(&report::cfg::cfg_report(session, &document.version())?),
        "dataflow" => {
            json(&report::dataflow::dataflow(session, &document.version(), analysis.unwrap_or(FlowAnalysis::Live))?)
        }
        "ssa" => json(&report::dataflow::ssa(session, &document.version(), document.view.cfg.form)?),
        "passes" => json(&report::dataflow::passes(session, document.view.procedure.as_deref())?),
        other => Err(Error::NoSuchCommand(other.to_owned())),
    })
}

#[wasm_bindgen(js_name = renderSvg)]
pub fn render_svg(options: JsValue) -> Result<String, JsValue> {
    let Picture { view, theme, width, height } = serde_wasm_bindgen::from_value(options.clone())?;
    in_session(options, |session, document| {
        if [width, height].iter().flatten().any(|pixels| !(100.0..=65_535.0).contains(pixels)) {
            return Err(Error::Size);
        }
        let view = view.unwrap_or_else(|| figures::first_view(session, &document.view));
        let document = &figures::fitted_unless_framed(document, view);
        Ok(draw::svg(
            &figures::scene(&session.about(document), document, view, Size { width, height })?,
            theme.unwrap_or(Theme::Light),
        ))
    })
}

fn in_session(
    options: JsValue,
    work: impl FnOnce(&Session, &Document) -> Result<String, Error>,
) -> Result<String, JsValue> {
    let mut document = Document::default();
    document.view.as_written = true;
    serde_wasm_bindgen::from_value::<Options>(options)?.apply(&mut document);
    let session = Session::new(&document);
    session.patiently(|| work(&session, &document)).map_err(|error| thrown(&error, &document))
}

fn json(answer: &impl Serialize) -> Result<String, Error> {
    Ok(serde_json::to_string(answer)?)
}

fn order(session: &Session) -> Result<String, Error> {
    let instances = report::order::instance_list(session)?;
    if instances.count() > Int::from(MOST_INSTANCES) {
        return Err(Error::TooManyInstances(instances.count()));
    }
    let mut bytes = Vec::new();
    match instances.write_json(&mut bytes) {
        Ok(()) => Ok(String::from_utf8(bytes).expect("JSON is UTF-8")),
        Err(Interruption::Failed(failure)) => Err(failure.into()),
        Err(Interruption::Output(error)) => Err(serde_json::Error::io(error).into()),
    }
}

/// Returns a JavaScript `Error`. If one of the document's texts is at fault, it also has the origin, line and column.
fn thrown(error: &Error, document: &Document) -> JsValue {
    let thrown = js_sys::Error::new(&error.to_string());
    if let Error::Failed(failure) = error
        && let Some((origin, diagnostic)) = explain::failure::located(failure)
    {
        let (line, column) = diagnostic.span.line_and_column(document.text_of(origin));
        let origin = JsValue::from(<&str>::from(origin));
        for (key, value) in [("origin", origin), ("line", line.into()), ("column", column.into())] {
            drop(Reflect::set(&thrown, &key.into(), &value));
        }
    }
    thrown.into()
}
