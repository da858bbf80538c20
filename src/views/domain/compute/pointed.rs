//! What lies at a hovered or selected mark.

use presburger::{Aff, Constraint, Set};
use serde::{Deserialize, Serialize};

use super::member::between;
use super::plan::Plan;
use crate::analysis::runs::sequential_run;
use crate::budget;
use crate::explain::words::{instance, number};
use crate::scene::target::Target;
use crate::session::{Lane, Query, Result, Session};
use crate::views::domain::settings::Framing;

/// A target, with what is needed to make sense of it if it is a mark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pointed {
    pub framing: Framing,
    pub target: Target,
    /// How many values the mark covers along each axis.
    pub bins: [i64; 3],
}

impl Plan {
    /// The points of an instance or a mark, for each layer that shows any.
    pub(super) fn points_at(&self, target: &Target, bins: [i64; 3]) -> presburger::Result<Vec<(usize, Set)>> {
        let mut found = Vec::new();
        for (index, member) in self.members.iter().enumerate() {
            let constraints: Vec<Constraint> = match target {
                Target::Mark { layer, at } if *layer == index => (0..3)
                    .filter_map(|k| Some(between(member.dims[k]?, [at[k], at[k].saturating_add(bins[k] - 1)])))
                    .flatten()
                    .collect(),
                Target::Instance { statement, point }
                    if self.scop.statements[member.subject.statement].name == *statement
                        && point.len() == member.subject.depth =>
                {
                    point
                        .iter()
                        .enumerate()
                        .map(|(dim, &value)| Constraint::equal(&Aff::dim(dim), &Aff::constant(value)))
                        .collect()
                }
                _ => continue,
            };
            found.push((index, member.shown.constrain(&constraints)?));
        }
        found.retain(|(_, points)| !points.is_empty());
        Ok(found)
    }
}

/// The first instance at a mark, and when it runs.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inspect(pub Pointed);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inspection {
    /// What was asked about.
    pub target: Target,
    pub first: Option<Target>,
    pub text: String,
}

impl Query for Inspect {
    type Answer = Inspection;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Inspection> {
        let Pointed { framing, target, bins } = &self.0;
        budget::within(budget::PICTURE, || {
            let plan = super::plan::plan(session, framing)?;
            let mut inspection = Inspection { target: target.clone(), first: None, text: String::new() };
            let Some((layer, points)) = plan.points_at(target, *bins)?.into_iter().next() else {
                return Ok(inspection);
            };
            let subject = &plan.members[layer].subject;
            let Some(point) = first_point(&points)?.map(|point| point[..subject.depth].to_vec()) else {
                return Ok(inspection);
            };
            let name = plan.scop.statements[subject.statement].name.clone();
            let mut parts = Vec::new();
            if matches!(target, Target::Mark { .. }) {
                let which = if points.count()?.to_f64() > 1.0 { "a click selects " } else { "" };
                parts.push(format!("{which}{}", instance(&name, &point)));
            }
            if let Some(run) =
                plan.choices.has_schedule.then(|| sequential_run(session, framing.bookkeeping).ok()).flatten()
                && let Ok(Some(step)) = run.rank(subject.statement.into(), &point)
            {
                parts.push(format!("step {} of {}", number(step as f64 + 1.0), number(run.len() as f64)));
            }
            (inspection.first, inspection.text) = (Some(Target::Instance { statement: name, point }), parts.join(", "));
            Ok(inspection)
        })
    }
}

/// The least point or, in an unbounded set, one near the origin.
fn first_point(points: &Set) -> presburger::Result<Option<Vec<i64>>> {
    if points.is_bounded()? {
        return Ok(points.points_i64(1)?.pop());
    }
    Ok(points.sample()?.and_then(|sample| sample.coordinates.iter().map(presburger::Int::to_i64).collect()))
}
