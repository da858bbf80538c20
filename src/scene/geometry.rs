//! Plane geometry in pixels.

use super::{Area, Pixel};

pub(crate) fn distance(from: Pixel, to: Pixel) -> f32 {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    (dx * dx + dy * dy).sqrt()
}

/// Returns the point at the given fraction of the way from `from` to `to`.
pub(crate) fn between(from: Pixel, to: Pixel, fraction: f32) -> Pixel {
    (from.0 + (to.0 - from.0) * fraction, from.1 + (to.1 - from.1) * fraction)
}

/// Returns the unit vector that points from `from` to `to`, or the zero vector if they coincide.
pub(crate) fn heading(from: Pixel, to: Pixel) -> Pixel {
    let length = distance(from, to).max(f32::MIN_POSITIVE);
    ((to.0 - from.0) / length, (to.1 - from.1) / length)
}

/// Returns `from + direction * length`.
pub(crate) fn moved(from: Pixel, direction: Pixel, length: f32) -> Pixel {
    (from.0 + direction.0 * length, from.1 + direction.1 * length)
}

/// Returns the part of a segment that lies in `area`, by the Liang-Barsky algorithm. It writes the segment as
/// `from + t * (to - from)` with `t` from 0 to 1, and narrows that range to where both x and y are inside.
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

/// Returns the part of a convex polygon that lies in `area`, by the Sutherland-Hodgman algorithm, which cuts the
/// polygon along each of the area's four sides in turn.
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

/// Returns the sides of a polygon as pairs of corners, including the side from the last corner back to the first.
pub(crate) fn sides_of(corners: &[Pixel]) -> impl Iterator<Item = (Pixel, Pixel)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// Returns the corners of the convex hull, by Andrew's monotone chain algorithm. One sweep over the points from left to
/// right finds half of the hull by dropping each point at which the chain turns the wrong way, and a sweep back finds
/// the other half.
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

/// Returns the intersection of two areas. Its width or its height is negative if they do not meet.
pub(crate) fn overlap(a: &Area, b: &Area) -> Area {
    let (x, y) = (a.x.max(b.x), a.y.max(b.y));
    Area::new(x, y, a.right().min(b.right()) - x, a.bottom().min(b.bottom()) - y)
}

/// Returns a polygon's area, which is positive if its corners run clockwise on the screen and negative otherwise.
pub(crate) fn signed_area(corners: &[Pixel]) -> f32 {
    let Some(&origin) = corners.first() else { return 0.0 };
    // This is the shoelace formula. Measuring from a corner keeps it accurate for a small polygon far from (0, 0).
    let cross =
        |(from, to): (Pixel, Pixel)| (from.0 - origin.0) * (to.1 - origin.1) - (from.1 - origin.1) * (to.0 - origin.0);
    sides_of(corners).map(cross).sum::<f32>() / 2.0
}

/// Returns the top left corner for a tooltip of the given `size` in a picture of the size `room`. The tooltip goes below
/// and to the right of the pointer, and moves left or above it where it would otherwise leave the picture.
pub(crate) fn tooltip_position(pointer: Pixel, size: Pixel, room: Pixel) -> Pixel {
    let left = (pointer.0 + 14.0).min(room.0 - size.0 - 4.0).max(4.0);
    let below = pointer.1 + 18.0;
    (left, if below + size.1 < room.1 { below } else { (pointer.1 - 14.0 - size.1).max(0.0) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hull_holds_all_its_points_and_is_clipped_to_an_area() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..50 {
            let points: Vec<_> = (0..12).map(|_| (f32::from(random.i8(-9..9)), f32::from(random.i8(-9..9)))).collect();
            let hull = convex_hull(points.clone());
            for (a, b) in sides_of(&hull) {
                assert!(points.contains(&a));
                assert!(points.iter().all(|p| (b.0 - a.0) * (p.1 - a.1) >= (b.1 - a.1) * (p.0 - a.0)));
            }
            let area = Area::new(-3.0, -2.0, 5.0, 6.0);
            assert!(clip_polygon(hull, &area).iter().all(|&corner| area.grown(0.001).contains(corner)));
        }
    }

    #[test]
    fn the_sign_of_the_area_gives_the_orientation() {
        let mut triangle = [(9000.0, 9000.0), (9004.0, 9000.0), (9004.0, 9003.0)];
        assert_eq!(signed_area(&triangle), 6.0);
        triangle.reverse();
        assert_eq!(signed_area(&triangle), -6.0);
        assert_eq!(signed_area(&[]), 0.0);
    }

    #[test]
    fn a_tooltip_stays_in_the_picture_and_off_the_pointer() {
        let (size, room) = ((120.0, 40.0), (300.0, 200.0));
        for pointer in itertools::iproduct!([0.0, 150.0, 300.0], [0.0, 100.0, 150.0, 200.0]) {
            let (x, y) = tooltip_position(pointer, size, room);
            let tooltip = Area::new(x, y, size.0, size.1);
            assert!(x >= 0.0 && y >= 0.0 && tooltip.right() <= room.0 && tooltip.bottom() <= room.1, "{pointer:?}");
            assert!(!tooltip.contains(pointer), "{pointer:?}");
        }
    }
}
