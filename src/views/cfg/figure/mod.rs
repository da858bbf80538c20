//! The picture of a control-flow graph.
//!
//! It is made in two stages. The worker builds a [`CfgFigure`] once for each graph: [`grouping`] decides which blocks
//! share a node, [`rows`] gives each node its text, and [`build`] has the result laid out. The page then wraps the
//! figure in a [`CfgPicture`], which paints it for any camera and answers to the pointer and the keys.

mod build;
mod camera;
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
mod rows;
mod selection;
mod style;
#[cfg(test)]
mod tests;
mod transform;

pub(crate) use highlights::Highlights;
pub(crate) use hit::{Click, Origin};
pub(crate) use model::{CfgFigure, RoutedEdge};
pub(crate) use picture::CfgPicture;
pub(crate) use rows::is_cut;
