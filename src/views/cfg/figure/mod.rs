//! The picture of a control-flow graph.
//!
//! It is made in two stages. The worker builds a [`CfgFigure`] once for each [`sheet`]: [`rows`] gives each block its text,
//! [`grouping`] decides which blocks share a node, and [`build`] has the result laid out. The page then wraps the
//! figure in a [`CfgPicture`], which paints it for any camera and answers to the pointer and the keys.

mod build;
mod camera;
mod chains;
mod description;
mod grouping;
mod highlights;
mod hit;
mod legend;
mod minimap;
mod model;
mod navigation;
mod paint;
mod picture;
mod polylines;
pub(crate) mod rows;
mod selection;
pub(crate) mod sheet;
mod style;
#[cfg(test)]
mod tests;
mod transform;

pub(crate) use chains::MOST_CURVES;
pub(crate) use highlights::Highlights;
pub(crate) use hit::{Click, Origin};
pub(crate) use model::{CfgFigure, RoutedEdge};
pub(crate) use picture::CfgPicture;
pub(crate) use rows::is_cut;
