//! The name and the shape that the points of a set share.

use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::Name;

/// The name and the shape of a set's points: a tuple such as `S[i, j]`, a pair of spaces such as `[A[i] -> B[j]]`, or
/// no tuple at all for a set of parameter values.
///
/// Two spaces are equal if they have the same names, nesting and numbers of dimensions. The names of dimensions are
/// used only for printing. Unlike in isl, parameters are no part of a space: operations align them by name.
///
/// ```
/// use presburger::Space;
///
/// assert_eq!(Space::new("S", ["i", "j"]), Space::new("S", ["x", "y"]));
/// assert_ne!(Space::new("S", ["i", "j"]), Space::anonymous(2));
/// let access = Space::pair(Space::new("S", ["i", "j"]), Space::new("A", ["k"]));
/// assert_eq!((access.dims(), access.to_string()), (3, "[S[i, j] -> A[k]]".into()));
/// ```
#[derive(Clone)]
pub struct Space(Arc<Tuple>);

struct Tuple {
    name: Option<Name>,
    dims: usize,
    shape: Shape,
}

#[derive(Clone)]
enum Shape {
    Params,
    /// The names of the dimensions. The list is empty if none has a name.
    Flat(Vec<Name>),
    Pair(Space, Space),
}

impl Space {
    /// The space of a set of parameter values, such as `[n] -> { : n > 0 }`. It has no dimensions.
    pub fn params() -> Space {
        Space::with_shape("", 0, Shape::Params)
    }

    /// The space `name[dims[0], dims[1], …]`. An empty string, for the space or for a dimension, means no name.
    pub fn new<N: Into<Name>>(name: &str, dims: impl IntoIterator<Item = N>) -> Space {
        let names: Vec<Name> = dims.into_iter().map(Into::into).collect();
        Space::with_shape(name, names.len(), Shape::Flat(names))
    }

    /// The space of `dims` dimensions in which nothing has a name.
    pub fn anonymous(dims: usize) -> Space {
        Space::with_shape("", dims, Shape::Flat(Vec::new()))
    }

    /// The space `[left -> right]`, which has the dimensions of `left` followed by those of `right`.
    pub fn pair(left: Space, right: Space) -> Space {
        Space::with_shape("", left.dims() + right.dims(), Shape::Pair(left, right))
    }

    fn with_shape(name: &str, dims: usize, shape: Shape) -> Space {
        Space(Arc::new(Tuple { name: (!name.is_empty()).then(|| name.into()), dims, shape }))
    }

    /// Returns the same shape under another name, or under none if `name` is empty.
    pub fn named(self, name: &str) -> Space {
        Space::with_shape(name, self.dims(), self.0.shape.clone())
    }

    /// Returns the name, which is empty if the space has none.
    pub fn name(&self) -> &str {
        self.0.name.as_deref().unwrap_or("")
    }

    /// Tells whether this is the space of parameter values, [`Space::params`].
    pub fn is_params(&self) -> bool {
        matches!(self.0.shape, Shape::Params)
    }

    /// Returns the two halves of a space that was made by [`Space::pair`].
    pub fn as_pair(&self) -> Option<(&Space, &Space)> {
        match &self.0.shape {
            Shape::Pair(left, right) => Some((left, right)),
            _ => None,
        }
    }

    /// Returns the number of dimensions.
    pub fn dims(&self) -> usize {
        self.0.dims
    }

    /// Returns the names of the dimensions as they were given, so they may be empty or repeated.
    /// [`Set::dim_names`](crate::Set::dim_names) gives names that are fit for printing.
    pub fn dim_names(&self) -> Vec<Name> {
        match &self.0.shape {
            Shape::Params => Vec::new(),
            Shape::Flat(names) if names.len() < self.dims() => vec![Name::from(""); self.dims()],
            Shape::Flat(names) => names.clone(),
            Shape::Pair(left, right) => [left.dim_names(), right.dim_names()].concat(),
        }
    }

    /// Writes the space in isl notation, taking the text for each dimension from `entries`.
    pub(crate) fn text(&self, entries: &mut dyn Iterator<Item = String>) -> String {
        let inside = match self.as_pair() {
            Some((left, right)) => format!("{} -> {}", left.text(entries), right.text(entries)),
            None => Vec::from_iter(entries.take(self.dims())).join(", "),
        };
        [self.name(), "[", &inside, "]"].concat()
    }
}

impl PartialEq for Space {
    fn eq(&self, other: &Space) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.dims() == other.dims()
                && self.0.name == other.0.name
                && self.is_params() == other.is_params()
                && self.as_pair() == other.as_pair())
    }
}

impl Eq for Space {}

impl Hash for Space {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.name(), self.dims(), self.as_pair()).hash(state);
    }
}

/// Writes `*` for a dimension without a name, and `{ : }` for the space of parameter values.
impl fmt::Display for Space {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.is_params() {
            return formatter.write_str("{ : }");
        }
        let entry = |name: Name| if name.is_empty() { "*".into() } else { name.to_string() };
        formatter.write_str(&self.text(&mut self.dim_names().into_iter().map(entry)))
    }
}

impl fmt::Debug for Space {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Groups the items by their space. The groups come in the order in which their spaces first appear.
pub(crate) fn grouped<T>(items: Vec<T>, space_of: fn(&T) -> &Space) -> Vec<Vec<T>> {
    if items.len() == 1 {
        return vec![items];
    }
    let mut positions = HashMap::new();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let position = *positions.entry(space_of(&item).clone()).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(item);
    }
    groups
}
