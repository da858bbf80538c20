//! A picture as a list of shapes in pixels, each with the role that decides its colour; and hit-testing.

use serde::{Deserialize, Serialize};

use super::target::Target;

/// Pixels from the top left corner.
pub(crate) type Pixel = (f32, f32);

/// All text is monospace, so its width is arithmetic and worker, page and command line agree.
pub(crate) fn text_width(text: &str, size: f32) -> f32 {
    const ADVANCE_PER_EM: f32 = 0.602;
    text.chars().count() as f32 * size * ADVANCE_PER_EM
}

/// How the user has moved a picture: what the fitted view shows at pixel `p` is shown at `p * zoom + pan`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Camera {
    pub zoom: f32,
    pub pan: Pixel,
}

impl Default for Camera {
    fn default() -> Camera {
        Camera { zoom: 1.0, pan: (0.0, 0.0) }
    }
}

/// The room that a figure is given, and what the user points at.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Frame {
    pub width: f32,
    pub height: f32,
    pub camera: Camera,
    pub selected: Option<Target>,
    pub hovered: Option<Target>,
}

/// What a colour means; the theme says what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    Background,
    /// The face of a box that lies on the background.
    Surface,
    Text,
    MutedText,
    Grid,
    Outline,
    Selection,
    Warning,
    Error,
    /// The n-th colour of the categorical palette, which repeats.
    Series(u16),
    /// A place on the sequential scale, from 0 to 255.
    Scale(u8),
    Read,
    Write,
    TrueEdge,
    FalseEdge,
    BackEdge,
    LoopRegion,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Paint {
    pub role: Role,
    pub opacity: f32,
}

impl Role {
    pub fn faded(self, opacity: f32) -> Paint {
        Paint { role: self, opacity }
    }
}

impl From<Role> for Paint {
    fn from(role: Role) -> Paint {
        role.faded(1.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stroke {
    pub paint: Paint,
    pub width: f32,
    pub dashed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Area {
    pub fn contains(&self, (x, y): Pixel) -> bool {
        (self.x..=self.x + self.width).contains(&x) && (self.y..=self.y + self.height).contains(&y)
    }
}

#[derive(Clone, Debug, PartialEq)]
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
    /// The marker shape of the n-th series; series 0 is a circle.
    Marker {
        centre: Pixel,
        radius: f32,
        series: u16,
        paint: Paint,
        filled: bool,
    },
    /// One line of text; `at` lies halfway up it.
    Text {
        at: Pixel,
        text: String,
        size: f32,
        anchor: Anchor,
        paint: Paint,
        bold: bool,
    },
}

/// A part of the picture that answers to the pointer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hotspot {
    pub area: Area,
    pub target: Option<Target>,
    pub tooltip: String,
}

/// Later shapes and hotspots lie on top of earlier ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Scene {
    pub width: f32,
    pub height: f32,
    pub shapes: Vec<Shape>,
    pub hotspots: Vec<Hotspot>,
}

impl Scene {
    pub fn hit(&self, at: Pixel) -> Option<&Hotspot> {
        self.hotspots.iter().rev().find(|hotspot| hotspot.area.contains(at))
    }
}
