//! Basic sets: conjunctions of linear constraints on the visible variables and on floors of them.
//!
//! The **visible** variables are the parameters and the dimensions. They are followed by one **local** variable for
//! each floor. For example, `{ [i] : i mod 3 = 1 }` has the local variable `q = floor(i/3)` and the constraint `i - 3q
//! - 1 = 0`.
//!
//! A local variable is a function of the variables before it, so a basic set has no quantifier. Its definition, here `0
//! <= i - 3q <= 2`, is kept apart from the constraints. Negating a constraint therefore negates a condition on the
//! visible variables, which makes complements and differences easy.
//!
//! The **lifted** polyhedron treats the local variables as ordinary ones and has their definitions as constraints. Its
//! integer points match those of the basic set one to one, so it serves for emptiness, optima and counting.

use super::{Local, Polyhedron, Row};
use crate::{Aff, Atom, Constraint, Int, Name, Result};

/// One conjunction of constraints. The variables of `rows` are the visible ones, followed by one for each of `locals`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BasicSet {
    pub(super) locals: Vec<Local>,
    pub(super) rows: Polyhedron,
}

impl BasicSet {
    pub fn universe(visible: usize) -> BasicSet {
        BasicSet { locals: Vec::new(), rows: Polyhedron::universe(visible) }
    }

    /// Returns the number of visible variables.
    pub(super) fn visible(&self) -> usize {
        self.rows.variables - self.locals.len()
    }

    pub fn has_locals(&self) -> bool {
        !self.locals.is_empty()
    }

    pub fn is_unconstrained(&self) -> bool {
        self.rows.rows().next().is_none()
    }

    /// Adds the basic set to a union, unless it repeats a recent one. Looking further back would take quadratic time.
    pub fn add_to(self, basic_sets: &mut Vec<BasicSet>) {
        const RECENT: usize = 64;
        if !basic_sets.iter().rev().take(RECENT).any(|known| *known == self) {
            basic_sets.push(self);
        }
    }

    /// Returns a basic set with the same local variables and no constraints.
    pub(super) fn unconstrained(&self) -> BasicSet {
        BasicSet { locals: self.locals.clone(), rows: Polyhedron::universe(self.rows.variables) }
    }

    /// Returns the constraints together with the definitions of the local variables.
    pub fn lifted(&self) -> Polyhedron {
        let mut rows = self.rows.clone();
        rows.inequalities.extend(self.definitions());
        rows
    }

    fn definitions(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for (index, local) in self.locals.iter().enumerate() {
            rows.extend(local.definition(self.visible() + index));
        }
        rows
    }

    /// Tells whether no point of the basic set satisfies the inequality `extra`. Without one, tells whether it is
    /// empty.
    pub(super) fn excludes(&self, extra: Option<Row>) -> Result<bool> {
        let mut rows = self.definitions();
        rows.extend(extra);
        Polyhedron::have_no_common_point(self.rows.variables, &[&self.rows], &rows)
    }

    pub(super) fn is_disjoint(&self, other: &BasicSet) -> Result<bool> {
        match (self, other) {
            (wide, narrow) | (narrow, wide) if narrow.locals.is_empty() => {
                Polyhedron::have_no_common_point(wide.rows.variables, &[&wide.rows, &narrow.rows], &wide.definitions())
            }
            _ => self.clone().and(other).excludes(None),
        }
    }

    /// Returns the basic set in normal form, or `None` if it has no point.
    pub fn normalised_if_nonempty(mut self) -> Result<Option<BasicSet>> {
        // Normalising simplifies the floors, which makes the test for emptiness easier. Without floors the test is the
        // cheaper of the two, and comes first.
        let has_locals = self.has_locals();
        let is_empty =
            (has_locals && !self.normalise()?) || self.excludes(None)? || (!has_locals && !self.normalise()?);
        Ok((!is_empty).then_some(self))
    }

    /// Returns the variable that stands for `floor(numerator / denominator)`, and adds it if it is new. `numerator` may
    /// be shorter than the rows.
    pub(super) fn add_local(&mut self, mut numerator: Row, denominator: Int) -> usize {
        numerator.coefficients.resize(self.rows.variables, Int::ZERO);
        let local = Local { numerator, denominator };
        if let Some(index) = self.locals.iter().position(|known| *known == local) {
            return self.visible() + index;
        }
        self.locals.push(local);
        self.locals.iter_mut().for_each(|local| local.numerator.coefficients.push(Int::ZERO));
        self.rows.add_variable()
    }

