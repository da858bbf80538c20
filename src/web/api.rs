//! What the JavaScript API calls. It asks the queries that the command line asks, and needs no DOM.

use std::io;

use js_sys::{Error, Reflect};
use presburger::Int;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::document::options::Options;
use crate::document::{Document, ViewName};
use crate::export::figures;
use crate::report::order::Interruption;
use crate::scene::draw::{self, Theme};
use crate::session::{Failure, Origin, Result, Session};

/// The command line streams a longer order; a JavaScript array would not hold it.
const MOST_INSTANCES: i64 = 5_000_000;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Question {
    command: Option<String>,
    statement: Option<String>,
    axes: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Picture {
    view: Option<ViewName>,
    theme: Option<Theme>,
    width: Option<f32>,
    height: Option<f32>,
}

/// The JSON of one command.
#[wasm_bindgen]
pub fn analyse(options: JsValue) -> std::result::Result<String, JsValue> {
    let question: Question = serde_wasm_bindgen::from_value(options.clone())?;
    in_session(options, &|session, document| match question.command.as_deref().unwrap_or("info") {
        "info" => json(&session.info()?),
        "points" => {
            json(&session.projection(question.statement.as_deref(), question.axes.as_deref().unwrap_or_default())?)
        }
        "order" => order(session),
        "deps" => json(&session.dependences_json(false)?),
        "check" => json(&session.legality_json()?),
        "transform" => json(&session.transform_json()?),
        "cfg" => json(&session.cfg_report(document.view.procedure.as_deref())?),
        other => Err(Failure::refused(format!("there is no command “{other}”"))),
    })
}

#[wasm_bindgen(js_name = renderSvg)]
pub fn render_svg(options: JsValue) -> std::result::Result<String, JsValue> {
    let Picture { view, theme, width, height } = serde_wasm_bindgen::from_value(options.clone())?;
    in_session(options, &|session, document| {
        if [width, height].iter().flatten().any(|pixels| !(100.0..=65_535.0).contains(pixels)) {
            return Err(Failure::refused("a width or a height must lie between 100 and 65535 pixels"));
        }
        let view = view.unwrap_or_else(|| figures::first_view(session));
        Ok(draw::svg(&figures::scene(session, document, view, (width, height))?, theme.unwrap_or(Theme::Light)))
    })
}

fn in_session(
    options: JsValue,
    work: &dyn Fn(&mut Session, &Document) -> Result<String>,
) -> std::result::Result<String, JsValue> {
    let mut document = Document::default();
    serde_wasm_bindgen::from_value::<Options>(options)?.apply(&mut document);
    work(&mut Session::new(&document), &document).map_err(|failure| thrown(&failure, &document))
}

fn json(answer: &impl Serialize) -> Result<String> {
    let mut text = JsonText::default();
    serde_json::to_writer(&mut text, answer).map_err(|error| Failure::refused(error.to_string()))?;
    text.finish()
}

/// JSON is written a few bytes at a time, and for so few a loop beats WebAssembly's `memory.copy`.
#[derive(Default)]
struct JsonText(Vec<u8>);

impl JsonText {
    fn finish(self) -> Result<String> {
        String::from_utf8(self.0).map_err(|error| Failure::refused(error.to_string()))
    }
}

impl io::Write for JsonText {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match bytes {
            [byte] => self.0.push(*byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn order(session: &mut Session) -> Result<String> {
    let instances = session.instance_list()?;
    let count = instances.count();
    if count > Int::from(MOST_INSTANCES) {
        return Err(Failure::refused(format!("{count} instances are too many to list; choose smaller parameters")));
    }
    let mut text = JsonText::default();
    match instances.write_json(&mut text) {
        Ok(()) => text.finish(),
        Err(Interruption::Failed(failure)) => Err(failure),
        Err(Interruption::Output(error)) => Err(Failure::refused(error.to_string())),
    }
}

/// An `Error` that also has the origin, line and column where a text is at fault.
fn thrown(failure: &Failure, document: &Document) -> JsValue {
    let error = Error::new(&failure.to_string());
    if let Failure::Located(origin, diagnostic) = failure {
        let (line, column) = diagnostic.span.line_and_column(document.text_of(*origin));
        let origin = match origin {
            Origin::Text => "text",
            Origin::Schedule => "schedule",
            Origin::Steps => "steps",
        };
        for (key, value) in [("origin", JsValue::from(origin)), ("line", line.into()), ("column", column.into())] {
            drop(Reflect::set(&error, &key.into(), &value));
        }
    }
    error.into()
}
