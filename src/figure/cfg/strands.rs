//! Edges into one block share a trunk. A strand is the part of an edge that no other has drawn yet.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Route, Style};
use crate::figure::geometry::{distance, heading, moved};
use crate::figure::scene::{Area, Pixel};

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
        let (mut least, mut most) = (points[0], points[0]);
        for &(x, y) in &points {
            (least, most) = ((least.0.min(x), least.1.min(y)), (most.0.max(x), most.1.max(y)));
        }
        let bounds = Area::new(least.0, least.1, most.0 - least.0, most.1 - least.1);
        Strand { route, style, points, bounds, has_head }
    }
}

/// In the order to paint them. A trunk that carries both a true and a false edge takes neither colour.
pub(super) fn of(routes: &[Route]) -> Vec<Strand> {
    let mut by_style: Vec<_> = routes.iter().map(|route| route.style as usize).zip(0..).collect();
    by_style.sort_unstable();
    // For each target, corner and direction of arrival: how much of the way there is drawn, and in what style.
    let mut drawn: HashMap<_, (f32, Style)> = HashMap::with_capacity(routes.len());
    let (mut strands, mut mixed) = (Vec::with_capacity(routes.len()), Vec::new());
    for (_, index) in by_style {
        let Route { ref points, to, style, .. } = routes[index];
        let meeting = (1..points.len()).find_map(|corner| {
            let (end, length) = (points[corner], distance(points[corner - 1], points[corner]));
            let back = heading(end, points[corner - 1]);
            let key = (to, end.0 as i32, end.1 as i32, back.0.round() as i8, back.1.round() as i8);
            let (covered, owner) = drawn.entry(key).or_insert((0.0, style));
            let shared = covered.min(length);
            *covered = covered.max(length);
            let clashes = (*owner, style) == (Style::True, Style::False);
            (shared > 0.0).then(|| (corner, moved(end, back, (shared - CORNER_RADIUS).max(0.0)), clashes))
        });
        let Some((corner, at, clashes)) = meeting else {
            strands.push(Strand::new(index, style, points.clone(), true));
            continue;
        };
        strands.push(Strand::new(index, style, [&points[..corner], &[at]].concat(), false));
        if clashes {
            mixed.push(Strand::new(index, Style::Plain, [&[at], &points[corner..]].concat(), true));
        }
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
