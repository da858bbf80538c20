//! Finds the accesses that go out of the bounds of their array.
//!
//! An access relation maps instances to elements, so subtracting the part that lies within the array's extent leaves
//! exactly the out-of-bounds accesses. For `for (i = 0; i < n; i++) A[i - 1] = 0;` with `A[n]`, what is left is
//! `{ S[0] -> A[-1] }`. This is computed once for all parameter values, and a concrete example is sampled from it on
//! demand.

use std::collections::BTreeMap;

use presburger::{Aff, Bindings, Constraint, Int, Map, Point, Result, Set};

use super::model::{Access, Array, Direction, Overrun, Scop, Statement};
use crate::source::Span;

/// An array size that is large enough to rule out the special cases of very short loops.
const LARGE: i64 = 64;

/// One instance that touches an element outside its array.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OverrunExample {
    /// The position of the access in the source.
    pub span: Span,
    pub statement: String,
    /// The array's name as a programmer writes it.
    pub array: String,
    /// The element that does not exist, written as C, such as `A[-1]`.
    pub element: String,
    /// The size of each dimension of the array, where it has one.
    pub sizes: Vec<Option<Int>>,
    pub iterators: Vec<(String, Int)>,
    /// The values of those parameters that the overrun depends on.
    pub parameters: Vec<(String, Int)>,
    /// This is false if run-time data decide whether the instance runs.
    pub is_certain: bool,
}

impl Scop {
    /// Records the out-of-bounds parts of all accesses. Call it before [`Scop::clip_accesses`], which removes them.
    pub fn find_overruns(&mut self) -> Result<()> {
        let extents = bounded_extents(&self.arrays.raw);
        let mut overruns: Vec<Overrun> = Vec::new();
        for statement in &self.statements {
            let first = overruns.len();
            for access in statement.accesses.iter().filter(|access| !access.data_dependent) {
                // One reference in the source can be several accesses, as the target of `+=` or a whole struct is. It
                // should be reported only once.
                let is_reported = access.span != statement.span
                    && overruns[first..].iter().any(|earlier| earlier.span == access.span);
                if !is_reported && access.direction != Direction::Kill {
                    overruns.extend(self.overrun(statement, access, &extents)?);
                }
            }
        }
        self.overruns = overruns;
        Ok(())
    }

    /// Returns the out-of-bounds part of the first array that `access` overruns, if there is one.
    fn overrun(&self, statement: &Statement, access: &Access, extents: &Extents) -> Result<Option<Overrun>> {
        for touched in access.may.parts() {
            let Some(extent) = extent_of(extents, touched) else { continue };
            let outside = touched.subtract(&touched.intersect_range(extent)?)?.intersect_params(&self.context)?;
            if outside.is_empty() {
                continue;
            }
            // A reference to a whole row, or one in a loop that only data can end, is modelled as reaching without
            // limit. That is an over-approximation of ours and not a fault of the program.
            let limited = touched.intersect_params(&self.context)?;
            if !limited.is_single_valued()? || statement.may_run.is_some() && !limited.wrap().is_bounded()? {
                continue;
            }
            let (instances, is_certain) = (limited.domain()?, statement.may_run.is_none());
            let (array, extent) = (extent.space().name().into(), extent.clone());
            return Ok(Some(Overrun { array, outside, instances, extent, is_certain, span: access.span }));
        }
        Ok(None)
    }

    /// Restricts every access to the elements that lie within the extent of its array.
    pub fn clip_accesses(&mut self) -> Result<()> {
        let extents = bounded_extents(&self.arrays.raw);
        let clip = |map: &Map| extent_of(&extents, map).map_or(Ok(map.clone()), |extent| map.intersect_range(extent));
        for access in self.statements.iter_mut().flat_map(|statement| &mut statement.accesses) {
            for relation in [&mut access.may, &mut access.must] {
                *relation = relation.parts().iter().map(clip).collect::<Result<_>>()?;
            }
        }
        Ok(())
    }

