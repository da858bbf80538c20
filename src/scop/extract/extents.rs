//! Gives the arrays of the scop the sizes that their declarations state.

use indexmap::IndexSet;
use presburger::{Aff, Constraint, Set, Space};

use super::extractor::Extractor;
use super::fault::{Attempt, if_exact};
use crate::ir::{Expr, Layer, Storage, VarId};

impl<'a> Extractor<'a> {
    /// Sets the extent of each array from its declaration, reports accesses outside it, and restricts the accesses to
    /// it.
    pub(super) fn confine_to_arrays(&mut self) -> Attempt<()> {
        let mut arrays = Vec::from_iter(self.arrays.clone());
        // A size may introduce a parameter. Sorting by variable lists such parameters in order of declaration.
        arrays.sort();
        let mut indirect = IndexSet::new();
        for statement in &self.scop.statements {
            for access in statement.accesses.iter().filter(|access| access.data_dependent) {
                indirect.extend(access.may.parts().iter().map(|map| map.output().name().to_owned()));
            }
        }
        let mut open_ended = Vec::new();
        for ((variable, path), position) in arrays {
            let limits = self.limits(variable, &path, indirect.contains(&self.scop.arrays[position].name))?;
            let array = &mut self.scop.arrays[position];
            array.extent = array.extent.constrain(&limits.concat())?;
            // C ignores the first size of an array parameter, so that bound is dropped if an access exceeds the
            // declared size.
            if self.whole.program.variables[variable].storage == Storage::Argument && array.path[0].rank > 0 {
                let others = limits[1..].concat().into_iter().chain(limits[0].first().cloned());
                open_ended
                    .push((position, Set::from_constraints(array.extent.space().clone(), &Vec::from_iter(others))?));
            }
        }
        self.scop.find_overruns()?;
        for (position, extent) in open_ended {
            if self.scop.overruns.iter().any(|overrun| overrun.array == self.scop.arrays[position].name) {
                self.scop.arrays[position].extent = extent;
            }
        }
        Ok(self.scop.clip_accesses()?)
    }

    /// Returns for each dimension its lower and then its upper bound, as far as they are known. `is_indirect` says that
    /// some subscript of the array depends on data.
    fn limits(&mut self, variable: VarId, path: &[&'a str], is_indirect: bool) -> Attempt<Vec<Vec<Constraint>>> {
        let mut limits = Vec::new();
        for level in 0..path.len() {
            let layers = self.whole.program.type_at(variable, &path[..=level]).map_or(&[][..], |of| &of.layers);
            for layer in (0..self.usage.shapes.rank(variable, &path[..=level])).map(|position| layers.get(position)) {
                let index = Aff::dim(limits.len());
                let mut bounds = Vec::new();
                if let Some(Layer::Vector) = layer {
                    bounds.push(Constraint::non_negative(index));
                } else if let Some(Layer::Array(size)) = layer {
                    let first = match self.whole.program.variables[variable].lower_bounds.get(limits.len()) {
                        Some(first) => first.as_ref().map_or(Ok(None), |first| self.size(first, is_indirect))?,
                        None => Some(Aff::default()),
                    };
                    bounds.extend(first.map(|first| Constraint::at_most(&first, &index)));
                    let size = size.as_ref().map_or(Ok(None), |size| self.size(size, is_indirect))?;
                    bounds.extend(size.map(|size| Constraint::less(&index, &size)));
                }
                limits.push(bounds);
            }
            // The declared size of a flat array is not affine in its recovered dimensions, so only theirs count.
            if let Some(shape) = self.shape_of(&(variable, path[..=level].to_vec())) {
                limits.last_mut().into_iter().for_each(Vec::clear);
                for size in shape.sizes.iter().rev() {
                    let index = Aff::dim(limits.len());
                    limits.push(vec![Constraint::non_negative(index.clone()), Constraint::less(&index, &size.value)]);
                }
            }
        }
        Ok(limits)
    }

    /// Returns a declared size as an affine expression, if its variables are parameters that have not changed since the
    /// declaration.
    ///
    /// A variable that the region does not otherwise use would become a parameter unrelated to the loops. Such a size
    /// is used only if it is needed to bound a subscript that depends on data.
    fn size(&mut self, size: &Expr, is_indirect: bool) -> Attempt<Option<Aff>> {
        let is_usable = |variable: VarId| {
            let is_unchanged = self.whole.changes[variable].iter().all(|change| change.span.end <= size.span.start);
            is_unchanged
                && self.usage.is_parameter(variable)
                && (is_indirect
                    || self.scop_names.contains_key(&variable)
                    || self.facts.constants.contains_key(&variable))
        };
        if !size.variables().all(is_usable) {
            return Ok(None);
        }
        // A derived parameter would be unrelated to the loops too.
        let may_derive = std::mem::replace(&mut self.may_derive, false);
        let size = if_exact(self.unpinned(|extractor| extractor.integer(size, &Set::universe(Space::anonymous(0)))))?;
        self.may_derive = may_derive;
        Ok(size.ok().and_then(|size| size.value.as_aff().cloned()))
    }
}
