//! The queries of the domain view.
//!
//! [`Points`] is quick, and [`Relations`] waits for dependences in the other worker. Both start from the same plan, in
//! which a statement goes through two stages:
//!
//! 1. A `SymbolicDomain` is its instances in one kind of coordinates, for all parameter values.
//! 2. A `PlannedLayer` is that set at the values in use, sliced and put on the axes of a plot.
//!
//! `picture` then counts each planned layer's points, and makes of it the `Layer` that is sent to the page.

mod arrange;
mod arrows;
mod cells;
mod check;
mod dependences;
mod extent;
mod handles;
mod inspect;
mod layer_pairs;
mod nests;
mod outline;
mod picture;
mod plan;
mod planned_layer;
mod planner;
mod points;
mod relations;
mod samples;
mod scope;
mod solid;
mod states;
mod symbolic;
mod tiles;

pub(crate) use check::check_settings;
pub(crate) use dependences::{ListDependences, ListedDependence, ListedStatement};
pub(crate) use inspect::{Inspect, Pointed};
pub(crate) use points::{Points, PointsAnswer};
pub(crate) use relations::{ArrowsAt, ArrowsAtAnswer, Relations, RelationsAnswer, settings_that_show};
