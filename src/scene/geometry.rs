//! Plane geometry in pixels.

use super::{Area, Pixel};

pub(crate) fn distance(from: Pixel, to: Pixel) -> f32 {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    (dx * dx + dy * dy).sqrt()
}

/// The point at the given fraction of the way.
pub(crate) fn between(from: Pixel, to: Pixel, fraction: f32) -> Pixel {
    (from.0 + (to.0 - from.0) * fraction, from.1 + (to.1 - from.1) * fraction)
}

/// The vector of length 1 that points the same way, or zero where the points coincide.
pub(crate) fn heading(from: Pixel, to: Pixel) -> Pixel {
    let length = distance(from, to).max(f32::MIN_POSITIVE);
    ((to.0 - from.0) / length, (to.1 - from.1) / length)
}

pub(crate) fn moved(from: Pixel, direction: Pixel, length: f32) -> Pixel {
    (from.0 + direction.0 * length, from.1 + direction.1 * length)
}

/// The part of a segment that lies in `area`, by Liang and Barsky's method.
pub(crate) fn clip_segment(from: Pixel, to: Pixel, area: &Area) -> Option<(Pixel, Pixel)> {
    let (mut enter, mut leave) = (0.0_f32, 1.0_f32);
    for (start, end, low, high) in [(from.0, to.0, area.x, area.right()), (from.1, to.1, area.y, area.bottom())] {
        if start == end {
            if start < low || start > high {
                return None;
            }
            continue;
        }
        let (at_low, at_high) = ((low - start) / (end - start), (high - start) / (end - start));
        enter = enter.max(at_low.min(at_high));
        leave = leave.min(at_low.max(at_high));
    }
    (enter <= leave).then(|| (between(from, to, enter), between(from, to, leave)))
}

/// The part of a convex polygon that lies in `area`, by Sutherland and Hodgman's method.
pub(crate) fn clip_polygon(mut corners: Vec<Pixel>, area: &Area) -> Vec<Pixel> {
    let sides =
        [((1.0, 0.0), -area.x), ((-1.0, 0.0), area.right()), ((0.0, 1.0), -area.y), ((0.0, -1.0), area.bottom())];
    for (normal, constant) in sides {
        let depth = |(x, y): Pixel| normal.0 * x + normal.1 * y + constant;
        let mut kept = Vec::with_capacity(corners.len() + 1);
        for (from, to) in sides_of(&corners) {
            if depth(from) >= 0.0 {
                kept.push(from);
            }
            if (depth(from) < 0.0) != (depth(to) < 0.0) {
                kept.push(between(from, to, depth(from) / (depth(from) - depth(to))));
            }
        }
        corners = kept;
    }
    corners
}

/// Each corner with the next.
pub(crate) fn sides_of(corners: &[Pixel]) -> impl Iterator<Item = (Pixel, Pixel)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// The corners of the convex hull, by Andrew's monotone chain.
pub(crate) fn convex_hull(mut points: Vec<Pixel>) -> Vec<Pixel> {
    points.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let mut hull: Vec<Pixel> = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[start..]
                && (b.0 - a.0) * (point.1 - a.1) <= (b.1 - a.1) * (point.0 - a.0)
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

/// Where two areas overlap; a width or height is negative if they do not.
pub(crate) fn overlap(a: &Area, b: &Area) -> Area {
    let (x, y) = (a.x.max(b.x), a.y.max(b.y));
    Area::new(x, y, a.right().min(b.right()) - x, a.bottom().min(b.bottom()) - y)
}
