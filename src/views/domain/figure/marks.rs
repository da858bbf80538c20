//! The marks: a marker for each cell, unless they would touch; and the signs put on them.

use super::data::{End, Layer};
use super::shading::{Shading, is_shaded};
use super::stage::Stage;
use super::{DomainFigure, Layout, filled, pick};
use crate::scene::geometry::between;
use crate::scene::target::Target;
use crate::scene::{Area, Frame, Hotspot, Paint, Pixel, Role, Scene, Shape, Stroke};

/// What a sign around a mark says. Each has a shape of its own as well as a colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sign {
    Running,
    Reads,
    Writes,
    Needed,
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

/// How one cell is drawn.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    paint: Paint,
    /// How much of the marker is filled, from 0 for an outline to 1.
    fill: f32,
}

struct Looks<'a> {
    figure: &'a DomainFigure,
    shading: Shading,
    /// For each layer.
    shaded: Vec<bool>,
    /// The statement that stands out.
    singled_out: Option<&'a str>,
}

impl Looks<'_> {
    fn of(&self, index: usize, layer: &Layer, position: usize) -> Look {
        let (states, cell) = (&self.figure.states, &layer.cells[position]);
        let role = states.times.get(index).map_or(Role::Series(layer.series), |times| Role::Scale(times[position]));
        let mut opacity = if self.shaded[index] { self.shading.opacity(cell.count) } else { 1.0 };
        if self.singled_out.is_some_and(|name| name != layer.statement) {
            opacity *= 0.22;
        }
        match states.done.get(index).map(|done| done[position]) {
            Some(0.0) => Look { paint: role.faded(opacity.min(0.55)), fill: 0.0 },
            Some(done) => Look {
                paint: role.faded(opacity),
                fill: (done * 8.0).ceil().min(if done < 1.0 { 7.0 } else { 8.0 }) / 8.0,
            },
            None => Look { paint: role.faded(opacity), fill: if layer.may_run { 0.2 } else { 1.0 } },
        }
    }
}

pub(super) fn draw(figure: &DomainFigure, layout: &Layout, frame: &Frame, scene: &mut Scene) {
    let singled_out = [&frame.hovered, &frame.selected].into_iter().find_map(|target| match target {
        Some(Target::Statement { name }) => Some(name.as_str()),
        _ => None,
    });
    let singled_out = singled_out.filter(|name| layout.domain.layers.iter().any(|layer| layer.statement == *name));
    let shaded = layout.domain.layers.iter().map(is_shaded).collect();
    let looks = Looks { figure, shading: layout.shading, shaded, singled_out };
    let dense = || layout.stages.iter().filter(|stage| stage.is_visible() && stage.is_dense());
    for stage in dense() {
        for (index, layer) in stage.indexed_layers() {
            let paint_of = |position: usize| {
                let Look { paint, fill } = looks.of(index, layer, position);
                paint.role.faded(paint.opacity * (0.25 + 0.6 * fill))
            };
            filled::draw(stage, index, &paint_of, scene);
        }
    }
    draw_signs(figure, layout, scene);
    for stage in layout.stages.iter().filter(|stage| stage.is_visible() && !stage.is_dense()) {
        draw_markers(stage, &looks, scene);
    }
}

fn draw_signs(figure: &DomainFigure, layout: &Layout, scene: &mut Scene) {
    let (states, cone) = (&figure.states, figure.arrows.cone.as_ref());
    let signed: [(Sign, &[End]); 5] = [
        (Sign::Needed, cone.map_or(&[], |cone| &cone.needs)),
        (Sign::Needing, cone.map_or(&[], |cone| &cone.needed_by)),
        (Sign::Running, &states.running),
        (Sign::Reads, &states.reading),
        (Sign::Writes, &states.writing),
    ];
    for (sign, ends) in signed {
        for (centre, radius) in ends.iter().filter_map(|&end| layout.locate(end)) {
            sign.draw(centre, radius.max(if ends.len() < 200 { 3.0 } else { 1.0 }), scene);
        }
    }
}

