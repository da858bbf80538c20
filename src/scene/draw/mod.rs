//! Paints a scene onto any plotters backend, with colours by role.

mod animation;
pub(crate) mod marker;
mod painter;
mod svg;
#[cfg(test)]
mod tests;
mod theme;
mod tikz;

pub(crate) use animation::Animation;
pub(crate) use painter::{SUBPIXELS, Surface, paint};
pub(crate) use svg::svg;
pub(crate) use theme::{Rgb, Theme, css};
pub(crate) use tikz::tikz;