    /// Adds the local variables of `other` to this basic set, and returns the constraints of `other` over this one's
    /// variables.
    pub(super) fn merge_locals(&mut self, other: &BasicSet) -> Polyhedron {
        if self.locals == other.locals {
            return other.rows.clone();
        }
        let mut places = Vec::from_iter(0..other.visible());
        for local in &other.locals {
            let numerator = local.numerator.moved(self.rows.variables, &places);
            places.push(self.add_local(numerator, local.denominator.clone()));
        }
        other.rows.moved(self.rows.variables, &places)
    }

    /// Returns the intersection, which is not normalised and may be empty.
    pub(super) fn and(mut self, other: &BasicSet) -> BasicSet {
        let rows = self.merge_locals(other);
        self.rows.append(rows);
        self
    }

    /// Returns the basic set over `visible` variables in which visible variable `k` has become `places[k]`.
    pub fn moved(&self, visible: usize, places: &[usize]) -> BasicSet {
        let variables = visible + self.locals.len();
        let places = Vec::from_iter(places.iter().copied().chain(visible..variables));
        let move_local = |local: &Local| Local {
            numerator: local.numerator.moved(variables, &places),
            denominator: local.denominator.clone(),
        };
        BasicSet { locals: self.locals.iter().map(move_local).collect(), rows: self.rows.moved(variables, &places) }
    }

    /// Replaces each of the first variables that has a value by that value, and removes it.
    pub fn with_values(&self, values: &[Option<&Int>]) -> BasicSet {
        let mut basic_set = self.clone();
        for (variable, value) in values.iter().enumerate().rev() {
            if let Some(value) = value {
                basic_set.all_rows_mut().for_each(|row| row.constant += row.coefficients.remove(variable) * *value);
                basic_set.rows.variables -= 1;
            }
        }
        basic_set
    }

    /// Tells whether a constraint or the numerator of a local variable involves `variable`.
    pub fn involves(&self, variable: usize) -> bool {
        self.rows.rows().chain(self.locals.iter().map(|local| &local.numerator)).any(|row| row.involves(variable))
    }

    /// Tells whether the constraints hold when the visible variables have the given values.
    pub fn contains(&self, visible: &[Int]) -> bool {
        let mut values = visible.to_vec();
        for local in &self.locals {
            values.push(local.evaluate(&values));
        }
        self.rows.equalities.iter().all(|row| row.evaluate(&values).is_zero())
            && self.rows.inequalities.iter().all(|row| !row.evaluate(&values).is_negative())
    }

    pub fn add_constraint(&mut self, constraint: &Constraint, parameters: &[Name]) {
        let row = self.row_of(&constraint.aff, parameters);
        if constraint.is_equality { &mut self.rows.equalities } else { &mut self.rows.inequalities }.push(row);
    }

    /// Returns `aff` as a row, and adds the local variables that it needs. The visible variables are `parameters`,
    /// followed by the dimensions.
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
                    self.add_local(numerator, denominator.clone())
                }
            };
            row.coefficients.resize(self.rows.variables, Int::ZERO);
            row.coefficients[variable] += coefficient;
        }
        row
    }

    pub fn constraints(&self, parameters: &[Name]) -> Vec<Constraint> {
        let mut basic_set = self.clone();
        // Running out of budget only leaves the rows less tidy.
        let _ = basic_set.normalise();
        let variables = basic_set.variable_affs(parameters);
        let equalities = basic_set.rows.equalities.iter().map(|row| Constraint::zero(row.to_aff(&variables)));
        equalities
            .chain(basic_set.rows.inequalities.iter().map(|row| Constraint::non_negative(row.to_aff(&variables))))
            .collect()
    }

    /// Returns the expression that each variable stands for.
    pub(super) fn variable_affs(&self, parameters: &[Name]) -> Vec<Aff> {
        let dims = (0..self.visible() - parameters.len()).map(Aff::dim);
        let mut affs: Vec<Aff> = parameters.iter().cloned().map(Aff::param).chain(dims).collect();
        for local in &self.locals {
            affs.push(local.numerator.to_aff(&affs).floor_div(&local.denominator));
        }
        affs
    }

    /// Returns the constraints and the numerators of the local variables.
    pub(super) fn all_rows_mut(&mut self) -> impl Iterator<Item = &mut Row> {
        self.rows.rows_mut().chain(self.locals.iter_mut().map(|local| &mut local.numerator))
    }
}
