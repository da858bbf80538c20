//! From the name of a loop in a script to the loop, and back.

use super::script::LoopName;
use super::{FirstFew, Rejection, StepError};
use crate::scop::{FlatSchedule, LoopId, Scop, Statement};
use crate::source::Span;

/// Finds the loop that a script means by `operand`.
pub(crate) fn resolve(scop: &Scop, order: &FlatSchedule, operand: &LoopName) -> Result<LoopId, StepError> {
    let statement = operand.statement.as_deref();
    if let Some(name) = statement.filter(|name| scop.statement(name).is_none_or(Statement::is_bookkeeping)) {
        let computations = Vec::from_iter(scop.statements.iter().filter(|statement| !statement.is_bookkeeping()));
        let (operand, statements) = (operand.clone(), FirstFew::of(&computations, |statement| statement.name.clone()));
        return Err(StepError::Rejected(match scop.statement(name) {
            Some(_) => Rejection::BookkeepingStatement { operand, statements },
            None => Rejection::UnknownStatement { operand, statements },
        }));
    }
    let around = Vec::from_iter(loops_around(scop, order, statement));
    let named = Vec::from_iter(around.iter().copied().filter(|id| order.loops[id].name == operand.name));
    let addresses = |ids: &[LoopId]| FirstFew::of(ids, |&id| address(scop, order, id));
    let operand = operand.clone();
    Err(StepError::Rejected(match named[..] {
        [id] => return Ok(id),
        [] if around.is_empty() => Rejection::NoLoops { operand },
        [] => Rejection::UnknownLoop { operand, loops: addresses(&around) },
        _ if statement.is_some() => Rejection::StatementInSeveralLoops { operand, count: named.len() },
        _ => Rejection::AmbiguousLoop { operand, candidates: addresses(&named) },
    }))
}

/// The shortest name that means this loop.
pub(crate) fn address(scop: &Scop, order: &FlatSchedule, id: LoopId) -> LoopName {
    let name = &order.loops[&id].name;
    let inside = order.inside(id).map(|place| Some(scop.statements[place.statement].name.as_str()));
    let is_enough = |statement: &Option<&str>| {
        loops_around(scop, order, *statement).filter(|&other| order.loops[&other].name == *name).count() == 1
    };
    let statement = std::iter::once(None).chain(inside).find(is_enough).flatten();
    LoopName { statement: statement.map(str::to_owned), name: name.clone(), span: Span::default() }
}

/// The loops around a statement, or around any that is not bookkeeping.
fn loops_around<'a>(
    scop: &'a Scop,
    order: &'a FlatSchedule,
    statement: Option<&'a str>,
) -> impl Iterator<Item = LoopId> + 'a {
    order.loops.keys().copied().filter(move |&id| {
        order.inside(id).any(|place| statement.is_none_or(|name| scop.statements[place.statement].name == name))
    })
}
