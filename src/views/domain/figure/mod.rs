//! Draws the iteration domain: instances as marks on up to three axes, with outlines, tiles and arrows.
//!
//! `render` is the entry point. It asks `layout` where the legend and each plot go, and then draws from back to front:
//! `axes` or `three_d`, `tiles`, `outline`, `marks`, `arrows`, and the `legend`.

mod arrows;
mod axes;
mod caveats;
mod filled;
mod glyphs;
mod grip;
mod layout;
mod legend;
mod legend_item;
mod marks;
mod metrics;
mod model;
mod outline;
mod pick;
mod placement;
pub(crate) mod polytope;
mod prose;
mod render;
mod shading;
mod subplot;
#[cfg(test)]
mod tests;
mod three_d;
mod tiles;
mod title;

pub(crate) use grip::Grip;
pub(crate) use model::{DomainFigure, Glide};
