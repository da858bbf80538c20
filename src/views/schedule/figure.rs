//! A schedule tree as a list of indented rows. The page shows the rows as HTML, and export draws them as a picture.

use serde::{Deserialize, Serialize};

use super::totals::Total;
use crate::analysis::counts::InstanceCount;
use crate::analysis::drops::Part;
use crate::analysis::parallelism::LoopVerdict;
use crate::explain;
use crate::explain::badge::{Badge, Tone};
use crate::scene::target::Target;
use crate::scene::{Anchor, Area, Figure, Frame, Hotspot, Pixel, Role, Scene, Shape, Stroke, ellipsis, text_width};
use crate::scop::{LoopId, StmtId};

const TEXT: f32 = 13.0;
const SMALL_TEXT: f32 = 11.0;
const ROW_HEIGHT: f32 = 24.0;
const INDENT: f32 = 20.0;
const MARGIN: f32 = 14.0;
const GAP: f32 = 12.0;
const WIDEST: f32 = 1100.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outline {
    /// The rows in preorder, so that each is followed by those below it.
    pub rows: Vec<Row>,
    pub totals: Vec<Total>,
    /// Whether the program has bookkeeping statements, shown or not.
    pub has_bookkeeping: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub depth: usize,
    pub look: Look,
    /// The name of the loop, the statement or the kind of node.
    pub name: String,
    /// A loop's range, or a statement's C text.
    pub text: String,
    /// The condition under which a statement runs, beyond the bounds of its loops.
    pub condition: String,
    /// How often a statement runs.
    pub count: Option<InstanceCount>,
    /// The count in terms of the parameters. It is empty if there is no such formula.
    pub formula: String,
    pub badges: Vec<Badge>,
    pub target: Target,
}

/// What a row stands for: a loop, a statement with its series, or one of isl's kinds of node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Look {
    Loop(LoopId),
    Statement { id: StmtId, series: u16 },
    Domain,
    Band,
    Sequence,
    Set,
    Filter,
    Context,
    Guard,
    Mark,
    Extension,
    Expansion,
    Leaf,
}

impl Look {
    /// Returns the lines of its icon, on a grid of 16 by 16. A statement has its marker instead.
    pub fn strokes(self) -> &'static [&'static [(u8, u8)]] {
        match self {
            Look::Statement { .. } => &[],
            Look::Loop(_) => {
                &[&[(13, 9), (12, 12), (8, 13), (4, 12), (3, 8), (4, 4), (8, 3), (12, 5)], &[(12, 2), (12, 5), (9, 6)]]
            }
            Look::Domain => &[&[(3, 3), (13, 3), (13, 13), (3, 13), (3, 3)], &[(8, 3), (8, 13)], &[(3, 8), (13, 8)]],
            Look::Band => &[&[(6, 3), (3, 3), (3, 13), (6, 13)], &[(10, 3), (13, 3), (13, 13), (10, 13)]],
            Look::Sequence => &[&[(8, 3), (8, 13)], &[(4, 9), (8, 13), (12, 9)]],
            Look::Set => &[&[(3, 5), (13, 5), (10, 2)], &[(13, 11), (3, 11), (6, 14)]],
            Look::Filter => &[&[(3, 3), (13, 3), (9, 8), (9, 13), (7, 12), (7, 8), (3, 3)]],
            Look::Context => &[&[(4, 3), (4, 13)], &[(4, 8), (13, 8)]],
            Look::Guard => &[&[(8, 2), (14, 8), (8, 14), (2, 8), (8, 2)]],
            Look::Mark => &[&[(4, 14), (4, 3), (13, 6), (4, 9)]],
            Look::Extension => &[&[(8, 3), (8, 13)], &[(3, 8), (13, 8)]],
            Look::Expansion => &[&[(13, 3), (3, 8), (13, 13)], &[(3, 8), (13, 8)]],
            Look::Leaf => &[&[(8, 3), (8, 12)], &[(4, 12), (12, 12)]],
        }
    }
}

