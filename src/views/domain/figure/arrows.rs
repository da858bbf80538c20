//! Routes and draws the arrows between marks. Their kinds differ in line and head as well as in colour.

use num_integer::gcd;

use super::glyphs::{arrow_role, draw_arrow_path, pair_role, ring};
use super::layout::Layout;
use super::model::DomainFigure;
use super::tiles;
use crate::analysis::domain_notes::PairRole;
use crate::analysis::relations::RelationKind::{self, Dependence};
use crate::scene::geometry::{between, clip_segment, distance, heading, moved};
use crate::scene::{Pixel, Role, Scene, Stroke};
use crate::scop::deps::DependenceKind::{Flow, Raw, War, Waw};
use crate::views::domain::data::{Arrow, ConeHalf, Mark};

/// How strongly an arrow is drawn.
#[derive(Clone, Copy, PartialEq)]
enum Weight {
    /// It lies outside the selected instance's cone, or playback has not reached it yet.
    Faint,
    Plain,
    /// It starts or ends at the selected or hovered mark.
    Bold,
    /// It joins the pair of instances that a verdict points at.
    Proof(Role),
}

pub(super) fn draw(figure: &DomainFigure, layout: &Layout, scene: &mut Scene) {
    let arrows = &figure.arrows;
    let is_buried = |mark: Mark| layout.subplot_of(mark.layer).is_some_and(|it| tiles::is_buried(it, mark));
    for arrow in arrows.drawn.iter().filter(|arrow| !is_buried(arrow.from) && !is_buried(arrow.to)) {
        let lies_in = |half: &ConeHalf| half.contains(arrow.from) && half.contains(arrow.to);
        let outside = arrows.cone.as_ref().is_some_and(|cone| !lies_in(&cone.needs) && !lies_in(&cone.needed_by));
        let waiting = layout
            .domain
            .cell_of(arrow.to)
            .zip(figure.states.done.get(arrow.to.layer))
            .is_some_and(|(cell, done)| done[cell] == 0.0);
        let faint = outside
            || arrows.pairs.iter().any(|pair| pair.role != PairRole::Violated)
            || (waiting && !figure.states.running.contains(&arrow.to));
        draw_arrow(layout, arrow, if faint { Weight::Faint } else { Weight::Plain }, scene);
    }
    let is_idle = arrows.cone.is_none() && figure.hovered_arrows.is_empty() && arrows.pairs.is_empty();
    for arrow in &arrows.samples {
        draw_arrow(layout, arrow, if is_idle { Weight::Bold } else { Weight::Faint }, scene);
    }
    for arrow in arrows.direct.iter().chain(figure.hovered_arrows.iter()) {
        draw_arrow(layout, arrow, Weight::Bold, scene);
    }
    for pair in &arrows.pairs {
        let role = pair_role(pair.role);
        for arrow in &pair.arrows {
            for (centre, radius) in [arrow.from, arrow.to].into_iter().filter_map(|mark| layout.locate(mark)) {
                ring(centre, radius, Stroke::solid(role, 1.75), scene);
            }
            draw_arrow(layout, arrow, Weight::Proof(role), scene);
        }
    }
}

fn draw_arrow(layout: &Layout, arrow: &Arrow, weight: Weight, scene: &mut Scene) {
    let (Some(source), Some(sink)) = (layout.subplot_of(arrow.from.layer), layout.subplot_of(arrow.to.layer)) else {
        return;
    };
    let (from, to) = (source.mark(arrow.from.layer, arrow.from.at), sink.mark(arrow.to.layer, arrow.to.at));
    let shown = (source.shows(arrow.from.layer, from), sink.shows(arrow.to.layer, to));
    if shown == (false, false) {
        return;
    }
    let pitch = sink.least_pitch();
    let (width, head) = ((pitch / 36.0).clamp(0.5, 1.3), (0.14 * pitch + 1.5).clamp(2.0, 7.5));
    let (paint, width, head, gap) = match weight {
        Weight::Faint => (arrow_role(arrow.kind).faded(0.2), width, head, 0.0),
        Weight::Plain if arrow.may => (arrow_role(arrow.kind).faded(0.4), 0.7 * width, head, 0.0),
        Weight::Plain => (
            arrow_role(arrow.kind).faded(if arrow_role(arrow.kind) == Role::Text { 0.62 } else { 0.9 }),
            width,
            head,
            0.0,
        ),
        Weight::Bold => (arrow_role(arrow.kind).into(), (1.4 * width).max(1.3), head.max(5.0) + 1.0, 0.0),
        Weight::Proof(role) => (role.into(), 2.4, 10.0, if pitch > 30.0 { 3.0 } else { 0.0 }),
    };
    let gap = 1.15 * sink.radius + (0.04 * pitch).min(2.0) + gap;
    let points = if shown == (true, true) {
        path(from, to, gap, bend(layout, arrow, distance(from, to), gap))
    } else {
        let within = if std::ptr::eq(source, sink) { sink.inner } else { layout.room };
        let trimmed = (moved(from, heading(from, to), gap), moved(to, heading(to, from), gap));
        let Some((from, to)) = clip_segment(trimmed.0, trimmed.1, &within) else { return };
        vec![from, to]
    };
    let stroke = Stroke { paint, width, dashed: arrow.kind == Dependence(War) };
    if shown.1 { draw_arrow_path(points, stroke, head, arrow.kind, scene) } else { scene.line(points, stroke) }
}

