//! Unions of sets, or of maps, that lie in different spaces.

use crate::error::check_space;
use crate::name::add_names;
use crate::space::grouped;
use crate::{Bindings, Map, Name, Result, Set, Space};

/// Sets, or maps, in any number of spaces. Use it through [`UnionSet`] and [`UnionMap`].
///
/// It has at most one part for each space, in the order in which the spaces were added. A part may be empty.
/// Operations pair up the parts by their spaces, so spaces never mismatch: a missing part counts as empty.
///
/// ```
/// use presburger::{UnionMap, UnionSet};
///
/// let instances: UnionSet = "{ S[i] : 0 <= i < 4; T[] }".parse()?;
/// let reads: UnionMap = "{ S[i] -> A[i + 1]; T[] -> A[0]; T[] -> B[] }".parse()?;
/// assert!(instances.apply(&reads)?.is_equal(&"{ A[k] : 0 <= k <= 4; B[] }".parse()?)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Union<T> {
    parts: Vec<T>,
}

/// Sets in several spaces, such as `{ S[i] : i > 0; T[i, j] }`.
pub type UnionSet = Union<Set>;
/// Maps between several spaces, such as `{ S[i] -> A[i]; T[i, j] -> B[j] }`.
pub type UnionMap = Union<Map>;

/// What a [`Union`] holds. It is implemented for [`Set`] and [`Map`], and cannot be implemented for other types.
pub trait Part: sealed::Points {}

impl Part for Set {}
impl Part for Map {}

pub(crate) mod sealed {
    use crate::{Map, Set};

    /// A part seen as a set. The points of a map are its pairs.
    pub trait Points: Clone {
        const IS_MAP: bool;

        fn as_set(&self) -> &Set;
        fn with_points(&self, points: Set) -> Self;
    }

    impl Points for Set {
        const IS_MAP: bool = false;

        fn as_set(&self) -> &Set {
            self
        }

        fn with_points(&self, points: Set) -> Set {
            points
        }
    }

    impl Points for Map {
        const IS_MAP: bool = true;

        fn as_set(&self) -> &Set {
            self.wrap()
        }

        fn with_points(&self, points: Set) -> Map {
            Map::new(self.input().clone(), self.output().clone(), &points)
        }
    }
}

impl<T: Part> Union<T> {
    /// Returns the union of `parts`. Those that lie in the same space become one part.
    pub fn from_parts(parts: Vec<T>) -> Self {
        let groups = grouped(parts, |part| part.as_set().space());
        let united = |group: Vec<T>| match &group[..] {
            [first, others @ ..] if !others.is_empty() => {
                Some(first.with_points(first.as_set().union_with_all(&Vec::from_iter(others.iter().map(T::as_set)))))
            }
            _ => group.into_iter().next(),
        };
        Union { parts: groups.into_iter().filter_map(united).collect() }
    }

    /// Returns the parts, one for each space.
    pub fn parts(&self) -> &[T] {
        &self.parts
    }

    /// Returns the part in `space`. The space of a map is the [pair](Space::pair) of its input and output.
    pub fn get(&self, space: &Space) -> Option<&T> {
        self.parts.iter().find(|part| part.as_set().space() == space)
    }

    /// Adds the points of `new` to the part in its space.
    pub fn add(&mut self, new: T) {
        match self.parts.iter_mut().find(|part| part.as_set().space() == new.as_set().space()) {
            Some(part) => *part = unite(part, &new),
            None => self.parts.push(new),
        }
    }

    /// Tells whether no part has a point for any value of the parameters.
    pub fn is_empty(&self) -> bool {
        self.parts.iter().all(|part| part.as_set().is_empty())
    }

    /// Returns the parameters that any part declares.
    pub fn parameters(&self) -> Vec<Name> {
        let mut names = Vec::new();
        self.parts.iter().for_each(|part| add_names(&mut names, part.as_set().parameters()));
        names
    }

    /// Returns what is in either union.
    pub fn union(&self, other: &Self) -> Self {
        self.parts.iter().chain(&other.parts).cloned().collect()
    }

    /// Returns what is in both unions.
    pub fn intersect(&self, other: &Self) -> Result<Self> {
        let common = |part: &T| {
            let counterpart = other.get(part.as_set().space())?;
            Some(part.as_set().intersect(counterpart.as_set()).map(|points| part.with_points(points)))
        };
        self.parts.iter().filter_map(common).collect()
    }

