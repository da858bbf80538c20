//! The whole state of the page. A link, a draft, an embed, undo and the command line's flags are all this one value.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::scene::target::Target;

/// Links and saved pages store this as JSON and must open in every later release: add fields with defaults, and
/// never rename one or change its meaning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Document {
    pub version: u32,
    pub text: Rc<str>,
    /// The values that the user chose; the other parameters get defaults.
    pub parameters: BTreeMap<String, i64>,
    /// A pasted schedule that replaces the text's own; empty for none.
    pub schedule: String,
    /// The transformation script, one step a line.
    pub steps: String,
    pub view: View,
    pub selection: Option<Target>,
}

impl Document {
    pub const VERSION: u32 = 1;

    pub fn new(text: &str) -> Document {
        Document {
            version: Document::VERSION,
            text: text.into(),
            parameters: BTreeMap::new(),
            schedule: String::new(),
            steps: String::new(),
            view: View::default(),
            selection: None,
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
    pub domain: crate::views::domain::compute::DomainSettings,
    pub cfg: crate::views::cfg::figure::CfgSettings,
    pub schedule: crate::views::schedule::outline::ScheduleSettings,
    /// Whether the panel in front has the whole page.
    pub expanded: bool,
    pub playback: crate::analysis::playback::Playback,
    pub memory: crate::views::memory::compute::MemorySettings,
    pub cache: crate::views::cache::compute::CacheSettings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ViewName {
    Source,
    Domain,
    Schedule,
    Cfg,
    Memory,
    Code,
    Cache,
}

impl ViewName {
    pub const ALL: [ViewName; 7] = [
        ViewName::Source,
        ViewName::Domain,
        ViewName::Schedule,
        ViewName::Cfg,
        ViewName::Memory,
        ViewName::Code,
        ViewName::Cache,
    ];

    /// The spelling in flags and attributes.
    pub fn as_str(self) -> &'static str {
        match self {
            ViewName::Source => "source",
            ViewName::Domain => "domain",
            ViewName::Schedule => "schedule",
            ViewName::Cfg => "cfg",
            ViewName::Memory => "memory",
            ViewName::Code => "code",
            ViewName::Cache => "cache",
        }
    }
}
