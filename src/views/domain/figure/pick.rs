//! Finds the mark under the pointer, and the mark that an arrow key leads to.

use super::layout::Layout;
use super::model::DomainFigure;
use super::prose;
use super::subplot::Subplot;
use crate::scene::geometry::distance;
use crate::scene::target::Target;
use crate::scene::{Area, Direction, Frame, Hotspot, Pixel};
use crate::views::domain::data::{Domain, IteratorValue, Layer, LayerId, LayerIterator, Mark, Spot};

impl Domain {
    /// Returns the iterator values of the instance at a mark, if the mark's position determines all of them.
    pub(super) fn instance(&self, mark: Mark) -> Option<Vec<i64>> {
        let layer = &self.layers[mark.layer];
        let value = |iterator: &LayerIterator| match iterator.value {
            IteratorValue::Axis(k) => (self.plots[layer.plot].axes[k].bin == 1).then_some(mark.at[k]),
            IteratorValue::Slice(value) => Some(value),
            IteratorValue::Hidden => None,
        };
        layer.iterators.iter().map(value).collect()
    }

    pub(super) fn target(&self, mark: Mark) -> Target {
        match self.instance(mark) {
            Some(point) => Target::Instance { statement: self.layers[mark.layer].name.clone(), point },
            None => Target::Mark { layer: mark.layer.index(), at: mark.at },
        }
    }

    /// Returns the marks that show `target`, as far as they can be found without asking a worker. That is possible
    /// where the axes are the statement's own iterators.
    pub(super) fn marks_of(&self, target: &Target) -> Vec<Mark> {
        let marks = match target {
            Target::Mark { layer, at } if *layer < self.layers.len() => {
                vec![Mark { layer: LayerId::new(*layer), at: *at }]
            }
            Target::Instance { statement, point } => {
                let named = self.layers.iter_enumerated().filter(|(_, layer)| layer.name == *statement);
                named.filter_map(|(index, layer)| Some(Mark { layer: index, at: spot_of(layer, point)? })).collect()
            }
            _ => Vec::new(),
        };
        marks.into_iter().filter(|&mark| self.cell_of(mark).is_some()).collect()
    }
}

fn spot_of(layer: &Layer, point: &[i64]) -> Option<Spot> {
    let (mut at, mut is_known) = ([0; 3], [false; 3]);
    for (iterator, &value) in layer.iterators.iter().zip(point) {
        match iterator.value {
            IteratorValue::Axis(k) => (at[k], is_known[k]) = (value, true),
            IteratorValue::Slice(fixed) if fixed != value => return None,
            _ => {}
        }
    }
    (is_known == layer.along).then_some(at)
}

impl DomainFigure {
    pub(super) fn selected_marks(&self, frame: &Frame) -> Vec<Mark> {
        let Some(target @ Target::Instance { .. }) = &frame.selected else { return Vec::new() };
        let mut marks = self.domain.marks_of(target);
        let known: Vec<LayerId> = marks.iter().map(|mark| mark.layer).collect();
        marks.extend(self.states.selected.iter().filter(|mark| !known.contains(&mark.layer)));
        marks
    }
}

/// Returns how far a cell lies from the viewer, which is 0 in a flat plot.
pub(super) fn depth(subplot: &Subplot, layer: LayerId, at: Spot) -> f32 {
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
fn best(subplot: &Subplot, score: impl Fn(Mark, Pixel) -> Option<f32>) -> Option<(f32, Mark)> {
    let score = &score;
    let rated = subplot.indexed_layers().flat_map(|(layer, content)| {
        let place = subplot.marker_of(layer);
        let marks = content.cells.iter().map(move |cell| Mark { layer, at: cell.at });
        marks.filter_map(move |mark| Some((score(mark, place(mark.at))?, mark)))
    });
    rated.min_by(|a, b| a.0.total_cmp(&b.0))
}

pub(super) fn nearest(layout: &Layout, pointer: Pixel) -> Option<Mark> {
    let subplot = layout.subplots.iter().find(|subplot| subplot.is_visible() && subplot.cell.contains(pointer))?;
    let reach = (subplot.radius + 8.0).max(if subplot.is_dense() { 0.75 * subplot.least_pitch() } else { 0.0 });
    let score = |mark: Mark, centre: Pixel| {
        let away = distance(centre, pointer);
        // Where marks cover one another, the one nearest to the viewer wins.
        (away <= reach && subplot.shows(mark.layer, centre)).then(|| away + 2.0 * depth(subplot, mark.layer, mark.at))
    };
    best(subplot, score).map(|(_, mark)| mark)
}

/// Returns the nearest mark in a direction, or `from` itself if there is none. Without `from`, it returns the first
/// mark of the picture.
pub(super) fn neighbour(layout: &Layout, from: Option<Mark>, direction: Direction) -> Option<Mark> {
    let Some(from) = from else {
        let (layer, content) = layout.domain.layers.iter_enumerated().find(|(_, layer)| !layer.cells.is_empty())?;
        return Some(Mark { layer, at: content.cells[0].at });
    };
    let subplot = layout.subplot_of(from.layer)?;
    let (start, step) = (
        subplot.mark(from.layer, subplot.plot.cell_spot(&layout.domain.layers[from.layer], from.at)),
        direction.step(),
    );
    let score = |_: Mark, (x, y): Pixel| {
        let (dx, dy) = (x - start.0, y - start.1);
        let (ahead, aside) = (dx * step.0 + dy * step.1, (dx * step.1 - dy * step.0).abs());
        (ahead > 0.01).then_some(ahead + 3.0 * aside)
    };
    let nearest = layout.subplots.iter().filter_map(|subplot| best(subplot, score)).min_by(|a, b| a.0.total_cmp(&b.0));
    Some(nearest.map_or(from, |(_, mark)| mark))
}

pub(super) fn hotspot(figure: &DomainFigure, layout: &Layout, mark: Mark) -> Option<Hotspot> {
    let (centre, radius) = layout.locate(mark)?;
    let layer = &layout.domain.layers[mark.layer];
    let cell = layer.cells[layout.domain.cell_of(mark)?];
    let target = layout.domain.target(Mark { at: cell.at, ..mark });
    let inspection = figure.inspection.as_ref().filter(|inspection| inspection.target == target);
    let tooltip = prose::tooltip(layout.domain, mark.layer, cell, inspection);
    Some(Hotspot { area: Area::around(centre, 2.0 * radius, 2.0 * radius), target: Some(target), tooltip })
}
