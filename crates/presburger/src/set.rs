//! Sets of integer points in one space, and their algebra.

use std::borrow::Cow;
use std::sync::Arc;

use crate::error::{check_length, check_space};
use crate::name::add_names;
use crate::solver::{self, BasicSet, Polyhedron};
use crate::{Aff, Atom, Bindings, Constraint, Error, Int, Name, Result, Space};

/// A set of integer points in one [`Space`], described by quasi-affine constraints that may involve parameters.
///
/// It is stored as a union of basic sets, each a conjunction of constraints. An operation on two sets fails with
/// [`Error::SpaceMismatch`] unless they lie in the same space. Its result takes the names of its dimensions from
/// `self`.
///
/// ```
/// use presburger::{Aff, Constraint, Set, Space};
///
/// let (i, n) = (Aff::dim(0), Aff::param("n"));
/// let bounds = [Constraint::non_negative(i.clone()), Constraint::less(&i, &n)];
/// let built = Set::from_constraints(Space::new("S", ["i"]), &bounds)?;
/// assert_eq!(built.to_string(), "[n] -> { S[i] : 0 <= i < n }");
///
/// let outside: Set = "[n] -> { S[i] : i < 0 or i >= n }".parse()?;
/// assert!(built.complement()?.is_equal(&outside)?);
/// assert!(built.intersect(&"{ T[i] }".parse()?).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Set {
    space: Space,
    parameters: Arc<[Name]>,
    /// None of them is empty, and they may overlap. Their visible variables are the parameters, then the dimensions.
    pub(crate) basic_sets: Arc<[BasicSet]>,
}

impl Set {
    /// The set of all points of `space`.
    pub fn universe(space: Space) -> Set {
        Set { basic_sets: Arc::new([BasicSet::universe(space.dims())]), parameters: Arc::new([]), space }
    }

    /// The set without points in `space`.
    pub fn empty(space: Space) -> Set {
        Set { space, parameters: Arc::new([]), basic_sets: Arc::new([]) }
    }

    /// The points of `space` that satisfy all `constraints`, as [`Set::constrain`] finds them.
    pub fn from_constraints(space: Space, constraints: &[Constraint]) -> Result<Set> {
        Set::universe(space).constrain(constraints)
    }

    /// Returns the space in which the points lie.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// Returns the number of dimensions.
    pub fn dims(&self) -> usize {
        self.space.dims()
    }

    /// Returns the declared parameters. The constraints need not involve all of them.
    pub fn parameters(&self) -> &[Name] {
        &self.parameters
    }

    /// Tells whether the set has no point for any value of the parameters. The answer is exact and costs nothing.
    pub fn is_empty(&self) -> bool {
        self.basic_sets.is_empty()
    }

    /// Tells whether the set is written without constraints. It looks only at the representation, so `false` does not
    /// prove that a point is missing.
    pub fn plain_is_universe(&self) -> bool {
        self.basic_sets.iter().any(BasicSet::is_unconstrained)
    }

    /// Returns the constraints of each basic set. A point is in the set if it satisfies all constraints of one of them.
    ///
    /// Each equality is solved for its last dimension, which then occurs in no other constraint except inside floors.
    /// Some constraints may be redundant unless [`Set::coalesce`] was called first.
    pub fn disjuncts(&self) -> Vec<Vec<Constraint>> {
        self.basic_sets.iter().map(|basic_set| basic_set.constraints(&self.parameters)).collect()
    }

    /// Returns the number of basic sets in the representation.
    pub fn basic_set_count(&self) -> usize {
        self.basic_sets.len()
    }

    /// Returns each basic set as a set of its own. None is empty, and they may overlap.
    pub fn basic_sets(&self) -> Vec<Set> {
        self.basic_sets.iter().map(|basic_set| self.with_basic_sets(vec![basic_set.clone()])).collect()
    }

    /// Returns disjoint polyhedra whose integer points match the set's one to one. Their variables are the dimensions,
    /// then the local variables. It fails if a constraint involves a parameter.
    pub(crate) fn polyhedra(&self) -> Result<Vec<Polyhedron>> {
        let set = self.drop_unused_parameters();
        match set.parameters.first() {
            Some(name) => Err(Error::MissingParameter(name.clone())),
            None => Ok(set.make_disjoint()?.basic_sets.iter().map(BasicSet::lifted).collect()),
        }
    }

