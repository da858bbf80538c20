//! The distances that the layout keeps, in pixels.

/// The room on each side of a node or a loop. Two neighbours are the sum of their margins apart.
pub(super) const NODE_MARGIN: i32 = 10;
/// The room on each side of a vertical wire or a label.
pub(super) const WIRE_MARGIN: i32 = 5;
/// The room above and below a horizontal track.
pub(super) const TRACK_MARGIN: i32 = 4;
/// The room above a node, which holds the arrowheads of its edges.
pub(super) const ABOVE_NODE: i32 = 13;
/// The room below a node, which holds a letter beside each port.
pub(super) const BELOW_NODE: i32 = 12;
/// The distance between two ports of a node, if the node is wide enough.
pub(super) const PORT_GAP: i32 = 24;
/// The room between a loop's contents and its border.
pub(super) const LOOP_PADDING: i32 = 10;
/// The size of the room for a loop's caption, in its top left corner and to the left of the edge that enters it.
pub(crate) const LOOP_CAPTION_WIDTH: i32 = 96;
pub(crate) const LOOP_CAPTION_HEIGHT: i32 = 20;
/// A back edge enters its header from the left, this far below the header's top.
pub(super) const BACK_EDGE_DROP: i32 = 11;
pub(super) const LABEL_HEIGHT: i32 = 12;
/// The distance from an edge to the start of its label.
pub(super) const LABEL_INDENT: i32 = 5;
