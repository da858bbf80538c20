//! The arrays of a scop, found by the names that accesses use.

use rustc_hash::FxHashMap;

use crate::poly::parse::Parsed;
use crate::poly::{Map, Result, Set, Tuple, UnionMap};
use crate::scop::{Access, Array, Direction, Level};
use crate::source::{Diagnostic, Span};

#[derive(Default)]
pub(super) struct Memory {
    pub arrays: Vec<Array>,
    pub warnings: Vec<Diagnostic>,
    /// By the name of an array or of a struct around it.
    within: FxHashMap<String, Vec<usize>>,
}

impl Memory {
    /// Adds an array of which nothing but the extent is known yet.
    pub fn add(&mut self, extent: Set, span: Span) -> &mut Array {
        let mut outer = Some(extent.tuple());
        while let Some(tuple) = outer {
            self.within.entry(tuple.name().into()).or_default().push(self.arrays.len());
            outer = tuple.as_pair().map(|(structure, _)| structure);
        }
        self.arrays.push(Array {
            name: extent.tuple().name().into(),
            path: path(extent.tuple()),
            extent,
            element_type: String::new(),
            element_size: None,
            has_members: false,
            declared_depth: None,
            live_out: true,
            span,
        });
        self.arrays.last_mut().expect("one was just added")
    }

    /// The positions of the array of this name and of its members.
    pub fn named(&self, name: &str) -> &[usize] {
        self.within.get(name).map_or(&[], Vec::as_slice)
    }

    /// The array that `tuple` names, added without bounds if it is new. Used with another number of subscripts,
    /// a name stands for another array.
    pub fn resolve(&mut self, tuple: &Tuple, span: Span) -> Tuple {
        let has_shape = |array: &Array| array.extent.tuple().clone().named(tuple.name()) == *tuple;
        let mut name = tuple.name().to_owned();
        while let Some(&known) = self.named(&name).first() {
            if has_shape(&self.arrays[known]) {
                return self.arrays[known].extent.tuple().clone();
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
        array.extent.tuple().clone()
    }

    /// To be called once all arrays are added.
    pub fn mark_structs(&mut self) {
        for array in &mut self.arrays {
            array.has_members = self.within.get(&array.name).is_some_and(|within| within.len() > 1);
        }
    }

    /// Refuses to declare an array a second time.
    pub fn check_is_new(&self, name: &str, span: Span) -> Parsed<()> {
        if self.named(name).iter().any(|&known| self.arrays[known].name == name) {
            return Err(Diagnostic::error(span, format!("two arrays are named `{name}`")));
        }
        Ok(())
    }

    /// For a relation to elements, rows or structs: the relations to the innermost members that these hold.
    pub fn innermost(&self, relation: &Map) -> impl Iterator<Item = Map> {
        let arrays = self.named(relation.output().name()).iter().map(|&position| &self.arrays[position]);
        arrays.filter(|array| !array.has_members && array.extent.dims() >= relation.output().dims()).map(|array| {
            let (input, output) = (relation.input().clone(), array.extent.tuple().clone());
            let pairs = relation.wrap().embed_at(Tuple::pair(input.clone(), output.clone()), 0);
            Map::new(input, output, &pairs)
        })
    }
}

fn path(tuple: &Tuple) -> Vec<Level> {
    match tuple.as_pair() {
        Some((structure, member)) => [path(structure), path(member)].concat(),
        None => vec![Level { name: tuple.name().into(), rank: tuple.dims() }],
    }
}

/// An access of a format that has only relations.
pub(super) fn plain_access(direction: Direction, may: UnionMap, is_certain: bool, span: Span) -> Access {
    let must = if is_certain { may.clone() } else { UnionMap::default() };
    Access { direction, may, must, data_dependent: false, node: None, span }
}

pub(super) fn is_single_valued(relation: &UnionMap) -> Result<bool> {
    relation.parts().iter().try_fold(true, |all, map| Ok(all && map.is_single_valued()?))
}
