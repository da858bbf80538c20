//! Relations between the points of two spaces.

use crate::error::{check_length, check_space};
use crate::{Aff, Bindings, Constraint, Error, Int, Name, Result, Set, Space};

/// A relation between the points of an input space and those of an output space, such as `{ S[i] -> A[i + 1] }`.
///
/// An input may have any number of outputs. A map is stored as the set of its pairs, so in an [`Aff`] or a
/// [`Constraint`] on it the input dimensions come first and the output dimensions follow.
///
/// ```
/// use presburger::Map;
///
/// let writes: Map = "{ S[i] -> A[i] : 0 <= i < 100 }".parse()?;
/// let reads: Map = "{ S[i] -> A[i - 3] : 0 <= i < 100 }".parse()?;
/// let writer_to_reader = writes.apply_range(&reads.reverse())?;
/// assert!(writer_to_reader.is_equal(&"{ S[i] -> S[i + 3] : 0 <= i < 97 }".parse()?)?);
/// assert_eq!(writer_to_reader.deltas()?.points_i64(9)?, [[3]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Map {
    input: Space,
    output: Space,
    /// Its space is `[input -> output]`.
    pairs: Set,
}

impl Map {
    /// Reads each point of `pairs`, whatever its space, as a point of `input` followed by a point of `output`.
    ///
    /// # Panics
    ///
    /// If `pairs` does not have as many dimensions as `input` and `output` together.
    pub fn new(input: Space, output: Space, pairs: &Set) -> Map {
        Map { pairs: pairs.with_space(Space::pair(input.clone(), output.clone())), input, output }
    }

    /// The map from every point of `input` to every point of `output`.
    pub fn universe(input: Space, output: Space) -> Map {
        Map { pairs: Set::universe(Space::pair(input.clone(), output.clone())), input, output }
    }

    /// The map without pairs.
    pub fn empty(input: Space, output: Space) -> Map {
        Map { pairs: Set::empty(Space::pair(input.clone(), output.clone())), input, output }
    }

    /// Returns `{ x -> x : x in domain }`.
    pub fn identity(domain: &Set) -> Result<Map> {
        Map::from_affs(domain, domain.space().clone(), &Vec::from_iter((0..domain.dims()).map(Aff::dim)))
    }

    /// Returns `{ x -> y : x comes lexicographically before y }` on the points of `space`.
    pub fn lex_less(space: Space) -> Result<Map> {
        let universe = Map::universe(space.clone(), space);
        let cases = Constraint::lex_less(&universe.input_affs(), &universe.output_affs());
        universe.map_pairs(|pairs| pairs.constrain_any(&cases))
    }

    /// Returns `{ x -> output[values[0](x), values[1](x), …] : x in domain }`. There must be one value for each
    /// dimension of `output`.
    pub fn from_affs(domain: &Set, output: Space, values: &[Aff]) -> Result<Map> {
        check_length(&output, values.len())?;
        let define = |(position, value)| Constraint::equal(&Aff::dim(domain.dims() + position), value);
        let pairs = domain.embed_at(Space::pair(domain.space().clone(), output.clone()), 0);
        let pairs = pairs.constrain(&Vec::from_iter(values.iter().enumerate().map(define)))?;
        Ok(Map { input: domain.space().clone(), output, pairs })
    }

    /// Returns `{ x -> y : x in domain and y in range }`.
    pub fn from_domain_and_range(domain: &Set, range: &Set) -> Result<Map> {
        Map::universe(domain.space().clone(), range.space().clone()).intersect_domain(domain)?.intersect_range(range)
    }

    /// Returns `{ x -> y : [x -> y] in set }`, or `None` if the space of `set` is not a pair.
    pub fn unwrap(set: &Set) -> Option<Map> {
        set.space().as_pair().map(|(input, output)| Map::new(input.clone(), output.clone(), set))
    }

    /// Returns `{ [x -> y] : x -> y in self }`. Use it for what maps share with sets, such as [`Set::sample`],
    /// [`Set::count`] and [`Set::disjuncts`].
    pub fn wrap(&self) -> &Set {
        &self.pairs
    }

    /// Returns the space of the inputs.
    pub fn input(&self) -> &Space {
        &self.input
    }

    /// Returns the space of the outputs.
    pub fn output(&self) -> &Space {
        &self.output
    }

    /// Returns the declared parameters.
    pub fn parameters(&self) -> &[Name] {
        self.pairs.parameters()
    }

    /// Returns the input dimensions as expressions, for writing constraints on the map.
    pub fn input_affs(&self) -> Vec<Aff> {
        (0..self.input.dims()).map(Aff::dim).collect()
    }