/// Returns how many pixels an arrow bows out to the side. It bows to pass around marks that a straight line would
/// cross, and to keep apart from arrows of other kinds between the same marks.
fn bend(layout: &Layout, arrow: &Arrow, length: f32, gap: f32) -> f32 {
    let layers = [arrow.from.layer, arrow.to.layer].map(|layer| &layout.domain.layers[layer]);
    let subplot = &layout.subplots[layers[1].plot];
    let by_kind = match arrow.kind {
        Dependence(Flow | Raw) | RelationKind::Map => 0.0,
        Dependence(War) => 0.11 * subplot.least_pitch().min(length),
        Dependence(Waw) => -0.11 * subplot.least_pitch().min(length),
    };
    if length < 1.6 * gap + 3.0 && (subplot.least_pitch() > 14.0 || length == 0.0) {
        return if length == 0.0 { 1.4 * gap + 4.0 } else { gap + 2.0 };
    }
    // Statements without loops stand in a row, where a straight arrow would run through the ones in between.
    if subplot.plot.axes.is_empty()
        && layers[0].plot == layers[1].plot
        && arrow.from.layer.index().abs_diff(arrow.to.layer.index()) > 1
    {
        return by_kind + 0.16 * length + gap;
    }
    let steps = subplot
        .plot
        .axes
        .iter()
        .enumerate()
        .map(|(k, axis)| arrow.from.at[k].abs_diff(arrow.to.at[k]) / axis.stride as u64);
    let straight = layers[0].plot == layers[1].plot && layers[0].along == layers[1].along;
    let beside_others = subplot.plot.slots > 2 && arrow.from.at != arrow.to.at;
    // If the steps along the axes have no common divisor, the straight line meets no other lattice point.
    if straight && steps.fold(0, gcd) <= 1 && !beside_others {
        return by_kind;
    }
    if subplot.plot.axes.len() == 1 && layers[0].plot == layers[1].plot {
        // Arrows within one row are arcs, the longer above the shorter. Between two rows, nothing is in the way.
        let rows_apart = subplot.row_y(arrow.from.layer) - subplot.row_y(arrow.to.layer);
        let room = if rows_apart == 0.0 { 0.42 * subplot.lanes.size.1 } else { 0.0 };
        return by_kind + room * length / (length + 3.0 * room + 1.0);
    }
    if subplot.least_pitch() < 8.0 || (subplot.is_3d() && !straight) {
        return by_kind;
    }
    by_kind + (0.06 * length + gap).min(0.42 * subplot.least_pitch())
}

/// Returns a straight line or a quadratic Bézier curve between two centres, stopping `gap` pixels short of each.
fn path(from: Pixel, to: Pixel, gap: f32, bend: f32) -> Vec<Pixel> {
    let along = heading(from, to);
    if bend == 0.0 {
        let gap = gap.min(0.3 * distance(from, to));
        return vec![moved(from, along, gap), moved(to, along, -gap)];
    }
    // An arrow from a mark to itself is drawn as a small loop above it.
    let (along, spread) = if from == to { ((1.0, 0.0), 1.6 * gap) } else { (along, 0.0) };
    let apex = moved(between(from, to, 0.5), (along.1, -along.0), 2.0 * bend);
    let start = moved(from, heading(from, moved(apex, along, -2.0 * spread)), gap);
    let end = moved(to, heading(to, moved(apex, along, 2.0 * spread)), gap);
    let at = |step: u8| {
        let t = f32::from(step) / 10.0;
        between(between(start, apex, t), between(apex, end, t), t)
    };
    (0..=10).map(at).collect()
}