    /// Tells whether the set contains `point` at the given parameter values.
    ///
    /// # Errors
    ///
    /// [`Error::MissingParameter`] if a constraint involves a parameter that has no value, and
    /// [`Error::SpaceMismatch`] if `point` has the wrong number of coordinates.
    pub fn contains(&self, point: &[Int], parameters: &Bindings) -> Result<bool> {
        check_length(&self.space, point.len())?;
        let mut values = Vec::with_capacity(self.parameters.len() + point.len());
        for (position, name) in self.parameters.iter().enumerate() {
            values.push(match parameters.get(name) {
                Some(value) => value.clone(),
                None if self.involves_variable(position) => return Err(Error::MissingParameter(name.clone())),
                None => Int::ZERO,
            });
        }
        values.extend_from_slice(point);
        Ok(self.basic_sets.iter().any(|basic_set| basic_set.contains(&values)))
    }

    /// Returns the same points in another space.
    ///
    /// # Panics
    ///
    /// If `space` has another number of dimensions.
    pub fn with_space(&self, space: Space) -> Set {
        assert_eq!(space.dims(), self.dims(), "the new space has another number of dimensions");
        Set { space, ..self.clone() }
    }

    /// Returns the same set with `names` declared as its first parameters, in that order. This decides the order in
    /// which they are printed and [sampled](Set::sample).
    pub fn with_parameters(&self, names: &[Name]) -> Set {
        if self.parameters.starts_with(names) {
            return self.clone();
        }
        let parameters = merged(names, &self.parameters);
        Set { space: self.space.clone(), basic_sets: self.basic_sets_over(&parameters).into(), parameters }
    }

    /// Returns the same set without the parameters that no constraint involves.
    pub fn drop_unused_parameters(&self) -> Set {
        let zero = Int::ZERO;
        let unused = (0..self.parameters.len()).map(|position| (!self.involves_variable(position)).then_some(&zero));
        let values: Vec<Option<&Int>> = unused.collect();
        if values.iter().all(Option::is_none) {
            return self.clone();
        }
        let used = self.parameters.iter().zip(&values).filter(|(_, value)| value.is_none());
        Set {
            space: self.space.clone(),
            parameters: used.map(|(name, _)| name.clone()).collect(),
            basic_sets: self.basic_sets.iter().map(|basic_set| basic_set.with_values(&values)).collect(),
        }
    }

    /// Returns `{ x in space : (x[positions[0]], x[positions[1]], …) in self }`. This permutes the dimensions and adds
    /// unconstrained ones.
    ///
    /// ```
    /// # use presburger::{Set, Space};
    /// let set: Set = "{ [a, b] : a < b }".parse()?;
    /// let embedded = set.embed(Space::new("S", ["i", "j", "k"]), &[2, 0]);
    /// assert!(embedded.is_equal(&"{ S[i, j, k] : k < i }".parse()?)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    ///
    /// Unless `positions` names a different dimension of `space` for each dimension of this set.
    pub fn embed(&self, space: Space, positions: &[usize]) -> Set {
        assert_eq!(positions.len(), self.dims(), "each dimension needs a position");
        assert_distinct_dims(&space, positions);
        let first = self.parameters.len();
        let places: Vec<usize> = (0..first).chain(positions.iter().map(|position| first + position)).collect();
        let basic_sets =
            self.basic_sets.iter().map(|basic_set| basic_set.moved(first + space.dims(), &places)).collect();
        Set { space, parameters: self.parameters.clone(), basic_sets }
    }

    /// Like [`Set::embed`], with the consecutive positions from `offset` on.
    pub fn embed_at(&self, space: Space, offset: usize) -> Set {
        self.embed(space, &Vec::from_iter(offset..offset + self.dims()))
    }

    /// Keeps the points that satisfy all `constraints`. Parameters that are new to the set are declared.
    ///
    /// # Panics
    ///
    /// If a constraint names a dimension that the set lacks.
    pub fn constrain(&self, constraints: &[Constraint]) -> Result<Set> {
        let is_undeclared = |atom: &Atom| matches!(atom, Atom::Param(name) if !self.parameters.contains(name));
        let mut parameters = self.parameters.clone();
        for constraint in constraints.iter().filter(|constraint| constraint.aff.any_atom(&mut &is_undeclared)) {
            parameters = merged(&parameters, &constraint.aff.parameters());
        }
        let mut basic_sets = Vec::new();
        for mut basic_set in self.basic_sets_over(&parameters).into_owned() {
            constraints.iter().for_each(|constraint| basic_set.add_constraint(constraint, &parameters));
            basic_sets.extend(basic_set.normalised_if_nonempty()?);
        }
        Ok(Set { space: self.space.clone(), parameters, basic_sets: basic_sets.into() })
    }

