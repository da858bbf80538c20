//! One level as an acyclic graph of items. A link leaves an item's bottom and ends at a dock.

use super::fan::{self, Arm};
use super::nest::Nest;
use super::route::Levels;
use super::{ABOVE_BLOCK, BELOW_BLOCK, BLOCK_MARGIN, Reachability, WIRE_MARGIN};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum What {
    Node(usize),
    Loop(usize),
    /// Where edges from outside the loop come in, on their way to a node that is not its header.
    Gate(usize),
    /// The text beside one arm of a fan.
    Label(String),
    /// Where a row of a wide fan branches off.
    Fork,
}

/// Something with a vertical axis, which its main edges enter and leave on.
#[derive(Clone, Debug)]
pub(super) struct Item {
    pub what: What,
    /// How far it reaches from its axis.
    pub left: i32,
    pub right: i32,
    pub height: i32,
    pub reachability: Reachability,
    /// In order from left to right.
    pub links: std::ops::Range<usize>,
    /// The first is on the axis.
    pub docks: std::ops::Range<usize>,
}

impl Item {
    pub fn is_solid(&self) -> bool {
        matches!(self.what, What::Node(_) | What::Loop(_))
    }

    pub fn side_margin(&self) -> i32 {
        if self.is_solid() { BLOCK_MARGIN } else { WIRE_MARGIN }
    }