impl Row {
    pub(super) fn new(look: Look, name: String, text: String, target: Target) -> Row {
        Row {
            depth: 0,
            look,
            name,
            text,
            condition: String::new(),
            count: None,
            formula: String::new(),
            badges: Vec::new(),
            target,
        }
    }

    /// Returns what dragging this row moves.
    pub fn part(&self) -> Option<Part> {
        match self.look {
            Look::Loop(id) => Some(Part::Loop(id)),
            Look::Statement { id, .. } => Some(Part::Statement(id)),
            _ => None,
        }
    }

    /// Returns the verdict on this row's loop, if it is a loop and has one.
    pub fn verdict<'a>(&self, verdicts: &'a [LoopVerdict]) -> Option<&'a LoopVerdict> {
        verdicts.iter().find(|verdict| self.look == Look::Loop(verdict.id))
    }

    pub fn with_badges(self, verdicts: &[LoopVerdict]) -> Row {
        Row { badges: self.verdict(verdicts).map(explain::loops::row_badges).unwrap_or_default(), ..self }
    }

    /// Tells whether the row is highlighted. A statement's row also is when one of its instances is selected.
    pub fn is_selected(&self, selection: Option<&Target>) -> bool {
        match selection {
            Some(Target::Statement { name } | Target::Instance { statement: name, .. }) => {
                matches!(self.look, Look::Statement { .. }) && self.name == *name
            }
            Some(Target::Accesses(names)) => {
                matches!(self.look, Look::Statement { .. }) && names.iter().any(|it| it.statement == self.name)
            }
            other => other == Some(&self.target),
        }
    }

    /// Returns the words in bold at the start of the row.
    pub fn label(&self) -> String {
        if matches!(self.look, Look::Loop(_)) { format!("for {}", self.name) } else { self.name.clone() }
    }

    fn count_text(&self) -> String {
        let count = self.count.as_ref().map(explain::instances::count).unwrap_or_default();
        if self.formula.is_empty() { count } else { format!("{}  {count}", self.formula) }
    }

    /// Returns the row as one line of text.
    pub fn line(&self) -> String {
        let badges = self.badges.iter().map(|badge| format!("[{}]", badge.text));
        let parts =
            [self.label(), self.text.clone(), self.condition.clone(), self.count_text()].into_iter().chain(badges);
        Vec::from_iter(parts.filter(|part| !part.is_empty())).join("  ")
    }

    fn text_start(&self) -> f32 {
        MARGIN + (self.depth + 1) as f32 * INDENT + text_width(&self.label(), TEXT) + GAP
    }

    /// Returns the room that the count and the badges need at the right edge.
    fn tail_width(&self) -> f32 {
        let badges = self.badges.iter().map(|badge| text_width(&badge.text, SMALL_TEXT) + 1.5 * GAP);
        badges.sum::<f32>() + text_width(&self.count_text(), SMALL_TEXT) + GAP + MARGIN
    }

    fn paint(&self, scene: &mut Scene, y: f32) {
        let x = MARGIN + self.depth as f32 * INDENT;
        for level in 0..self.depth {
            let x = MARGIN + level as f32 * INDENT + 8.0;
            scene.line(vec![(x, y - ROW_HEIGHT / 2.0), (x, y + ROW_HEIGHT / 2.0)], Stroke::solid(Role::Grid, 1.0));
        }
        self.paint_icon(scene, (x, y - 8.0));
        scene.bold_text((x + INDENT, y), self.label(), TEXT, Anchor::Start, Role::Text);
        let (mut x, end) = (self.text_start(), scene.width - self.tail_width());
        let role = if matches!(self.look, Look::Statement { .. }) { Role::Text } else { Role::MutedText };
        for (text, role) in [(&self.text, role), (&self.condition, Role::MutedText)] {
            if !text.is_empty() && x < end {
                scene.text((x, y), ellipsis(text, TEXT, end - x + 1.0), TEXT, Anchor::Start, role);
                x += text_width(text, TEXT) + GAP;
            }
        }
        self.paint_tail(scene, y);
    }

    fn paint_icon(&self, scene: &mut Scene, (x, y): Pixel) {
        if let Look::Statement { series, .. } = self.look {
            let paint = Role::Series(series).into();
            scene.shapes.push(Shape::Marker { centre: (x + 8.0, y + 8.0), radius: 4.5, series, paint, filled: true });
        }
        for stroke in self.look.strokes() {
            let points = stroke.iter().map(|&(right, down)| (x + f32::from(right), y + f32::from(down)));
            scene.line(points.collect(), Stroke::solid(Role::MutedText, 1.3));
        }
    }

    fn paint_tail(&self, scene: &mut Scene, y: f32) {
        let mut right = scene.width - MARGIN;
        if self.count.is_some() {
            scene.text((right, y), self.count_text(), SMALL_TEXT, Anchor::End, Role::MutedText);
        }
        for badge in self.badges.iter().rev() {
            let role = match badge.tone {
                Tone::Good => Role::TrueEdge,
                Tone::Caution => Role::Warning,
                Tone::Bad => Role::Error,
                Tone::Plain => Role::MutedText,
            };
            let width = text_width(&badge.text, SMALL_TEXT) + GAP;
            let area = Area::new(right - width, y - 9.0, width, 18.0);
            scene.shapes.push(Shape::Box { area, corner_radius: 9.0, fill: Some(role.faded(0.12)), stroke: None });
            scene.text(area.centre(), &badge.text, SMALL_TEXT, Anchor::Middle, role);
            right -= width + GAP / 2.0;
        }
    }
}

