//! From the pointer or a key to a mark, and between marks and targets.

use super::data::{Domain, End, Layer, Source, Spot};
use super::stage::Stage;
use super::{DomainFigure, Layout, prose};
use crate::scene::geometry::distance;
use crate::scene::target::Target;
use crate::scene::{Area, Direction, Frame, Hotspot, Pixel};

impl Domain {
    /// The instance at `end`, if its place tells all its iterators.
    pub(super) fn instance(&self, end: End) -> Option<Vec<i64>> {
        let layer = &self.layers[end.layer];
        let value = |(_, source): &(String, Source)| match *source {
            Source::Axis(k) => (self.plots[layer.plot].axes[k].bin == 1).then_some(end.at[k]),
            Source::Slice(value) => Some(value),
            Source::Unseen => None,
        };
        layer.iterators.iter().map(value).collect()
    }

    pub(super) fn target(&self, end: End) -> Target {
        match self.instance(end) {
            Some(point) => Target::Instance { statement: self.layers[end.layer].statement.clone(), point },
            None => Target::Mark { layer: end.layer, at: end.at },
        }
    }

    /// The marks of `target` that can be found without asking a worker.
    pub(super) fn ends_of(&self, target: &Target) -> Vec<End> {
        let ends = match target {
            Target::Mark { layer, at } => vec![End { layer: *layer, at: *at }],
            Target::Instance { statement, point } => {
                let named = self.layers.iter().enumerate().filter(|(_, layer)| layer.statement == *statement);
                named.filter_map(|(index, layer)| Some(End { layer: index, at: spot_of(layer, point)? })).collect()
            }
            _ => Vec::new(),
        };
        ends.into_iter().filter(|&end| self.cell_of(end).is_some()).collect()
    }
}

fn spot_of(layer: &Layer, point: &[i64]) -> Option<Spot> {
    let (mut at, mut found) = ([0; 3], [false; 3]);
    for ((_, source), &value) in layer.iterators.iter().zip(point) {
        match *source {
            Source::Axis(k) => (at[k], found[k]) = (value, true),
            Source::Slice(fixed) if fixed != value => return None,
            _ => {}
        }
    }
    (found == layer.along).then_some(at)
}

impl DomainFigure {
    pub(super) fn selected_ends(&self, frame: &Frame) -> Vec<End> {
        let Some(target @ Target::Instance { .. }) = &frame.selected else { return Vec::new() };
        let mut ends = self.domain.ends_of(target);
        let known: Vec<usize> = ends.iter().map(|end| end.layer).collect();
        ends.extend(self.states.selected.iter().filter(|end| !known.contains(&end.layer)));
        ends
    }
}

/// How far a cell lies from the viewer; 0 in a flat plot.
pub(super) fn depth(stage: &Stage, layer: usize, at: Spot) -> f32 {
    if !stage.is_solid() {
        return 0.0;
    }
    stage.offset(layer, at).into_iter().zip(stage.projection.depth).map(|(offset, depth)| offset * depth).sum::<f64>()
        as f32
}

/// The mark of `stage` that `score` rates lowest, of those that it rates.
fn best(stage: &Stage, score: &dyn Fn(End, Pixel) -> Option<f32>) -> Option<(f32, End)> {
    let rated = stage.indexed_layers().flat_map(|(layer, content)| {
        let place = stage.marker_of(layer);
        let ends = content.cells.iter().map(move |cell| End { layer, at: cell.at });
        ends.filter_map(move |end| Some((score(end, place(end.at))?, end)))
    });
    rated.min_by(|a, b| a.0.total_cmp(&b.0))
}

pub(super) fn nearest(layout: &Layout, pointer: Pixel) -> Option<End> {
    let stage = layout.stages.iter().find(|stage| stage.is_visible() && stage.cell.contains(pointer))?;
    let reach = (stage.radius + 8.0).max(if stage.is_dense() { 0.75 * stage.least_pitch() } else { 0.0 });
    let score = |end: End, centre: Pixel| {
        let away = distance(centre, pointer);
        // Of marks that cover one another, the nearest to the viewer is meant.
        (away <= reach && stage.shows(end.layer, centre)).then(|| away + 2.0 * depth(stage, end.layer, end.at))
    };
    best(stage, &score).map(|(_, end)| end)
}

/// The next mark in a direction, or the first of all if none is selected. At the edge it is the same mark.
pub(super) fn neighbour(layout: &Layout, from: Option<End>, direction: Direction) -> Option<End> {
    let Some(from) = from else {
        let (layer, content) = layout.domain.layers.iter().enumerate().find(|(_, layer)| !layer.cells.is_empty())?;
        return Some(End { layer, at: content.cells[0].at });
    };
    let stage = layout.stage_of(from.layer)?;
    let (start, step) =
        (stage.mark(from.layer, stage.plot.cell_spot(&layout.domain.layers[from.layer], from.at)), direction.step());
    let score = |_: End, (x, y): Pixel| {
        let (dx, dy) = (x - start.0, y - start.1);
        let (ahead, aside) = (dx * step.0 + dy * step.1, (dx * step.1 - dy * step.0).abs());
        (ahead > 0.01).then_some(ahead + 3.0 * aside)
    };
    let found = layout.stages.iter().filter_map(|stage| best(stage, &score)).min_by(|a, b| a.0.total_cmp(&b.0));
    Some(found.map_or(from, |(_, end)| end))
}

pub(super) fn hotspot(figure: &DomainFigure, layout: &Layout, end: End) -> Option<Hotspot> {
    let (centre, radius) = layout.locate(end)?;
    let layer = &layout.domain.layers[end.layer];
    let cell = layer.cells[layout.domain.cell_of(end)?];
    let target = layout.domain.target(End { at: cell.at, ..end });
    let more = figure.inspected.as_ref().filter(|(inspected, _)| *inspected == target).map(|(_, text)| text.as_str());
    let tooltip = prose::tooltip(layout.domain, end.layer, cell, more);
    Some(Hotspot { area: Area::around(centre, 2.0 * radius, 2.0 * radius), target: Some(target), tooltip })
}
