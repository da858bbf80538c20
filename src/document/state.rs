//! The whole state of the page. A link, a stored document, an embed, undo and the command line's flags are all this one value.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::exercise::Exercise;
use super::page::PageState;
use crate::analysis::cache::CacheSettings;
use crate::analysis::exercise::Task;
use crate::analysis::passes::Version;
use crate::read::Format;
use crate::scene::target::Target;
use crate::session::{Input, Model, Origin, Reads};
use crate::views::cfg::settings::CfgSettings;
use crate::views::dependences::settings::GraphSettings;
use crate::views::domain::settings::DomainSettings;
use crate::views::memory::settings::MemorySettings;
use crate::views::playback::settings::Playback;
use crate::views::schedule::settings::ScheduleSettings;
use crate::views::{Focus, ViewName};

/// Links and saved pages store this as JSON and must open in every later release: add fields with defaults, and
/// never rename one or change its meaning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Document {
    #[serde(default = "first_version")]
    pub version: u32,
    /// The name of the file or the example that the text came from, or an empty string.
    pub name: String,
    pub text: Rc<str>,
    /// The format that the user has chosen instead of the detected one.
    pub language: Option<Format>,
    /// The values that the user chose; the other parameters get defaults.
    pub parameters: BTreeMap<String, i64>,
    /// A pasted schedule that replaces the text's own; empty for none.
    pub schedule: String,
    /// The transformation script, one step a line.
    pub steps: String,
    /// Set when a document of version 1 is opened, until its text is edited. Its region, steps and selection were chosen
    /// when fewer kinds of loop were read, so its regions are numbered and bounded as they were then. Its cameras and its
    /// playback step belong to pictures of the program as written.
    pub has_basic_regions: bool,
    /// The text of the second editor, while that is open.
    pub rewrite: Option<String>,
    pub exercise: Option<Exercise>,
    pub view: View,
    pub selection: Option<Target>,
    /// Set if the cursor in the source made the selection.
    pub cursor: Option<Cursor>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Cursor {
    /// The block that the cursor stands in.
    pub block: Option<Target>,
}

/// A document need not state its version, and one that a script made before there were several does not.
fn first_version() -> u32 {
    1
}

impl Document {
    pub const VERSION: u32 = 2;

    pub fn new(text: &str) -> Document {
        Document {
            version: Document::VERSION,
            name: String::new(),
            text: text.into(),
            language: None,
            parameters: BTreeMap::new(),
            schedule: String::new(),
            steps: String::new(),
            has_basic_regions: false,
            rewrite: None,
            exercise: None,
            view: View::default(),
            selection: None,
            cursor: None,
        }
    }

    pub fn set_text(&mut self, text: Rc<str>) {
        self.has_basic_regions &= text == self.text;
        self.text = text;
        self.cursor.iter_mut().for_each(|cursor| cursor.block = None);
    }

    /// Returns a new document to take this one's place. Only the sizes of the panels carry over, since they suit the screen
    /// and not the program.
    pub fn successor(&self, text: &str) -> Document {
        let mut document = Document::new(text);
        document.view.page.borders.clone_from(&self.view.page.borders);
        document
    }

    /// Returns the exercise while it waits for its answer.
    pub fn open_exercise(&self) -> Option<&Exercise> {
        self.exercise.as_ref().filter(|exercise| !exercise.is_revealed)
    }

    pub fn has_second_editor(&self) -> bool {
        self.rewrite.is_some() || matches!(self.exercise.as_ref().and_then(Exercise::task), Some(Task::Rewrite(_)))
    }

    /// Tells whether what was said of an answer in the `other` document still holds for this one.
    pub fn poses_the_same_as(&self, other: &Document) -> bool {
        let task = |document: &Document| document.exercise.as_ref().map(|exercise| exercise.task.clone());
        task(self) == task(other)
            && self.rewrite == other.rewrite
            && Input::from(self).agrees_with(&other.into(), Reads::PROGRAM)
    }

