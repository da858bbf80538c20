//! Typed facts about the input.

pub(crate) mod diagnostics;
pub(crate) mod parameters;
pub(crate) mod playback;
pub(crate) mod program;
pub(crate) mod schedule;
