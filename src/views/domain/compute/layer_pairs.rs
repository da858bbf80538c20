//! A relation between instances, restricted to two layers and projected onto their axes.

use itertools::Itertools;
use presburger::{Aff, Constraint, Result, Set};

use super::plan::Plan;
use crate::analysis::relations::{Relation, Side};
use crate::views::domain::data::{Arrow, LayerId, Mark};

/// The pairs of one relation that lead from one layer to another.
#[derive(Clone)]
pub(super) struct LayerPairs<'a> {
    plan: &'a Plan,
    relation: &'a Relation,
    pub from: LayerId,
    pub to: LayerId,
    /// Each is a point of the layer `from` followed by a point of the layer `to`.
    pub pairs: Set,
}

/// Splits a relation by the layers that show its ends. `points` says which points of a layer may be at each side.
pub(super) fn split_by_layers<'a>(
    plan: &'a Plan,
    relation: &'a Relation,
    points: &dyn Fn(LayerId, Side) -> Result<Set>,
) -> Result<Vec<LayerPairs<'a>>> {
    let mut parts = Vec::new();
    for (from, source) in plan.layers_of(relation.source) {
        for (to, sink) in plan.layers_of(relation.sink).filter(|&(to, _)| plan.share_coordinates(from, to)) {
            let (sources, sinks) = (points(from, Side::Source)?, points(to, Side::Sink)?);
            if sources.is_empty() || sinks.is_empty() {
                continue;
            }
            let pairs = source.pairs_with(sink, &relation.pairs, [&sources, &sinks])?;
            parts.push(LayerPairs { plan, relation, from, to, pairs });
        }
    }
    Ok(parts)
}

impl LayerPairs<'_> {
    /// Returns the dimensions of the pairs that lie along the axes, for the source and for the sink.
    fn axis_dims(&self) -> [Vec<usize>; 2] {
        let (source, sink) = (&self.plan.layers[self.from], &self.plan.layers[self.to]);
        [source.axis_dims(), sink.axis_dims().into_iter().map(|dim| dim + source.shown.dims()).collect()]
    }

    /// Removes the pairs whose two ends are projected onto the same mark, and tells whether there were any.
    pub fn remove_hidden(&mut self) -> Result<bool> {
        if self.from != self.to || self.plan.layers[self.from].hidden().is_empty() {
            return Ok(false);
        }
        let [from, to] = self.axis_dims().map(|dims| dims.into_iter().map(Aff::dim).collect_vec());
        let same_mark = from.iter().zip(&to).map(|(from, to)| Constraint::equal(from, to)).collect_vec();
        if self.pairs.constrain(&same_mark)?.is_empty() {
            return Ok(false);
        }
        let different_marks = [Constraint::lex_less(&from, &to), Constraint::lex_less(&to, &from)].concat();
        self.pairs = self.pairs.constrain_any(&different_marks)?;
        Ok(true)
    }

    pub fn arrows(&self, limit: usize) -> Result<Vec<Arrow>> {
        let (dims, &Relation { kind, may, .. }) = (self.axis_dims(), self.relation);
        let mark = |layer: LayerId, values: &[i64]| Mark { layer, at: self.plan.layers[layer].spot(values) };
        let arrow = |point: &Vec<i64>| {
            let (from, to) = point.split_at(dims[0].len());
            Arrow { from: mark(self.from, from), to: mark(self.to, to), kind, may }
        };
        Ok(self.pairs.project_onto(&dims.concat())?.points_i64(limit)?.iter().map(arrow).collect())
    }

    /// Returns the places on the axes at which the pairs end.
    pub fn sinks(&self) -> Result<Set> {
        let [_, dims] = self.axis_dims();
        self.pairs.project_to(presburger::Space::anonymous(dims.len()), &dims)
    }

    /// Returns the pairs that end at one of [`LayerPairs::sinks`].
    pub fn ending_at(&self, place: &[i64]) -> Result<Self> {
        let [_, dims] = self.axis_dims();
        let pairs = dims
            .iter()
            .zip(place)
            .try_fold(self.pairs.clone(), |pairs, (&dim, &value)| pairs.fix(dim, &value.into()))?;
        Ok(LayerPairs { pairs, ..self.clone() })
    }

    pub fn crosses_plots(&self) -> bool {
        self.plan.layers[self.from].plot != self.plan.layers[self.to].plot
    }
}
