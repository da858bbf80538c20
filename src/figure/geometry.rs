//! Plane geometry in pixels.

use super::scene::{Area, Pixel};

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
