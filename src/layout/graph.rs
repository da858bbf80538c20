//! The graph that the layout is given, and the coordinates that it returns.

use index_vec::IndexVec;

use crate::scene::{Area, Pixel};

index_vec::define_index_type! {
    /// A position in [`LayoutGraph::nodes`] and in [`Layout::nodes`].
    pub(crate) struct NodeId = u32;
    DEFAULT = NodeId::new(0);
}

index_vec::define_index_type! {
    /// A position in [`LayoutGraph::edges`] and in [`Layout::routes`].
    pub(crate) struct RouteId = u32;
}

pub(crate) struct LayoutGraph {
    pub nodes: IndexVec<NodeId, LayoutNode>,
    pub edges: IndexVec<RouteId, LayoutEdge>,
    /// The node at which the picture starts.
    pub entry: NodeId,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LayoutNode {
    pub width: i32,
    pub height: i32,
    pub prominence: Prominence,
}

/// Whether a node belongs on the straight line down the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prominence {
    Main,
    /// The node stands beside the main line, as an exception handler does.
    Aside,
    /// No path leads to the node from the entry. It stands beside the nodes that it leads to.
    Detached,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LayoutEdge {
    pub from: NodeId,
    pub to: NodeId,
    pub side: Side,
    /// Whether the edge needs a label of its own. Other edges get one only where their ports cannot tell them apart.
    pub needs_label: bool,
}

/// Where an edge leaves its node, compared with the other edges that leave it. The variants go from left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Left,
    Middle,
    RightOfMiddle,
    Right,
    /// The edge leaves furthest to the right, and is never the one that goes straight on.
    Aside,
}

/// Coordinates are in pixels, from the top left corner of the picture.
#[derive(Debug)]
pub(crate) struct Layout {
    pub nodes: IndexVec<NodeId, Area>,
    pub routes: IndexVec<RouteId, Route>,
    /// Outer loops come before the loops inside them.
    pub loops: Vec<LoopArea>,
    pub labels: Vec<LabelPlace>,
    pub width: f32,
    pub height: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    /// The corners of the edge, from the border of its source to the border of its target.
    pub points: Vec<Pixel>,
    /// Whether the edge is an arm of a fan, and so passes a label. If not, it has a port of its own.
    pub is_labelled: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LoopArea {
    pub header: NodeId,
    pub area: Area,
}

#[derive(Debug)]
pub(crate) struct LabelPlace {
    /// The parallel edges that share the label.
    pub edges: Vec<RouteId>,
    /// The middle of the label's left side.
    pub at: Pixel,
}

/// The graph was refused. So many edges cross so many loop borders that the picture would be quadratic in its size.
#[derive(Debug)]
pub(crate) struct TooTangled;
