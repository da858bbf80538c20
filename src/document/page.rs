//! How the user has arranged the page around a program. Only the page reads this; the command line ignores it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::cfg::OutlineKind;
use crate::scene::viewport::Shot;
use crate::views::ViewName;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct PageState {
    /// The pictures that the user has zoomed or panned.
    pub cameras: BTreeMap<ViewName, StoredCamera>,
    /// The borders that the user has dragged, in per cent of the page.
    pub borders: BTreeMap<Border, f32>,
    pub lists_dependences: bool,
    pub folds_source: bool,
    pub shows_matrices: bool,
    /// The page of the optimiser's reasoning that is open.
    pub reasoning: Option<usize>,
    /// The list that is open beside the control-flow graph.
    pub outline: Option<OutlineKind>,
    /// Whether the list of passes is open. By default it is, where the panel has room.
    pub lists_passes: Option<bool>,
    /// Whether the script is open. By default it opens with the first step.
    pub shows_script: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredCamera {
    /// What the picture showed. The camera does not apply to a picture of something else.
    pub subject: String,
    pub shot: Shot,
}

/// A border between panels, named after the length that it sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Border {
    Source,
    Side,
    Upper,
}

impl Border {
    /// Limits a length so that every panel keeps some room.
    pub fn limited(self, percent: f32) -> f32 {
        percent.min(if self == Border::Upper { 90.0 } else { 48.0 }).max(10.0)
    }
}