    /// Returns the output dimensions as expressions, for writing constraints on the map.
    pub fn output_affs(&self) -> Vec<Aff> {
        (self.input.dims()..self.pairs.dims()).map(Aff::dim).collect()
    }

    /// Tells whether the map has no pair for any value of the parameters.
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    /// Tells whether `input -> output` is a pair of the map, as [`Set::contains`] does for a point.
    pub fn contains(&self, input: &[Int], output: &[Int], parameters: &Bindings) -> Result<bool> {
        check_length(&self.input, input.len())?;
        check_length(&self.output, output.len())?;
        self.pairs.contains(&[input, output].concat(), parameters)
    }

    /// Tells whether every pair of this map is one of `other`, for all values of the parameters.
    pub fn is_subset(&self, other: &Map) -> Result<bool> {
        self.pairs.is_subset(&other.pairs)
    }

    /// Tells whether both maps have the same pairs, for all values of the parameters.
    pub fn is_equal(&self, other: &Map) -> Result<bool> {
        self.pairs.is_equal(&other.pairs)
    }

    /// Tells whether no input has two outputs.
    pub fn is_single_valued(&self) -> Result<bool> {
        let two_images = self.range_product(self)?;
        let outputs = two_images.output_affs();
        let (first, second) = outputs.split_at(self.output.dims());
        Ok(two_images.pairs.constrain_any(&Constraint::lex_less(first, second))?.is_empty())
    }

    /// Tells whether no output has two inputs.
    pub fn is_injective(&self) -> Result<bool> {
        self.reverse().is_single_valued()
    }

    /// Returns `{ x : x -> y in self for some y }`.
    pub fn domain(&self) -> Result<Set> {
        self.pairs.project_to(self.input.clone(), &Vec::from_iter(0..self.input.dims()))
    }

    /// Returns `{ y : x -> y in self for some x }`.
    pub fn range(&self) -> Result<Set> {
        self.pairs.project_to(self.output.clone(), &Vec::from_iter(self.input.dims()..self.pairs.dims()))
    }

    /// Returns `{ y -> x : x -> y in self }`.
    pub fn reverse(&self) -> Map {
        let outputs = self.output.dims();
        let positions = Vec::from_iter((outputs..self.pairs.dims()).chain(0..outputs));
        let pairs = self.pairs.embed(Space::pair(self.output.clone(), self.input.clone()), &positions);
        Map { input: self.output.clone(), output: self.input.clone(), pairs }
    }

    /// Composes two maps: returns `{ x -> z : x -> y in self and y -> z in next for some y }`.
    pub fn apply_range(&self, next: &Map) -> Result<Map> {
        check_space(&self.output, &next.input)?;
        // Both maps become sets of triples `[x, z, y]`, so that `y` can be projected out at the end.
        let (inputs, ends) = (self.input.dims(), self.input.dims() + next.output.dims());
        let triples = Space::anonymous(ends + self.output.dims());
        let first = self.pairs.embed(triples.clone(), &Vec::from_iter((0..inputs).chain(ends..triples.dims())));
        let second = next.pairs.embed(triples.clone(), &Vec::from_iter((ends..triples.dims()).chain(inputs..ends)));
        let space = Space::pair(self.input.clone(), next.output.clone());
        let pairs = first.intersect(&second)?.project_to(space, &Vec::from_iter(0..ends))?;
        Ok(Map { input: self.input.clone(), output: next.output.clone(), pairs })
    }

    /// Returns `{ z -> y : x -> y in self and x -> z in other for some x }`.
    pub fn apply_domain(&self, other: &Map) -> Result<Map> {
        check_space(&self.input, &other.input)?;
        other.reverse().apply_range(self)
    }

    /// Returns `{ x -> [y -> z] : x -> y in self and x -> z in other }`.
    pub fn range_product(&self, other: &Map) -> Result<Map> {
        check_space(&self.input, &other.input)?;
        let output = Space::pair(self.output.clone(), other.output.clone());
        let triples = Space::pair(self.input.clone(), output.clone());
        let positions = Vec::from_iter((0..self.input.dims()).chain(self.pairs.dims()..triples.dims()));
        let pairs = self.pairs.embed_at(triples.clone(), 0).intersect(&other.pairs.embed(triples, &positions))?;
        Ok(Map { input: self.input.clone(), output, pairs })
    }

    /// Returns `{ y - x : x -> y in self }`. The input and the output must lie in the same space.
    pub fn deltas(&self) -> Result<Set> {
        check_space(&self.input, &self.output)?;
        let differences = self.output_affs().iter().zip(self.input_affs()).map(|(y, x)| y - x).collect::<Vec<_>>();
        Map::from_affs(&self.pairs, self.input.clone(), &differences)?.range()
    }

