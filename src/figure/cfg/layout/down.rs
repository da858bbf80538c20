//! Gives items and tracks their y. Each rises until it meets what lies above it, so a tall block delays only what
//! stands under it.

use std::collections::BTreeMap;

use super::TRACK_MARGIN;
use super::level::Level;
use super::sweep::{Order, Step};
use crate::sorting::CompactSort;

pub(super) struct Heights {
    pub items: Vec<i32>,
    pub tracks: Vec<i32>,
    pub bottom: i32,
}

pub(super) fn place(level: &Level, order: &Order, xs: &[i32]) -> Heights {
    let spans = spans(order, xs);
    let mut heights = Heights { items: vec![0; level.items.len()], tracks: vec![0; order.tracks], bottom: 0 };
    let mut skyline = Skyline::default();
    let mut last_top = 0;
    for step in &order.steps {
        let mut tracks = match step {
            Step::Item(index) => {
                let (item, x) = (&level.items[*index], xs[order.item_columns[*index]]);
                let (above, below) = item.room_above_and_below();
                let margin = item.side_margin() - 1;
                let extent = (x - item.left - margin, x + item.right + margin);
                // Nothing above holds dead code down, yet it belongs beside what it leads to.
                let top = skyline.lowest(extent).map_or(last_top, |bottom| bottom + above);
                skyline.cover(extent, top + item.height + below);
                (heights.items[*index], last_top) = (top, top);
                heights.bottom = heights.bottom.max(top + item.height);
                continue;
            }
            Step::Channel(tracks) => tracks.clone().collect(),
            Step::Crossing(track) => vec![*track],
        };
        tracks.retain(|&track| spans[track].left() < spans[track].right());
        tracks.compact_sort_by_key(|&track| spans[track].precedence());
        for track in tracks {
            let extent = (spans[track].left() - TRACK_MARGIN, spans[track].right() + TRACK_MARGIN);
            // A track that fans out must not be taken for one that gathers the row above it.
            let fans_out = spans[track].to.0 < spans[track].to.1;
            let y = skyline.lowest(extent).unwrap_or(0) + if fans_out { 3 * TRACK_MARGIN } else { TRACK_MARGIN };
            skyline.cover(extent, y + TRACK_MARGIN);
            heights.tracks[track] = y;
            heights.bottom = heights.bottom.max(y);
        }
    }
    heights
}

/// The least and greatest x at which wires come down on to a track, and at which they go on down from it.
#[derive(Clone, Copy)]
struct Span {
    from: (i32, i32),
    to: (i32, i32),
}

impl Span {
    fn left(self) -> i32 {
        self.from.0.min(self.to.0)
    }

    fn right(self) -> i32 {
        self.from.1.max(self.to.1)
    }

    /// Tracks that keep their wires' order do not cross if each lies above those that move towards it.
    fn precedence(self) -> (u8, i32) {
        let (goes_right, goes_left) = (self.from.0 < self.to.1, self.from.1 > self.to.0);
        match (goes_right, goes_left) {
            (true, true) if self.from.0 < self.from.1 => (0, 0),
            (true, false) => (1, -self.right()),
            (false, _) => (2, self.left()),
            (true, true) => (3, 0),
        }
    }
}

fn spans(order: &Order, xs: &[i32]) -> Vec<Span> {
    let nothing = (i32::MAX, i32::MIN);
    let widened = |(least, most): (i32, i32), x: i32| (least.min(x), most.max(x));
    let mut spans = vec![Span { from: nothing, to: nothing }; order.tracks];
    for step in order.wires.iter().flat_map(|wire| &wire.moves) {
        let span = &mut spans[step.track];
        *span = Span { from: widened(span.from, step.from.x(xs)), to: widened(span.to, step.to.x(xs)) };
    }
    spans
}

/// The lowest y that is taken, from each key up to the next.
#[derive(Default)]
struct Skyline(BTreeMap<i32, Option<i32>>);

impl Skyline {
    fn at(&self, x: i32) -> Option<i32> {
        self.0.range(..=x).next_back().and_then(|(_, &y)| y)
    }

    fn lowest(&self, (left, right): (i32, i32)) -> Option<i32> {
        self.0.range(left..right).map(|(_, &y)| y).fold(self.at(left), Option::max)
    }

    fn cover(&mut self, (left, right): (i32, i32), y: i32) {
        self.0.insert(right, self.at(right));
        self.0.extract_if(left..right, |_, _| true).for_each(drop);
        self.0.insert(left, Some(y));
    }
}
