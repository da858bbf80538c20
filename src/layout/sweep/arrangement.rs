//! The result of the sweep: how items and wires lie relative to each other, still without coordinates.

use std::ops::Range;

use index_vec::IndexVec;

use crate::layout::cluster::{ItemId, LinkId};
use crate::layout::graph::NodeId;

index_vec::define_index_type! {
    /// A vertical line on which items and wires stand.
    pub(in crate::layout) struct ColumnId = u32;
    DEFAULT = ColumnId::new(0);
}

index_vec::define_index_type! {
    /// A horizontal line along which wires move. The tracks that one wire takes are numbered from top to bottom.
    pub(in crate::layout) struct TrackId = u32;
}

pub(in crate::layout) type ColumnXs = IndexVec<ColumnId, i32>;

/// An x coordinate that is not known yet, given as a distance to the right of a column.
#[derive(Clone, Copy, Debug)]
pub(in crate::layout) struct RelativeX {
    pub column: ColumnId,
    pub offset: i32,
}

impl RelativeX {
    pub fn on(column: ColumnId) -> RelativeX {
        RelativeX { column, offset: 0 }
    }

    pub fn resolve(self, xs: &ColumnXs) -> i32 {
        xs[self.column] + self.offset
    }
}

/// The constraint that the column `right` lies at least `width` to the right of the column `left`.
#[derive(Clone, Copy, Debug)]
pub(in crate::layout) struct Separation {
    pub left: ColumnId,
    pub right: ColumnId,
    pub width: i32,
}

/// A wire's sideways move along a track. Jogs share a track only if they share their start or their end.
#[derive(Clone, Copy, Debug)]
pub(in crate::layout) struct Jog {
    pub track: TrackId,
    pub from: RelativeX,
    pub to: RelativeX,
}

#[derive(Clone, Debug, Default)]
pub(in crate::layout) struct Wire {
    /// The column in which the wire last ran.
    pub column: ColumnId,
    /// The wire's sideways moves, from top to bottom.
    pub jogs: Vec<Jog>,
    /// The wire that this one joins with its last jog, if it joins one.
    pub trunk: Option<LinkId>,
}

/// Something that takes up height, and so is stacked below what comes before it.
#[derive(Debug)]
pub(in crate::layout) enum Stacked {
    Item(ItemId),
    /// A range of track numbers. These tracks cross no wire, provided that they are stacked in the right order.
    Channel(Range<usize>),
    /// A track that may cross wires.
    Crossing(TrackId),
}

/// A wire that leaves the bottom of a loop.
#[derive(Debug)]
pub(in crate::layout) struct ExitWire {
    pub wire: LinkId,
    pub target: NodeId,
}

#[derive(Debug, Default)]
pub(in crate::layout) struct Arrangement {
    /// Where each column would best be, which is usually straight under the port that its wire starts from.
    pub preferred_xs: IndexVec<ColumnId, Option<RelativeX>>,
    pub separations: Vec<Separation>,
    pub item_columns: IndexVec<ItemId, ColumnId>,
    /// There is a wire for each link. A loop has one more, the *lane* up its left side that all back edges join.
    pub wires: IndexVec<LinkId, Wire>,
    pub track_count: usize,
    /// The items and tracks, from top to bottom.
    pub top_to_bottom: Vec<Stacked>,
    /// The wires that leave the loop, from left to right.
    pub exits: Vec<ExitWire>,
    pub crossings: usize,
    /// For each track that crosses wires, the nearest few of the wires on it and under it.
    pub tangles: Vec<Vec<LinkId>>,
}
