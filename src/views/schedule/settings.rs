//! What a document stores of the schedule view.

use serde::{Deserialize, Serialize};

use crate::scene::target::Target;
use crate::scop::scheduler::Strategy;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ScheduleSettings {
    /// Show every node in isl's words, instead of only the loops that the nodes stand for.
    pub isl: bool,
    pub folded: Vec<Target>,
    /// How Optimise schedules.
    pub strategy: Strategy,
}