    /// Returns the pairs that are in either map.
    pub fn union(&self, other: &Map) -> Result<Map> {
        self.map_pairs(|pairs| pairs.union(&other.pairs))
    }

    /// Returns the pairs that are in both maps.
    pub fn intersect(&self, other: &Map) -> Result<Map> {
        self.map_pairs(|pairs| pairs.intersect(&other.pairs))
    }

    /// Returns the pairs of this map that are not in `other`.
    pub fn subtract(&self, other: &Map) -> Result<Map> {
        self.map_pairs(|pairs| pairs.subtract(&other.pairs))
    }

    /// Returns the pairs of the same spaces that are not in this map.
    pub fn complement(&self) -> Result<Map> {
        self.map_pairs(Set::complement)
    }

    /// Returns `{ x -> y in self : x in domain }`.
    pub fn intersect_domain(&self, domain: &Set) -> Result<Map> {
        self.map_pairs(|pairs| pairs.intersect(&self.pairs_from(domain)?))
    }

    /// Returns `{ x -> y in self : y in range }`.
    pub fn intersect_range(&self, range: &Set) -> Result<Map> {
        self.map_pairs(|pairs| pairs.intersect(&self.pairs_to(range)?))
    }

    /// Returns `{ x -> y in self : x not in domain }`.
    pub fn subtract_domain(&self, domain: &Set) -> Result<Map> {
        self.map_pairs(|pairs| pairs.subtract(&self.pairs_from(domain)?))
    }

    /// Returns `{ x -> y in self : y not in range }`.
    pub fn subtract_range(&self, range: &Set) -> Result<Map> {
        self.map_pairs(|pairs| pairs.subtract(&self.pairs_to(range)?))
    }

    /// Keeps the pairs at the parameter values of `context`, as [`Set::intersect_params`] does.
    pub fn intersect_params(&self, context: &Set) -> Result<Map> {
        self.map_pairs(|pairs| pairs.intersect_params(context))
    }

    /// Keeps the pairs that satisfy all `constraints`, as [`Set::constrain`] does.
    pub fn constrain(&self, constraints: &[Constraint]) -> Result<Map> {
        self.map_pairs(|pairs| pairs.constrain(constraints))
    }

    /// Replaces parameters by their values, as [`Set::bind`] does.
    pub fn bind(&self, values: &Bindings) -> Result<Map> {
        self.map_pairs(|pairs| pairs.bind(values))
    }

    /// Returns the same map with a shorter description, as [`Set::coalesce`] does.
    pub fn coalesce(&self) -> Result<Map> {
        self.map_pairs(Set::coalesce)
    }

    /// Drops the constraints that `context` implies, as [`Set::gist`] does.
    pub fn gist(&self, context: &Map) -> Result<Map> {
        self.map_pairs(|pairs| pairs.gist(&context.pairs))
    }

    /// Drops the constraints that hold for all inputs in `context`.
    pub fn gist_domain(&self, context: &Set) -> Result<Map> {
        self.map_pairs(|pairs| pairs.gist(&self.pairs_from(context)?))
    }

    /// Declares `names` as the first parameters, as [`Set::with_parameters`] does.
    pub fn with_parameters(&self, names: &[Name]) -> Map {
        Map { input: self.input.clone(), output: self.output.clone(), pairs: self.pairs.with_parameters(names) }
    }

    /// Applies an operation on sets to the set of pairs. The operation must keep the space.
    pub fn map_pairs(&self, operation: impl FnOnce(&Set) -> Result<Set>) -> Result<Map> {
        let pairs = operation(&self.pairs)?;
        if pairs.space() != self.pairs.space() {
            return Err(Error::mismatch(self.pairs.space(), pairs.space()));
        }
        Ok(Map { input: self.input.clone(), output: self.output.clone(), pairs })
    }

    /// Returns all pairs of the map's spaces whose input is in `domain`.
    fn pairs_from(&self, domain: &Set) -> Result<Set> {
        check_space(&self.input, domain.space())?;
        Ok(domain.embed_at(self.pairs.space().clone(), 0))
    }

    /// Returns all pairs of the map's spaces whose output is in `range`.
    fn pairs_to(&self, range: &Set) -> Result<Set> {
        check_space(&self.output, range.space())?;
        Ok(range.embed_at(self.pairs.space().clone(), self.input.dims()))
    }
}

impl Set {
    /// Returns the image under `map`: `{ y : x in self and x -> y in map for some x }`.
    pub fn apply(&self, map: &Map) -> Result<Set> {
        map.intersect_domain(self)?.range()
    }

    /// Returns the Cartesian product, `{ [x -> y] : x in self and y in other }`.
    pub fn product(&self, other: &Set) -> Result<Set> {
        Ok(Map::from_domain_and_range(self, other)?.pairs)
    }
}
