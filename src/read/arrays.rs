//! Collects the arrays of a scop for the formats in which accesses refer to arrays by name.
//!
//! A member of a struct is an array of its own. As in pet, its tuple nests that of the struct: `p[i].x[k]` is the
//! element `p_x[p[i] -> x[k]]`.

use presburger::{Map, Result, Set, Space, UnionMap};
use rustc_hash::FxHashMap;

use crate::scop::{Access, Array, Direction, Level};
use crate::source::{Diagnostic, Parsed, Span};

#[derive(Default)]
pub(super) struct ArrayTable {
    pub arrays: Vec<Array>,
    pub warnings: Vec<Diagnostic>,
    /// For each name, the indices of the array with that name and of all its members.
    by_name: FxHashMap<String, Vec<usize>>,
}

impl ArrayTable {
    /// Adds an array with the given extent, and returns it so that the caller can fill in its type.
    pub fn add(&mut self, extent: Set, span: Span) -> &mut Array {
        let mut outer = Some(extent.space());
        while let Some(tuple) = outer {
            self.by_name.entry(tuple.name().into()).or_default().push(self.arrays.len());
            outer = tuple.as_pair().map(|(structure, _)| structure);
        }
        self.arrays.push(Array::new(path(extent.space()), extent, span));
        self.arrays.last_mut().expect("one was just added")
    }

    /// Returns the indices of the array with this name and of all its members.
    pub fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// Returns the tuple of the array that an access to `tuple` refers to. An array that is not yet known is added
    /// without bounds. A name that was used before with another number of subscripts stands for a separate array, such
    /// as `A_2d`.
    pub fn resolve(&mut self, tuple: &Space, span: Span) -> Space {
        let has_shape = |array: &Array| array.extent.space().clone().named(tuple.name()) == *tuple;
        let mut name = tuple.name().to_owned();
        while let Some(&known) = self.named(&name).first() {
            if has_shape(&self.arrays[known]) {
                return self.arrays[known].extent.space().clone();
            }
            name = format!("{name}_{}d", tuple.dims());
        }
        if name != tuple.name() {
            let message = format!(
                "`{}` is used with different numbers of subscripts, which count as different arrays",
                tuple.name()
            );
            self.warnings.push(Diagnostic::warning(span, message));
        }
        let array = self.add(Set::universe(tuple.clone().named(&name)), span);
        array.path = path(tuple);
        array.extent.space().clone()
    }

    /// Marks the arrays that have members. Call it after all arrays have been added.
    pub fn mark_structs(&mut self) {
        for array in &mut self.arrays {
            array.has_members = self.by_name.get(&array.name).is_some_and(|by_name| by_name.len() > 1);
        }
    }

    /// Returns an error if an array with this name has already been declared.
    pub fn check_is_new(&self, name: &str, span: Span) -> Parsed<()> {
        if self.named(name).iter().any(|&known| self.arrays[known].name == name) {
            return Err(Diagnostic::error(span, format!("two arrays are named `{name}`")));
        }
        Ok(())
    }

    /// Expands an access to an element, a row or a struct into accesses to the innermost members that it covers. If `p`
    /// has the members `x` and `y`, then `S[i] -> p[i]` becomes one relation to `p[i].x` and one to `p[i].y`.
    pub fn innermost(&self, relation: &Map) -> impl Iterator<Item = Map> {
        let arrays = self.named(relation.output().name()).iter().map(|&position| &self.arrays[position]);
        arrays.filter(|array| !array.has_members && array.extent.dims() >= relation.output().dims()).map(|array| {
            let (input, output) = (relation.input().clone(), array.extent.space().clone());
            let pairs = relation.wrap().embed_at(Space::pair(input.clone(), output.clone()), 0);
            Map::new(input, output, &pairs)
        })
    }
}

fn path(tuple: &Space) -> Vec<Level> {
    match tuple.as_pair() {
        Some((structure, member)) => [path(structure), path(member)].concat(),
        None => vec![Level { name: tuple.name().into(), rank: tuple.dims() }],
    }
}

/// Builds an access that may touch any element of `relation`, for a format that does not give the expression.
pub(super) fn may_access(direction: Direction, relation: UnionMap, span: Span) -> Access {
    Access { direction, may: relation, must: UnionMap::default(), data_dependent: false, node: None, span }
}

/// Builds an access that surely touches every element of `relation`.
pub(super) fn must_access(direction: Direction, relation: UnionMap, span: Span) -> Access {
    Access { must: relation.clone(), ..may_access(direction, relation, span) }
}

pub(super) fn is_single_valued(relation: &UnionMap) -> Result<bool> {
    relation.parts().iter().try_fold(true, |so_far, map| Ok(so_far && map.is_single_valued()?))
}
