//! The canvas through which every panel shows its figure. The logic of cameras and gestures is in `scene`; this module
//! connects it to the DOM.

mod backend;
mod batch;
mod component;
mod input;
mod memory;
mod pen;
mod props;
mod state;
mod surroundings;
mod swatch;
mod tooltip;

pub(crate) use props::{Attention, Hand, OnHand, Picture};
pub(crate) use state::Canvas;
pub(crate) use surroundings::{Scenes, Surroundings};
pub(crate) use swatch::Swatch;