impl Figure for Outline {
    fn natural_size(&self) -> (f32, f32) {
        let width = |row: &Row| {
            let condition = if row.condition.is_empty() { 0.0 } else { GAP + text_width(&row.condition, TEXT) };
            let fixed = row.text_start() + row.tail_width();
            (fixed + text_width(&row.text, TEXT) + condition).min(WIDEST).max(fixed)
        };
        let height = 2.0 * MARGIN + (self.rows.len().max(1) + self.totals.len()) as f32 * ROW_HEIGHT;
        let totals = self.totals.iter().map(|total| text_width(&total.line(), TEXT).min(WIDEST) + 2.0 * MARGIN);
        (self.rows.iter().map(width).chain(totals).fold(240.0, f32::max).ceil(), height)
    }

    fn scene(&self, frame: &Frame) -> Scene {
        let mut scene = Scene::new(frame);
        let middle = |position: usize| MARGIN + (position as f32 + 0.5) * ROW_HEIGHT;
        let room = ((frame.height - 2.0 * MARGIN) / ROW_HEIGHT + 0.01) as usize;
        let shown = if self.rows.len() > room { room.saturating_sub(1) } else { self.rows.len() };
        for (position, row) in self.rows[..shown].iter().enumerate() {
            let area = Area::around((frame.width / 2.0, middle(position)), frame.width, ROW_HEIGHT);
            if frame.selected.as_ref() == Some(&row.target) {
                scene.rect(area, Role::Selection.faded(0.14));
            }
            row.paint(&mut scene, middle(position));
            scene.hotspots.push(Hotspot { area, target: Some(row.target.clone()), tooltip: row.line() });
        }
        for (position, total) in (self.rows.len().max(1)..room).zip(&self.totals) {
            let line = ellipsis(&total.line(), TEXT, frame.width - 2.0 * MARGIN + 1.0);
            scene.text((MARGIN, middle(position)), line, TEXT, Anchor::Start, Role::MutedText);
        }
        let remark = match self.rows.len() - shown {
            _ if self.rows.is_empty() => "no statements".to_owned(),
            0 => return scene,
            more => format!("… and {more} more rows"),
        };
        scene.text((MARGIN, middle(shown)), remark, TEXT, Anchor::Start, Role::MutedText);
        scene
    }

    fn description(&self) -> String {
        let rows = self.rows.iter().map(|row| "  ".repeat(row.depth) + &row.line());
        Vec::from_iter(rows.chain(self.totals.iter().map(Total::line))).join("\n")
    }
}
