//! The marker shape of each series. Seven shapes and eight colours repeat independently, so the first 56 series all
//! look different.

use crate::scene::Pixel;

const SQUARE: &[Pixel] = &[(-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)];
const TRIANGLE: &[Pixel] = &[(0.0, -1.2), (1.15, 0.85), (-1.15, 0.85)];
const DIAMOND: &[Pixel] = &[(0.0, -1.22), (1.22, 0.0), (0.0, 1.22), (-1.22, 0.0)];
const TRIANGLE_DOWN: &[Pixel] = &[(0.0, 1.2), (-1.15, -0.85), (1.15, -0.85)];
#[rustfmt::skip]
const PLUS: &[Pixel] = &[
    (-0.42, -1.15), (0.42, -1.15), (0.42, -0.42), (1.15, -0.42), (1.15, 0.42), (0.42, 0.42),
    (0.42, 1.15), (-0.42, 1.15), (-0.42, 0.42), (-1.15, 0.42), (-1.15, -0.42), (-0.42, -0.42),
];
#[rustfmt::skip]
const STAR: &[Pixel] = &[
    (0.0, -1.3), (0.38, -0.53), (1.24, -0.4), (0.62, 0.2), (0.76, 1.05),
    (0.0, 0.65), (-0.76, 1.05), (-0.62, 0.2), (-1.24, -0.4), (-0.38, -0.53),
];

/// Returns the corners of a series' marker, sized to look as large as a circle of radius 1. Returns `None` if the
/// marker is the circle itself.
pub(crate) fn corners(series: u16) -> Option<&'static [Pixel]> {
    const SHAPES: [Option<&[Pixel]>; 7] =
        [None, Some(SQUARE), Some(TRIANGLE), Some(DIAMOND), Some(TRIANGLE_DOWN), Some(PLUS), Some(STAR)];
    SHAPES[usize::from(series) % SHAPES.len()]
}
