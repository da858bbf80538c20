//! The fifth pass: gives each item and each track its y.
//!
//! Ranks are not drawn as rows of equal height. Instead, items and tracks are taken from top to bottom, and each is
//! put just below whatever already lies above its own range of x. A tall node therefore pushes down only what stands
//! under it. Here `c` and `d` have the same rank:
//!
//! ```text
//!   ┌───┐ ┌───┐
//!   │ a │ │ b │
//!   │   │ └───┘
//!   │   │ ┌───┐
//!   └───┘ │ d │
//!   ┌───┐ └───┘
//!   │ c │
//!   └───┘
//! ```
//!
//! The lower outline of all that has been placed is kept as a *skyline*, a step function from x to y.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use index_vec::{IndexVec, index_vec};

use super::cluster::{Cluster, ItemId};
use super::spacing::TRACK_MARGIN;
use super::sweep::{Arrangement, ColumnXs, Stacked, TrackId};

pub(super) struct Ys {
    /// The top of each item.
    pub items: IndexVec<ItemId, i32>,
    pub tracks: IndexVec<TrackId, i32>,
    /// The greatest y of anything in the cluster.
    pub bottom: i32,
}

pub(super) fn place(cluster: &Cluster, arrangement: &Arrangement, xs: &ColumnXs) -> Ys {
    let spans = track_spans(arrangement, xs);
    let mut ys =
        Ys { items: index_vec![0; cluster.items.len()], tracks: index_vec![0; arrangement.track_count], bottom: 0 };
    let mut skyline = Skyline::default();
    let mut last_top = 0;
    for element in &arrangement.top_to_bottom {
        let mut tracks: Vec<_> = match *element {
            Stacked::Item(id) => {
                let (item, x) = (&cluster.items[id], xs[arrangement.item_columns[id]]);
                let margin = item.side_margin() - 1;
                let range = x - item.extent.left - margin..x + item.extent.right + margin;
                // There may be nothing above a detached item. It then stays at the height of the item before it, which
                // keeps it near to what it leads to.
                last_top = skyline.stack(range, item.room_above(), last_top, item.extent.height + item.room_below());
                ys.items[id] = last_top;
                ys.bottom = ys.bottom.max(last_top + item.extent.height);
                continue;
            }
            Stacked::Channel(ref numbers) => numbers.clone().map(TrackId::new).collect(),
            Stacked::Crossing(track) => vec![track],
        };
        // Many wires have ended up straight under their ports. Their tracks have no length, and take no room.
        tracks.retain(|&track| spans[track].left() < spans[track].right());
        tracks.sort_by_key(|&track| spans[track].stacking());
        for track in tracks {
            let span = spans[track];
            // A track that fans out gets more room above it, so that it is not taken for one that gathers wires.
            let room_above = if span.to.least < span.to.most { 3 * TRACK_MARGIN } else { TRACK_MARGIN };
            let y = skyline.stack(
                span.left() - TRACK_MARGIN..span.right() + TRACK_MARGIN,
                room_above,
                room_above,
                TRACK_MARGIN,
            );
            ys.tracks[track] = y;
            ys.bottom = ys.bottom.max(y);
        }
    }
    ys
}

#[derive(Clone, Copy)]
struct XBounds {
    least: i32,
    most: i32,
}

impl XBounds {
    const EMPTY: XBounds = XBounds { least: i32::MAX, most: i32::MIN };

    fn include(&mut self, x: i32) {
        *self = XBounds { least: self.least.min(x), most: self.most.max(x) };
    }
}

#[derive(Clone, Copy)]
struct TrackSpan {
    /// Where wires come down on to the track.
    from: XBounds,
    /// Where wires go on down from it.
    to: XBounds,
}

/// The order of the tracks of one channel, from top to bottom. The wires keep their order from left to right, so they
/// do not cross as long as each track lies above those that move towards it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Stacking {
    /// Wires come together from both sides.
    Gathering,
    /// Of the tracks that move right, the one furthest right gets out of the way first.
    Rightwards(Reverse<i32>),
    /// Of the tracks that move left, the one furthest left gets out of the way first.
    Leftwards(i32),
    /// Wires spread to both sides.
    Spreading,
}

impl TrackSpan {
    fn left(self) -> i32 {
        self.from.least.min(self.to.least)
    }

    fn right(self) -> i32 {
        self.from.most.max(self.to.most)
    }

    fn stacking(self) -> Stacking {
        let (goes_right, goes_left) = (self.from.least < self.to.most, self.from.most > self.to.least);
        match (goes_right, goes_left) {
            (true, true) if self.from.least < self.from.most => Stacking::Gathering,
            (true, true) => Stacking::Spreading,
            (true, false) => Stacking::Rightwards(Reverse(self.right())),
            (false, _) => Stacking::Leftwards(self.left()),
        }
    }
}

fn track_spans(arrangement: &Arrangement, xs: &ColumnXs) -> IndexVec<TrackId, TrackSpan> {
    let mut spans = index_vec![TrackSpan { from: XBounds::EMPTY, to: XBounds::EMPTY }; arrangement.track_count];
    for jog in arrangement.wires.iter().flat_map(|wire| &wire.jogs) {
        spans[jog.track].from.include(jog.from.resolve(xs));
        spans[jog.track].to.include(jog.to.resolve(xs));
    }
    spans
}

#[derive(Default)]
struct Skyline {
    /// From each key up to the next, the greatest y that is taken, or `None` if nothing lies there.
    steps: BTreeMap<i32, Option<i32>>,
}

impl Skyline {
    /// Places a box over the range `xs`, and returns its top. That is `room_above` below everything that lies in the
    /// range, or `top_if_free` if nothing does.
    fn stack(&mut self, xs: Range<i32>, room_above: i32, top_if_free: i32, height: i32) -> i32 {
        let step_at = |x: i32| self.steps.range(..=x).next_back().and_then(|(_, &y)| y);
        let (at_start, at_end) = (step_at(xs.start), step_at(xs.end));
        let covered = self.steps.extract_if(xs.clone(), |_, _| true);
        let bottom = covered.map(|(_, y)| y).fold(at_start, Option::max);
        let top = bottom.map_or(top_if_free, |bottom| bottom + room_above);
        self.steps.insert(xs.start, Some(top + height));
        self.steps.insert(xs.end, at_end);
        top
    }
}
