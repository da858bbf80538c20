//! Draws the marks. Each cell gets a marker, unless the markers would touch; then `filled` draws rectangles instead.

use super::glyphs::{Look, Sign, draw_marker, ring};
use super::layout::Layout;
use super::model::DomainFigure;
use super::shading::{Shading, is_shaded};
use super::subplot::Subplot;
use super::{filled, pick, tiles};
use crate::scene::geometry::between;
use crate::scene::target::Target;
use crate::scene::{Frame, Hotspot, Role, Scene, Shape, Stroke};
use crate::views::domain::data::{Layer, LayerId, Mark};

/// Decides how each cell looks, from its count, the playback and the selection.
struct Looks<'a> {
    figure: &'a DomainFigure,
    shading: Shading,
    /// The hovered or selected statements. If there are any, the marks of all others are faded.
    singled_out: &'a [String],
}

impl Looks<'_> {
    /// Returns the look of the cell at `position` in the layer with the given `index`.
    fn of(&self, index: LayerId, layer: &Layer, position: usize) -> Look {
        let (states, cell) = (&self.figure.states, &layer.cells[position]);
        let role = states.times.get(index).map_or(Role::Series(layer.series), |times| Role::Scale(times[position]));
        let mut opacity = if is_shaded(layer) { self.shading.opacity(cell.count) } else { 1.0 };
        if !self.singled_out.is_empty() && !self.singled_out.contains(&layer.name) {
            opacity *= 0.22;
        }
        match states.done.get(index).map(|done| done[position]) {
            Some(0.0) => Look { paint: role.faded(opacity.min(0.55)), fill: 0.0 },
            // The fill grows in eighths, and is complete only when all the cell's instances have run.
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
        Some(Target::Statement { name }) => Some(std::slice::from_ref(name)),
        _ => None,
    });
    let is_shown = |names: &&[String]| layout.domain.layers.iter().any(|layer| names.contains(&layer.name));
    let singled_out = singled_out.or(Some(&figure.states.singled_out)).filter(is_shown).unwrap_or_default();
    let looks = Looks { figure, shading: layout.shading, singled_out };
    let dense = || layout.subplots.iter().filter(|subplot| subplot.is_visible() && subplot.is_dense());
    for subplot in dense() {
        for (index, layer) in subplot.indexed_layers() {
            let paint_of = |position: usize| {
                let Look { paint, fill } = looks.of(index, layer, position);
                paint.role.faded(paint.opacity * (0.25 + 0.6 * fill))
            };
            filled::draw(subplot, index, paint_of, scene);
        }
    }
    draw_signs(figure, layout, scene);
    for subplot in layout.subplots.iter().filter(|subplot| subplot.is_visible() && !subplot.is_dense()) {
        draw_markers(subplot, &looks, scene);
    }
}

fn draw_signs(figure: &DomainFigure, layout: &Layout, scene: &mut Scene) {
    let (states, cone) = (&figure.states, figure.arrows.cone.as_ref());
    let signed: [(Sign, &[Mark]); 5] = [
        (Sign::Needed, cone.map_or(&[], |cone| &cone.needs.marks)),
        (Sign::Needing, cone.map_or(&[], |cone| &cone.needed_by.marks)),
        (Sign::Running, &states.running),
        (Sign::Reads, &states.reading),
        (Sign::Writes, &states.writing),
    ];
    for (sign, marks) in signed {
        for (centre, radius) in marks.iter().filter_map(|&mark| layout.locate(mark)) {
            sign.draw(centre, radius.max(if marks.len() < 200 { 3.0 } else { 1.0 }), scene);
        }
    }
}