    /// Returns this document as a student gets it. The steps are part of a prediction, but would solve any other task.
    pub fn as_exercise(&self, task: &Task, question: &str) -> Document {
        let mut posed = Document { rewrite: None, selection: None, cursor: None, ..self.clone() };
        posed.exercise = Some(Exercise { task: task.to_string(), question: question.into(), ..Exercise::default() });
        if matches!(task, Task::Reach(_) | Task::Rewrite(_)) {
            (posed.steps, posed.schedule) = Default::default();
        }
        let (view, cfg) = (&self.view, CfgSettings { pass: self.view.cfg.pass, ..CfgSettings::default() });
        posed.view =
            View { region: view.region, procedure: view.procedure.clone(), cache: view.cache, cfg, ..View::default() };
        posed
    }

    pub fn select(&mut self, selection: Option<Target>) {
        (self.selection, self.cursor) = (selection, None);
    }

    /// Returns what the control-flow graph shows as selected. A loop is no part of it, but the cursor's block is.
    pub fn graph_selection(&self) -> Option<&Target> {
        let is_in_loop = matches!(self.selection, Some(Target::Node { .. }));
        self.cursor.as_ref().filter(|_| is_in_loop).and_then(|it| it.block.as_ref()).or(self.selection.as_ref())
    }

    /// Shows another control-flow graph. The ids of blocks are unique only within one, so the folds go, as does
    /// all else that counts or names its parts.
    pub fn show_procedure(&mut self, name: Option<String>) {
        self.view.procedure = name;
        let cfg = &mut self.view.cfg;
        (cfg.folded, cfg.pass, cfg.round, cfg.variable) = Default::default();
    }

    /// Returns the name of the control-flow graph that is chosen.
    pub fn version(&self) -> Version {
        Version { procedure: self.view.procedure.clone(), pass: self.view.cfg.pass }
    }

    /// Undoes the last thing that narrows the view, as Esc does, and tells whether there was any.
    pub fn escape(&mut self) -> bool {
        let View { domain, playback, expanded, cfg, .. } = &mut self.view;
        (self.selection.take().is_some() | cfg.variable.take().is_some())
            || cfg.against.take().is_some()
            || domain.arrows.matching.take().is_some()
            || domain.arrows.array.take().is_some()
            || playback.step.take().is_some()
            || std::mem::take(expanded)
    }

    pub fn focus(&self) -> Focus {
        let (playback, bookkeeping) = (self.view.playback.position(), self.view.bookkeeping);
        Focus { selection: self.selection.clone(), is_from_cursor: self.cursor.is_some(), playback, bookkeeping }
    }

    pub fn text_of(&self, origin: Origin) -> &str {
        match origin {
            Origin::Text => &self.text,
            Origin::Schedule => &self.schedule,
            Origin::Steps => &self.steps,
            Origin::Rewrite => self.rewrite.as_deref().unwrap_or(&self.text),
        }
    }
}

impl From<&Document> for Input {
    fn from(document: &Document) -> Input {
        Input {
            text: document.text.clone(),
            language: document.language,
            region: document.view.region,
            has_basic_regions: document.has_basic_regions,
            is_fitted: !document.has_basic_regions && !document.view.as_written,
            stand_ins: Vec::new(),
            has_drawn_tiles: false,
            model: Model::Shown,
            patience: document.view.patience.unwrap_or(1),
            parameters: document.parameters.clone(),
            schedule: document.schedule.clone(),
            steps: document.steps.clone(),
        }
    }
}

impl Default for Document {
    fn default() -> Document {
        Document::new("")
    }
}

/// What is shown, and how: the common settings, then one struct for each panel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct View {
    /// Which of the text's scops, counting from 0.
    pub region: usize,
    /// Which control-flow graph; `None` for the first.
    pub procedure: Option<String>,
    /// How many times the usual work may be done before an answer is "unknown", if the user has asked for more.
    pub patience: Option<u32>,
    /// Whether pet's kills and loop-counter updates are shown.
    pub bookkeeping: bool,
    /// The panel in front, where panels share a place as tabs.
    pub tab: Option<ViewName>,
    /// The view that the user has put in the middle. By default the program decides.
    pub stage: Option<ViewName>,
    /// Pictures do not choose a size, a nest or slices of their own.
    pub as_written: bool,
    pub domain: DomainSettings,
    pub dependences: GraphSettings,
    pub cfg: CfgSettings,
    pub schedule: ScheduleSettings,
    /// Whether the panel in front has the whole page.
    pub expanded: bool,
    pub playback: Playback,
    pub memory: MemorySettings,
    pub cache: CacheSettings,
    pub page: PageState,
}
