//! Counts as formulas in the parameters: the instances of statements, the elements of arrays, and the whole work.

use std::rc::Rc;

use presburger::{Bindings, Piece, QPolynomial, Set, Space, Style};
use serde::{Deserialize, Serialize};

use super::model::source_scop;
use super::parameters::{are_values_usual, parameter_values};
use crate::budget::{self, PROOF};
use crate::scop::{Direction, Scop, Statement};
use crate::session::{Result, Session};

/// The number of points of a set, for all the parameter values that the context allows.
pub(crate) enum Formula {
    /// The cases are disjoint, and outside them the count is zero.
    Cases(Vec<Piece<QPolynomial>>),
    Infinite,
    Unknown,
}

/// One case of a formula, as text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Case {
    pub formula: String,
    /// The leading terms, for where the formula is too long.
    pub leading: String,
    /// It is empty if the case covers all the values in question.
    pub condition: String,
}

impl Case {
    /// Returns `None` if the piece holds at none of the values `among`.
    fn of(piece: &Piece<QPolynomial>, among: &Set) -> presburger::Result<Option<Case>> {
        if piece.domain.is_disjoint(among)? {
            return Ok(None);
        }
        let rest = (!among.is_subset(&piece.domain)?).then(|| piece.domain.gist(among)?.coalesce()).transpose()?;
        Ok(Some(Case {
            formula: piece.value.factored()?,
            leading: piece.value.leading_terms()?.factored()?,
            condition: rest.map(|rest| rest.condition(&[], Style::Math)).unwrap_or_default(),
        }))
    }
}

impl Formula {
    pub fn of(points: &Set, context: &Set, steps: u64) -> Formula {
        match budget::attempt(steps, || points.parametric_count()?.cases(context)) {
            Some(Some(cases)) => Formula::Cases(cases),
            Some(None) => Formula::Infinite,
            None => Formula::Unknown,
        }
    }

    fn pieces(&self) -> &[Piece<QPolynomial>] {
        if let Formula::Cases(cases) = self { cases } else { &[] }
    }

    /// Returns the cases that occur among the parameter values `among`, each with the values at which it holds.
    pub fn cases(&self, among: &Set) -> presburger::Result<Vec<(Piece<QPolynomial>, Case)>> {
        let mut cases = Vec::new();
        for piece in self.pieces() {
            cases.extend(Case::of(piece, among)?.map(|case| (piece.clone(), case)));
        }
        Ok(cases)
    }

    /// Returns the one of those cases that holds at `values`.
    pub fn case_at(&self, among: &Set, values: &Bindings) -> presburger::Result<Option<Case>> {
        self.piece_at(values).map_or(Ok(None), |piece| Case::of(piece, among))
    }

    fn piece_at(&self, values: &Bindings) -> Option<&Piece<QPolynomial>> {
        self.pieces().iter().find(|piece| piece.domain.contains(&[], values) == Ok(true))
    }

    /// Returns the polynomial that holds at these values, or `None` if the count is infinite or unknown.
    fn at(&self, values: &Bindings) -> Option<QPolynomial> {
        let holding = self.piece_at(values);
        matches!(self, Formula::Cases(_)).then(|| holding.map(|piece| piece.value.clone()).unwrap_or_default())
    }
}

pub(crate) struct NamedCount {
    pub name: String,
    /// The name as a programmer writes it.
    pub label: String,
    pub formula: Formula,
    /// Run-time data decide, so the formula is an upper bound.
    pub is_at_most: bool,
    /// It counts something that pet added, such as a loop counter.
    pub is_bookkeeping: bool,
}

pub(crate) struct Counts {
    pub statements: Vec<NamedCount>,
    /// The elements that are read or written, of each array that has any.
    pub arrays: Vec<NamedCount>,
}

/// The counts share a budget of `steps`.
pub(crate) fn counts(session: &Session, steps: u64) -> Result<Rc<Counts>> {
    session.cached(steps, steps, |session, steps| {
        let scop = source_scop(session)?;
        let context = if scop.context.is_empty() { Set::universe(Space::params()) } else { scop.context.clone() };
        let share = steps / (scop.statements.len() + scop.arrays.len()).max(8) as u64;
        let instances = |statement: &Statement| NamedCount {
            name: statement.name.clone(),
            label: statement.name.clone(),
            formula: Formula::of(&statement.domain, &context, share),
            is_at_most: statement.may_run.is_some(),
            is_bookkeeping: statement.is_bookkeeping(),
        };
        Ok(Counts {
            statements: scop.statements.iter().map(instances).collect(),
            arrays: elements(&scop, &context, share),
        })
    })
}

fn elements(scop: &Scop, context: &Set, steps: u64) -> Vec<NamedCount> {
    let accesses =
        scop.statements.iter().flat_map(|statement| statement.accesses.iter().map(move |it| (statement, it)));
    let parts = (accesses.filter(|(_, access)| access.direction != Direction::Kill))
        .flat_map(|(statement, access)| access.may.parts().iter().map(move |part| (statement, access, part)));
    let parts = Vec::from_iter(parts);
    Vec::from_iter(scop.arrays.iter().filter_map(|array| {
        let own = Vec::from_iter(parts.iter().filter(|(.., part)| part.output().name() == array.name));
        let nothing = Set::empty(own.first()?.2.output().clone());
        let touched = || own.iter().try_fold(nothing, |all, (.., part)| all.union(&part.range()?)?.coalesce());
        Some(NamedCount {
            name: array.name.clone(),
            label: array.display_name(),
            formula: budget::attempt(steps, touched).map_or(Formula::Unknown, |set| Formula::of(&set, context, steps)),
            is_at_most: own.iter().any(|(statement, access, _)| access.data_dependent || statement.may_run.is_some()),
            is_bookkeeping: own.iter().all(|(statement, ..)| statement.is_bookkeeping()),
        })
    }))
}

/// The leading terms of the number of instances of all the user's statements.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Work {
    pub leading: String,
    pub is_at_most: bool,
}

/// Returns `None` if some count is infinite or unknown. Of several cases, the one of the values in use is taken.
pub(crate) fn work(session: &Session, counts: &Counts) -> Result<Option<Work>> {
    let mut values = parameter_values(session)?;
    if !are_values_usual(session)? {
        values = Rc::new(source_scop(session)?.parameter_values(&Bindings::new())?);
    }
    let mut own = counts.statements.iter().filter(|count| !count.is_bookkeeping);
    let total = own.clone().try_fold(QPolynomial::default(), |sum, count| Some(sum.plus(&count.formula.at(&values)?)));
    let leading = total.and_then(|total| budget::attempt(PROOF / 15, || total.leading_terms()?.factored()));
    Ok(leading.map(|leading| Work { leading, is_at_most: own.any(|count| count.is_at_most) }))
}
