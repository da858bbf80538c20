//! Translates between loops and the names by which a script refers to them.

use itertools::Itertools;

use super::step::{LoopName, Operand};
use super::{FirstFew, Rejection, StepError};
use crate::language::Language;
use crate::scop::{FlatSchedule, LoopId, Place, Scop, StmtId};
use crate::source::Span;

/// Finds the computation that a script means by `operand`.
pub(super) fn statement_named(scop: &Scop, operand: &Operand) -> Result<StmtId, StepError> {
    let found = scop.statement_id(&operand.text);
    if let Some(id) = found.filter(|&id| !scop.statements[id].is_bookkeeping()) {
        return Ok(id);
    }
    let computations = Vec::from_iter(scop.statements.iter().filter(|statement| !statement.is_bookkeeping()));
    let (operand, statements) = (operand.clone(), FirstFew::of(&computations, |statement| statement.name.clone()));
    Err(StepError::from(match found {
        Some(_) => Rejection::BookkeepingStatement { operand, statements },
        None => Rejection::UnknownStatement { operand, statements },
    }))
}

/// Finds the loop that a script means by `operand`.
pub(crate) fn resolve(scop: &Scop, schedule: &FlatSchedule, operand: &LoopName) -> Result<LoopId, StepError> {
    let statement = operand.statement.as_deref();
    if let Some(name) = statement {
        statement_named(scop, &Operand { text: name.to_owned(), span: operand.span })?;
    }
    let around = Vec::from_iter(loops_around(scop, schedule, statement));
    let is_it = |name: &str| {
        name == operand.name || scop.language() == Language::Fortran && name.eq_ignore_ascii_case(&operand.name)
    };
    let named = Vec::from_iter(around.iter().copied().filter(|id| is_it(&schedule.loops[id].name)));
    let addresses = |ids: &[LoopId]| FirstFew::of(ids, |&id| address(scop, schedule, id));
    let operand = operand.clone();
    Err(StepError::from(match named[..] {
        [id] => return Ok(id),
        [] if around.is_empty() => Rejection::NoLoops { operand },
        [] => Rejection::UnknownLoop { operand, loops: addresses(&around) },
        _ if statement.is_some() => Rejection::StatementInSeveralLoops { operand, count: named.len() },
        _ => Rejection::AmbiguousLoop { operand, candidates: addresses(&named) },
    }))
}

/// Returns the shortest name that means this loop. A statement is put in front only if other loops have the same name.
pub(crate) fn address(scop: &Scop, schedule: &FlatSchedule, id: LoopId) -> LoopName {
    let name = &schedule.loops[&id].name;
    let inside = schedule.inside(id).map(|place| Some(scop.statements[place.statement].name.as_str()));
    let is_enough = |statement: &Option<&str>| {
        loops_around(scop, schedule, *statement).filter(|&other| schedule.loops[&other].name == *name).take(2).count()
            == 1
    };
    let statement = std::iter::once(None).chain(inside).find(is_enough).flatten();
    LoopName { statement: statement.map(str::to_owned), name: name.clone(), span: Span::default() }
}

/// Returns the loops around `statement`, or around any computation if none is given.
fn loops_around<'a>(
    scop: &'a Scop,
    schedule: &'a FlatSchedule,
    statement: Option<&'a str>,
) -> impl Iterator<Item = LoopId> + 'a {
    let is_meant = move |place: &&Place| statement.is_none_or(|name| scop.statements[place.statement].name == name);
    let places = schedule.places.iter().filter(|place| !place.is_bookkeeping).filter(is_meant);
    // The places are in the order of their leaves, so each loop first appears in preorder.
    places.flat_map(|place| &place.loops).copied().unique()
}
