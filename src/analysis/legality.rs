//! The verdict on a schedule: whether it respects the source's dependences, and if not, a pair that shows it.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::assumptions::{Assumptions, in_general};
use super::dependences::{legality, source_dependences};
use super::parameters::parameter_values;
use super::schedule::{editor_after, is_transformed, scheduled_scop};
use crate::budget::{self, PROOF};
use crate::scop::FlatSchedule;
use crate::scop::deps::{Pair, Shown};
use crate::scop::steps::{self, Legality, Step};
use crate::session::{Failure, Result, Session};
use crate::source::Span;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum LegalityVerdict {
    /// Every dependence is respected, for all values of the parameters if the scop has any.
    Legal {
        has_parameters: bool,
        assumptions: Assumptions,
    },
    /// Only the reuse of some temporaries is out of order, which giving each iteration a copy avoids, or the terms of the
    /// reductions into some variables, which the script allows.
    Provided {
        private: Vec<PrivateVariable>,
        reassociated: Vec<String>,
        assumptions: Assumptions,
    },
    Illegal(Violation),
    /// Neither a proof nor a counterexample was found.
    Unknown(Failure),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PrivateVariable {
    pub name: String,
    /// The variable may hold another value after the loops than it did in the source.
    pub loses_last_value: bool,
}

/// The smallest pair of dependent instances whose source no longer runs before its sink.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Violation {
    pub pair: Pair,
    /// The two now have the same time, as opposed to the sink running first.
    pub is_tie: bool,
    /// All the pairs that make the schedule illegal are terms of reductions.
    pub only_reorders_reductions: bool,
}

/// The verdict on the schedule after one step of the script.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StepVerdict {
    /// The step's first line in the script, counting from 1.
    pub line: usize,
    pub span: Span,
    pub verdict: LegalityVerdict,
}

/// Returns the verdict on the schedule in effect.
pub(crate) fn legality_verdict(session: &Session) -> LegalityVerdict {
    verdict_on(session, &legality)
}

/// Returns, for each step, the verdict on the script up to and including it.
pub(crate) fn step_verdicts(session: &Session) -> Result<Vec<StepVerdict>> {
    scheduled_scop(session)?;
    let (steps, _) = steps::parse(session.script());
    let verdicts = steps.iter().enumerate().map(|(position, (_, span))| StepVerdict {
        span: *span,
        line: span.line_and_column(session.script()).0,
        verdict: verdict_on(session, &|session| step_proofs(session)?[position].clone()),
    });
    Ok(verdicts.collect())
}

/// Only the examples depend on the parameter values, so the proofs are cached apart from them.
fn step_proofs(session: &Session) -> Result<Rc<Vec<Result<Rc<Legality>>>>> {
    session.cached(0, (), |session, ()| {
        let (steps, _) = steps::parse(session.script());
        let proof =
            |length| if length == steps.len() { legality(session) } else { legality_after(session, &steps[..length]) };
        Ok(Vec::from_iter((1..=steps.len()).map(proof)))
    })
}

/// The steps are the key, so the proof is kept when later steps are edited.
fn legality_after(session: &Session, steps: &[(Step, Span)]) -> Result<Rc<Legality>> {
    session.cached(PROOF, steps.to_vec(), |session, steps| {
        let (source, editor) = (source_dependences(session)?, editor_after(session, steps)?);
        Ok(Legality::new(source, &FlatSchedule::new(&editor.scop, &editor.schedule())?, editor.reassociates)?)
    })
}

fn verdict_on(session: &Session, proof: &dyn Fn(&Session) -> Result<Rc<Legality>>) -> LegalityVerdict {
    let verdict = proof(session).and_then(|legality| {
        if !legality.is_legal() {
            return Ok(LegalityVerdict::Illegal(smallest_violation(session, &legality)?.ok_or(Failure::Unknown)?));
        }
        let scop = legality.scop();
        let private = legality.private().map(|(array, loses_last_value)| PrivateVariable {
            name: scop.arrays[array].display_name(),
            loses_last_value,
        });
        let general = in_general(session, proof).filter(|general| general.is_legal());
        let proven = general.as_ref().map_or(scop, |general| general.scop());
        let assumptions = Assumptions::of(proven, proven.statements.indices());
        let reassociated = Vec::from_iter(legality.reassociated().map(|array| scop.arrays[array].display_name()));
        Ok(match Vec::from_iter(private) {
            private if private.is_empty() && reassociated.is_empty() => {
                LegalityVerdict::Legal { has_parameters: !scop.parameters.is_empty(), assumptions }
            }
            private => LegalityVerdict::Provided { private, reassociated, assumptions },
        })
    });
    verdict.unwrap_or_else(LegalityVerdict::Unknown)
}

/// Returns the smallest pair that makes the schedule in effect illegal, if it is.
pub(crate) fn violation(session: &Session) -> Result<Option<Pair>> {
    if !is_transformed(session) || legality(session)?.is_legal() {
        return Ok(None);
    }
    strict_violation(session)
}

/// As [`violation`], but only among the `shown` instances.
pub(crate) fn shown_violation(session: &Session, shown: Shown) -> Result<Option<Pair>> {
    let (legality, values) = (legality(session)?, parameter_values(session)?);
    Ok(budget::within(PROOF, || legality.shown_violation(&values, shown))?)
}

/// As [`violation`], but taking every variable as a single location, so that the reuse of a temporary counts too.
pub(crate) fn strict_violation(session: &Session) -> Result<Option<Pair>> {
    Ok(smallest_violation(session, &*legality(session)?)?.map(|violation| violation.pair))
}

fn smallest_violation(session: &Session, legality: &Legality) -> Result<Option<Violation>> {
    let values = parameter_values(session)?;
    let smallest = budget::within(PROOF, || legality.violation(&values))?;
    let only_reorders_reductions = legality.only_reorders_reductions();
    Ok(smallest.map(|(pair, is_tie)| Violation { pair, is_tie, only_reorders_reductions }))
}
