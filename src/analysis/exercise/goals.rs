//! Whether the schedule in effect reaches a goal.

use std::cmp::Reverse;

use itertools::Itertools;

use super::loops::carried_example;
use super::outcome::{Mistake, Outcome};
use super::task::Goal;
use crate::analysis::cache::{CacheSettings, at_cache_size, compare_misses};
use crate::analysis::dependences::dependences;
use crate::analysis::legality::{LegalityVerdict, legality_verdict};
use crate::analysis::model::source_scop;
use crate::analysis::parallelism::{TilingObstacle, decided_verdicts};
use crate::analysis::schedule::{flat_schedule, is_transformed};
use crate::budget::{self, PROOF};
use crate::scop::LoopId;
use crate::scop::deps::Parallelism;
use crate::session::{Refusal, Result, Session};

pub(super) fn mark(session: &Session, goal: Goal, cache: CacheSettings) -> Result<Outcome> {
    flat_schedule(session)?;
    match is_transformed(session).then(|| legality_verdict(session)) {
        None | Some(LegalityVerdict::Legal { .. }) => {}
        Some(LegalityVerdict::Provided { reassociated, .. }) if reassociated.is_empty() => {}
        Some(LegalityVerdict::Unknown(failure)) => return Err(failure),
        Some(verdict) => return Ok(Mistake::Illegal(verdict).into()),
    }
    let mistake = match goal {
        Goal::ParallelOuter | Goal::ParallelInner => not_parallel(session, goal == Goal::ParallelOuter)?,
        Goal::Tileable => not_tileable(session)?,
        Goal::Misses(bound) => {
            let arrays = misses(session, cache)?;
            let misses = arrays.iter().map(|(_, misses)| misses).sum();
            let (worst_array, its_misses) = arrays.into_iter().min_by_key(|it| Reverse(it.1)).unwrap_or_default();
            (misses >= bound).then_some(Mistake::TooManyMisses { misses, worst_array, its_misses })
        }
    };
    Ok(mistake.map_or(Outcome::Right, Outcome::from))
}

/// Returns the misses of each array, as the cache view shows them.
pub(super) fn misses(session: &Session, cache: CacheSettings) -> Result<Vec<(String, u64)>> {
    at_cache_size(session, cache, |session, _| {
        let (scop, comparison) = (source_scop(session)?, compare_misses(session, cache)?);
        let tallies = comparison.after.unwrap_or(comparison.before);
        Ok(scop.arrays.iter().zip(tallies.iter()).map(|(array, tally)| (array.display_name(), tally.misses)).collect())
    })
}

/// Looks at the outermost or the innermost loop around each statement. A loop of one iteration is parallel for no good
/// reason, and any nest can be given one, so those do not count.
fn not_parallel(session: &Session, is_outer: bool) -> Result<Option<Mistake>> {
    let (dependences, verdicts) = (dependences(session)?, decided_verdicts(session)?);
    let mut repeating = Vec::new();
    for verdict in &verdicts {
        repeating.extend(budget::within(PROOF, || dependences.repeats(verdict.id))?.then_some(verdict.id));
    }
    let places = dependences.order.places.iter().filter(|place| !place.is_bookkeeping);
    let in_question: Vec<LoopId> = (places.map(|place| place.loops.iter().filter(|id| repeating.contains(id))))
        .filter_map(|mut loops| if is_outer { loops.next() } else { loops.next_back() })
        .copied()
        .unique()
        .collect();
    if in_question.is_empty() {
        return Err(Refusal::NoLoops.into());
    }
    let mut failing =
        verdicts.into_iter().filter(|it| matches!(it.parallelism, Parallelism::Reduction | Parallelism::Sequential));
    let Some(verdict) = failing.find(|verdict| in_question.contains(&verdict.id)) else { return Ok(None) };
    Ok(Some(Mistake::Parallelism { pair: carried_example(session, &verdict)?, verdict: verdict.into() }))
}

fn not_tileable(session: &Session) -> Result<Option<Mistake>> {
    let nests = Vec::from_iter(decided_verdicts(session)?.into_iter().filter_map(|verdict| verdict.tiling));
    if nests.is_empty() {
        return Err(Refusal::NoLoops.into());
    }
    Ok(nests.into_iter().find(|nest| nest.obstacle.is_some()).map(|verdict| {
        let pair = match &verdict.obstacle {
            Some(TilingObstacle::BackwardDependence { example, .. }) => example.as_deref().cloned(),
            _ => None,
        };
        Mistake::NotTileable { verdict, pair }
    }))
}
