//! Sets of integer points in one tuple, and their algebra.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use super::solver::{self, Piece};
use super::{Aff, Atom, Bindings, Constraint, Int, Map, Name, Polyhedron, Result, Tuple, add_names};

/// Cheap to clone. Operations on two sets need the same number of dimensions in both, and keep the first one's tuple.
#[derive(Clone)]
pub(crate) struct Set {
    tuple: Tuple,
    parameters: Rc<[Name]>,
    /// None is empty; they may overlap. Their variables are the parameters, then the dimensions.
    pub(super) pieces: Rc<[Piece]>,
}

impl Set {
    pub fn universe(tuple: Tuple) -> Set {
        Set { pieces: Rc::new([Piece::universe(tuple.dims())]), parameters: Rc::new([]), tuple }
    }

    pub fn empty(tuple: Tuple) -> Set {
        Set { tuple, parameters: Rc::new([]), pieces: Rc::new([]) }
    }

    pub fn from_constraints(tuple: Tuple, constraints: &[Constraint]) -> Result<Set> {
        Set::universe(tuple).constrain(constraints)
    }

    pub fn tuple(&self) -> &Tuple {
        &self.tuple
    }

    pub fn dims(&self) -> usize {
        self.tuple.dims()
    }

    /// The declared parameters, which the constraints need not mention.
    pub fn parameters(&self) -> &[Name] {
        &self.parameters
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Looks only at the representation, so `false` proves nothing.
    pub fn is_plain_universe(&self) -> bool {
        self.pieces.iter().any(Piece::is_unconstrained)
    }

    /// The set as a disjunction of conjunctions. Equalities are solved for their last dimension, which then occurs
    /// in no other constraint outside floors. Call `simplify` first where redundant constraints matter.
    pub fn pieces(&self) -> Vec<Vec<Constraint>> {
        self.pieces.iter().map(|piece| piece.constraints(&self.parameters)).collect()
    }

    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    /// Each piece as a set of its own.
    pub fn split(&self) -> Vec<Set> {
        self.pieces.iter().map(|piece| self.with_pieces(vec![piece.clone()])).collect()
    }

    /// Disjoint polyhedra whose integer points match the set's one to one. Their variables are the parameters (none
    /// after `bind`), the dimensions, and one for each floor.
    pub fn polyhedra(&self) -> Result<Vec<Polyhedron>> {
        Ok(self.disjoint()?.pieces.iter().map(Piece::lifted).collect())
    }

    /// `false` also if a parameter that matters has no value.
    pub fn contains(&self, point: &[Int], parameters: &Bindings) -> bool {
        let values = self.parameters.iter().map(|name| parameters.get(name));
        let values: Vec<Option<&Int>> = values.chain(point.iter().map(Some)).collect();
        self.pieces.iter().any(|piece| piece.contains(&values))
    }

    /// The same points under another tuple of as many dimensions.
    pub fn with_tuple(&self, tuple: Tuple) -> Set {
        debug_assert_eq!(tuple.dims(), self.dims());
        Set { tuple, ..self.clone() }
    }

    /// Declares `names` as the first parameters, in that order.
    pub fn with_parameters(&self, names: &[Name]) -> Set {
        if self.parameters.starts_with(names) {
            return self.clone();
        }
        let parameters = merged(names, &self.parameters);
        Set { tuple: self.tuple.clone(), pieces: self.pieces_over(&parameters).into(), parameters }
    }

    /// The points of `tuple` whose dimensions `positions[0], positions[1], …` (all different) form a point of this set.
    /// It adds and permutes dimensions.
    pub fn embed(&self, tuple: Tuple, positions: &[usize]) -> Set {
        let first = self.parameters.len();
        let places: Vec<usize> = (0..first).chain(positions.iter().map(|position| first + position)).collect();
        let pieces = self.pieces.iter().map(|piece| piece.moved(first + tuple.dims(), &places)).collect();
        Set { tuple, parameters: self.parameters.clone(), pieces }
    }

    /// The points of `tuple` whose dimensions from `offset` on start with a point of this set.
    pub fn embed_at(&self, tuple: Tuple, offset: usize) -> Set {
        self.embed(tuple, &Vec::from_iter(offset..offset + self.dims()))
    }

    pub fn constrain(&self, constraints: &[Constraint]) -> Result<Set> {
        let is_undeclared = |atom: &Atom| matches!(atom, Atom::Param(name) if !self.parameters.contains(name));
        let mut parameters = self.parameters.clone();
        for constraint in constraints.iter().filter(|constraint| constraint.aff.any_atom(&mut &is_undeclared)) {
            parameters = merged(&parameters, &constraint.aff.parameters());
        }
        let mut pieces = Vec::new();
        for mut piece in self.pieces_over(&parameters).into_owned() {
            constraints.iter().for_each(|constraint| piece.add_constraint(constraint, &parameters));
            pieces.extend(piece.inhabited()?);
        }
        Ok(Set { tuple: self.tuple.clone(), parameters, pieces: pieces.into() })
    }

    /// The points that meet all constraints of at least one case.
    pub fn constrain_any(&self, cases: &[Vec<Constraint>]) -> Result<Set> {
        cases.iter().try_fold(self.with_pieces(Vec::new()), |all, case| Ok(all.union(&self.constrain(case)?)))
    }

    pub fn fix(&self, dim: usize, value: &Int) -> Result<Set> {
        self.constrain(&[Constraint::equal(&Aff::dim(dim), &Aff::constant(value))])
    }

    pub fn union(&self, other: &Set) -> Set {
        let parameters = self.shared_parameters(other);
        let mut pieces = self.pieces_over(&parameters).into_owned();
        for piece in other.pieces_over(&parameters).iter() {
            piece.clone().add_to(&mut pieces);
        }
        Set { tuple: self.tuple.clone(), parameters, pieces: pieces.into() }
    }

    pub fn intersect(&self, other: &Set) -> Result<Set> {
        self.combine(other, solver::intersect)
    }

    /// Keeps the points at the parameter values of `context`, a set without dimensions.
    pub fn intersect_params(&self, context: &Set) -> Result<Set> {
        self.intersect(&context.embed(self.tuple.clone(), &[]))
    }

    pub fn subtract(&self, other: &Set) -> Result<Set> {
        self.combine(other, solver::subtract)
    }

    #[cfg(test)]
    pub fn complement(&self) -> Result<Set> {
        Set::universe(self.tuple.clone()).subtract(self)
    }

    pub fn is_subset(&self, other: &Set) -> Result<bool> {
        let parameters = self.shared_parameters(other);
        solver::is_subset(&self.pieces_over(&parameters), &other.pieces_over(&parameters))
    }

    pub fn is_equal(&self, other: &Set) -> Result<bool> {
        Ok(self.is_subset(other)? && other.is_subset(self)?)
    }

    /// The same set in pieces that do not overlap.
    pub fn disjoint(&self) -> Result<Set> {
        Ok(self.with_pieces(solver::disjoint(&self.pieces)?))
    }

    /// The same set without redundant constraints, with hidden equalities found and pieces merged where they can be.
    pub fn simplify(&self) -> Result<Set> {
        Ok(self.with_pieces(solver::simplify(&self.pieces)?))
    }

    /// A set that agrees with this one inside `context`, without the constraints that `context` implies.
    pub fn gist(&self, context: &Set) -> Result<Set> {
        self.combine(context, solver::gist)
    }

    /// `gist` against a set without dimensions.
    pub fn gist_params(&self, context: &Set) -> Result<Set> {
        self.gist(&context.embed(self.tuple.clone(), &[]))
    }

    /// One piece that contains the set: those constraints of its pieces that hold for all of it.
    pub fn hull(&self) -> Result<Set> {
        Ok(self.with_pieces(Vec::from_iter(solver::hull(&self.pieces)?)))
    }

    /// A set that contains this one and in which `dim` stands inside no floor: its strides are filled in.
    pub fn relaxed(&self, dim: usize) -> Result<Set> {
        let pieces = self.pieces.iter().map(|piece| solver::relax(piece, self.parameters.len() + dim));
        Ok(self.with_pieces(pieces.collect::<Result<_>>()?))
    }

    /// The exact shadow on the dimensions `kept` (all different), in that order, under a flat unnamed tuple.
    pub fn project_onto(&self, kept: &[usize]) -> Result<Set> {
        let names = self.tuple.dim_names();
        self.project_to(Tuple::new("", kept.iter().map(|&dim| names[dim].clone())), kept)
    }

    /// The exact shadow on the dimensions outside `dims`, under a flat unnamed tuple.
    pub fn project_out(&self, dims: Range<usize>) -> Result<Set> {
        self.project_onto(&Vec::from_iter((0..dims.start).chain(dims.end..self.dims())))
    }

    /// The exact shadow on the dimensions `kept` (all different), under `tuple`.
    pub fn project_to(&self, tuple: Tuple, kept: &[usize]) -> Result<Set> {
        let first = self.parameters.len();
        let kept: Vec<usize> = (0..first).chain(kept.iter().map(|dim| first + dim)).collect();
        let mut pieces = Vec::new();
        for piece in self.pieces.iter() {
            solver::project(piece, &kept)?.into_iter().for_each(|shadow| shadow.add_to(&mut pieces));
        }
        Ok(Set { tuple, parameters: self.parameters.clone(), pieces: pieces.into() })
    }

    /// The parameter values for which the set has points.
    pub fn params(&self) -> Result<Set> {
        self.project_to(Tuple::absent(), &[])
    }

    /// The parameters turned into leading dimensions of a flat tuple.
    pub fn parameters_as_dims(&self) -> Set {
        let tuple = Tuple::new("", self.parameters.iter().cloned().chain(self.tuple.dim_names()));
        Set { tuple, parameters: Rc::new([]), pieces: self.pieces.clone() }
    }

    /// The set at the given parameter values. Parameters without a value stay.
    pub fn bind(&self, values: &Bindings) -> Result<Set> {
        let fixed: Vec<Option<&Int>> = self.parameters.iter().map(|name| values.get(name)).collect();
        if fixed.iter().all(Option::is_none) {
            return Ok(self.clone());
        }
        let mut pieces = Vec::new();
        for piece in self.pieces.iter() {
            pieces.extend(piece.with_values(&fixed).inhabited()?);
        }
        let parameters = self.parameters.iter().filter(|name| values.get(*name).is_none()).cloned().collect();
        Ok(Set { tuple: self.tuple.clone(), parameters, pieces: pieces.into() })
    }

    /// `{ x in tuple : (values[0](x), values[1](x), …) in self }`
    pub fn preimage(&self, tuple: Tuple, values: &[Aff]) -> Result<Set> {
        let substitute = |constraint: &Constraint| constraint.map(|aff| aff.map_dims(|dim| values[dim].clone()));
        let cases: Vec<_> = self.pieces().iter().map(|piece| piece.iter().map(substitute).collect()).collect();
        Set::universe(tuple).with_parameters(&self.parameters).constrain_any(&cases)
    }

    /// The image under `map`.
    pub fn apply(&self, map: &Map) -> Result<Set> {
        map.intersect_domain(self)?.range()
    }

    /// The map from each point of this set to each point of `range`.
    pub fn product(&self, range: &Set) -> Result<Map> {
        Map::universe(self.tuple.clone(), range.tuple.clone()).intersect_domain(self)?.intersect_range(range)
    }

    pub(super) fn with_pieces(&self, pieces: Vec<Piece>) -> Set {
        Set { tuple: self.tuple.clone(), parameters: self.parameters.clone(), pieces: pieces.into() }
    }

    fn combine(&self, other: &Set, operation: fn(&[Piece], &[Piece]) -> Result<Vec<Piece>>) -> Result<Set> {
        let parameters = self.shared_parameters(other);
        let pieces = operation(&self.pieces_over(&parameters), &other.pieces_over(&parameters))?;
        Ok(Set { tuple: self.tuple.clone(), parameters, pieces: pieces.into() })
    }

    fn shared_parameters(&self, other: &Set) -> Rc<[Name]> {
        assert_eq!(self.dims(), other.dims(), "sets of different dimension were combined");
        if Rc::ptr_eq(&self.parameters, &other.parameters) || self.parameters.starts_with(&other.parameters) {
            self.parameters.clone()
        } else {
            merged(&self.parameters, &other.parameters)
        }
    }

    /// The pieces with `parameters`, which include the set's own, as their first variables.
    fn pieces_over(&self, parameters: &Rc<[Name]>) -> Cow<'_, [Piece]> {
        if Rc::ptr_eq(&self.parameters, parameters) || self.parameters == *parameters {
            return Cow::Borrowed(&self.pieces);
        }
        let visible = parameters.len() + self.dims();
        let own = self.parameters.iter().filter_map(|name| parameters.iter().position(|other| other == name));
        let places: Vec<usize> = own.chain(parameters.len()..visible).collect();
        self.pieces.iter().map(|piece| piece.moved(visible, &places)).collect()
    }
}

fn merged(first: &[Name], second: &[Name]) -> Rc<[Name]> {
    let mut names = first.to_vec();
    add_names(&mut names, second);
    names.into()
}