    /// Keeps the points that satisfy all constraints of at least one of the `cases`, as [`Set::constrain`] finds them.
    pub fn constrain_any(&self, cases: &[Vec<Constraint>]) -> Result<Set> {
        cases.iter().try_fold(self.with_basic_sets(Vec::new()), |union, case| union.union(&self.constrain(case)?))
    }

    /// Keeps the points at which dimension `dim` is `value`.
    ///
    /// # Panics
    ///
    /// If the set has no such dimension.
    pub fn fix(&self, dim: usize, value: &Int) -> Result<Set> {
        self.constrain(&[Constraint::equal(&Aff::dim(dim), &Aff::constant(value))])
    }

    /// Returns the points that are in either set.
    pub fn union(&self, other: &Set) -> Result<Set> {
        check_space(&self.space, &other.space)?;
        Ok(self.union_in_same_space(other))
    }

    pub(crate) fn union_in_same_space(&self, other: &Set) -> Set {
        self.union_with_all(&[other])
    }

    /// Unites many sets at once, which copies each basic set only once. They must lie in this set's space.
    pub(crate) fn union_with_all(&self, others: &[&Set]) -> Set {
        let parameters =
            others.iter().fold(self.parameters.clone(), |known, other| extended(&known, &other.parameters));
        let mut basic_sets = self.basic_sets_over(&parameters).into_owned();
        for other in others {
            other.basic_sets_over(&parameters).into_owned().into_iter().for_each(|it| it.add_to(&mut basic_sets));
        }
        Set { space: self.space.clone(), parameters, basic_sets: basic_sets.into() }
    }

    /// Returns the points that are in both sets.
    pub fn intersect(&self, other: &Set) -> Result<Set> {
        self.combine(other, solver::intersect)
    }

    /// Keeps the points at those parameter values for which `context`, a set without dimensions, is not empty.
    pub fn intersect_params(&self, context: &Set) -> Result<Set> {
        self.intersect(&self.universe_within(context)?)
    }

    /// Returns the points of this set that are not in `other`.
    pub fn subtract(&self, other: &Set) -> Result<Set> {
        self.combine(other, solver::subtract)
    }

    /// Returns the points of the space that are not in this set.
    pub fn complement(&self) -> Result<Set> {
        Set::universe(self.space.clone()).subtract(self)
    }

    /// Tells whether every point of this set is in `other`, for all values of the parameters.
    pub fn is_subset(&self, other: &Set) -> Result<bool> {
        check_space(&self.space, &other.space)?;
        let parameters = self.shared_parameters(other);
        solver::is_subset(&self.basic_sets_over(&parameters), &other.basic_sets_over(&parameters))
    }

    /// Tells whether both sets have the same points, for all values of the parameters.
    pub fn is_equal(&self, other: &Set) -> Result<bool> {
        Ok(self.is_subset(other)? && other.is_subset(self)?)
    }

    /// Tells whether the sets have no point in common, for any value of the parameters.
    pub fn is_disjoint(&self, other: &Set) -> Result<bool> {
        Ok(self.intersect(other)?.is_empty())
    }

    /// Turns the parameters into the first dimensions: `[n] -> { S[i] : i < n }` becomes `{ [n, i] : i < n }`.
    pub fn parameters_as_dims(&self) -> Set {
        let space = Space::new("", self.parameters.iter().cloned().chain(self.space.dim_names()));
        Set { space, parameters: Arc::new([]), basic_sets: self.basic_sets.clone() }
    }

    /// Replaces each parameter that has a value by that value. The other parameters stay.
    pub fn bind(&self, values: &Bindings) -> Result<Set> {
        let fixed: Vec<Option<&Int>> = self.parameters.iter().map(|name| values.get(name)).collect();
        if fixed.iter().all(Option::is_none) {
            return Ok(self.clone());
        }
        let mut basic_sets = Vec::new();
        for basic_set in self.basic_sets.iter() {
            basic_sets.extend(basic_set.with_values(&fixed).normalised_if_nonempty()?);
        }
        let parameters = self.parameters.iter().filter(|name| values.get(*name).is_none()).cloned().collect();
        Ok(Set { space: self.space.clone(), parameters, basic_sets: basic_sets.into() })
    }

