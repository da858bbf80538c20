//! What a document stores of playback.

use serde::{Deserialize, Serialize};

use crate::analysis::runs::Position;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Playback {
    /// The running step, counting from 0. It is `None` while playback is off.
    pub step: Option<u64>,
    /// Each step runs all the instances that may run at once.
    pub parallel: bool,
    /// In steps a second. Zero plays the whole run in ten seconds.
    pub speed: u32,
}

impl Default for Playback {
    fn default() -> Playback {
        Playback { step: None, parallel: false, speed: 4 }
    }
}

impl Playback {
    pub fn position(&self) -> Option<Position> {
        self.step.map(|step| Position { step, parallel: self.parallel })
    }
}
