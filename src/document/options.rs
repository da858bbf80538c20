//! Documents from outside: stored as JSON, or put together from attributes and API options.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::exercise::Exercise;
use super::state::{Document, View};
use crate::analysis::cache::CacheSettings;
use crate::analysis::passes::Version;
use crate::cfg::ssa::SsaForm;
use crate::read::Format;
use crate::scop::deps::DependenceKind;
use crate::views::cfg::settings::Lens;
use crate::views::domain::settings::{ArrowSettings, Coordinates, Nest};

/// What an element's attributes and the JavaScript API can set. What is left out stays as it is.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Options {
    pub name: Option<String>,
    pub text: Option<String>,
    pub parameters: Option<BTreeMap<String, i64>>,
    pub schedule: Option<String>,
    pub steps: Option<String>,
    pub region: Option<usize>,
    pub procedure: Option<String>,
    pub language: Option<Unless<Format>>,
    pub show: Option<Unless<Lens>>,
    pub form: Option<Unless<SsaForm>>,
    pub pass: Option<Unless<usize>>,
    pub round: Option<Unless<usize>>,
    pub variable: Option<String>,
    /// `table`, or anything else for the sets on the blocks alone.
    pub sets: Option<String>,
    /// The pass to compare with, and the procedure if it is another.
    pub against_pass: Option<Unless<usize>>,
    pub against: Option<String>,
    pub axes: Option<Vec<String>>,
    pub slices: Option<BTreeMap<String, i64>>,
    /// A statement's name, `all`, or nothing for the view's own choice.
    pub nest: Option<String>,
    pub arrows: Option<Vec<ArrowWord>>,
    pub coordinates: Option<Unless<Coordinates>>,
    /// Any of `capacity`, `line` and `ways`.
    pub cache: Option<BTreeMap<String, u32>>,
    /// How many times the usual work may be done before an answer is "unknown".
    pub patience: Option<u32>,
    /// The task of an exercise, or an empty string for none.
    pub exercise: Option<String>,
    pub question: Option<String>,
}

/// No words at all leave the arrows to the view.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ArrowWord {
    Flow,
    #[serde(alias = "raw")]
    True,
    #[serde(alias = "war")]
    Anti,
    #[serde(alias = "waw")]
    Output,
    None,
    /// Every arrow is drawn, however many there are.
    Every,
}

/// A value, unless it is the empty string, which stands for the default.
#[derive(Clone, Copy, Deserialize)]
pub(crate) enum Unless<T> {
    #[serde(rename = "")]
    Usual,
    #[serde(untagged)]
    Chosen(T),
}

impl<T> Unless<T> {
    fn chosen(self) -> Option<T> {
        if let Unless::Chosen(chosen) = self { Some(chosen) } else { None }
    }
}

fn set_arrows(view: &mut View, words: &[ArrowWord]) {
    let kinds = Vec::from_iter(words.iter().filter_map(|word| match word {
        ArrowWord::Flow => Some(DependenceKind::Flow),
        ArrowWord::True => Some(DependenceKind::Raw),
        ArrowWord::Anti => Some(DependenceKind::War),
        ArrowWord::Output => Some(DependenceKind::Waw),
        ArrowWord::None | ArrowWord::Every => None,
    }));
    view.domain.arrows = ArrowSettings { all: words.contains(&ArrowWord::Every), ..ArrowSettings::default() };
    view.dependences.kinds = Some(kinds).filter(|kinds| !kinds.is_empty() || words.contains(&ArrowWord::None));
    view.dependences.kinds.iter().for_each(|kinds| view.domain.arrows.choose(kinds.clone()));
}

impl Options {
    pub fn apply(self, document: &mut Document) {
        fn set<T>(field: &mut T, value: Option<T>) {
            if let Some(value) = value {
                *field = value;
            }
        }
        match self.text {
            // A snippet keeps its text apart from the rest of its document, so this text is no edit.
            Some(text) if document.text.is_empty() => document.text = text.into(),
            Some(text) => document.set_text(text.into()),
            None => {}
        }
        set(&mut document.name, self.name);
        set(&mut document.parameters, self.parameters);
        set(&mut document.schedule, self.schedule);
        set(&mut document.steps, self.steps);
        set(&mut document.view.domain.axes, self.axes);
        set(&mut document.view.domain.slices, self.slices);
        set(
            &mut document.view.domain.nest,
            self.nest.map(|name| Some(name).filter(|it| !it.is_empty()).map(Nest::named)),
        );
        set(&mut document.view.domain.coordinates, self.coordinates.map(Unless::chosen));
        self.arrows.iter().for_each(|words| set_arrows(&mut document.view, words));
        set(&mut document.view.region, self.region);
        set(&mut document.view.patience, self.patience.map(Some));
        if let Some(sizes) = self.cache {
            let [capacity, line, ways] = ["capacity", "line", "ways"].map(|name| sizes.get(name).copied());
            document.view.cache = CacheSettings { capacity, line, ways };
        }
        // A document that is stored with its answer keeps that, as long as the task is the same.
        if let Some(task) = self.exercise.filter(|task| document.exercise.as_ref().is_none_or(|it| it.task != *task)) {
            let question = document.exercise.take().unwrap_or_default().question;
            document.exercise = (!task.is_empty()).then(|| Exercise { task, question, ..Exercise::default() });
        }
        if let Some(exercise) = &mut document.exercise {
            set(&mut exercise.question, self.question);
        }
        let named = |name: String| Some(name).filter(|name| !name.is_empty());
        set(&mut document.view.procedure, self.procedure.map(named));
        set(&mut document.language, self.language.map(Unless::chosen));
        let cfg = &mut document.view.cfg;
        set(&mut cfg.lens, self.show.map(|it| it.chosen().unwrap_or_default()));
        set(&mut cfg.form, self.form.map(|it| it.chosen().unwrap_or_default()));
        set(&mut cfg.pass, self.pass.map(Unless::chosen));
        set(&mut cfg.round, self.round.map(Unless::chosen));
        set(&mut cfg.variable, self.variable.map(named));
        set(&mut cfg.shows_table, self.sets.map(|word| word == "table"));
        if self.against.is_some() || self.against_pass.is_some() {
            let mut against = cfg.against.take().unwrap_or_default();
            set(&mut against.procedure, self.against.map(named));
            set(&mut against.pass, self.against_pass.map(Unless::chosen));
            cfg.against = Some(against).filter(|it| *it != Version::default());
            cfg.against
                .iter_mut()
                .for_each(|it| it.procedure = it.procedure.take().or(document.view.procedure.clone()));
        }
    }
}

impl Document {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a document has only string keys")
    }

    pub fn from_json(json: &str) -> Result<Document, OpenError> {
        let document: Document = serde_json::from_str(json)?;
        if document.version > Document::VERSION {
            return Err(OpenError::Newer);
        }
        let has_basic_regions = document.has_basic_regions || document.version == 1;
        Ok(Document { version: Document::VERSION, has_basic_regions, ..document })
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum OpenError {
    #[error("the stored document is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
    #[error("the document was made by a newer release of loopscope")]
    Newer,
}
