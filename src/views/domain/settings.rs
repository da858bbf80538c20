//! What the user has chosen in the domain view. Links store these settings, so their JSON form must not change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::scene::target::Target;
use crate::scop::deps::DependenceKind;
use crate::views::Focus;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct DomainSettings {
    /// If this is `None`, the view chooses a nest, unless axes, slices or an arrangement are given.
    pub nest: Option<Nest>,
    /// The iterators or loops along x, y and z, by name or by position. If there are none, the view chooses them,
    /// and the slices too.
    pub axes: Vec<String>,
    /// The dimensions that are held at one value. A dimension that is neither an axis nor held is projected away.
    pub slices: BTreeMap<String, i64>,
    /// If this is `None`, the view chooses the arrangement that reads better.
    pub arrangement: Option<Arrangement>,
    /// If this is `None`, a transformed program is shown in its new loops, and any other in its iterators.
    pub coordinates: Option<Coordinates>,
    pub colour_by_time: bool,
    pub turn: Turn,
    pub arrows: ArrowSettings,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Nest {
    All,
    /// The nest that has this statement.
    Of(String),
}

impl Nest {
    pub fn named(name: String) -> Nest {
        if name == "all" { Nest::All } else { Nest::Of(name) }
    }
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

/// The angles from which a 3-D plot is seen, in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Turn {
    pub yaw: i16,
    pub pitch: i16,
}

impl Default for Turn {
    fn default() -> Turn {
        Turn { yaw: 24, pitch: 17 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ArrowSettings {
    /// The kinds of dependence to draw. The arrows of a bare map are drawn unless this is empty.
    pub kinds: Vec<DependenceKind>,
    /// The user has chosen `kinds`. Until then, a program without flow dependences shows its others.
    pub chosen: bool,
    /// Only the dependences through this array are drawn. It is ignored if there is no such array.
    pub array: Option<String>,
    /// Only the dependences whose line in the list contains this text are drawn. It is ignored if no line does.
    pub matching: Option<String>,
    /// The arrows are drawn even if they are too many to read.
    pub all: bool,
}

impl Default for ArrowSettings {
    fn default() -> ArrowSettings {
        ArrowSettings { kinds: vec![DependenceKind::Flow], chosen: false, array: None, matching: None, all: false }
    }
}

impl ArrowSettings {
    pub fn choose(&mut self, kinds: Vec<DependenceKind>) {
        (self.kinds, self.chosen) = (kinds, true);
    }
}

/// The part of the settings and of the focus that decides which instances are shown on which axes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Framing {
    pub nest: Option<Nest>,
    /// What is selected, if it lies in a nest. That nest is then shown.
    pub pointed: Option<Target>,
    pub axes: Vec<String>,
    pub slices: BTreeMap<String, i64>,
    pub arrangement: Option<Arrangement>,
    pub coordinates: Option<Coordinates>,
    pub bookkeeping: bool,
    /// The path of the selected node of the schedule tree. Only the instances below it are shown.
    pub node: Option<Vec<usize>>,
}

impl Framing {
    pub fn new(settings: &DomainSettings, focus: &Focus) -> Framing {
        let statement = |name: &String| Some(Target::Statement { name: name.clone() });
        Framing {
            // Playback runs through all the instances.
            nest: if focus.playback.is_some() { Some(Nest::All) } else { settings.nest.clone() },
            pointed: match &focus.selection {
                Some(Target::Statement { name } | Target::Instance { statement: name, .. }) => statement(name),
                Some(Target::Accesses([_, sink])) => statement(&sink.statement),
                Some(node @ Target::Node { .. }) if focus.is_from_cursor => Some(node.clone()),
                _ => None,
            },
            axes: settings.axes.clone(),
            slices: settings.slices.clone(),
            arrangement: settings.arrangement,
            coordinates: settings.coordinates,
            bookkeeping: focus.bookkeeping,
            node: match &focus.selection {
                Some(Target::Node { path, .. }) if !focus.is_from_cursor => Some(path.clone()),
                _ => None,
            },
        }
    }
}
