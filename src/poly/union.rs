//! Unions of sets, or of maps, that lie in different tuples.

use super::{Map, Name, Result, Set, Tuple, add_names};

/// At most one part for each tuple, in the order of their arrival. Parts may be empty.
#[derive(Clone)]
pub(crate) struct Union<T> {
    parts: Vec<T>,
}

pub(crate) type UnionSet = Union<Set>;
pub(crate) type UnionMap = Union<Map>;

/// What sets and maps have in common: both are sets of points.
pub(crate) trait Part: Clone {
    const IS_MAP: bool;

    fn points(&self) -> &Set;
    fn with_points(&self, points: Set) -> Self;
}

impl Part for Set {
    const IS_MAP: bool = false;

    fn points(&self) -> &Set {
        self
    }

    fn with_points(&self, points: Set) -> Set {
        points
    }
}

impl Part for Map {
    const IS_MAP: bool = true;

    fn points(&self) -> &Set {
        self.wrap()
    }

    fn with_points(&self, points: Set) -> Map {
        Map::new(self.input().clone(), self.output().clone(), &points)
    }
}

impl<T: Part> Union<T> {
    /// For parts that are known to lie in different tuples; unlike collecting, it takes linear time.
    pub fn from_distinct(parts: Vec<T>) -> Self {
        Union { parts }
    }

    pub fn parts(&self) -> &[T] {
        &self.parts
    }

    /// The part in `tuple`, which for a map is the pair of its two tuples.
    pub fn get(&self, tuple: &Tuple) -> Option<&T> {
        self.parts.iter().find(|part| part.points().tuple() == tuple)
    }

    pub fn add(&mut self, new: T) {
        match self.parts.iter_mut().find(|part| part.points().tuple() == new.points().tuple()) {
            Some(part) => *part = part.with_points(part.points().union(new.points())),
            None => self.parts.push(new),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.parts.iter().all(|part| part.points().is_empty())
    }

    pub fn parameters(&self) -> Vec<Name> {
        let mut names = Vec::new();
        self.parts.iter().for_each(|part| add_names(&mut names, part.points().parameters()));
        names
    }

    pub fn union(&self, other: &Self) -> Self {
        self.parts.iter().chain(&other.parts).cloned().collect()
    }

    pub fn intersect(&self, other: &Self) -> Result<Self> {
        let both = |part: &T| {
            let theirs = other.get(part.points().tuple())?;
            Some(part.points().intersect(theirs.points()).map(|points| part.with_points(points)))
        };
        self.parts.iter().filter_map(both).collect()
    }

    pub fn subtract(&self, other: &Self) -> Result<Self> {
        self.change(|points| {
            other.get(points.tuple()).map_or(Ok(points.clone()), |part| points.subtract(part.points()))
        })
    }

    pub fn is_subset(&self, other: &Self) -> Result<bool> {
        Ok(self.subtract(other)?.is_empty())
    }

    pub fn is_equal(&self, other: &Self) -> Result<bool> {
        Ok(self.is_subset(other)? && other.is_subset(self)?)
    }

    /// Applies to each part any operation on sets that keeps the tuple.
    pub fn change(&self, mut operation: impl FnMut(&Set) -> Result<Set>) -> Result<Self> {
        let parts = self.parts.iter().map(|part| Ok(part.with_points(operation(part.points())?)));
        Ok(Union { parts: parts.collect::<Result<_>>()? })
    }
}

impl UnionMap {
    pub fn reverse(&self) -> UnionMap {
        Union { parts: self.parts.iter().map(Map::reverse).collect() }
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
        let mut union = Union::default();
        parts.into_iter().for_each(|part| union.add(part));
        union
    }
}
