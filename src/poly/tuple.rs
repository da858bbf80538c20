//! The shape and the names of a set's points: `S[i, j]`, `[A[i] -> B[j]]`, or none at all.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Name;

/// Two tuples are equal if their names and nesting are; the names of dimensions are only for printing.
#[derive(Clone, Debug)]
pub(crate) struct Tuple {
    name: Option<Name>,
    shape: Shape,
}

#[derive(Clone, Debug)]
enum Shape {
    Absent,
    Flat(Rc<[Name]>),
    Pair(Rc<(Tuple, Tuple)>),
}

impl Tuple {
    /// The tuple of a set of parameter values, `{ : n > 0 }`.
    pub fn absent() -> Tuple {
        Tuple { name: None, shape: Shape::Absent }
    }

    /// An empty string, for the tuple or for a dimension, means no name.
    pub fn new<N: Into<Name>>(name: &str, dims: impl IntoIterator<Item = N>) -> Tuple {
        Tuple::flat(dims.into_iter().map(Into::into).collect()).named(name)
    }

    fn flat(dims: Vec<Name>) -> Tuple {
        Tuple { name: None, shape: Shape::Flat(dims.into()) }
    }

    pub fn anonymous(dims: usize) -> Tuple {
        Tuple::flat(vec![Name::from(""); dims])
    }

    /// `[left -> right]`
    pub fn pair(left: Tuple, right: Tuple) -> Tuple {
        Tuple { name: None, shape: Shape::Pair(Rc::new((left, right))) }
    }

    pub fn named(self, name: &str) -> Tuple {
        Tuple { name: (!name.is_empty()).then(|| name.into()), ..self }
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("")
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.shape, Shape::Absent)
    }

    pub fn as_pair(&self) -> Option<(&Tuple, &Tuple)> {
        match &self.shape {
            Shape::Pair(pair) => Some((&pair.0, &pair.1)),
            _ => None,
        }
    }

    pub fn dims(&self) -> usize {
        match &self.shape {
            Shape::Absent => 0,
            Shape::Flat(names) => names.len(),
            Shape::Pair(pair) => pair.0.dims() + pair.1.dims(),
        }
    }

    /// As given, from left to right through the nesting. `Set::dim_names` makes them present and distinct.
    pub fn dim_names(&self) -> Vec<Name> {
        match &self.shape {
            Shape::Absent => Vec::new(),
            Shape::Flat(names) => names.to_vec(),
            Shape::Pair(pair) => [pair.0.dim_names(), pair.1.dim_names()].concat(),
        }
    }
}

impl PartialEq for Tuple {
    fn eq(&self, other: &Tuple) -> bool {
        self.name == other.name
            && match (&self.shape, &other.shape) {
                (Shape::Absent, Shape::Absent) => true,
                (Shape::Flat(a), Shape::Flat(b)) => a.len() == b.len(),
                (Shape::Pair(a), Shape::Pair(b)) => a == b,
                _ => false,
            }
    }
}

impl Eq for Tuple {}

/// The items of each tuple together, in the order of their first appearance.
pub(crate) fn grouped<T>(items: Vec<T>, tuple_of: fn(&T) -> &Tuple) -> Vec<Vec<T>> {
    let firsts = first_appearances(&Vec::from_iter(items.iter().map(tuple_of)));
    let mut groups = Vec::from_iter(items.iter().map(|_| Vec::new()));
    for (item, first) in items.into_iter().zip(firsts) {
        groups[first].push(item);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// For each tuple, the position of the first that equals it.
fn first_appearances(tuples: &[&Tuple]) -> Vec<usize> {
    fn names(tuple: &Tuple) -> [&str; 2] {
        tuple.as_pair().map_or([tuple.name(), ""], |(left, right)| [left.name(), right.name()])
    }
    let mut firsts = Vec::from_iter(0..tuples.len());
    let mut by_names: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (position, tuple) in tuples.iter().enumerate() {
        by_names.entry(names(tuple)).or_default().push(position);
    }
    for namesakes in by_names.into_values() {
        let mut distinct: Vec<usize> = Vec::new();
        for position in namesakes {
            match distinct.iter().find(|&&earlier| tuples[earlier] == tuples[position]) {
                Some(&earlier) => firsts[position] = earlier,
                None => distinct.push(position),
            }
        }
    }
    firsts
}
