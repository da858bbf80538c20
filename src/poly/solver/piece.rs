//! One conjunction of a set: linear constraints on the visible variables and on floors of them.

use super::{Polyhedron, Row};
use crate::poly::{Aff, Atom, Constraint, Int, Name, Result};

/// `floor(numerator / denominator)`. The numerator involves only variables before the floor's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Floor {
    pub numerator: Row,
    pub denominator: Int,
}

impl Floor {
    /// The two inequalities that make `variable` this floor.
    pub fn definition(&self, variable: usize) -> [Row; 2] {
        self.numerator.clone().floor_bounds(variable, &self.denominator)
    }
}

/// The variables are the visible ones, then one for each floor. `{ [i] : i mod 3 = 1 }` has the floor `q = floor(i/3)`
/// and the row `i - 3q - 1 = 0`. The floors' definitions are not among the rows, so negating a row is negating a
/// condition on the visible variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub(super) floors: Vec<Floor>,
    pub(super) rows: Polyhedron,
}

impl Piece {
    pub fn universe(visible: usize) -> Piece {
        Piece { floors: Vec::new(), rows: Polyhedron::universe(visible) }
    }

    pub(super) fn visible(&self) -> usize {
        self.rows.variables - self.floors.len()
    }

    pub fn is_unconstrained(&self) -> bool {
        self.rows.rows().next().is_none()
    }

    /// Adds the piece to a union, unless it repeats a recent one. Looking further back would take quadratic time.
    pub fn add_to(self, pieces: &mut Vec<Piece>) {
        const RECENT: usize = 64;
        if !pieces.iter().rev().take(RECENT).any(|known| *known == self) {
            pieces.push(self);
        }
    }

    /// The same floors, without constraints.
    pub(super) fn unconstrained(&self) -> Piece {
        Piece { floors: self.floors.clone(), rows: Polyhedron::universe(self.rows.variables) }
    }

    /// The rows together with the floors' definitions.
    pub fn lifted(&self) -> Polyhedron {
        let mut rows = self.rows.clone();
        rows.inequalities.extend(self.definitions());
        rows
    }

    fn definitions(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for (index, floor) in self.floors.iter().enumerate() {
            rows.extend(floor.definition(self.visible() + index));
        }
        rows
    }

    /// Is there no point that also satisfies the inequality `extra`, if given?
    pub(super) fn excludes(&self, extra: Option<Row>) -> Result<bool> {
        let mut rows = self.definitions();
        rows.extend(extra);
        Polyhedron::have_no_common_point(self.rows.variables, &[&self.rows], &rows)
    }

    pub(super) fn is_disjoint(&self, other: &Piece) -> Result<bool> {
        match (self, other) {
            (wide, narrow) | (narrow, wide) if narrow.floors.is_empty() => {
                Polyhedron::have_no_common_point(wide.rows.variables, &[&wide.rows, &narrow.rows], &wide.definitions())
            }
            _ => self.clone().and(other).excludes(None),
        }
    }

    /// The piece in normal form, unless it has no point.
    pub fn inhabited(mut self) -> Result<Option<Piece>> {
        // Floors are reduced first, which makes the test easier; otherwise the test is the cheaper of the two.
        let has_floors = !self.floors.is_empty();
        let is_empty =
            (has_floors && !self.normalise()?) || self.excludes(None)? || (!has_floors && !self.normalise()?);
        Ok((!is_empty).then_some(self))
    }

    /// Returns the variable that stands for the floor. `numerator` may be shorter than the rows.
    pub(super) fn add_floor(&mut self, mut numerator: Row, denominator: Int) -> usize {
        numerator.coefficients.resize(self.rows.variables, Int::ZERO);
        let floor = Floor { numerator, denominator };
        if let Some(index) = self.floors.iter().position(|known| *known == floor) {
            return self.visible() + index;
        }
        self.floors.push(floor);
        self.floors.iter_mut().for_each(|floor| floor.numerator.coefficients.push(Int::ZERO));
        self.rows.add_variable()
    }

    /// Takes over the floors of `other`, and returns its rows in terms of this piece's variables.
    pub(super) fn adopt(&mut self, other: &Piece) -> Polyhedron {
        if self.floors == other.floors {
            return other.rows.clone();
        }
        let mut places = Vec::from_iter(0..other.visible());
        for floor in &other.floors {
            let numerator = floor.numerator.moved(self.rows.variables, &places);
            places.push(self.add_floor(numerator, floor.denominator.clone()));
        }
        other.rows.moved(self.rows.variables, &places)
    }

