//! The strategies that make a nest tileable.
//!
//! Only a perfect nest can be tiled, so the inner loops are either fused or the outer ones are distributed. The result
//! is then aligned, which means skewed and shifted until no distance is negative. For a time loop around two sweeps of
//! a Jacobi stencil, this shifts the second sweep by one, fuses the sweeps, and skews them by twice the time loop.

use super::distribution::Distribute;
use super::search::{Best, Search};
use crate::scop::deps::{Dependence, perfect_nests};
use crate::scop::steps::plan::{LoopPosition, Plan, Result};
use crate::scop::{LoopId, StmtId};

impl Search<'_> {
    /// Returns the plan with the longest permutable bands that the strategies find for the nest and the nests inside
    /// it.
    pub(super) fn make_tileable(&self, plan: Plan, nest: LoopPosition) -> Result<Plan> {
        let statements = plan.statements(nest);
        let mut best = Best { score: self.tileability(&plan)?, plan: plan.clone() };
        let mut offer = |candidate: Plan| self.tileability(&candidate).map(|score| best.offer(candidate, score));
        for levels in 0..plan.deepest(&statements) - nest.depth {
            self.fused_and_aligned(&plan, nest, levels)?.map(&mut offer).transpose()?;
        }
        let mut split = self.distributed(plan.clone(), nest, Distribute::OuterLoops)?;
        if split.steps.len() > plan.steps.len() {
            for part in split.loops(&statements, nest.depth) {
                split = self.fused_and_aligned(&split, part, 0)?.unwrap_or(split);
            }
            offer(split)?;
        }
        for inner in best.plan.loops(&statements, nest.depth + 1) {
            if best.plan.deepest(&best.plan.statements(inner)) > inner.depth + 1 {
                let deeper = self.make_tileable(best.plan.clone(), inner)?;
                let score = self.tileability(&deeper)?;
                best.offer(deeper, score);
            }
        }
        Ok(best.plan)
    }

    /// Returns, for each statement, the longest permutable band around it. Returns `None` if the plan is illegal.
    pub(super) fn bands(&self, plan: &Plan) -> Result<Option<Vec<Vec<LoopId>>>> {
        let Some(carried) = self.carried(plan)? else { return Ok(None) };
        let carried: Vec<&Dependence> = carried.iter().collect();
        let nests = perfect_nests(plan.schedule(), &carried, &|backward| self.source.occurs(&backward.pairs))?;
        let longest = |&statement: &StmtId| {
            let around = &plan.around(statement)[self.depth..];
            let bands = nests.iter().flat_map(|nest| &nest.bands).rev();
            let inside = bands.map(|band| Vec::from_iter(band.iter().copied().filter(|id| around.contains(id))));
            inside.filter(|band| band.len() > 1).max_by_key(Vec::len).unwrap_or_default()
        };
        Ok(Some(self.statements.iter().map(longest).collect()))
    }

    /// Scores a plan by the total length of the statements' bands.
    fn tileability(&self, plan: &Plan) -> Result<Option<usize>> {
        Ok(self.bands(plan)?.map(|bands| bands.iter().map(Vec::len).sum()))
    }

    /// Fuses all the loops on each of the next `levels` inside `nest`, and aligns the result. The shifts are applied
    /// before the fusions, so that each fusion is legal at the moment when the user sees it.
    fn fused_and_aligned(&self, plan: &Plan, nest: LoopPosition, levels: usize) -> Result<Option<Plan>> {
        let Some(trial) = fused(plan.clone(), nest, levels)? else { return Ok(None) };
        if levels > 0 && fused(plan.clone(), nest, levels - 1)?.is_some_and(|shallower| shallower.steps == trial.steps)
        {
            return Ok(None);
        }
        let alignments = self.alignments(&trial, nest)?;
        let mut plan = plan.clone();
        for (level, alignment) in alignments.iter().enumerate() {
            for (&statement, &by) in alignment.shifts.iter() {
                let Some(next) = plan.shifted(LoopPosition { statement, ..nest.inner(level) }, by)? else {
                    return Ok(None);
                };
                plan = next;
            }
        }
        let Some(mut plan) = fused(plan, nest, levels)? else { return Ok(None) };
        for (level, alignment) in alignments.iter().enumerate() {
            for (outer, &factor) in alignment.factors.iter().enumerate().filter(|(_, factor)| **factor != 0) {
                let Some(next) = plan.skewed(nest.inner(level), nest.inner(outer), factor)? else { return Ok(None) };
                plan = next;
            }
        }
        Ok(Some(plan))
    }
}

/// Fuses all the loops on each of the next `levels` inside `nest`. Returns `None` unless that gives a perfect nest.
fn fused(mut plan: Plan, nest: LoopPosition, levels: usize) -> Result<Option<Plan>> {
    let statements = plan.statements(nest);
    if statements.iter().any(|&statement| plan.around(statement).len() <= nest.depth + levels) {
        return Ok(None);
    }
    for level in 1..=levels {
        for pair in plan.loops(&statements, nest.depth + level).windows(2) {
            let Some(next) = plan.fused(pair[0], pair[1])? else { return Ok(None) };
            plan = next;
        }
    }
    Ok(Some(plan))
}
