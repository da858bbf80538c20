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

/// `text`, cut with an ellipsis where it is wider than `width`.
pub(crate) fn ellipsis(text: &str, size: f32, width: f32) -> String {
    let room = (width / text_width(" ", size) + 0.01) as usize;
    if text.chars().count() <= room {
        return text.to_owned();
    }
    text.chars().take(room.saturating_sub(1)).chain(['…']).collect()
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

impl Camera {
    /// Zooms by `factor`, keeping still what lies at `fixed`.
    pub fn zoomed(self, factor: f32, fixed: Pixel) -> Camera {
        let pan = (fixed.0 + (self.pan.0 - fixed.0) * factor, fixed.1 + (self.pan.1 - fixed.1) * factor);
        Camera { zoom: self.zoom * factor, pan }
    }

    pub fn panned(self, by: Pixel) -> Camera {
        Camera { pan: (self.pan.0 + by.0, self.pan.1 + by.1), ..self }
    }
}

/// An arrow key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Left,
    Right,
    Up,
    Down,
}

impl Direction {
    /// One pixel this way.
    pub fn step(self) -> Pixel {
        match self {
            Direction::Left => (-1.0, 0.0),
            Direction::Right => (1.0, 0.0),
            Direction::Up => (0.0, -1.0),
            Direction::Down => (0.0, 1.0),
        }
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stroke {
    pub paint: Paint,
    pub width: f32,
    pub dashed: bool,
}

impl Stroke {
    pub fn solid(paint: impl Into<Paint>, width: f32) -> Stroke {
        Stroke { paint: paint.into(), width, dashed: false }
    }

    pub fn dashed(paint: impl Into<Paint>, width: f32) -> Stroke {
        Stroke { paint: paint.into(), width, dashed: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Area {
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Area {
        Area { x, y, width, height }
    }

    pub fn around((x, y): Pixel, width: f32, height: f32) -> Area {
        Area::new(x - width / 2.0, y - height / 2.0, width, height)
    }

    /// The smallest area that holds all of `points`.
    pub fn enclosing(points: &[Pixel]) -> Area {
        let (mut low, mut high) = ((f32::MAX, f32::MAX), (f32::MIN, f32::MIN));
        for &(x, y) in points {
            (low, high) = ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)));
        }
        Area::new(low.0, low.1, high.0 - low.0, high.1 - low.1)
    }

    pub fn right(&self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(&self) -> f32 {
        self.y + self.height
    }

    pub fn centre(&self) -> Pixel {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// Larger by `margin` on every side.
    pub fn grown(&self, margin: f32) -> Area {
        Area::around(self.centre(), self.width + 2.0 * margin, self.height + 2.0 * margin)
    }

    pub fn overlaps(&self, other: &Area) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }

    pub fn contains(&self, (x, y): Pixel) -> bool {
        (self.x..=self.right()).contains(&x) && (self.y..=self.bottom()).contains(&y)
    }
}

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
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Hotspot {
    pub area: Area,
    pub target: Option<Target>,
    pub tooltip: String,
}

/// Later shapes and hotspots lie on top of earlier ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Scene {
    pub width: f32,
    pub height: f32,
    pub shapes: Vec<Shape>,
    pub hotspots: Vec<Hotspot>,
}

impl Scene {
    /// An empty scene that fills the frame.
    pub fn new(frame: &Frame) -> Scene {
        Scene { width: frame.width, height: frame.height, ..Scene::default() }
    }

    pub fn area(&self) -> Area {
        Area::new(0.0, 0.0, self.width, self.height)
    }

    pub fn line(&mut self, points: Vec<Pixel>, stroke: Stroke) {
        self.shapes.push(Shape::Line { points, stroke });
    }

    pub fn rect(&mut self, area: Area, fill: Paint) {
        self.shapes.push(Shape::Box { area, corner_radius: 0.0, fill: Some(fill), stroke: None });
    }

    pub fn text(&mut self, at: Pixel, text: impl Into<String>, size: f32, anchor: Anchor, role: Role) {
        self.shapes.push(Shape::Text { at, text: text.into(), size, anchor, paint: role.into(), bold: false });
    }

    pub fn hit(&self, at: Pixel) -> Option<&Hotspot> {
        self.hotspots.iter().rev().find(|hotspot| hotspot.area.contains(at))
    }
}