    /// Returns what is in this union and not in `other`.
    pub fn subtract(&self, other: &Self) -> Result<Self> {
        self.map_parts(|points| {
            other.get(points.space()).map_or(Ok(points.clone()), |part| points.subtract(part.as_set()))
        })
    }

    /// Tells whether everything in this union is in `other`, for all values of the parameters.
    pub fn is_subset(&self, other: &Self) -> Result<bool> {
        Ok(self.subtract(other)?.is_empty())
    }

    /// Tells whether both unions hold the same, for all values of the parameters.
    pub fn is_equal(&self, other: &Self) -> Result<bool> {
        Ok(self.is_subset(other)? && other.is_subset(self)?)
    }

    /// Applies [`Set::intersect_params`] to each part.
    pub fn intersect_params(&self, context: &Set) -> Result<Self> {
        self.map_parts(|points| points.intersect_params(context))
    }

    /// Applies [`Set::bind`] to each part.
    pub fn bind(&self, values: &Bindings) -> Result<Self> {
        self.map_parts(|points| points.bind(values))
    }

    /// Applies [`Set::coalesce`] to each part.
    pub fn coalesce(&self) -> Result<Self> {
        self.map_parts(Set::coalesce)
    }

    /// Applies an operation on sets to each set, or to the pairs of each map. The operation must keep the space.
    pub fn map_parts(&self, mut operation: impl FnMut(&Set) -> Result<Set>) -> Result<Self> {
        let changed = |part: &T| {
            let points = operation(part.as_set())?;
            check_space(part.as_set().space(), points.space())?;
            Ok(part.with_points(points))
        };
        Ok(Union { parts: self.parts.iter().map(changed).collect::<Result<_>>()? })
    }
}

/// Returns the union of two parts that lie in the same space.
fn unite<T: Part>(first: &T, second: &T) -> T {
    first.with_points(first.as_set().union_in_same_space(second.as_set()))
}

impl UnionSet {
    /// Returns the image under `maps`: `{ y : x in self and x -> y in maps for some x }`.
    pub fn apply(&self, maps: &UnionMap) -> Result<UnionSet> {
        maps.intersect_domain(self)?.range()
    }
}

impl UnionMap {
    /// Returns `{ y -> x : x -> y in self }`.
    pub fn reverse(&self) -> UnionMap {
        Union { parts: self.parts.iter().map(Map::reverse).collect() }
    }

    /// Returns `{ x : x -> y in self for some y }`.
    pub fn domain(&self) -> Result<UnionSet> {
        self.parts.iter().map(Map::domain).collect()
    }

    /// Returns `{ y : x -> y in self for some x }`.
    pub fn range(&self) -> Result<UnionSet> {
        self.parts.iter().map(Map::range).collect()
    }

    /// Returns `{ x -> y in self : x in domain }`.
    pub fn intersect_domain(&self, domain: &UnionSet) -> Result<UnionMap> {
        self.parts.iter().filter_map(|map| Some(map.intersect_domain(domain.get(map.input())?))).collect()
    }

    /// Returns `{ x -> y in self : y in range }`.
    pub fn intersect_range(&self, range: &UnionSet) -> Result<UnionMap> {
        self.parts.iter().filter_map(|map| Some(map.intersect_range(range.get(map.output())?))).collect()
    }

    /// Composes two unions: returns `{ x -> z : x -> y in self and y -> z in next for some y }`.
    pub fn apply_range(&self, next: &UnionMap) -> Result<UnionMap> {
        let mut composed = Vec::new();
        for first in &self.parts {
            for second in next.parts.iter().filter(|second| second.input() == first.output()) {
                composed.push(first.apply_range(second)?);
            }
        }
        Ok(Union::from_parts(composed))
    }

    /// Returns `{ y - x : x -> y in self }` for the parts whose input and output lie in the same space.
    pub fn deltas(&self) -> Result<UnionSet> {
        self.parts.iter().filter(|map| map.input() == map.output()).map(Map::deltas).collect()
    }
}

impl<T> Default for Union<T> {
    fn default() -> Self {
        Union { parts: Vec::new() }
    }
}

impl<T: Part> From<T> for Union<T> {
    fn from(part: T) -> Self {
        Union { parts: vec![part] }
    }
}

impl<T: Part> FromIterator<T> for Union<T> {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> Self {
        Union::from_parts(parts.into_iter().collect())
    }
}
