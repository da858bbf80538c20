//! The drawing primitives that all pictures are made of.

use serde::Serialize;

use super::area::{Area, Pixel};
use super::style::{Paint, Stroke};
use super::text::Anchor;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
pub(crate) enum Shape {
    Line {
        points: Vec<Pixel>,
        stroke: Stroke,
    },
    /// A line with a head of the given length at its last point.
    Arrow {
        points: Vec<Pixel>,
        stroke: Stroke,
        head: f32,
    },
    Polygon {
        points: Vec<Pixel>,
        fill: Paint,
    },
    Box {
        area: Area,
        corner_radius: f32,
        fill: Option<Paint>,
        stroke: Option<Stroke>,
    },
    /// The symbol of the n-th series, such as a circle for series 0 and a square for series 1.
    Marker {
        centre: Pixel,
        radius: f32,
        series: u16,
        paint: Paint,
        filled: bool,
    },
    /// One line of text. It is centred vertically on `at`, and aligned horizontally as `anchor` says.
    Text {
        at: Pixel,
        text: String,
        size: f32,
        anchor: Anchor,
        paint: Paint,
        bold: bool,
    },
}
