//! The outline of the schedule in effect.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::figure::{Outline, Row};
use super::folding::fold;
use super::rows::{Detail, UncountedRow, rows};
use super::settings::ScheduleSettings;
use super::totals::Totals;
use crate::analysis::parallelism::loop_verdicts;
use crate::analysis::parameters::{are_values_usual, parameter_values, values_in_question};
use crate::analysis::schedule::{flat_schedule, scheduled_scop, tree_of};
use crate::budget::{self, PICTURE};
use crate::explain;
use crate::session::{Lane, Query, Result, Session};
use crate::views::Focus;

/// Asks for the outline without its badges, which take longer: see [`super::queries::LoopVerdicts`].
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScheduleOutline(Detail);

impl ScheduleOutline {
    pub fn new(settings: &ScheduleSettings, focus: &Focus) -> ScheduleOutline {
        ScheduleOutline(Detail { isl: settings.isl, bookkeeping: focus.bookkeeping })
    }
}

impl Query for ScheduleOutline {
    type Answer = Outline;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Outline> {
        let (scop, values) = (scheduled_scop(session)?, parameter_values(session)?);
        let counted = |UncountedRow { row, counter }: &UncountedRow| Row {
            count: counter.as_ref().map(|counter| counter.at(&values)),
            formula: (counter.as_ref().and_then(|counter| counter.case_at(&values)))
                .map(|case| explain::instances::brief(case, false))
                .unwrap_or_default(),
            ..row.clone()
        };
        let uncounted = uncounted_rows(session, self.0)?;
        let rows = budget::within(PICTURE, || uncounted.iter().map(counted).collect());
        Ok(Outline {
            rows,
            totals: Vec::new(),
            has_bookkeeping: scop.statements.iter().any(|statement| statement.is_bookkeeping()),
        })
    }
}

/// Only the counts depend on the parameter values, so the rest is cached apart from them.
fn uncounted_rows(session: &Session, detail: Detail) -> Result<Rc<Vec<UncountedRow>>> {
    session.cached(PICTURE, (detail, are_values_usual(session)?), |session, &(detail, are_usual)| {
        let (scop, schedule) = (scheduled_scop(session)?, flat_schedule(session)?);
        Ok(rows(&scop, tree_of(&scop)?, &schedule, detail, &values_in_question(session, are_usual)?)?)
    })
}

/// Returns the whole picture at once, with the totals.
pub(crate) fn figure(session: &Session, settings: &ScheduleSettings, focus: &Focus) -> Result<Outline> {
    let outline = finished_outline(session, settings, focus)?;
    Ok(Outline { totals: Totals.answer(session).unwrap_or_default(), ..outline })
}

/// Returns the outline folded as the settings say, and with badges if the input allows verdicts.
pub(crate) fn finished_outline(session: &Session, settings: &ScheduleSettings, focus: &Focus) -> Result<Outline> {
    let mut outline = ScheduleOutline::new(settings, focus).answer(session)?;
    let verdicts = loop_verdicts(session).unwrap_or_default();
    outline.rows = fold(&outline.rows, &settings.folded).into_iter().map(|row| row.with_badges(&verdicts)).collect();
    Ok(outline)
}