fn draw_markers(subplot: &Subplot, looks: &Looks, scene: &mut Scene) {
    let mut markers = Vec::new();
    for (index, layer) in subplot.indexed_layers() {
        let (place, area) = (subplot.marker_of(index), subplot.area_of(index));
        for (position, cell) in layer.cells.iter().enumerate() {
            let centre = place(cell.at);
            if area.contains(centre) && !tiles::is_buried(subplot, Mark { layer: index, at: cell.at }) {
                markers.push((
                    pick::depth(subplot, index, cell.at),
                    centre,
                    layer.series,
                    looks.of(index, layer, position),
                ));
            }
        }
    }
    if subplot.is_3d() {
        markers.sort_by(|a, b| b.0.total_cmp(&a.0));
    }
    let (far, near) = (markers.first().map_or(0.0, |first| first.0), markers.last().map_or(0.0, |last| last.0));
    scene.shapes.reserve(markers.len());
    let first = scene.shapes.len();
    for (depth, centre, series, look) in markers {
        // The projection is parallel, so drawing nearer markers larger is the only hint of depth.
        let size = if far > near { 1.2 - 0.5 * (depth - near) / (far - near) } else { 1.0 };
        draw_marker(centre, subplot.radius * size, series, look, scene);
    }
    if !subplot.is_3d() {
        // The canvas paints consecutive shapes of one colour in a single batch. Markers in a flat plot do not overlap,
        // so the background-coloured discs behind hollow ones can all be moved to the start.
        let is_backing =
            |shape: &mut Shape| matches!(shape, Shape::Marker { paint, .. } if paint.role == Role::Background);
        let backings = Vec::from_iter(scene.shapes.extract_if(first.., is_backing));
        scene.shapes.splice(first..first, backings);
    }
}

/// Draws what lies on top of the arrows: the running marks, and rings around the selected and the hovered mark.
pub(super) fn draw_pointed(figure: &DomainFigure, layout: &Layout, frame: &Frame, scene: &mut Scene) {
    for &mark in &figure.states.running {
        if let Some((centre, radius)) = layout.locate(mark) {
            let series = layout.domain.layers[mark.layer].series;
            let radius = (1.25 * radius).max(2.0);
            scene.shapes.push(Shape::Marker { centre, radius, series, paint: Role::Selection.into(), filled: true });
        }
    }
    let hovered = frame.hovered.as_ref().map(|target| layout.domain.marks_of(target)).unwrap_or_default();
    for (centre, radius) in hovered.into_iter().filter_map(|mark| layout.locate(mark)) {
        ring(centre, radius, Stroke::solid(Role::Text.faded(0.6), 1.25), scene);
    }
    for mark in figure.selected_marks(frame) {
        if let (Some((centre, radius)), Some(hotspot)) = (layout.locate(mark), pick::hotspot(figure, layout, mark)) {
            ring(centre, radius, Stroke::solid(Role::Selection, 2.25), scene);
            scene.hotspots.push(Hotspot { target: frame.selected.clone(), ..hotspot });
        }
    }
}

/// Draws each instance on its way from its mark in one picture to its mark in the next. `progress` runs from 0 to 1.
pub(super) fn glide(before: &Layout, after: &Layout, progress: f32, scene: &mut Scene) {
    let eased = progress * progress * (3.0 - 2.0 * progress);
    for (index, layer) in after.domain.layers.iter_enumerated() {
        let Some(old_index) = before.domain.track_source(layer, after.domain) else { continue };
        let (old_layer, subplot) = (&before.domain.layers[old_index], &after.subplots[layer.plot]);
        let old_subplot = &before.subplots[old_layer.plot];
        let mut moves: Vec<(u32, u32)> = old_layer.tracks.iter().copied().zip(layer.tracks.iter().copied()).collect();
        moves.sort();
        moves.dedup();
        let look = Look { paint: Role::Series(layer.series).into(), fill: 1.0 };
        let radius = old_subplot.radius + (subplot.radius - old_subplot.radius) * eased;
        for (from, to) in moves {
            let from = old_subplot.mark(old_index, old_layer.cells[from as usize].at);
            let centre = between(from, subplot.mark(index, layer.cells[to as usize].at), eased);
            if after.room.contains(centre) {
                draw_marker(centre, radius, layer.series, look, scene);
            }
        }
    }
}
