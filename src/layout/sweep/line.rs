//! The state of the sweep, and its basic operations on wires: starting, jogging, merging and ending them.

use index_vec::index_vec;

use super::arrangement::{Arrangement, ColumnId, Jog, RelativeX, Stacked, TrackId, Wire};
use super::front::{Footprint, Front, Occupant};
use crate::cfg::Adjacency;
use crate::layout::cluster::{Cluster, ItemId, LinkId, Terminal, TerminalId};
use crate::layout::graph::Prominence;
use crate::layout::rank::Ranks;
use crate::layout::spacing::WIRE_MARGIN;

pub(super) struct SweepLine<'a> {
    pub cluster: &'a Cluster,
    pub ranks: &'a Ranks,
    /// The last rank whose wires have started.
    pub rank: usize,
    pub front: Front,
    /// The links that end at each terminal.
    pub links_to: Adjacency<TerminalId, LinkId>,
    /// The terminal of the back edges, if the cluster is a loop.
    repeat: Option<TerminalId>,
    pub arrangement: Arrangement,
}

/// How good a wire's claim is to be the trunk that the others join. The best claim comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum TrunkClaim {
    /// The lane of the back edges never moves.
    Lane,
    /// The wire goes to the very next rank, between items of equal prominence, so it can keep them in one column.
    Direct,
    Ordinary,
    Detached,
}

