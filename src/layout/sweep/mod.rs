//! The third pass: sweeps a horizontal line down the ranks, to settle what lies to the left of what.
//!
//! The *front* is the sweep line's status: the list of items and wires that it meets, from left to right. A *wire* is
//! the vertical part of a link. When the line passes an item, the item's wires take its place in the front, so ports
//! keep their sides. When the line comes to an item, the wires to it are merged into one *trunk*, and the item takes
//! the trunk's place:
//!
//! ```text
//!   picture       front
//!     a           a
//!     ├───┐       a→b  a→c
//!     b   │       b    a→c
//!     ├───┘       b→c  a→c     neighbours with the same terminal, so they merge
//!     c           c
//! ```
//!
//! Wires to the same terminal merge as soon as they are neighbours, which costs no crossing. The others cross over at
//! the last moment, when most of what lay between them has ended.
//!
//! The pass computes no coordinates. Items and wires that continue each other share a *column*, and a wire moves
//! sideways by a *jog* along a horizontal *track*. The result has a *separation constraint* for each two columns that
//! have been neighbours in the front, which gives their least distance. It also has the order of items and tracks from
//! top to bottom.

mod arrangement;
mod front;
mod line;
mod pass;
mod rare_cases;

pub(super) use arrangement::{Arrangement, ColumnId, ColumnXs, Jog, Separation, Stacked, TrackId};
pub(super) use pass::arrange;
