//! A verdict as the user sees it: a few coloured words, and the reason in full.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Badge {
    pub text: String,
    pub tone: Tone,
    /// One or more whole sentences.
    pub reason: String,
}

/// Decides a badge's colour, and nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Tone {
    Good,
    Caution,
    Bad,
    Plain,
}
