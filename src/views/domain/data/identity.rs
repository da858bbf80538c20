//! Tells whether two answers, which different workers may have given at different times, are about the same picture.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Answers with equal identities belong together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    /// A hash of what decides, apart from the parameters, which instances are shown.
    pub program: u64,
    /// The parameter values that the user chose.
    pub parameters: BTreeMap<String, i64>,
    /// A hash of what decides where an instance is drawn: the schedule, the layers and their axes.
    pub layout: u64,
}

impl Identity {
    /// Tells whether both pictures show the same instances, although perhaps in other places.
    pub fn has_same_instances(&self, other: &Identity) -> bool {
        self.program == other.program && self.parameters == other.parameters
    }

    /// Tells whether a mark means the same in both pictures, although the parameter values may differ.
    pub fn has_same_layout(&self, other: &Identity) -> bool {
        self.program == other.program && self.layout == other.layout
    }
}
