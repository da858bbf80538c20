//! The plain values that the workers compute and the figure draws.
//!
//! A [`Domain`] has [`Plot`]s, each with up to three [`Axis`]es. A [`Layer`] is one statement in one plot, and its
//! [`Cell`]s count the instances at each position. [`States`] and [`Arrows`] are drawn over the cells. They are separate
//! values because they change more often, or take longer to find.

mod identity;
mod overlays;
mod plots;

pub(crate) use identity::Identity;
pub(crate) use overlays::{Arrow, Arrows, Cone, ConeHalf, ExamplePair, FirstInstance, Inspection, States, Step};
pub(crate) use plots::{
    Axis, Cell, CountRange, Domain, Edge, Face, Handle, IteratorValue, Layer, LayerId, LayerIterator, Mark, Offset,
    Plot, Region, Spot, Tile, Window, reading_order,
};
