//! What the user has chosen in the domain view.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::figure::{ArrowKind, Turn};
use crate::scene::target::Target;
use crate::views::Focus;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct DomainSettings {
    /// The iterators or loops along x, y and z, by name or by position; none to have them chosen.
    pub axes: Vec<String>,
    /// The dimensions that are held at one value. The others that are no axis are projected away.
    pub slices: BTreeMap<String, i64>,
    /// `None` for whichever reads better.
    pub arrangement: Option<Arrangement>,
    /// `None` for the new loops where there are any.
    pub coordinates: Option<Coordinates>,
    pub colour_by_time: bool,
    pub turn: Turn,
    pub arrows: ArrowSettings,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Arrangement {
    #[default]
    Overlaid,
    SideBySide,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Coordinates {
    /// The statements' own iterators.
    #[default]
    Original,
    /// The loops of the schedule, after the steps.
    Loops,
    Both,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ArrowSettings {
    /// A bare map's arrows show unless this is empty.
    pub kinds: Vec<ArrowKind>,
    /// Only the dependences through this array.
    pub array: Option<String>,
    /// Only the dependences whose line in the list contains this. It is ignored if none does.
    pub matching: Option<String>,
    /// Also where they are too many to read.
    pub all: bool,
}

impl Default for ArrowSettings {
    fn default() -> ArrowSettings {
        ArrowSettings { kinds: vec![ArrowKind::Flow], array: None, matching: None, all: false }
    }
}

/// All that decides which instances are shown on which axes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Framing {
    pub(crate) axes: Vec<String>,
    pub(crate) slices: BTreeMap<String, i64>,
    pub(crate) arrangement: Option<Arrangement>,
    pub(crate) coordinates: Option<Coordinates>,
    pub(crate) bookkeeping: bool,
    /// The selected node of the schedule tree.
    pub(crate) node: Option<Vec<usize>>,
}

impl Framing {
    pub fn new(settings: &DomainSettings, focus: &Focus) -> Framing {
        Framing {
            axes: settings.axes.clone(),
            slices: settings.slices.clone(),
            arrangement: settings.arrangement,
            coordinates: settings.coordinates,
            bookkeeping: focus.bookkeeping,
            node: match &focus.selection {
                Some(Target::Node { path, .. }) => Some(path.clone()),
                _ => None,
            },
        }
    }
}
