//! Edges into one block share a trunk, and the arms of a switch share a stem. A strand is the part of an edge that
//! no other has drawn yet.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Route, Style};
use crate::scene::geometry::{distance, heading, moved};
use crate::scene::{Area, Pixel};

pub(super) const CORNER_RADIUS: f32 = 6.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Strand {
    pub route: usize,
    pub style: Style,
    pub points: Vec<Pixel>,
    pub bounds: Area,
    pub has_head: bool,
}

impl Strand {
    fn new(route: usize, style: Style, points: Vec<Pixel>, has_head: bool) -> Strand {
        let bounds = Area::enclosing(&points);
        Strand { route, style, points, bounds, has_head }
    }
}

/// The straight pieces that have been drawn, by a node that they belong to, one of their ends, and their direction.
#[derive(Default)]
struct Drawn(FxHashMap<[i32; 4], (f32, Style)>);

impl Drawn {
    /// Records a piece. If it overlaps an earlier one, returns where its own part should stop, and the other's style.
    fn overlap(&mut self, node: usize, end: Pixel, other_end: Pixel, style: Style) -> Option<(Pixel, Style)> {
        let (way, length) = (heading(end, other_end), distance(end, other_end));
        let key = [node as i32, end.0 as i32, end.1 as i32, (way.0 + 2.0 * way.1).round() as i32];
        let (covered, owner) = self.0.entry(key).or_insert((0.0, style));
        let shared = covered.min(length);
        *covered = covered.max(length);
        (shared > 0.0).then(|| (moved(end, way, (shared - CORNER_RADIUS).max(0.0)), *owner))
    }
}

/// In the order to paint them. A trunk that carries both a true and a false edge takes neither colour.
pub(super) fn of(routes: &[Route]) -> Vec<Strand> {
    let mut by_style: Vec<(usize, usize)> = routes.iter().map(|route| route.style as usize).zip(0..).collect();
    by_style.sort();
    let (mut trunks, mut fans) = (Drawn::default(), Drawn::default());
    let (mut strands, mut mixed) = (Vec::with_capacity(routes.len()), Vec::new());
    for (_, index) in by_style {
        let Route { ref points, from, to, style, is_labelled, .. } = routes[index];
        let meeting = (1..points.len())
            .find_map(|corner| Some((corner, trunks.overlap(to, points[corner], points[corner - 1], style)?)));
        let mut own = points.clone();
        if let Some((corner, (at, owner))) = meeting {
            own.truncate(corner);
            own.push(at);
            if (owner, style) == (Style::True, Style::False) {
                mixed.push(Strand::new(index, Style::Plain, [&[at], &points[corner..]].concat(), true));
            }
        }
        if is_labelled {
            let parting = |corner: usize| Some((corner, fans.overlap(from, own[corner], own[corner + 1], style)?.0));
            if let Some((corner, at)) = (0..own.len() - 1).filter_map(parting).max_by_key(|&(corner, _)| corner) {
                own.splice(..=corner, [at]);
            }
        }
        strands.push(Strand::new(index, style, own, meeting.is_none()));
    }
    strands.reverse();
    strands.extend(mixed);
    strands
}

/// The same line with each corner cut by a short curve.
pub(super) fn rounded(points: &[Pixel], radius: f32) -> Vec<Pixel> {
    let mut curve = vec![points[0]];
    for (index, corner) in points.windows(3).enumerate() {
        let share = |is_end: bool| if is_end { 1.0 } else { 0.5 };
        let before = distance(corner[0], corner[1]) * share(index == 0);
        let after = distance(corner[1], corner[2]) * share(index + 3 == points.len());
        let radius = radius.min(before).min(after);
        let (back, on) = (heading(corner[1], corner[0]), heading(corner[1], corner[2]));
        let steps = [(1.0, 0.0), (0.5, 0.134), (0.134, 0.5), (0.0, 1.0)];
        curve.extend(steps.map(|(a, b)| moved(moved(corner[1], back, a * radius), on, b * radius)));
    }
    curve.push(points[points.len() - 1]);
    curve
}
