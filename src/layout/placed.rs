//! The last pass over one cluster: turns columns and tracks into points, and measures the cluster's box.
//!
//! Points are relative to the cluster's own origin, since its place in the picture is not known until the clusters
//! around it are done. The origin lies where the axis of the entry item meets the top of the box. The cluster around a
//! loop needs to know only how far the box reaches, and where edges pass through its top and its bottom:
//!
//! ```text
//!          origin   side entry
//!   ┌─────────┬──────┬──┐
//!   │ caption │      │  │
//!   │  ┌→ header     │  │
//!   │  └── body ←────┘  │
//!   └─────────┬─────────┘
//!            exit
//! ```

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::cluster::{Cluster, ENTRY_ITEM, Extent, ItemId, ItemKind, LinkId};
use super::cluster_tree::ClusterId;
use super::graph::NodeId;
use super::spacing::{LOOP_CAPTION_HEIGHT, LOOP_CAPTION_WIDTH, LOOP_PADDING};
use super::sweep::{Arrangement, ColumnXs, Jog, TrackId};
use super::y_coordinates::Ys;

pub(super) type PlacedClusters = FxHashMap<ClusterId, PlacedCluster>;

#[derive(Clone, Copy, Default)]
pub(super) struct Offset {
    pub x: i32,
    pub y: i32,
}

/// The x at which the edges to `target` pass through the top or the bottom of a loop's box.
#[derive(Clone)]
pub(super) struct BorderPoint {
    pub target: NodeId,
    pub x: i32,
}

/// The course of a wire from its port to where it ends or joins its trunk.
pub(super) struct Leg {
    pub start: Offset,
    pub bends: Vec<Bend>,
    pub merge: Option<Merge>,
}

/// A wire goes down to the track, and then along it to the point `to`.
pub(super) struct Bend {
    pub track: TrackId,
    pub to: Offset,
}

pub(super) struct Merge {
    pub trunk: LinkId,
    pub track: TrackId,
}

/// All that the cluster around a loop knows of it.
#[derive(Clone, Default)]
pub(super) struct Outline {
    pub extent: Extent,
    pub side_entries: Vec<BorderPoint>,
    pub exits: Vec<BorderPoint>,
}

pub(super) struct PlacedCluster {
    pub cluster: Cluster,
    pub outline: Outline,
    pub crossings: usize,
    /// The top of each item's axis.
    pub items: IndexVec<ItemId, Offset>,
    pub legs: IndexVec<LinkId, Leg>,
}

impl PlacedCluster {
    pub fn new(cluster: Cluster, arrangement: &Arrangement, xs: &ColumnXs, ys: &Ys) -> PlacedCluster {
        let axis = xs[arrangement.item_columns[ENTRY_ITEM]];
        let caption_height = if cluster.is_loop() { LOOP_CAPTION_HEIGHT } else { 0 };
        let offset = |x: i32, y: i32| Offset { x: x - axis, y: y + caption_height };
        let items: IndexVec<ItemId, _> =
            arrangement.item_columns.iter().zip(&ys.items).map(|(&column, &y)| offset(xs[column], y)).collect();

        // The lane has no link and so no port, but no edge starts on it either.
        let port = |wire: LinkId| {
            let link = cluster.links.get(wire)?;
            let top = items[link.from];
            Some(Offset { x: top.x + link.port, y: top.y + cluster.items[link.from].extent.height })
        };
        let has_length = |jog: &&Jog| jog.from.resolve(xs) != jog.to.resolve(xs);
        let bend = |jog: &Jog| Bend { track: jog.track, to: offset(jog.to.resolve(xs), ys.tracks[jog.track]) };
        let legs = arrangement.wires.iter_enumerated().map(|(id, wire)| Leg {
            start: port(id).unwrap_or_default(),
            bends: wire.jogs.iter().filter(has_length).map(bend).collect(),
            merge: wire.trunk.zip(wire.jogs.last()).map(|(trunk, jog)| Merge { trunk, track: jog.track }),
        });
        let legs = legs.collect();

        let side_entries = cluster.items.iter().zip(&items).filter_map(|(item, top)| match item.kind {
            ItemKind::SideEntry(target) => Some(BorderPoint { target, x: top.x }),
            _ => None,
        });
        let exits = (arrangement.exits.iter())
            .map(|exit| BorderPoint { target: exit.target, x: xs[arrangement.wires[exit.wire].column] - axis });
        PlacedCluster {
            outline: Outline {
                extent: measure(&cluster, &items, &legs, ys.bottom + caption_height),
                side_entries: side_entries.collect(),
                exits: exits.collect(),
            },
            crossings: arrangement.crossings,
            cluster,
            items,
            legs,
        }
    }
}

/// Returns the box around all items and wires. A loop's box has padding, and is wide enough for its caption.
fn measure(cluster: &Cluster, items: &IndexVec<ItemId, Offset>, legs: &IndexVec<LinkId, Leg>, bottom: i32) -> Extent {
    let sides =
        cluster.items.iter().zip(items).flat_map(|(item, top)| [top.x - item.extent.left, top.x + item.extent.right]);
    let bends = legs.iter().flat_map(|leg| &leg.bends).map(|bend| bend.to.x);
    let (left, right) = sides.chain(bends).fold((0, 0), |(left, right), x| (left.max(-x), right.max(x)));
    let (padding, caption) = if cluster.is_loop() { (LOOP_PADDING, LOOP_CAPTION_WIDTH) } else { (0, 0) };
    Extent { left: caption.max(left + padding), right: right + padding, height: bottom + padding }
}