impl<'a> SweepLine<'a> {
    pub fn new(cluster: &'a Cluster, ranks: &'a Ranks) -> SweepLine<'a> {
        let wire_count = cluster.links.len() + usize::from(cluster.is_loop());
        SweepLine {
            cluster,
            ranks,
            rank: 0,
            front: Front::new(wire_count, cluster.items.len()),
            links_to: Adjacency::new(
                cluster.terminals.len(),
                cluster.links.iter_enumerated().map(|(id, link)| (link.terminal, id)),
            ),
            repeat: cluster.terminals.position(|&terminal| terminal == Terminal::Repeat),
            arrangement: Arrangement {
                item_columns: index_vec![ColumnId::default(); cluster.items.len()],
                wires: index_vec![Wire::default(); wire_count],
                ..Arrangement::default()
            },
        }
    }

    /// Returns the wire that runs up the left side of a loop. It has no link, and is numbered after those that have.
    pub fn lane(&self) -> LinkId {
        self.cluster.links.next_idx()
    }

    /// Returns the terminal that a wire is bound for.
    pub fn terminal_of(&self, wire: LinkId) -> Option<TerminalId> {
        self.cluster.links.get(wire).map(|link| link.terminal).or(self.repeat)
    }

    pub fn is_running(&self, wire: LinkId) -> bool {
        self.front.contains(Occupant::Wire(wire))
    }

    /// Whether the wire has only just left its port.
    pub fn is_new(&self, wire: LinkId) -> bool {
        self.cluster.links.get(wire).is_some_and(|link| self.ranks[link.from] == self.rank)
    }

    pub fn x_of(&self, wire: LinkId) -> RelativeX {
        RelativeX::on(self.front.column(Occupant::Wire(wire)))
    }

    pub fn port_of(&self, link: LinkId) -> RelativeX {
        let link = &self.cluster.links[link];
        RelativeX { column: self.arrangement.item_columns[link.from], offset: link.port }
    }

    pub fn new_column(&mut self, preferred_x: Option<RelativeX>) -> ColumnId {
        self.arrangement.preferred_xs.push(preferred_x)
    }

    pub fn new_track(&mut self) -> TrackId {
        self.arrangement.track_count += 1;
        TrackId::new(self.arrangement.track_count - 1)
    }

    pub fn record_separations(&mut self) {
        self.front.record_separations(&mut self.arrangement.separations);
    }

    /// Puts an item into the front, to the right of `previous`.
    pub fn insert_item(&mut self, id: ItemId, previous: Option<Occupant>, column: ColumnId) {
        let item = &self.cluster.items[id];
        let (left, right) = (item.extent.left + item.side_margin(), item.extent.right + item.side_margin());
        self.front.insert(previous, Occupant::Item(id), Footprint { column, left, right });
        self.arrangement.item_columns[id] = column;
    }

    /// Puts a wire into the front, to the right of `previous`.
    pub fn insert_wire(&mut self, wire: LinkId, previous: Option<Occupant>, column: ColumnId) {
        self.arrangement.wires[wire].column = column;
        self.front.insert(previous, Occupant::Wire(wire), Footprint { column, left: WIRE_MARGIN, right: WIRE_MARGIN });
    }

    pub fn end_wire(&mut self, wire: LinkId, last_jog: Jog) {
        self.arrangement.wires[wire].jogs.push(last_jog);
        self.front.remove(Occupant::Wire(wire));
    }

    /// Returns the wires in the front that are bound for a terminal.
    pub fn wires_to(&self, terminal: TerminalId) -> Vec<LinkId> {
        let lane = (Some(terminal) == self.repeat).then_some(self.lane());
        self.links_to.of(terminal).iter().copied().filter(|&wire| self.is_running(wire)).chain(lane).collect()
    }

    /// Merges all wires to a terminal, and returns their trunk. Returns `None` if no wire leads there.
    pub fn gather(&mut self, terminal: TerminalId) -> Option<LinkId> {
        self.merge_across(&self.wires_to(terminal))
    }

    /// Merges wires on a new track, which crosses whatever lies between them, and returns their trunk.
    pub fn merge_across(&mut self, wires: &[LinkId]) -> Option<LinkId> {
        let trunk = self.trunk_among(wires)?;
        if wires.len() > 1 {
            self.count_crossings(Occupant::Wire(trunk), wires);
            let track = self.new_track();
            self.arrangement.top_to_bottom.push(Stacked::Crossing(track));
            for &wire in wires.iter().filter(|&&wire| wire != trunk) {
                self.join_trunk(wire, self.x_of(wire), trunk, track);
            }
        }
        Some(trunk)
    }

    /// Counts the wires that a track crosses on which these `wires` move over to `goal`. It looks only so far to each side,
    /// which keeps the time linear.
    pub fn count_crossings(&mut self, goal: Occupant, wires: &[LinkId]) {
        const FURTHEST: usize = 32;
        let terminal = wires.first().and_then(|&wire| self.terminal_of(wire));
        let is_moving =
            |wire: &LinkId| self.terminal_of(*wire) == terminal && (wires.len() > FURTHEST || wires.contains(wire));
        let mut passed = Vec::new();
        for step in [Front::previous, Front::next] {
            let beside = std::iter::successors(step(&self.front, goal), |&occupant| step(&self.front, occupant));
            let beside = Vec::from_iter(beside.take(FURTHEST).filter_map(Occupant::wire));
            passed.extend(&beside[..beside.iter().rposition(is_moving).map_or(0, |last| last + 1)]);
        }
        let crossed = passed.iter().filter(|wire| !is_moving(wire)).count();
        if crossed > 0 {
            self.arrangement.crossings += crossed;
            self.arrangement.tangles.push(passed.into_iter().chain(goal.wire()).collect());
        }
    }

    /// Ends a wire by moving it along `track`, from `from` over to `trunk`.
    pub fn join_trunk(&mut self, wire: LinkId, from: RelativeX, trunk: LinkId, track: TrackId) {
        self.end_wire(wire, Jog { track, from, to: self.x_of(trunk) });
        self.arrangement.wires[wire].trunk = Some(trunk);
    }

    /// Chooses the wire that the others join. Among equal claims, the wire in the oldest column wins. That one is also
    /// the outermost, which keeps what stands aside, such as exception handlers, away from the main line.
    pub fn trunk_among(&self, wires: &[LinkId]) -> Option<LinkId> {
        wires.iter().copied().min_by_key(|&wire| (self.claim(wire), self.arrangement.wires[wire].column))
    }

    fn claim(&self, wire: LinkId) -> TrunkClaim {
        let Some(link) = self.cluster.links.get(wire) else { return TrunkClaim::Lane };
        let prominence = self.cluster.items[link.from].prominence;
        let is_direct =
            |to: ItemId| self.ranks[to] == self.ranks[link.from] + 1 && self.cluster.items[to].prominence == prominence;
        if prominence == Prominence::Detached {
            TrunkClaim::Detached
        } else if self.cluster.target(wire).is_some_and(is_direct) {
            TrunkClaim::Direct
        } else {
            TrunkClaim::Ordinary
        }
    }
}
