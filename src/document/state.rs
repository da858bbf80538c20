//! The whole state of the page. A link, a draft, an embed, undo and the command line's flags are all this one value.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::analysis::cache::CacheSettings;
use crate::scene::target::Target;
use crate::session::{Input, Model, Origin};
use crate::views::cfg::settings::CfgSettings;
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
    pub text: Rc<str>,
    /// The values that the user chose; the other parameters get defaults.
    pub parameters: BTreeMap<String, i64>,
    /// A pasted schedule that replaces the text's own; empty for none.
    pub schedule: String,
    /// The transformation script, one step a line.
    pub steps: String,
    /// Set when a document of version 1 is opened, until its text is edited. Its region, steps and selection were chosen
    /// when fewer kinds of loop were read, so its regions are numbered and bounded as they were then.
    pub has_basic_regions: bool,
    pub view: View,
    pub selection: Option<Target>,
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
            text: text.into(),
            parameters: BTreeMap::new(),
            schedule: String::new(),
            steps: String::new(),
            has_basic_regions: false,
            view: View::default(),
            selection: None,
        }
    }

    pub fn set_text(&mut self, text: Rc<str>) {
        self.has_basic_regions &= text == self.text;
        self.text = text;
    }

    pub fn focus(&self) -> Focus {
        let (playback, bookkeeping) = (self.view.playback.position(), self.view.bookkeeping);
        Focus { selection: self.selection.clone(), playback, bookkeeping }
    }

    pub fn text_of(&self, origin: Origin) -> &str {
        match origin {
            Origin::Text => &self.text,
            Origin::Schedule => &self.schedule,
            Origin::Steps => &self.steps,
        }
    }

    /// Returns the selection and the folds that name a node of the schedule tree by its path.
    pub fn tree_targets(&self) -> Vec<Target> {
        let targets = self.selection.iter().chain(&self.view.schedule.folded);
        targets.filter(|target| matches!(target, Target::Node { .. })).cloned().collect()
    }
}

impl From<&Document> for Input {
    fn from(document: &Document) -> Input {
        Input {
            text: document.text.clone(),
            region: document.view.region,
            has_basic_regions: document.has_basic_regions,
            model: Model::Shown,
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
    /// Whether pet's kills and loop-counter updates are shown.
    pub bookkeeping: bool,
    /// The panel in front, where panels share a place as tabs.
    pub tab: Option<ViewName>,
    pub domain: DomainSettings,
    pub cfg: CfgSettings,
    pub schedule: ScheduleSettings,
    /// Whether the panel in front has the whole page.
    pub expanded: bool,
    pub playback: Playback,
    pub memory: MemorySettings,
    pub cache: CacheSettings,
}
