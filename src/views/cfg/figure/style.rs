//! How edges and highlighted nodes look, and how much detail each zoom shows.

use serde::{Deserialize, Serialize};

use super::rows::Tone;
use super::sheet::Mark;
use crate::scene::{Paint, Role, Stroke};

/// Below this zoom, nodes show only their titles.
pub(super) const LEAST_TEXT_ZOOM: f32 = 0.5;
/// From this zoom on, no text is smaller than 10 pixels.
pub(super) const SLIDE_ZOOM: f32 = 0.84;
/// Below this zoom, the corners of edges are not rounded.
pub(super) const LEAST_CURVE_ZOOM: f32 = 0.3;
/// Below this zoom, the picture is a *sketch*, which has no arrowheads, dashes or borders.
pub(super) const LEAST_DETAIL_ZOOM: f32 = 0.15;
pub(super) const CORNER_RADIUS: f32 = 6.0;

/// Where edges share a line, it is painted in the style that comes first here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum EdgeStyle {
    Plain,
    True,
    False,
    Back,
    Exception,
    /// The edge leaves a block that never runs.
    Unreachable,
    Added,
    Removed,
}

impl EdgeStyle {
    /// Whether the edge is part of the ordinary way down the picture.
    pub fn is_forward(self) -> bool {
        matches!(self, EdgeStyle::Plain | EdgeStyle::True | EdgeStyle::False | EdgeStyle::Added)
    }

    pub fn stroke(self, zoom: f32) -> Stroke {
        let paint = match self {
            EdgeStyle::Plain | EdgeStyle::Exception => Role::MutedText.into(),
            EdgeStyle::True => Role::TrueEdge.into(),
            EdgeStyle::False => Role::FalseEdge.into(),
            EdgeStyle::Back => Role::BackEdge.into(),
            EdgeStyle::Unreachable => Role::Outline.faded(0.6),
            EdgeStyle::Added => Mark::Added.role().into(),
            EdgeStyle::Removed => Mark::Removed.role().faded(0.8),
        };
        let width = match self {
            EdgeStyle::Added => 3.0,
            EdgeStyle::Back => 2.0,
            _ => 1.3,
        };
        let dashed = matches!(self, EdgeStyle::Exception | EdgeStyle::Removed) && zoom >= LEAST_DETAIL_ZOOM;
        Stroke { paint, width: width * zoom.clamp(0.6, 2.0), dashed }
    }
}

impl Mark {
    pub(super) fn role(self) -> Role {
        match self {
            Mark::Added => Role::TrueEdge,
            Mark::Removed => Role::Error,
            Mark::Changed | Mark::Frontier => Role::Warning,
            Mark::Current => Role::Selection,
        }
    }

    pub(super) fn border(self) -> Stroke {
        Stroke { paint: self.role().into(), width: 2.0, dashed: matches!(self, Mark::Removed | Mark::Frontier) }
    }

    /// Returns the sign above the node, which tells the marks apart without colour.
    pub(super) fn sign(self) -> &'static str {
        match self {
            Mark::Added => "+",
            Mark::Removed => "−",
            Mark::Changed => "~",
            Mark::Current => "●",
            Mark::Frontier => "◆",
        }
    }

    pub(super) fn meaning(self) -> &'static str {
        match self {
            Mark::Added => "added",
            Mark::Removed => "removed",
            Mark::Changed => "changed",
            Mark::Current => "the block in hand",
            Mark::Frontier => "its frontier",
        }
    }
}

impl Tone {
    /// Returns the colour of the text, if it has one of its own, and that behind the row.
    pub(super) fn colours(self) -> (Option<Role>, Option<Paint>) {
        match self {
            Tone::Code | Tone::Heading => (None, None),
            Tone::Added => (None, Some(Mark::Added.role().faded(0.14))),
            Tone::Removed => (Some(Role::MutedText), Some(Mark::Removed.role().faded(0.11))),
            Tone::Phi => (Some(Role::Selection), None),
            Tone::Set => (None, Some(Role::Read.faded(0.13))),
            Tone::Effect => (Some(Role::MutedText), Some(Role::Outline.faded(0.1))),
        }
    }
}

/// How a node is related to the selected block.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dominance {
    Dominator,
    Dominated,
}

impl Dominance {
    pub fn tint(self) -> Paint {
        match self {
            Dominance::Dominator => Role::Selection.faded(0.16),
            Dominance::Dominated => Role::TrueEdge.faded(0.16),
        }
    }

    /// Returns the sign above the node, which tells the two tints apart without colour.
    pub fn sign(self) -> &'static str {
        match self {
            Dominance::Dominator => "▲",
            Dominance::Dominated => "▼",
        }
    }
}
