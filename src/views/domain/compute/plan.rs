//! The plots and what goes in each, before anything is counted. Both workers make the same plan.

use std::rc::Rc;

use index_vec::IndexVec;
use presburger::{Bindings, Constraint, Result, Set};

use super::extent::between;
use super::planned_layer::PlannedLayer;
use super::symbolic::SymbolicDomains;
use crate::analysis::domain_notes::Note;
use crate::analysis::memory::is_point;
use crate::scene::target::Target;
use crate::scop::{Scop, StmtId};
use crate::views::domain::choices::Choices;
use crate::views::domain::data::{Identity, LayerId, Mark, Plot};

/// The bins of a mark that covers one value along each axis.
pub(super) const UNBINNED: [i64; 3] = [1; 3];

pub(super) struct Plan {
    pub scop: Rc<Scop>,
    pub parameters: Rc<Bindings>,
    pub symbolic: Rc<SymbolicDomains>,
    /// The plots have no bins, slots or tiles yet.
    pub plots: Vec<Plot>,
    pub layers: IndexVec<LayerId, PlannedLayer>,
    pub notes: Vec<Note>,
    pub choices: Choices,
    pub identity: Identity,
}

/// Some of the shown points of one layer.
pub(super) struct LayerPoints {
    pub layer: LayerId,
    pub points: Set,
}

impl Plan {
    pub fn plot_of(&self, layer: LayerId) -> &Plot {
        &self.plots[self.layers[layer].plot]
    }

    /// Returns those of a layer's `points` that lie within the axes of its plot.
    pub fn clip(&self, layer: LayerId, points: &Set) -> Result<Set> {
        let (planned, mut bounds) = (&self.layers[layer], Vec::new());
        for (k, axis) in self.plot_of(layer).axes.iter().enumerate() {
            if let (Some(dim), Some(extent)) = (planned.axes[k], planned.extent_along(k))
                && extent.is_clipped()
            {
                bounds.extend(between(dim, [axis.first, axis.last]));
            }
        }
        if bounds.is_empty() { Ok(points.clone()) } else { points.constrain(&bounds) }
    }

    /// Returns all points of a layer that lie within the slices and within the axes.
    pub fn visible(&self, layer: LayerId) -> Result<Set> {
        self.clip(layer, &self.layers[layer].shown)
    }

    /// Returns the instances of a statement that have a mark.
    pub fn visible_instances(&self, statement: StmtId) -> Result<Set> {
        let space = self.scop.statements[statement].domain.space();
        let iterators = Vec::from_iter(0..space.dims());
        self.layers_of(statement).try_fold(Set::empty(space.clone()), |instances, (layer, _)| {
            instances.union(&self.visible(layer)?.project_to(space.clone(), &iterators)?)
        })
    }

    pub fn layers_of(&self, statement: StmtId) -> impl Iterator<Item = (LayerId, &PlannedLayer)> {
        self.layers.iter_enumerated().filter(move |(_, layer)| layer.statement() == statement)
    }

    /// Returns every mark at which an instance is drawn.
    pub fn marks_of(&self, statement: StmtId, point: &[i64]) -> Vec<Mark> {
        self.layers_of(statement)
            .filter_map(|(layer, planned)| Some(Mark { layer, at: planned.locate(point, &self.parameters)? }))
            .collect()
    }

    pub fn share_coordinates(&self, first: LayerId, second: LayerId) -> bool {
        self.plot_of(first).caption == self.plot_of(second).caption
    }

    /// Returns the points of an instance or of a mark, in each layer that has any. A mark covers `bins` values along
    /// each axis.
    pub fn points_at(&self, target: &Target, bins: [i64; 3]) -> Result<Vec<LayerPoints>> {
        let mut in_layers = Vec::new();
        for (id, planned) in self.layers.iter_enumerated() {
            let constraints: Vec<Constraint> = match target {
                Target::Mark { layer, at } if *layer == id.index() => (0..3)
                    .filter_map(|k| Some(between(planned.axes[k]?, [at[k], at[k].saturating_add(bins[k] - 1)])))
                    .flatten()
                    .collect(),
                Target::Instance { statement, point }
                    if self.scop.statements[planned.statement()].name == *statement
                        && point.len() == planned.symbolic.depth =>
                {
                    is_point(0, point)
                }
                _ => continue,
            };
            let points = planned.shown.constrain(&constraints)?;
            if !points.is_empty() {
                in_layers.push(LayerPoints { layer: id, points });
            }
        }
        Ok(in_layers)
    }
}
