//! Font sizes and spacing, in pixels.

pub(super) const FONT: f32 = 12.0;
pub(super) const SMALL_FONT: f32 = 11.0;
pub(super) const TICK_FONT: f32 = 10.0;
pub(super) const LINE: f32 = 16.0;
pub(super) const MARGIN: f32 = 12.0;
