//! The query for what lies at a hovered or clicked mark.

use presburger::{Int, Set};
use serde::{Deserialize, Serialize};

use super::plan::{LayerPoints, UNBINNED};
use super::planner::plan;
use crate::analysis::runs::sequential_run;
use crate::budget::{self, PICTURE};
use crate::scene::target::Target;
use crate::scop::StmtId;
use crate::session::{Lane, Query, Result, Session};
use crate::views::domain::data::{Domain, FirstInstance, Inspection, Step};
use crate::views::domain::settings::Framing;

/// An instance or a mark, with what a worker needs to find its points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pointed {
    pub framing: Framing,
    pub target: Target,
    /// The number of values that the mark covers along each axis.
    pub bins: [i64; 3],
}

impl Pointed {
    /// Returns `None` unless `target` is an instance, or a mark in one of the domain's layers.
    pub fn new(framing: Framing, domain: &Domain, target: &Target) -> Option<Pointed> {
        let bins = match target {
            Target::Instance { .. } => UNBINNED,
            Target::Mark { layer, .. } => {
                let axes = &domain.plots[domain.layers.raw.get(*layer)?.plot].axes;
                std::array::from_fn(|k| axes.get(k).map_or(1, |axis| axis.bin))
            }
            _ => return None,
        };
        Some(Pointed { framing, target: target.clone(), bins })
    }
}

/// Asks for the first instance at a mark, and when it runs.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inspect(pub Pointed);

impl Query for Inspect {
    type Answer = Inspection;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Inspection> {
        let first = budget::within(PICTURE, || first_instance(session, &self.0))?;
        Ok(Inspection { target: self.0.target.clone(), first })
    }
}

fn first_instance(session: &Session, Pointed { framing, target, bins }: &Pointed) -> Result<Option<FirstInstance>> {
    let plan = plan(session, framing)?;
    let Some(LayerPoints { layer, points }) = plan.points_at(target, *bins)?.into_iter().next() else {
        return Ok(None);
    };
    let Some(mut point) = first_point(&points)? else { return Ok(None) };
    let domain = &plan.layers[layer].symbolic;
    point.truncate(domain.depth);
    Ok(Some(FirstInstance {
        statement: plan.scop.statements[domain.statement].name.clone(),
        text: plan.scop.statements[domain.statement].instance_text(&point, &plan.parameters),
        count: points.count()?.to_f64(),
        step: plan.choices.has_schedule.then(|| step_of(session, framing, domain.statement, &point)).flatten(),
        point,
    }))
}

/// Returns the least point. An unbounded set may have none, so there it returns a point near the origin.
fn first_point(points: &Set) -> presburger::Result<Option<Vec<i64>>> {
    if points.is_bounded()? {
        return Ok(points.points_i64(1)?.pop());
    }
    Ok(points.sample()?.and_then(|sample| sample.coordinates.iter().map(Int::to_i64).collect()))
}

/// Returns `None` if the run is endless or beyond the budget. The tooltip then does without the step.
fn step_of(session: &Session, framing: &Framing, statement: StmtId, point: &[i64]) -> Option<Step> {
    let run = sequential_run(session, framing.bookkeeping).ok()?;
    Some(Step { index: run.rank(statement, point).ok()??, steps: run.len() })
}
