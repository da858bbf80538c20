//! The answers of `check` and `transform`.

use serde::Serialize;

use super::pair::PairReport;
use crate::analysis::dependences::legality;
use crate::analysis::legality::{LegalityVerdict, legality_verdict, strict_violation};
use crate::analysis::schedule::{scheduled_scop, tree_of};
use crate::explain;
use crate::scop::steps;
use crate::session::{Failure, Refusal, Result, Session};

/// `legal` and `violation` take every variable as a single location. `verdict` also allows for private copies.
#[derive(Serialize)]
pub(crate) struct LegalityReport {
    /// `None` if the input does not say what it reads and writes.
    legal: Option<bool>,
    private: Vec<String>,
    reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    schedule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<String>>,
    verdict: String,
    violation: Option<PairReport>,
}

impl LegalityReport {
    fn new(verdict: &LegalityVerdict) -> LegalityReport {
        let private = match verdict {
            LegalityVerdict::Provided { private, .. } => private.iter().map(|each| each.name.clone()).collect(),
            _ => Vec::new(),
        };
        let badge = explain::legality::badge(verdict);
        LegalityReport {
            legal: None,
            private,
            reason: badge.reason,
            schedule: None,
            steps: None,
            verdict: badge.text,
            violation: None,
        }
    }
}

/// Fails if there is no verdict.
pub(crate) fn check(session: &Session) -> Result<LegalityReport> {
    Ok(LegalityReport {
        legal: Some(legality(session)?.is_strictly_legal()),
        violation: strict_violation(session)?.map(PairReport::from),
        ..LegalityReport::new(&legality_verdict(session))
    })
}

/// As [`check`], with the new schedule and the steps. An input without accesses can still be transformed.
pub(crate) fn transform(session: &Session) -> Result<LegalityReport> {
    let schedule = tree_of(&*scheduled_scop(session)?)?.to_string();
    let report = match check(session) {
        Err(Failure::Refused(Refusal::AccessesPartial | Refusal::AccessesAbsent | Refusal::NoSchedule)) => {
            LegalityReport::new(&legality_verdict(session))
        }
        checked => checked?,
    };
    let steps = steps::parse(session.script()).0.iter().map(|(step, _)| step.to_string()).collect();
    Ok(LegalityReport { schedule: Some(schedule), steps: Some(steps), ..report })
}