fn draw_markers(stage: &Stage, looks: &Looks, scene: &mut Scene) {
    let mut markers = Vec::new();
    for (index, layer) in stage.indexed_layers() {
        let (place, area) = (stage.marker_of(index), stage.area_of(index));
        for (position, cell) in layer.cells.iter().enumerate() {
            let centre = place(cell.at);
            if area.contains(centre) {
                markers.push((
                    pick::depth(stage, index, cell.at),
                    centre,
                    layer.series,
                    looks.of(index, layer, position),
                ));
            }
        }
    }
    if stage.is_solid() {
        markers.sort_by(|a, b| b.0.total_cmp(&a.0));
    }
    let (far, near) = (markers.first().map_or(0.0, |first| first.0), markers.last().map_or(0.0, |last| last.0));
    scene.shapes.reserve(markers.len());
    let first = scene.shapes.len();
    for (depth, centre, series, look) in markers {
        // Nearer markers are larger, which is all the perspective that the picture has.
        let size = if far > near { 1.2 - 0.5 * (depth - near) / (far - near) } else { 1.0 };
        draw_marker(centre, stage.radius * size, series, look, scene);
    }
    if !stage.is_solid() {
        // Flat markers do not overlap, and shapes of one colour in a row are painted together.
        let is_backing =
            |shape: &mut Shape| matches!(shape, Shape::Marker { paint, .. } if paint.role == Role::Background);
        let backings = Vec::from_iter(scene.shapes.extract_if(first.., is_backing));
        scene.shapes.splice(first..first, backings);
    }
}

fn draw_marker(centre: Pixel, radius: f32, series: u16, Look { paint, fill }: Look, scene: &mut Scene) {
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

/// A marker for the legend, with the share of it that is filled.
pub(super) fn draw_key(centre: Pixel, series: u16, paint: Paint, fill: f32, scene: &mut Scene) {
    draw_marker(centre, 4.5, series, Look { paint, fill }, scene);
}

/// Draws what lies on top of the arrows: the running marks, and rings around the selected and the hovered one.
pub(super) fn draw_pointed(figure: &DomainFigure, layout: &Layout, frame: &Frame, scene: &mut Scene) {
    for &end in &figure.states.running {
        if let Some((centre, radius)) = layout.locate(end) {
            let series = layout.domain.layers[end.layer].series;
            let radius = (1.25 * radius).max(2.0);
            scene.shapes.push(Shape::Marker { centre, radius, series, paint: Role::Selection.into(), filled: true });
        }
    }
    let hovered = frame.hovered.as_ref().map(|target| layout.domain.ends_of(target)).unwrap_or_default();
    for (centre, radius) in hovered.into_iter().filter_map(|end| layout.locate(end)) {
        ring(centre, radius, Stroke::solid(Role::Text.faded(0.6), 1.25), scene);
    }
    for end in figure.selected_ends(frame) {
        if let (Some((centre, radius)), Some(hotspot)) = (layout.locate(end), pick::hotspot(figure, layout, end)) {
            ring(centre, radius, Stroke::solid(Role::Selection, 2.25), scene);
            scene.hotspots.push(Hotspot { target: frame.selected.clone(), ..hotspot });
        }
    }
}

pub(super) fn ring(centre: Pixel, radius: f32, stroke: Stroke, scene: &mut Scene) {
    let radius = 1.2 * radius + 3.5;
    let area = Area::around(centre, 2.0 * radius, 2.0 * radius);
    scene.shapes.push(Shape::Box { area, corner_radius: radius, fill: None, stroke: Some(stroke) });
}

/// Draws each instance on its way from its mark in one picture to its mark in the next.
pub(super) fn glide(before: &Layout, after: &Layout, progress: f32, scene: &mut Scene) {
    let eased = progress * progress * (3.0 - 2.0 * progress);
    for (index, layer) in after.domain.layers.iter().enumerate() {
        let Some(old_index) = before.domain.track_source(layer, after.domain) else { continue };
        let (old_layer, stage) = (&before.domain.layers[old_index], &after.stages[layer.plot]);
        let old_stage = &before.stages[old_layer.plot];
        let mut moves: Vec<(u32, u32)> = old_layer.tracks.iter().copied().zip(layer.tracks.iter().copied()).collect();
        moves.sort();
        moves.dedup();
        let look = Look { paint: Role::Series(layer.series).into(), fill: 1.0 };
        let radius = old_stage.radius + (stage.radius - old_stage.radius) * eased;
        for (from, to) in moves {
            let from = old_stage.mark(old_index, old_layer.cells[from as usize].at);
            let centre = between(from, stage.mark(index, layer.cells[to as usize].at), eased);
            if after.room.contains(centre) {
                draw_marker(centre, radius, layer.series, look, scene);
            }
        }
    }
}
