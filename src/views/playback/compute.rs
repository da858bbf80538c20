//! What the playback bar shows.

use serde::{Deserialize, Serialize};

use super::settings::Playback;
use crate::analysis::counts::{InstanceGroup, instance_group};
use crate::analysis::runs::{Position, has_order, moment, played_run};
use crate::analysis::schedule::scheduled_scop;
use crate::budget::{self, PICTURE};
use crate::explain::instances;
use crate::explain::words::number;
use crate::scene::target::Target;
use crate::scop::{AccessKnowledge, StmtId};
use crate::session::{Lane, Query, Result, Session};
use crate::views::Focus;

/// Asks where playback stands. The answer is `None` for an input that has no order or no instances.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Playhead {
    step: Option<u64>,
    parallel: bool,
    bookkeeping: bool,
    selected: Option<Target>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Played {
    pub steps: u64,
    /// The step that the other fields are about. It is at most `steps`, which means that the run is over.
    pub step: Option<u64>,
    pub running: InstanceGroup,
    /// The statements of the running instances.
    pub statements: Vec<StmtId>,
    /// The step in which the selected instance runs.
    pub selected_step: Option<u64>,
    /// Whether the input says enough to tell which loops are parallel.
    pub has_parallel_mode: bool,
}

impl Playhead {
    pub fn new(settings: &Playback, focus: &Focus) -> Playhead {
        let selected = focus.selection.clone().filter(|target| matches!(target, Target::Instance { .. }));
        Playhead { step: settings.step, parallel: settings.parallel, bookkeeping: focus.bookkeeping, selected }
    }
}

impl Query for Playhead {
    type Answer = Option<Played>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Option<Played>> {
        if !has_order(session)? {
            return Ok(None);
        }
        let (scop, run) = (scheduled_scop(session)?, played_run(session, self.parallel, self.bookkeeping)?);
        let mut played = Played {
            steps: run.len(),
            step: self.step.map(|step| step.min(run.len())),
            running: InstanceGroup::None,
            statements: Vec::new(),
            selected_step: None,
            has_parallel_mode: scop.accesses == AccessKnowledge::Complete,
        };
        if let Some(step) = self.step {
            let moment = moment(session, Position { step, parallel: self.parallel }, self.bookkeeping)?;
            played.statements = moment.current.indices().filter(|&id| !moment.current[id].is_empty()).collect();
            played.running = instance_group(&scop, &moment.current)?;
        }
        if let Some(Target::Instance { statement, point }) = &self.selected
            && let Some(statement) = scop.statement_id(statement)
        {
            played.selected_step = budget::within(PICTURE, || run.rank(statement, point))?;
        }
        Ok(Some(played).filter(|played| played.steps > 0))
    }
}

impl Played {
    /// Returns `36 steps`, `7/36 · S(2, 1)` or `all 36 done`.
    pub fn status(&self) -> String {
        let steps = number(self.steps as f64);
        match self.step {
            None => format!("{steps} tick{}", if self.steps == 1 { "" } else { "s" }),
            Some(step) if step == self.steps => format!("all {steps} done"),
            Some(step) => format!("{}/{steps} · {}", number(step as f64 + 1.0), instances::group(&self.running)),
        }
    }
}