    /// Returns an example for each access that is out of bounds at the parameter `values`, and for each access that is
    /// out of bounds whenever its array is large.
    pub fn overrun_examples(&self, values: &Bindings) -> Result<Vec<OverrunExample>> {
        let mut examples = Vec::new();
        for overrun in &self.overruns {
            if self.is_due_to_a_smaller_size(overrun)? {
                continue;
            }
            let point = match overrun.outside.wrap().bind(values)?.sample()? {
                Some(point) => Some(Point { parameters: values.clone(), ..point }),
                None if overrun.is_unavoidable()? => overrun.outside.wrap().sample()?,
                None => None,
            };
            if let (Some(point), Some(array)) = (point, self.array(&overrun.array)) {
                examples.push(overrun.example(array, &point)?);
            }
        }
        Ok(examples)
    }

    /// Returns whether the source fixes the size of the array, as `int n = 300; int A[n];` does, and the access is within
    /// that size. A picture may be drawn with a smaller `n`, which is no fault of the program.
    fn is_due_to_a_smaller_size(&self, overrun: &Overrun) -> Result<bool> {
        let sizes = Vec::from_iter(overrun.extent.disjuncts().concat().iter().flat_map(|each| each.aff.parameters()));
        let is_size = |name: &str| sizes.iter().any(|size| **size == *name);
        let stated = self.suggested.iter().filter(|(name, _)| is_size(name));
        let stated = Vec::from_iter(stated.map(|(name, value)| Constraint::zero(Aff::param(name.as_str()) - *value)));
        Ok(!stated.is_empty() && overrun.outside.wrap().constrain(&stated)?.is_empty())
    }
}

/// The extents of arrays, by array name.
type Extents<'a> = BTreeMap<&'a str, &'a Set>;

/// Returns the extents of the arrays about whose size anything is known.
fn bounded_extents(arrays: &[Array]) -> Extents<'_> {
    arrays
        .iter()
        .filter(|array| !array.extent.plain_is_universe())
        .map(|array| (array.name.as_str(), &array.extent))
        .collect()
}

fn extent_of<'a>(extents: &Extents<'a>, touched: &Map) -> Option<&'a Set> {
    extents.get(touched.output().name()).copied().filter(|extent| extent.space() == touched.output())
}

impl Overrun {
    /// Describes one `point` of the out-of-bounds relation.
    fn example(&self, array: &Array, point: &Point) -> Result<OverrunExample> {
        let (instance, index) = point.coordinates.split_at(self.outside.input().dims());
        let extent = self.extent.bind(&point.parameters)?;
        let size = |dim| Ok(extent.maximum(&Aff::dim(dim))?.finite().map(|last| last + 1));
        let iterators = self.instances.dim_names().into_iter().zip(instance);
        let constraints = self.outside.wrap().disjuncts().concat();
        let is_relevant = |name| constraints.iter().any(|constraint| constraint.aff.parameters().contains(name));
        let parameters = point.parameters.iter().filter(|(name, _)| is_relevant(*name));
        Ok(OverrunExample {
            span: self.span,
            statement: self.outside.input().name().to_owned(),
            array: array.display_name(),
            element: array.element(index),
            sizes: (0..extent.dims()).map(size).collect::<Result<_>>()?,
            iterators: iterators.map(|(name, value)| (name.to_string(), value.clone())).collect(),
            parameters: parameters.map(|(name, value)| (name.to_string(), value.clone())).collect(),
            is_certain: self.is_certain,
        })
    }

    /// Returns whether the access overruns a large array at all parameter values at which it runs. For example, `A[i]`
    /// for `i < m` in an array `A[n]` is avoidable, because it merely requires `m <= n`.
    fn is_unavoidable(&self) -> Result<bool> {
        let sizes = self.extent.disjuncts().into_iter().flatten().flat_map(|constraint| constraint.aff.parameters());
        let large: Vec<_> = sizes.map(|size| Constraint::non_negative(Aff::param(size) - LARGE)).collect();
        let running = self.instances.params()?.constrain(&large)?;
        Ok(!running.is_empty() && running.is_subset(&self.outside.wrap().params()?)?)
    }
}
