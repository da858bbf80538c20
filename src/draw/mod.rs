//! Paints a scene onto any plotters backend, with colours by role.

pub(crate) mod marker;
mod painter;
mod svg;
#[cfg(test)]
mod tests;
mod theme;

pub(crate) use painter::{SUBPIXELS, paint};
pub(crate) use svg::svg;
pub(crate) use theme::{Theme, css};
