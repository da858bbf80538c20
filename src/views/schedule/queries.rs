//! The questions that the schedule panel asks besides its outline. `analysis` answers them.

use serde::{Deserialize, Serialize};

use crate::analysis::drops::{Part, drops};
use crate::analysis::legality::{LegalityVerdict, StepVerdict, legality_verdict, step_verdicts};
use crate::analysis::matrices::{Transformation, transformation};
use crate::analysis::moves::{LoopMoves, loop_moves};
use crate::analysis::parallelism::{LoopVerdict, loop_verdicts};
use crate::analysis::suggestions::{Suggestion, suggest};
use crate::scop::LoopId;
use crate::scop::steps::{Goal, LoopName, Step};
use crate::session::{Lane, Query, Result, Session};

/// Asks whether each loop is parallel, and whether each nest can be tiled.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct LoopVerdicts;

impl Query for LoopVerdicts {
    type Answer = Vec<LoopVerdict>;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<Vec<LoopVerdict>> {
        loop_verdicts(session)
    }
}

/// Asks whether the schedule is legal after each step, and in the end.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct CheckScript;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScriptVerdicts {
    pub steps: Vec<StepVerdict>,
    /// This is also given for a pasted schedule without steps.
    pub verdict: LegalityVerdict,
}

impl Query for CheckScript {
    type Answer = ScriptVerdicts;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<ScriptVerdicts> {
        let steps = step_verdicts(session)?;
        let verdict = steps.last().map_or_else(|| legality_verdict(session), |last| last.verdict.clone());
        Ok(ScriptVerdicts { steps, verdict })
    }
}

/// Asks for the matrix of each statement, and for the distance vectors before and after.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Matrices;

impl Query for Matrices {
    type Answer = Transformation;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<Transformation> {
        transformation(session)
    }
}

/// Asks for the steps in a loop's menu.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Moves(pub LoopId);

impl Query for Moves {
    type Answer = LoopMoves;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<LoopMoves> {
        loop_moves(session, self.0)
    }
}

/// Asks where a row of the outline can be dropped.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Drops(pub Part);

impl Query for Drops {
    type Answer = Vec<(Part, Step)>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Vec<(Part, Step)>> {
        drops(session, self.0)
    }
}

/// Asks for steps that reach a goal.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Suggest {
    /// The nest's outermost loop, or `None` for each nest of the program in turn.
    pub nest: Option<LoopName>,
    pub goal: Goal,
}

impl Query for Suggest {
    type Answer = Suggestion;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<Suggestion> {
        suggest(session, self.nest.as_ref(), self.goal)
    }
}
