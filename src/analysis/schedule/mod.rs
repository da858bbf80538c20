//! The schedule after the pasted one and the steps, and what is shown and proved of it.

pub(crate) mod analysis;
pub(crate) mod headers;
pub(crate) mod legality;
pub(crate) mod moves;
#[cfg(test)]
mod tests;
pub(crate) mod verdicts;

use std::rc::Rc;

use presburger::Set;

use crate::budget;
use crate::explain::steps::{Quoting, rejection};
use crate::read;
use crate::scop::steps::{self, Editor, StepError};
use crate::scop::{ArrayId, FlatSchedule, Scop, Tree};
use crate::session::{Depends, Failure, Origin, Result, Session};
use crate::source::{Diagnostic, Span};

impl Session {
    /// The scop with the pasted schedule and the steps applied.
    pub fn scheduled(&mut self) -> Result<Rc<Scop>> {
        if !self.has_steps() {
            return self.before_steps();
        }
        self.memo(Depends::Schedule, |session| {
            let start = session.before_steps()?;
            let schedule = budget::within(budget::PICTURE, || session.edited(&start).map(|editor| editor.schedule()))?;
            Ok(Scop { schedule: Some(schedule), ..Scop::clone(&start) })
        })
    }

    /// Is there a pasted schedule or a step?
    pub fn is_transformed(&self) -> bool {
        self.has_steps() || !self.input().schedule.trim().is_empty()
    }

    fn has_steps(&self) -> bool {
        let (steps, fault) = steps::parse(&self.input().steps);
        !steps.is_empty() || fault.is_some()
    }

    /// The loops around each statement in [`Session::scheduled`].
    pub fn order(&mut self) -> Result<Rc<FlatSchedule>> {
        self.memo(Depends::Schedule, |session| {
            let scop = session.scheduled()?;
            budget::within(budget::PICTURE, || Ok(FlatSchedule::new(&scop, tree_of(&scop)?)?))
        })
    }

    /// By statement: the instances that reach a node of the scheduled tree.
    pub fn instances_under(&mut self, path: &[usize]) -> Result<Rc<Vec<Set>>> {
        let (scop, order) = (self.scheduled()?, self.order()?);
        let mut sets = Vec::from_iter(scop.statements.iter().map(|it| Set::empty(it.domain.space().clone())));
        for place in order.under(path) {
            sets[place.statement.index()] = sets[place.statement.index()].union(&place.instances)?;
        }
        Ok(Rc::new(sets))
    }

    /// The scop with the pasted schedule, if there is one.
    fn before_steps(&mut self) -> Result<Rc<Scop>> {
        let (scop, pasted) = (self.scop()?, self.input().schedule.clone());
        if pasted.trim().is_empty() {
            return Ok(scop);
        }
        self.memo_by(Depends::Region, &pasted, |_| {
            let tree = read::schedule(&pasted, &scop).map_err(|fault| Failure::Located(Origin::Schedule, fault))?;
            let schedule = budget::within(budget::PICTURE, || steps::adopt(&scop, tree))?;
            Ok(Scop { schedule: Some(schedule), ..Scop::clone(&scop) })
        })
    }

    /// The schedule of `start` after the script.
    fn edited(&self, start: &Rc<Scop>) -> Result<Editor> {
        let (steps, fault) = steps::parse(&self.input().steps);
        let mut editor = editor(start)?;
        for (step, line) in steps {
            editor.apply(&step).map_err(|refusal| located(refusal, line))?;
        }
        fault.map_or(Ok(editor), |fault| Err(Failure::Located(Origin::Steps, fault)))
    }
}

/// The schedule of `start`, before any step.
fn editor(start: &Rc<Scop>) -> Result<Editor> {
    Editor::new(start.clone(), tree_of(start)?).map_err(|refusal| located(refusal, Span::default()))
}

pub(crate) fn tree_of(scop: &Scop) -> Result<&Tree> {
    scop.schedule.as_ref().ok_or_else(|| Failure::refused("this input has no schedule"))
}

fn located(refusal: StepError, line: Span) -> Failure {
    match refusal {
        StepError::Rejected(why) => Failure::Located(
            Origin::Steps,
            Diagnostic::error(why.span().unwrap_or(line), rejection(&why, Quoting::Backticks)),
        ),
        StepError::Sets(_) => Failure::Unknown,
    }
}

impl From<StepError> for Failure {
    fn from(refusal: StepError) -> Failure {
        match refusal {
            StepError::Rejected(why) => Failure::Refused(rejection(&why, Quoting::Backticks)),
            StepError::Sets(_) => Failure::Unknown,
        }
    }
}

pub(crate) fn array_names(scop: &Scop, arrays: &[ArrayId]) -> Vec<String> {
    arrays.iter().map(|&array| scop.arrays[array].display_name()).collect()
}
