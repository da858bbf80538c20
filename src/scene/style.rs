//! Colours and line styles. A scene names each colour by its purpose, so that the same scene can be painted in the
//! light and in the dark theme.

use serde::{Deserialize, Serialize};

/// The purpose of a colour. `draw::Theme` gives the actual colour for each.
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
    /// The n-th colour of the categorical palette, which tells statements apart. The palette repeats after its last
    /// colour.
    Series(u16),
    /// A position from 0 to 255 on the sequential scale, which shows quantities such as time or a number of accesses.
    Scale(u8),
    Read,
    Write,
    TrueEdge,
    FalseEdge,
    BackEdge,
    LoopRegion,
    Tile,
}

/// A colour with an opacity from 0 (invisible) to 1.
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

/// The style of a line, whose width is in pixels.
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
