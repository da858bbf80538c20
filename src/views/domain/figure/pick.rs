//! Finds the mark under the pointer, and the mark that an arrow key leads to.

use super::data::{Domain, End, Layer, Source, Spot};
use super::layout::Layout;
use super::model::DomainFigure;
use super::prose;
use super::subplot::Subplot;
use crate::scene::geometry::distance;
use crate::scene::target::Target;
use crate::scene::{Area, Direction, Frame, Hotspot, Pixel};

impl Domain {
    /// Returns the iterator values of the instance at a mark, if the mark's position determines all of them.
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

    /// Returns the marks that show `target`, as far as they can be found without asking a worker. That is possible
    /// where the axes are the statement's own iterators.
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
    let (mut at, mut is_known) = ([0; 3], [false; 3]);
    for ((_, source), &value) in layer.iterators.iter().zip(point) {
        match *source {
            Source::Axis(k) => (at[k], is_known[k]) = (value, true),
            Source::Slice(fixed) if fixed != value => return None,
            _ => {}
        }
    }
    (is_known == layer.along).then_some(at)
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

/// Returns how far a cell lies from the viewer, which is 0 in a flat plot.
pub(super) fn depth(subplot: &Subplot, layer: usize, at: Spot) -> f32 {
    if !subplot.is_3d() {
        return 0.0;
    }
    subplot
        .offset(layer, at)
        .into_iter()
        .zip(subplot.projection.depth)
        .map(|(offset, depth)| offset * depth)
        .sum::<f64>() as f32
}

/// Returns the mark with the lowest score, and that score. Marks for which `score` returns `None` are passed over.
fn best(subplot: &Subplot, score: impl Fn(End, Pixel) -> Option<f32>) -> Option<(f32, End)> {
    let score = &score;
    let rated = subplot.indexed_layers().flat_map(|(layer, content)| {
        let place = subplot.marker_of(layer);
        let ends = content.cells.iter().map(move |cell| End { layer, at: cell.at });
        ends.filter_map(move |end| Some((score(end, place(end.at))?, end)))
    });
    rated.min_by(|a, b| a.0.total_cmp(&b.0))
}

pub(super) fn nearest(layout: &Layout, pointer: Pixel) -> Option<End> {
    let subplot = layout.subplots.iter().find(|subplot| subplot.is_visible() && subplot.cell.contains(pointer))?;
    let reach = (subplot.radius + 8.0).max(if subplot.is_dense() { 0.75 * subplot.least_pitch() } else { 0.0 });
    let score = |end: End, centre: Pixel| {
        let away = distance(centre, pointer);
        // Where marks cover one another, the one nearest to the viewer wins.
        (away <= reach && subplot.shows(end.layer, centre)).then(|| away + 2.0 * depth(subplot, end.layer, end.at))
    };
    best(subplot, score).map(|(_, end)| end)
}

/// Returns the nearest mark in a direction, or `from` itself if there is none. Without `from`, it returns the first
/// mark of the picture.
pub(super) fn neighbour(layout: &Layout, from: Option<End>, direction: Direction) -> Option<End> {
    let Some(from) = from else {
        let (layer, content) = layout.domain.layers.iter().enumerate().find(|(_, layer)| !layer.cells.is_empty())?;
        return Some(End { layer, at: content.cells[0].at });
    };
    let subplot = layout.subplot_of(from.layer)?;
    let (start, step) = (
        subplot.mark(from.layer, subplot.plot.cell_spot(&layout.domain.layers[from.layer], from.at)),
        direction.step(),
    );
    let score = |_: End, (x, y): Pixel| {
        let (dx, dy) = (x - start.0, y - start.1);
        let (ahead, aside) = (dx * step.0 + dy * step.1, (dx * step.1 - dy * step.0).abs());
        (ahead > 0.01).then_some(ahead + 3.0 * aside)
    };
    let nearest = layout.subplots.iter().filter_map(|subplot| best(subplot, score)).min_by(|a, b| a.0.total_cmp(&b.0));
    Some(nearest.map_or(from, |(_, end)| end))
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
