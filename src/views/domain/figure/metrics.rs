//! Font sizes and the height of a line of text, in pixels.

pub(super) const FONT: f32 = 12.0;
pub(super) const SMALL_FONT: f32 = 11.0;
pub(super) const LINE: f32 = 17.0;
