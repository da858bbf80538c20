//! A statement at the parameter values in use, sliced and put on the axes of a plot.

use std::rc::Rc;

use presburger::{Bindings, Int, Result, Set, Space};

use super::extent::Extent;
use super::symbolic::{Dimension, SymbolicDomain};
use crate::analysis::domain_notes::Slice;
use crate::scop::StmtId;
use crate::views::domain::data::{IteratorValue, Spot};

#[derive(Clone)]
pub(super) struct PlannedLayer {
    pub symbolic: Rc<SymbolicDomain>,
    /// The points of the domain that lie in the slices.
    pub shown: Set,
    /// The iterators or the loops, outermost first.
    pub dimensions: Vec<MeasuredDimension>,
    /// The dimension of `shown` that runs along each of the axes x, y and z.
    pub axes: [Option<usize>; 3],
    /// The position of its plot in the plan.
    pub plot: usize,
}

#[derive(Clone)]
pub(super) struct MeasuredDimension {
    pub name: String,
    /// Its position in the points of the layer.
    pub dim: usize,
    pub is_tile: bool,
    /// The values that it takes before any slice is applied.
    pub whole: Extent,
    /// The values that it takes within the slices.
    pub sliced: Extent,
    /// The value at which a slice holds this dimension itself.
    pub held_at: Option<i64>,
}

impl PlannedLayer {
    /// Returns a layer that has no slices and no axes yet, or `None` if there are no instances at these values.
    pub fn new(symbolic: &Rc<SymbolicDomain>, values: &Bindings) -> Result<Option<PlannedLayer>> {
        let shown = symbolic.points.bind(values)?;
        if shown.is_empty() {
            return Ok(None);
        }
        let measure = |&Dimension { ref name, dim, is_tile }: &Dimension| {
            let whole = Extent::of(&shown, dim)?;
            Ok(MeasuredDimension { name: name.clone(), dim, is_tile, whole, sliced: whole, held_at: None })
        };
        let dimensions = symbolic.dimensions.iter().map(measure).collect::<Result<_>>()?;
        Ok(Some(PlannedLayer { symbolic: symbolic.clone(), shown, dimensions, axes: [None; 3], plot: 0 }))
    }

    /// Applies the slices whose dimensions the statement has.
    pub fn slice(&mut self, slices: &[Slice]) -> Result<()> {
        for slice in slices {
            if let Some(dimension) = self.dimensions.iter_mut().find(|dimension| dimension.name == slice.dimension) {
                dimension.held_at = Some(slice.value);
                self.shown = self.shown.fix(dimension.dim, &slice.value.into())?;
            }
        }
        if self.is_sliced() && !self.shown.is_empty() {
            for dimension in &mut self.dimensions {
                dimension.sliced = Extent::of(&self.shown, dimension.dim)?;
            }
        }
        Ok(())
    }

    pub fn statement(&self) -> StmtId {
        self.symbolic.statement
    }

    pub fn is_sliced(&self) -> bool {
        self.dimensions.iter().any(|dimension| dimension.held_at.is_some())
    }

    pub fn find(&self, name: &str) -> Option<&MeasuredDimension> {
        self.dimensions.iter().find(|dimension| dimension.name == name)
    }

    fn dimension_at(&self, dim: usize) -> Option<&MeasuredDimension> {
        self.dimensions.iter().find(|dimension| dimension.dim == dim)
    }

    /// Returns the extent along an axis within the slices, if the statement has that axis.
    pub fn extent_along(&self, axis: usize) -> Option<Extent> {
        Some(self.dimension_at(self.axes[axis]?)?.sliced)
    }

    /// Tells which of the three axes the statement has.
    pub fn along(&self) -> [bool; 3] {
        self.axes.map(|dim| dim.is_some())
    }

    /// Returns the dimensions along the axes that the statement has, x first.
    pub fn axis_dims(&self) -> Vec<usize> {
        self.axes.iter().flatten().copied().collect()
    }

    /// Tells how the value of dimension `dim` can be read from a mark.
    pub fn value_of(&self, dim: usize) -> IteratorValue {
        let axis = self.axes.iter().position(|&along| along == Some(dim)).map(IteratorValue::Axis);
        axis.or_else(|| self.dimension_at(dim)?.held_at.map(IteratorValue::Slice)).unwrap_or(IteratorValue::Hidden)
    }

    /// Returns the names of the dimensions that are projected away. Tile loops are left out, because the other
    /// dimensions determine them.
    pub fn hidden(&self) -> Vec<String> {
        let is_hidden = |dimension: &&MeasuredDimension| {
            !dimension.is_tile && self.value_of(dimension.dim) == IteratorValue::Hidden
        };
        self.dimensions.iter().filter(is_hidden).map(|dimension| dimension.name.clone()).collect()
    }

    /// Returns the spot at which [`PlannedLayer::axis_dims`] have the given values.
    pub fn spot(&self, values: &[i64]) -> Spot {
        let mut values = values.iter();
        self.axes.map(|dim| dim.and_then(|_| values.next().copied()).unwrap_or(0))
    }

    /// Returns the shown points that belong to the given instances of the statement.
    pub fn among(&self, instances: &Set) -> Result<Set> {
        self.shown.intersect(&instances.embed_at(self.shown.space().clone(), 0))
    }

    /// Returns the pairs of one of `sources`, which are points of this layer, and one of `sinks` whose instances are related.
    pub fn pairs_with(&self, sink: &PlannedLayer, related: &Set, [sources, sinks]: [&Set; 2]) -> Result<Set> {
        // A layer's points may have more dimensions than the statement has iterators, and these come last.
        let (offset, space) = (sources.dims(), Space::anonymous(sources.dims() + sinks.dims()));
        let iterators = Vec::from_iter((0..self.symbolic.depth).chain(offset..offset + sink.symbolic.depth));
        related
            .embed(space.clone(), &iterators)
            .intersect(&sources.embed_at(space.clone(), 0))?
            .intersect(&sinks.embed_at(space, offset))
    }

    /// Returns where an instance is drawn, if it is shown.
    pub fn locate(&self, instance: &[i64], parameters: &Bindings) -> Option<Spot> {
        if instance.len() != self.symbolic.depth {
            return None;
        }
        let mut point: Vec<Int> = instance.iter().map(|&value| value.into()).collect();
        if self.shown.dims() > point.len() {
            let pieces = &self.symbolic.added;
            let applies = |domain: &Set| pieces.len() == 1 || domain.contains(&point, parameters) == Ok(true);
            let values = &pieces.iter().find(|piece| applies(&piece.domain))?.value;
            let added: Option<Vec<Int>> = values.iter().map(|value| value.evaluate(&point, parameters)).collect();
            point.extend(added?);
        }
        let values: Option<Vec<i64>> = self.axes.iter().flatten().map(|&dim| point[dim].to_i64()).collect();
        (self.shown.contains(&point, parameters) == Ok(true)).then_some(self.spot(&values?))
    }
}
