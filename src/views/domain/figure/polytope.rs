//! Finds the edges of a convex polytope of up to three dimensions that is given by its half-spaces.
//!
//! Every edge lies on a line in which two bounding planes meet. So each such line is clipped against all half-spaces,
//! and whatever remains of it is an edge. A polygon is treated as lying in the plane z = 0, and an interval as lying on
//! a line. For the triangle `x ≥ 0`, `y ≥ 0`, `x + y ≤ 4`, the planes `x = 0` and `z = 0` meet in the y axis, which the
//! other two constraints cut down to the edge from (0, 0) to (0, 4).

use crate::views::domain::data::{Edge, Offset, Region};

/// The set of points `p` with `normal · p + constant ≥ 0`. `label` and `open` are passed on to its edges.
#[derive(Clone, Debug)]
pub(crate) struct HalfSpace {
    pub normal: Offset,
    pub constant: f64,
    pub label: String,
    pub open: bool,
}

const TOLERANCE: f64 = 1e-9;

pub(super) fn dot(a: Offset, b: Offset) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn cross(a: Offset, b: Offset) -> Offset {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn combine(a: Offset, s: f64, b: Offset, t: f64) -> Offset {
    std::array::from_fn(|k| a[k] * s + b[k] * t)
}

/// Returns the edges of the intersection of `sides`. It must be bounded along the axes marked in `along`, and the sides
/// must not involve the other axes. Where two sides coincide, the earlier one gives the edge its label.
pub(crate) fn edges(sides: &[HalfSpace], along: [bool; 3]) -> Region {
    let unit = |k: usize| (std::array::from_fn(|other| f64::from(other == k)), 0.0);
    let flat: Vec<(Offset, f64)> = (0..3).filter(|&k| !along[k]).map(unit).collect();
    let plane = |side: &HalfSpace| (side.normal, side.constant);
    let mut region = Region::new();
    let mut add = |(from, to): (Offset, Offset), side: &HalfSpace, open: bool| {
        let outward = side.normal.map(|part| -part / dot(side.normal, side.normal).sqrt());
        let same = |edge: &Edge| {
            ((near(edge.from, from) && near(edge.to, to)) || (near(edge.from, to) && near(edge.to, from)))
                && (flat.is_empty() || dot(edge.outward, outward) > 0.0)
        };
        if !region.iter().any(same) {
            region.push(Edge { from, to, outward, label: side.label.clone(), open });
        }
    };
    match flat[..] {
        [] => {
            for (position, side) in sides.iter().enumerate() {
                for other in &sides[position + 1..] {
                    if let Some(ends) = segment(plane(side), plane(other), sides) {
                        add(ends, if other.label.is_empty() { other } else { side }, side.open || other.open);
                    }
                }
            }
        }
        [floor] => {
            sides.iter().for_each(|side| _ = segment(plane(side), floor, sides).map(|ends| add(ends, side, side.open)))
        }
        [floor, wall] => {
            for end in segment(floor, wall, sides).into_iter().flat_map(<[Offset; 2]>::from) {
                let touching = sides.iter().filter(|side| slack(side, end).abs() <= margin(side, end));
                touching.for_each(|side| add((end, end), side, side.open));
            }
        }
        _ => {}
    }
    if flat.len() < 2 { without_corners(region) } else { region }
}

/// Removes edges of length zero, which come from constraints that only touch a corner. They are kept if the polytope
/// has collapsed to a segment or a point, because then they label its ends.
fn without_corners(mut region: Region) -> Region {
    let proper = |edge: &Edge| !near(edge.from, edge.to);
    if region.iter().filter(|edge| proper(edge)).count() > 2 {
        region.retain(proper);
    }
    region
}

fn near(a: Offset, b: Offset) -> bool {
    (0..3).all(|k| (a[k] - b[k]).abs() <= TOLERANCE * (1.0 + a[k].abs()))
}

fn slack(side: &HalfSpace, at: Offset) -> f64 {
    dot(side.normal, at) + side.constant
}

/// Returns a bound on the rounding error of [`slack`].
fn margin(side: &HalfSpace, at: Offset) -> f64 {
    TOLERANCE * (1.0 + dot(side.normal.map(f64::abs), at.map(f64::abs)))
}

/// Returns the part that lies within all `sides` of the line in which two planes meet. Each plane is given by its
/// normal and its constant.
fn segment((a, c): (Offset, f64), (b, d): (Offset, f64), sides: &[HalfSpace]) -> Option<(Offset, Offset)> {
    let direction = cross(a, b);
    let square = dot(direction, direction);
    if square == 0.0 {
        return None;
    }
    let start = cross(combine(b, -c, a, d), direction).map(|part| part / square);
    let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
    for side in sides {
        let (rate, room) = (dot(side.normal, direction), slack(side, start));
        if rate > 0.0 {
            low = low.max(-room / rate);
        } else if rate < 0.0 {
            high = high.min(-room / rate);
        } else if room < -margin(side, start) {
            return None;
        }
    }
    let ends = (combine(start, 1.0, direction, low), combine(start, 1.0, direction, high));
    ((high - low).is_finite() && (low <= high || near(ends.0, ends.1))).then_some(ends)
}
