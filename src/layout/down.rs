//! Gives items and tracks their y. Each rises until it meets what lies above it, so a tall block delays only what
//! stands under it.

use std::collections::BTreeMap;

use super::TRACK_MARGIN;
use super::level::Level;
use super::sweep::{Order, Step};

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
    let mut tracks = Vec::new();
    for step in &order.steps {
        let numbers = match step {
            Step::Item(index) => {
                let (item, x) = (&level.items[*index], xs[order.item_columns[*index]]);
                let (above, below) = item.room_above_and_below();
                let margin = item.side_margin() - 1;
                let extent = (x - item.left - margin, x + item.right + margin);
                // Nothing above holds dead code down, yet it belongs beside what it leads to.
                last_top = skyline.stack(extent, above, last_top, item.height + below);
                heights.items[*index] = last_top;
                heights.bottom = heights.bottom.max(last_top + item.height);
                continue;
            }
            Step::Channel(tracks) => tracks.clone(),
            Step::Crossing(track) => *track..track + 1,
        };
        tracks.clear();
        tracks.extend(numbers.filter(|&track| spans[track].left() < spans[track].right()));
        tracks.sort_by_key(|&track| spans[track].precedence());
        for &track in &tracks {
            let span = spans[track];
            // A track that fans out must not be taken for one that gathers the row above it.
            let above = if span.to.0 < span.to.1 { 3 * TRACK_MARGIN } else { TRACK_MARGIN };
            let extent = (span.left() - TRACK_MARGIN, span.right() + TRACK_MARGIN);
            let y = skyline.stack(extent, above, above, TRACK_MARGIN);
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

#[derive(Default)]
struct Skyline {
    /// The lowest y that is taken, from each key up to the next.
    lowest: BTreeMap<i32, Option<i32>>,
    /// Kept only for its memory.
    covered: Vec<i32>,
}

impl Skyline {
    /// Puts something `gap` below all that lies above it, or at `free_top` if nothing does, and gives its top.
    fn stack(&mut self, (left, right): (i32, i32), gap: i32, free_top: i32, height: i32) -> i32 {
        let mut leftwards = self.lowest.range(..=right).rev().peekable();
        let ends_at_key = leftwards.next_if(|&(&x, _)| x == right).is_some();
        let beyond = leftwards.peek().and_then(|&(_, &y)| y);
        let mut bottom = None;
        for (&x, &y) in leftwards {
            bottom = bottom.max(y);
            if x <= left {
                break;
            }
            self.covered.push(x);
        }
        while let Some(x) = self.covered.pop() {
            self.lowest.remove(&x);
        }
        if !ends_at_key {
            self.lowest.insert(right, beyond);
        }
        let top = bottom.map_or(free_top, |bottom| bottom + gap);
        self.lowest.insert(left, Some(top + height));
        top
    }
}
