//! The schedule in effect: the text's own or a pasted one, with the script's steps applied to it.

use std::rc::Rc;

use index_vec::IndexVec;
use presburger::Set;

use super::model::source_scop;
use crate::budget::PICTURE;
use crate::read;
use crate::scop::steps::{self, Editor, Step, StepError};
use crate::scop::{FlatSchedule, Scop, StmtId, Tree};
use crate::session::{Failure, Origin, Refusal, Result, Session};
use crate::source::Span;

/// Returns the scop with the pasted schedule and the steps applied.
pub(crate) fn scheduled_scop(session: &Session) -> Result<Rc<Scop>> {
    if !has_steps(session) {
        return scop_before_steps(session);
    }
    session.cached(PICTURE, (), |session, ()| {
        let editor = editor(session)?;
        Ok(Scop { schedule: Some(editor.schedule()), ..Scop::clone(&editor.scop) })
    })
}

/// Tells whether there is a pasted schedule or a step.
pub(crate) fn is_transformed(session: &Session) -> bool {
    has_steps(session) || session.pasted_schedule().is_some()
}

fn has_steps(session: &Session) -> bool {
    let (steps, error) = steps::parse(session.script());
    !steps.is_empty() || error.is_some()
}

/// Returns the sizes of each tiling that small pictures draw smaller, and the size that they draw.
pub(crate) fn shrinking_tiles(session: &Session) -> Vec<(Vec<i64>, i64)> {
    let sizes = |(step, _)| match step {
        Step::Tile(loops, Some(drawn)) if loops.iter().any(|(_, size)| *size > drawn) => {
            Some((loops.into_iter().map(|(_, size)| size).collect(), drawn))
        }
        _ => None,
    };
    steps::parse(session.script()).0.into_iter().filter_map(sizes).collect()
}

/// Returns the loops around each statement of [`scheduled_scop`].
pub(crate) fn flat_schedule(session: &Session) -> Result<Rc<FlatSchedule>> {
    session.cached(PICTURE, (), |session, ()| {
        let scop = scheduled_scop(session)?;
        Ok(FlatSchedule::new(&scop, tree_of(&scop)?)?)
    })
}

/// Returns, for each statement, the instances that reach the node at `path` in the schedule tree.
pub(crate) fn instances_under(session: &Session, path: &[usize]) -> Result<IndexVec<StmtId, Set>> {
    let (scop, schedule) = (scheduled_scop(session)?, flat_schedule(session)?);
    let mut instances = no_instances(&scop);
    for place in schedule.under(path) {
        instances[place.statement] = instances[place.statement].union(&place.instances)?;
    }
    Ok(instances)
}

/// Returns an empty set for each statement.
pub(crate) fn no_instances(scop: &Scop) -> IndexVec<StmtId, Set> {
    scop.statements.iter().map(|statement| Set::empty(statement.domain.space().clone())).collect()
}

/// Returns the scop with the pasted schedule, if there is one.
pub(super) fn scop_before_steps(session: &Session) -> Result<Rc<Scop>> {
    let Some(pasted) = session.pasted_schedule() else { return source_scop(session) };
    session.cached(PICTURE, pasted.to_owned(), |session, pasted| {
        let scop = source_scop(session)?;
        let tree = read::schedule(pasted, &scop).map_err(|error| Failure::Syntax(Origin::Schedule, error))?;
        Ok(Scop { schedule: Some(steps::adopt(&scop, tree)?), ..Scop::clone(&scop) })
    })
}

/// Returns the schedule after the whole script, ready for further steps.
pub(super) fn editor(session: &Session) -> Result<Rc<Editor>> {
    let (mut steps, error) = steps::parse(session.script());
    for (step, _) in steps.iter_mut().filter(|_| session.has_drawn_tiles()) {
        if let Step::Tile(loops, Some(drawn)) = step {
            loops.iter_mut().for_each(|(_, size)| *size = (*size).min(*drawn));
        }
    }
    let editor = editor_after(session, &steps)?;
    error.map_or(Ok(editor), |error| Err(Failure::Syntax(Origin::Steps, error)))
}

/// Returns the schedule after `steps`. Each prefix is cached, so adding a step to a script costs only that step.
pub(super) fn editor_after(session: &Session, steps: &[(Step, Span)]) -> Result<Rc<Editor>> {
    session.cached(PICTURE, steps.to_vec(), |session, steps| {
        let Some(((step, line), earlier)) = steps.split_last() else {
            let start = scop_before_steps(session)?;
            return Editor::new(start.clone(), tree_of(&start)?).map_err(|error| in_script(error, Span::default()));
        };
        let mut editor = Editor::clone(&*editor_after(session, earlier)?);
        editor.apply(step).map_err(|error| in_script(error, *line))?;
        Ok(editor)
    })
}

fn in_script(error: StepError, line: Span) -> Failure {
    match error {
        StepError::Rejected(rejection) => Failure::Step(rejection.span().unwrap_or(line), rejection),
        StepError::Sets(error) => error.into(),
    }
}

pub(crate) fn tree_of(scop: &Scop) -> Result<&Tree> {
    scop.schedule.as_ref().ok_or(Refusal::NoSchedule.into())
}