    pub fn room_above_and_below(&self) -> (i32, i32) {
        match self.what {
            What::Node(_) => (ABOVE_BLOCK, BELOW_BLOCK),
            What::Loop(_) => (ABOVE_BLOCK / 2, BELOW_BLOCK / 2),
            What::Label(..) => (ABOVE_BLOCK / 4, 0),
            What::Gate(_) | What::Fork => (0, 0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Dock {
    /// On the top of an item, this far right of its axis.
    Item { item: usize, offset: i32 },
    /// Back to the header of this level's loop.
    Repeat,
    /// Out of the bottom of the loop, towards this node.
    Exit(usize),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Link {
    pub from: usize,
    pub dock: usize,
    /// Where it leaves, right of the item's axis.
    pub port: i32,
    /// The links of a fan share a port and a horizontal track.
    pub is_in_fan: bool,
    pub is_exception: bool,
    /// Whether the item that it leads to should share its source's axis.
    pub goes_straight: bool,
    /// The link into the label or fork that this one leaves.
    pub before: Option<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Level {
    pub is_loop: bool,
    /// The first is where control enters.
    pub items: Vec<Item>,
    pub links: Vec<Link>,
    pub docks: Vec<Dock>,
    /// Pairs of items with no link between them, of which the first must still be higher.
    pub stacked: Vec<(usize, usize)>,
    /// Each edge that starts in this level, with the link that ends its way through it.
    pub edges: Vec<(usize, usize)>,
    /// The link that carries on from the border of a loop towards a node: (header, node, link).
    pub onward: Vec<(usize, usize, usize)>,
}

impl Level {
    /// Also adds the dock on the item's axis.
    pub fn add_item(
        &mut self,
        what: What,
        (left, right): (i32, i32),
        height: i32,
        reachability: Reachability,
    ) -> usize {
        let item = self.items.len();
        let docks = self.docks.len()..self.docks.len() + 1;
        self.docks.push(Dock::Item { item, offset: 0 });
        self.items.push(Item { what, left, right, height, reachability, links: 0..0, docks });
        item
    }

    /// All links of one item must be added in a row.
    pub fn add_link(&mut self, link: Link) -> usize {
        let (index, links) = (self.links.len(), &mut self.items[link.from].links);
        *links = if links.start == links.end { index } else { links.start }..index + 1;
        self.links.push(link);
        index
    }

    pub fn item_at(&self, dock: usize) -> Option<usize> {
        match self.docks[dock] {
            Dock::Item { item, .. } => Some(item),
            Dock::Repeat | Dock::Exit(_) => None,
        }
    }

    pub fn target(&self, link: usize) -> Option<usize> {
        self.item_at(self.links[link].dock)
    }
}

/// `dock_for` has a place for each node. All levels share it, so that a small level takes little time.
pub(super) fn build(nest: &Nest, scope: usize, inner: &Levels, dock_for: &mut [Option<(usize, usize)>]) -> Level {
    let level = Level { is_loop: scope != nest.top(), ..Level::default() };
    let mut builder = Builder { nest, scope, inner, level, dock_for };
    builder.add_items();
    let arms: Vec<_> = (0..builder.level.items.len()).map(|item| builder.arms(item)).collect();
    let mut level = builder.level;
    fan::add_links(&mut level, &arms, scope);
    level
}

struct Builder<'a> {
    nest: &'a Nest<'a>,
    scope: usize,
    inner: &'a Levels,
    level: Level,
    /// For each node, the last scope that has edges to it, and the dock at which they end there.
    dock_for: &'a mut [Option<(usize, usize)>],
}

impl Builder<'_> {
    /// Lets the edges to `node` end at the dock that is added next.
    fn lead_to_next_dock(&mut self, node: usize) {
        self.dock_for[node] = Some((self.scope, self.level.docks.len()));
    }

    /// A node without a dock in this level lies outside it.
    fn dock_towards(&mut self, node: usize) -> usize {
        if let Some((scope, dock)) = self.dock_for[node]
            && scope == self.scope
        {
            return dock;
        }
        self.lead_to_next_dock(node);
        self.level.docks.push(Dock::Exit(node));
        self.level.docks.len() - 1
    }

    fn add_items(&mut self) {
        let nest = self.nest;
        let first = if self.level.is_loop { self.scope } else { nest.entry };
        let others = nest.members.of(self.scope).iter().copied().filter(|&member| member != first);
        for member in std::iter::once(first).chain(others) {
            self.lead_to_next_dock(member);
            let node = nest.nodes[member];
            if member == self.scope || !nest.loops.is_header(member) {
                let extent = (node.width / 2, node.width - node.width / 2);
                self.level.add_item(What::Node(member), extent, node.height, node.reachability);
            } else {
                self.add_loop(member);
            }
        }
        if self.level.is_loop {
            self.lead_to_next_dock(self.scope);
            self.level.docks.push(Dock::Repeat);
        }
        for &node in nest.side_entries.of(self.scope) {
            self.level.add_item(What::Gate(node), (0, 0), 0, Reachability::Normal);
        }
    }

    fn add_loop(&mut self, header: usize) {
        let outline = self.inner.outline(header);
        let reachability = self.nest.nodes[header].reachability;
        let item = self.level.add_item(What::Loop(header), (outline.left, outline.right), outline.height, reachability);
        for &(node, offset) in &outline.gates {
            self.lead_to_next_dock(node);
            self.level.docks.push(Dock::Item { item, offset });
        }
        self.level.items[item].docks.end = self.level.docks.len();
    }

    fn arms(&mut self, item: usize) -> Vec<Arm> {
        let towards = |&(node, port): &(usize, i32)| Arm { node, port, ..Arm::default() };
        let mut arms = match self.level.items[item].what {
            What::Node(node) => fan::arms_of(self.nest.leaving.of(node), self.nest.edges),
            What::Loop(header) => self.inner.outline(header).exits.iter().map(towards).collect(),
            What::Gate(node) => vec![towards(&(node, 0))],
            What::Label(..) | What::Fork => Vec::new(),
        };
        let is_normal = self.level.items[item].reachability == Reachability::Normal;
        for arm in &mut arms {
            arm.is_exception |= is_normal && self.nest.nodes[arm.node].reachability == Reachability::ExceptionOnly;
            arm.dock = self.dock_towards(arm.node);
        }
        // Cases have no sides to keep. Those that repeat the loop go near its lane, and those that leave it go far.
        let fanned = arms.partition_point(|arm| arm.label.is_some());
        arms[..fanned].sort_by_key(|arm| match self.level.docks[arm.dock] {
            Dock::Repeat => 0,
            Dock::Item { .. } => 1,
            Dock::Exit(_) => 2,
        });
        arms
    }
}
