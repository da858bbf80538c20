//! Shapes in pixels, with colour roles and the targets that they stand for; and painting them onto a plotters backend.

pub(crate) mod damage;
pub(crate) mod draw;
mod figure;
pub(crate) mod geometry;
mod shapes;
pub(crate) mod target;

pub(crate) use figure::Figure;
pub(crate) use shapes::*;