    /// Returns `{ x in space : (values[0](x), values[1](x), …) in self }`. There must be one value for each dimension
    /// of this set.
    ///
    /// # Panics
    ///
    /// If a value names a dimension that `space` lacks.
    pub fn preimage(&self, space: Space, values: &[Aff]) -> Result<Set> {
        check_length(&self.space, values.len())?;
        let substitute = |constraint: &Constraint| constraint.map(|aff| aff.map_dims(|dim| values[dim].clone()));
        let cases: Vec<_> =
            self.disjuncts().iter().map(|basic_set| basic_set.iter().map(substitute).collect()).collect();
        Set::universe(space).with_parameters(&self.parameters).constrain_any(&cases)
    }

    pub(crate) fn assert_distinct_dims(&self, dims: &[usize]) {
        assert_distinct_dims(&self.space, dims);
    }

    /// Tells whether a constraint or a floor involves the visible variable at `position`.
    fn involves_variable(&self, position: usize) -> bool {
        self.basic_sets.iter().any(|basic_set| basic_set.involves(position))
    }

    /// Returns all points of this set's space at the parameter values of `context`.
    pub(crate) fn universe_within(&self, context: &Set) -> Result<Set> {
        if context.dims() > 0 {
            return Err(Error::mismatch(&Space::params(), &context.space));
        }
        Ok(context.embed(self.space.clone(), &[]))
    }

    pub(crate) fn with_basic_sets(&self, basic_sets: Vec<BasicSet>) -> Set {
        self.with_space_and_basic_sets(self.space.clone(), basic_sets)
    }

    /// Returns a set with the same parameters. None of the `basic_sets` may be empty.
    pub(crate) fn with_space_and_basic_sets(&self, space: Space, basic_sets: Vec<BasicSet>) -> Set {
        Set { space, parameters: self.parameters.clone(), basic_sets: basic_sets.into() }
    }

    /// Applies a binary operation of the solver, after checking the spaces and aligning the parameters.
    pub(crate) fn combine(
        &self,
        other: &Set,
        operation: fn(&[BasicSet], &[BasicSet]) -> Result<Vec<BasicSet>>,
    ) -> Result<Set> {
        check_space(&self.space, &other.space)?;
        let parameters = self.shared_parameters(other);
        let basic_sets = operation(&self.basic_sets_over(&parameters), &other.basic_sets_over(&parameters))?;
        Ok(Set { space: self.space.clone(), parameters, basic_sets: basic_sets.into() })
    }

    fn shared_parameters(&self, other: &Set) -> Arc<[Name]> {
        extended(&self.parameters, &other.parameters)
    }

    /// Returns the basic sets renumbered so that their first variables are `parameters`, which include the set's own.
    fn basic_sets_over(&self, parameters: &Arc<[Name]>) -> Cow<'_, [BasicSet]> {
        if Arc::ptr_eq(&self.parameters, parameters) || self.parameters == *parameters {
            return Cow::Borrowed(&self.basic_sets);
        }
        let visible = parameters.len() + self.dims();
        let declared = self.parameters.iter().filter_map(|name| parameters.iter().position(|other| other == name));
        let places: Vec<usize> = declared.chain(parameters.len()..visible).collect();
        self.basic_sets.iter().map(|basic_set| basic_set.moved(visible, &places)).collect()
    }
}

fn merged(first: &[Name], second: &[Name]) -> Arc<[Name]> {
    let mut names = Vec::with_capacity(first.len() + second.len());
    add_names(&mut names, first);
    add_names(&mut names, second);
    names.into()
}

/// Returns `known` with those of `more` that it lacks. It is the same list if it lacks none.
fn extended(known: &Arc<[Name]>, more: &Arc<[Name]>) -> Arc<[Name]> {
    let lacks_none =
        Arc::ptr_eq(known, more) || known.starts_with(more) || more.iter().all(|name| known.contains(name));
    if lacks_none { known.clone() } else { merged(known, more) }
}

fn assert_distinct_dims(space: &Space, dims: &[usize]) {
    for (position, dim) in dims.iter().enumerate() {
        assert!(*dim < space.dims(), "the space {space} has no dimension {dim}");
        assert!(!dims[..position].contains(dim), "dimension {dim} is named twice");
    }
}
