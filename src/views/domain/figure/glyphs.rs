//! The symbols that both the plots and the legend draw: markers, the signs around them, and arrows.

use crate::analysis::domain_notes::PairRole;
use crate::analysis::relations::RelationKind::{self, Dependence};
use crate::scene::geometry::{heading, moved};
use crate::scene::{Area, Paint, Pixel, Role, Scene, Shape, Stroke};
use crate::scop::deps::DependenceKind::{War, Waw};
use crate::views::series::dependence_role;

/// A halo or a frame around a mark. Signs differ in shape as well as in colour, for colour-blind readers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sign {
    Running,
    /// The mark reads the selected array element.
    Reads,
    Writes,
    /// The selected instance depends on the mark.
    Needed,
    /// The mark depends on the selected instance.
    Needing,
}

impl Sign {
    pub fn draw(self, centre: Pixel, radius: f32, scene: &mut Scene) {
        let (series, paint, filled, scale) = match self {
            Sign::Running => (0, Role::Selection.faded(0.35), true, 2.1),
            Sign::Reads => (0, Role::Read.into(), false, 1.9),
            Sign::Writes => (1, Role::Write.into(), false, 2.3),
            Sign::Needed => (0, Role::TrueEdge.faded(0.35), true, 1.9),
            Sign::Needing => (1, Role::Write.faded(0.3), true, 2.0),
        };
        scene.shapes.push(Shape::Marker { centre, radius: (radius * scale).min(radius + 7.0), series, paint, filled });
    }
}

/// How the marker of one cell is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Look {
    pub paint: Paint,
    /// How much of the marker is filled, from 0 for an outline to 1.
    pub fill: f32,
}

/// Draws a marker. One that is partly filled has an outline and a smaller marker inside it, unless it is too small for
/// that, and then it is paler instead.
pub(super) fn draw_marker(centre: Pixel, radius: f32, series: u16, Look { paint, fill }: Look, scene: &mut Scene) {
    let mut push = |radius, paint, filled| scene.shapes.push(Shape::Marker { centre, radius, series, paint, filled });
    if fill == 1.0 {
        return push(radius, paint, true);
    }
    if radius < 2.5 {
        return push(radius, paint.role.faded(paint.opacity * (0.35 + 0.5 * fill)), true);
    }
    push(radius, Role::Background.into(), true);
    push(radius, paint, false);
    if fill > 0.0 {
        push(radius * 0.8 * fill.sqrt(), paint, true);
    }
}

/// Draws a marker for the legend. `fill` is as in [`Look`].
pub(super) fn draw_marker_sample(centre: Pixel, series: u16, paint: Paint, fill: f32, scene: &mut Scene) {
    draw_marker(centre, 4.5, series, Look { paint, fill }, scene);
}

pub(super) fn ring(centre: Pixel, radius: f32, stroke: Stroke, scene: &mut Scene) {
    let radius = 1.2 * radius + 3.5;
    let area = Area::around(centre, 2.0 * radius, 2.0 * radius);
    scene.shapes.push(Shape::Box { area, corner_radius: radius, fill: None, stroke: Some(stroke) });
}

pub(super) fn arrow_role(kind: RelationKind) -> Role {
    match kind {
        Dependence(kind) => dependence_role(kind),
        RelationKind::Map => Role::Text,
    }
}

pub(super) fn pair_role(role: PairRole) -> Role {
    match role {
        PairRole::Violated | PairRole::Counterexample | PairRole::Unrelated => Role::Error,
        PairRole::Carried | PairRole::Asked => Role::Selection,
    }
}

/// Draws an arrow along `points`. A write-after-write dependence gets a second head.
pub(super) fn draw_arrow_path(points: Vec<Pixel>, stroke: Stroke, head: f32, kind: RelationKind, scene: &mut Scene) {
    if let (Dependence(Waw), &[.., before, tip]) = (kind, &points[..]) {
        let [neck, second] = [1.7, 0.85].map(|back| moved(tip, heading(tip, before), back * head));
        scene.shapes.push(Shape::Arrow { points: vec![neck, second], stroke, head });
    }
    scene.shapes.push(Shape::Arrow { points, stroke, head });
}

/// Draws a short arrow for the legend. With `role_override` it is the bold arrow of a pair that a verdict points at.
pub(super) fn draw_arrow_sample(centre: Pixel, kind: RelationKind, role_override: Option<Role>, scene: &mut Scene) {
    let paint = role_override.unwrap_or(arrow_role(kind)).faded(0.85);
    let stroke =
        Stroke { paint, width: if role_override.is_some() { 2.2 } else { 1.3 }, dashed: kind == Dependence(War) };
    draw_arrow_path(vec![(centre.0 - 11.0, centre.1), (centre.0 + 11.0, centre.1)], stroke, 6.5, kind, scene);
}
