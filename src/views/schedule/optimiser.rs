//! The questions that the schedule panel asks of the optimiser.

use serde::{Deserialize, Serialize};

use super::plane::PlaneFigure;
use crate::analysis::optimiser::{optimised, points_in};
use crate::scop::scheduler::Strategy;
use crate::scop::steps::optimise::{Optimised, Reason};
use crate::session::{Lane, Query, Result, Session};

/// Asks for a new script that optimises the program.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Optimise(pub Strategy);

impl Query for Optimise {
    type Answer = Optimised;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<Optimised> {
        Ok(Optimised::clone(&*optimised(session, self.0)?))
    }
}

/// Asks for one of the optimiser's decisions. A page past the end means the last.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reasoning {
    pub strategy: Strategy,
    pub page: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReasoningPage {
    pub page: usize,
    pub pages: usize,
    pub reason: Option<Reason>,
    pub figure: Option<PlaneFigure>,
}

impl Query for Reasoning {
    type Answer = ReasoningPage;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<ReasoningPage> {
        let reasons = &optimised(session, self.strategy)?.reasons;
        let page = self.page.min(reasons.len().saturating_sub(1));
        let figure = match reasons.get(page) {
            Some(Reason::Hyperplane(facts)) => points_in(session, &facts.plane)
                .ok()
                .and_then(|(axes, points)| PlaneFigure::new(&facts.plane, axes, &points)),
            _ => None,
        };
        Ok(ReasoningPage { page, pages: reasons.len(), reason: reasons.get(page).cloned(), figure })
    }
}
