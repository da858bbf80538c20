//! The form that every picture takes, whichever view it belongs to.
//!
//! A view's data implements [`Figure`]. Given a [`Frame`] (a size, a camera and the selection), a figure produces a
//! [`Scene`]: shapes in pixels whose colours are named by [`Role`], and the hotspots that react to the pointer. The
//! `draw` module paints a scene onto a canvas, or writes it as SVG or TikZ. Nothing here knows about programs or the DOM.

mod area;
mod camera;
pub(crate) mod chart;
pub(crate) mod damage;
mod display_list;
pub(crate) mod draw;
mod figure;
mod frame;
pub(crate) mod geometry;
pub(crate) mod gesture;
mod shape;
mod style;
pub(crate) mod target;
#[cfg(test)]
mod tests;
mod text;
pub(crate) mod viewport;

pub(crate) use area::{Area, Pixel};
pub(crate) use camera::{Camera, Direction, wheel_zoom_factor};
pub(crate) use display_list::{Hotspot, Scene};
pub(crate) use figure::Figure;
pub(crate) use frame::Frame;
pub(crate) use shape::Shape;
pub(crate) use style::{Paint, Role, Stroke};
pub(crate) use text::{Anchor, ellipsis, text_width, wrap, wrap_code};
