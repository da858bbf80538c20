//! The canvas through which every panel shows its figure. The logic of cameras and gestures is in `scene`; this module
//! connects it to the DOM.

mod backend;
mod batch;
mod component;
mod pen;
mod props;
mod surroundings;
mod swatch;
mod tooltip;

pub(crate) use component::Canvas;
pub(crate) use props::Picture;
pub(crate) use surroundings::{Scenes, Surroundings};
pub(crate) use swatch::Swatch;
