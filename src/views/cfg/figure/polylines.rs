//! Turns edges into lines to paint, so that no stretch is painted twice.
//!
//! The layout bundles the edges into one node into a trunk, and the cases of a switch into a stem, but gives each edge
//! its full route. Painting all of them would be slow, would darken the shared stretches, and would fill the gaps of
//! dashed lines. So the first edge is painted in full, and each later one only where it runs alone:
//!
//! ```text
//!   a     b
//!   1     2        Edge 1 is painted from a to c, with the arrowhead.
//!   1 2 2 2        Edge 2 is painted from b until it meets edge 1.
//!   1
//!   c
//! ```

use index_vec::IndexVec;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::model::{Polyline, RoutedEdge};
use super::style::{CORNER_RADIUS, EdgeStyle};
use crate::layout::{NodeId, RouteId};
use crate::scene::geometry::{distance, heading, moved};
use crate::scene::{Area, Pixel};

/// Returns the lines in the order in which to paint them.
pub(super) fn without_overlaps(edges: &IndexVec<RouteId, RoutedEdge>) -> Vec<Polyline> {
    let (mut trunks, mut stems) = (PaintedSegments::default(), PaintedSegments::default());
    let (mut lines, mut mixed_trunks) = (Vec::with_capacity(edges.len()), Vec::new());
    for (id, edge) in edges.iter_enumerated().sorted_by_key(|(_, edge)| edge.style) {
        let line = |style: EdgeStyle, points: Vec<Pixel>, has_arrowhead: bool| Polyline {
            edge: id,
            style,
            bounds: Area::enclosing(&points),
            points,
            has_arrowhead,
        };
        let mut points = edge.points.clone();
        let junction = (1..points.len())
            .find_map(|corner| Some((corner, trunks.add(edge.to, points[corner], points[corner - 1], edge.style)?)));
        if let Some((corner, overlap)) = junction {
            points.splice(corner.., [overlap.end]);
            // A trunk that carries both a true and a false edge is painted over in the plain colour.
            if (overlap.style, edge.style) == (EdgeStyle::True, EdgeStyle::False) {
                mixed_trunks.push(line(EdgeStyle::Plain, [&[overlap.end], &edge.points[corner..]].concat(), true));
            }
        }
        if edge.is_labelled {
            // Every segment must be recorded for later edges, and the last one that overlaps is where this one parts.
            let mut parting = None;
            for corner in 0..points.len() - 1 {
                if let Some(overlap) = stems.add(edge.from, points[corner], points[corner + 1], edge.style) {
                    parting = Some((corner, overlap.end));
                }
            }
            if let Some((corner, start)) = parting {
                points.splice(..=corner, [start]);
            }
        }
        lines.push(line(edge.style, points, junction.is_none()));
    }
    // The full lines go on top of those that join them.
    lines.reverse();
    lines.extend(mixed_trunks);
    lines
}

/// Two segments of one node's edges overlap exactly if they start at the same corner and go the same way.
#[derive(PartialEq, Eq, Hash)]
struct Ray {
    node: NodeId,
    corner: [i32; 2],
    direction: [i32; 2],
}

struct PaintedSegment {
    length: f32,
    style: EdgeStyle,
}

#[derive(Clone, Copy)]
struct Overlap {
    /// Where the shared stretch ends. It is moved back by one corner radius, to leave room for a curve.
    end: Pixel,
    /// The style of the edge that painted the stretch first.
    style: EdgeStyle,
}

#[derive(Default)]
struct PaintedSegments(FxHashMap<Ray, PaintedSegment>);

impl PaintedSegments {
    /// Records the segment from `corner` to `towards`, and returns its overlap with the earlier ones, if it has any.
    fn add(&mut self, node: NodeId, corner: Pixel, towards: Pixel, style: EdgeStyle) -> Option<Overlap> {
        let (direction, length) = (heading(corner, towards), distance(corner, towards));
        let whole = |(x, y): Pixel| [x.round() as i32, y.round() as i32];
        let ray = Ray { node, corner: whole(corner), direction: whole(direction) };
        let painted = self.0.entry(ray).or_insert(PaintedSegment { length: 0.0, style });
        let shared = painted.length.min(length);
        painted.length = painted.length.max(length);
        let end = moved(corner, direction, (shared - CORNER_RADIUS).max(0.0));
        (shared > 0.0).then_some(Overlap { end, style: painted.style })
    }
}

/// Returns the same line with each corner replaced by a quarter circle, or a smaller one where the segments are short.
pub(super) fn rounded(points: &[Pixel], radius: f32) -> Vec<Pixel> {
    // These are points of the arc at steps of 30°, as distances from the corner along its two segments.
    const QUARTER_CIRCLE: [(f32, f32); 4] = [(1.0, 0.0), (0.5, 0.134), (0.134, 0.5), (0.0, 1.0)];
    let mut curve = vec![points[0]];
    for (position, (&previous, &corner, &next)) in points.iter().tuple_windows().enumerate() {
        // A segment between two corners has to share its length between their arcs.
        let room_before = distance(previous, corner) * if position == 0 { 1.0 } else { 0.5 };
        let room_after = distance(corner, next) * if position + 3 == points.len() { 1.0 } else { 0.5 };
        let radius = radius.min(room_before).min(room_after);
        let (backwards, forwards) = (heading(corner, previous), heading(corner, next));
        curve.extend(QUARTER_CIRCLE.map(|(a, b)| moved(moved(corner, backwards, a * radius), forwards, b * radius)));
    }
    curve.push(points[points.len() - 1]);
    curve
}
