//! One cluster as an acyclic graph, which is what the passes work on.
//!
//! An *item* is anything that takes up room: a node, a whole inner loop, or a label. It has a vertical *axis*, on which
//! its main edges arrive and leave. A *link* is the piece of an edge between two items. It starts at a *port* on the
//! bottom of one item, and ends at a *terminal*. A terminal is on the top of an item, or else it stands for a way out
//! of the cluster. All links that end at one terminal are merged into one arrow.
//!
//! ```text
//!         │ terminal
//!   ┌─────┴─────┐
//!   │   item    │
//!   └─────┬───┬─┘
//!         │   │ ports
//!       axis
//! ```

use std::ops::Range;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::graph::{NodeId, Prominence, RouteId};
use super::spacing::{ABOVE_NODE, BELOW_NODE, NODE_MARGIN, WIRE_MARGIN};
use crate::cfg::CfgLoopId;

index_vec::define_index_type! { pub(super) struct ItemId = u32; }
index_vec::define_index_type! { pub(super) struct LinkId = u32; }
index_vec::define_index_type! { pub(super) struct TerminalId = u32; }

/// The item at which a cluster is entered: the header of a loop, or the entry of the whole graph.
pub(super) const ENTRY_ITEM: ItemId = ItemId::from_raw_unchecked(0);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ItemKind {
    Node(NodeId),
    /// The box of an inner loop.
    Loop(CfgLoopId),
    /// The point where edges from outside enter this loop, on their way to a node that is not its header.
    SideEntry(NodeId),
    /// The label that these edges share. If there is nothing to write, it has no size and only keeps the arm in line.
    Label(Vec<RouteId>),
    /// The point where a row of a wrapped fan branches off the stem.
    Fork,
}

/// How far an item reaches to the left and the right of its axis, and down from its top.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    pub left: i32,
    pub right: i32,
    pub height: i32,
}

#[derive(Clone, Debug)]
pub(super) struct Item {
    pub kind: ItemKind,
    pub extent: Extent,
    pub prominence: Prominence,
    /// The terminal on the item's axis.
    pub terminal: TerminalId,
    /// For an inner loop, the terminals above its side entries.
    pub side_terminals: Vec<TerminalId>,
    links: Range<usize>,
}

impl Item {
    /// Returns the links that leave the item, from left to right.
    pub fn links(&self) -> impl ExactSizeIterator<Item = LinkId> + Clone + use<> {
        self.links.clone().map(LinkId::new)
    }

    pub fn side_margin(&self) -> i32 {
        match self.kind {
            ItemKind::Node(_) | ItemKind::Loop(_) => NODE_MARGIN,
            ItemKind::Label(_) | ItemKind::SideEntry(_) | ItemKind::Fork => WIRE_MARGIN,
        }
    }

    pub fn room_above(&self) -> i32 {
        match self.kind {
            ItemKind::Node(_) => ABOVE_NODE,
            ItemKind::Loop(_) => ABOVE_NODE / 2,
            ItemKind::Label(_) => ABOVE_NODE / 4,
            ItemKind::SideEntry(_) | ItemKind::Fork => 0,
        }
    }

    pub fn room_below(&self) -> i32 {
        match self.kind {
            ItemKind::Node(_) => BELOW_NODE,
            ItemKind::Loop(_) => BELOW_NODE / 2,
            ItemKind::Label(_) | ItemKind::SideEntry(_) | ItemKind::Fork => 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Terminal {
    /// A point on the top of an item, `offset` to the right of its axis.
    Item { item: ItemId, offset: i32 },
    /// The way back to the header of this cluster's loop.
    Repeat,
    /// The way out of the bottom of this cluster's loop, towards a node outside it.
    Exit(NodeId),
}

#[derive(Clone, Debug)]
pub(super) struct Link {
    pub from: ItemId,
    pub terminal: TerminalId,
    /// How far to the right of the item's axis the link starts.
    pub port: i32,
    /// The links of a fan share one port and one horizontal track.
    pub is_in_fan: bool,
    /// Whether the link leads away from the main line, and so must not go straight on.
    pub is_aside: bool,
    /// Whether the item that the link leads to should share the axis of the item that it leaves.
    pub goes_straight: bool,
    /// If the link leaves a label or a fork, the link that leads there.
    pub previous: Option<LinkId>,
}

impl Link {
    pub fn new(from: ItemId, terminal: TerminalId, previous: Option<LinkId>) -> Link {
        Link { from, terminal, previous, port: 0, is_in_fan: false, is_aside: false, goes_straight: false }
    }
}

/// An edge that passes the border of a loop, in either direction, on its way to `target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct BorderCrossing {
    pub loop_id: CfgLoopId,
    pub target: NodeId,
}

#[derive(Debug, Default)]
pub(super) struct Cluster {
    /// The loop that the cluster draws. The root has none.
    pub loop_id: Option<CfgLoopId>,
    pub items: IndexVec<ItemId, Item>,
    pub links: IndexVec<LinkId, Link>,
    pub terminals: IndexVec<TerminalId, Terminal>,
    /// Pairs `(upper, lower)` of items that must lie in that order, though no link joins them.
    pub stacked: Vec<(ItemId, ItemId)>,
    /// Each edge that starts in this cluster, with the last link that it takes here.
    pub last_links: Vec<(RouteId, LinkId)>,
    /// The link on which an edge goes on after it has come into this cluster across the border of a loop.
    pub onward_links: FxHashMap<BorderCrossing, LinkId>,
}

impl Cluster {
    pub fn is_loop(&self) -> bool {
        self.loop_id.is_some()
    }

    /// Adds an item, and the terminal on its axis.
    pub fn add_item(&mut self, kind: ItemKind, extent: Extent, prominence: Prominence) -> ItemId {
        let terminal = self.terminals.push(Terminal::Item { item: self.items.next_idx(), offset: 0 });
        self.items.push(Item { kind, extent, prominence, terminal, side_terminals: Vec::new(), links: 0..0 })
    }

    /// Adds a link. The links of one item must be added one after the other, from left to right.
    pub fn add_link(&mut self, link: Link) -> LinkId {
        let (position, siblings) = (self.links.len(), &mut self.items[link.from].links);
        let first = if siblings.start == siblings.end { position } else { siblings.start };
        *siblings = first..position + 1;
        self.links.push(link)
    }

    pub fn item_at(&self, terminal: TerminalId) -> Option<ItemId> {
        match self.terminals[terminal] {
            Terminal::Item { item, .. } => Some(item),
            Terminal::Repeat | Terminal::Exit(_) => None,
        }
    }

    /// Returns the item that a link leads to, or `None` if the link repeats or leaves the loop.
    pub fn target(&self, link: LinkId) -> Option<ItemId> {
        self.item_at(self.links[link].terminal)
    }
}