    /// The intersection, neither normalised nor checked.
    pub(super) fn and(mut self, other: &Piece) -> Piece {
        let rows = self.adopt(other);
        self.rows.append(rows);
        self
    }

    /// The piece over `visible` variables in which visible variable `k` has become `places[k]`.
    pub fn moved(&self, visible: usize, places: &[usize]) -> Piece {
        let variables = visible + self.floors.len();
        let places = Vec::from_iter(places.iter().copied().chain(visible..variables));
        let move_floor = |floor: &Floor| Floor {
            numerator: floor.numerator.moved(variables, &places),
            denominator: floor.denominator.clone(),
        };
        Piece { floors: self.floors.iter().map(move_floor).collect(), rows: self.rows.moved(variables, &places) }
    }

    /// Replaces each of the first variables that has a value by that value, and removes it.
    pub fn with_values(&self, values: &[Option<&Int>]) -> Piece {
        let mut piece = self.clone();
        for (variable, value) in values.iter().enumerate().rev() {
            if let Some(value) = value {
                piece.all_rows_mut().for_each(|row| row.constant += row.coefficients.remove(variable) * *value);
                piece.rows.variables -= 1;
            }
        }
        piece
    }

    pub fn contains(&self, visible: &[Option<&Int>]) -> bool {
        let numerators = self.floors.iter().map(|floor| &floor.numerator);
        let is_needed = |variable| self.rows.rows().chain(numerators.clone()).any(|row| row.involves(variable));
        if visible.len() != self.visible() || (0..visible.len()).any(|k| visible[k].is_none() && is_needed(k)) {
            return false;
        }
        let mut values: Vec<Int> = visible.iter().map(|value| value.cloned().unwrap_or_default()).collect();
        for floor in &self.floors {
            values.push(floor.numerator.evaluate(&values).floor_div(&floor.denominator));
        }
        self.rows.equalities.iter().all(|row| row.evaluate(&values).is_zero())
            && self.rows.inequalities.iter().all(|row| !row.evaluate(&values).is_negative())
    }

    pub fn add_constraint(&mut self, constraint: &Constraint, parameters: &[Name]) {
        let row = self.row_of(&constraint.aff, parameters);
        if constraint.is_equality { &mut self.rows.equalities } else { &mut self.rows.inequalities }.push(row);
    }

    /// `aff` as a row, adding the floors that it needs. The visible variables are `parameters`, then the dimensions.
    pub fn row_of(&mut self, aff: &Aff, parameters: &[Name]) -> Row {
        let mut row = Row::zero(self.rows.variables).plus(aff.constant_term());
        for (atom, coefficient) in aff.terms() {
            let variable = match atom {
                Atom::Dim(dim) => {
                    assert!(
                        parameters.len() + dim < self.visible(),
                        "a constraint names a dimension that the set lacks"
                    );
                    parameters.len() + dim
                }
                Atom::Param(name) => parameters.iter().position(|known| known == name).expect("a declared parameter"),
                Atom::Floor(numerator, denominator) => {
                    let numerator = self.row_of(numerator, parameters);
                    self.add_floor(numerator, denominator.clone())
                }
            };
            row.coefficients.resize(self.rows.variables, Int::ZERO);
            row.coefficients[variable] += coefficient;
        }
        row
    }

    pub fn constraints(&self, parameters: &[Name]) -> Vec<Constraint> {
        let mut piece = self.clone();
        // Running out of budget only leaves the rows less tidy.
        let _ = piece.normalise();
        let variables = piece.variable_affs(parameters);
        let equalities = piece.rows.equalities.iter().map(|row| Constraint::zero(row.to_aff(&variables)));
        equalities
            .chain(piece.rows.inequalities.iter().map(|row| Constraint::non_negative(row.to_aff(&variables))))
            .collect()
    }

    /// What each variable stands for.
    pub(super) fn variable_affs(&self, parameters: &[Name]) -> Vec<Aff> {
        let dims = (0..self.visible() - parameters.len()).map(Aff::dim);
        let mut affs: Vec<Aff> = parameters.iter().cloned().map(Aff::param).chain(dims).collect();
        for floor in &self.floors {
            affs.push(floor.numerator.to_aff(&affs).floor_div(&floor.denominator));
        }
        affs
    }

    pub(super) fn all_rows_mut(&mut self) -> impl Iterator<Item = &mut Row> {
        self.rows.rows_mut().chain(self.floors.iter_mut().map(|floor| &mut floor.numerator))
    }
}
