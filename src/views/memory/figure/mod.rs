//! The memory view's picture: each array as a grid of cells, marked with what is read and written.
//!
//! The last subscript runs across and the one before it runs down. An array with more subscripts is cut into
//! two-dimensional planes, which are laid side by side.

mod cells;
mod data;
mod grid;
mod layout;
mod legend;
mod metrics;
mod render;

pub(crate) use data::{MemoryFigure, Shading};
pub(crate) use grid::{Cell, Grid, Presence, Ruler, Use};
