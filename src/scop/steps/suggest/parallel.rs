//! The strategies that expose parallelism.
//!
//! The first interchanges loops to bring a parallel one outwards. The second distributes the nest beforehand, which
//! separates parallel statements from sequential ones. The last makes a wavefront (Lamport, "The parallel execution of
//! DO loops", 1974): in a permutable band, a loop over the sum of all iterations carries every dependence, so the loops
//! inside it are parallel. With the distances `(1, 0)` and `(0, 1)`, all instances with the same `i + j` can run at
//! once.

use rustc_hash::FxHashSet;

use super::distribution::Distribute;
use super::search::{Best, Search};
use crate::scop::steps::plan::{LoopPosition, Plan, Result};
use crate::scop::{FlatSchedule, LoopId, StmtId};

/// How parallel a nest is. Each field is summed over the statements, and an earlier field outweighs the later ones.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    /// The number of statements that have a parallel loop.
    statements: usize,
    /// The negated depth within the nest of the outermost parallel loop, so that coarser parallelism scores higher.
    coarseness: isize,
    /// The number of consecutive parallel loops from that one inwards.
    loops: usize,
}

impl Search<'_> {
    /// Returns the best plan that the strategies find for the nest.
    pub(super) fn expose_parallelism(&self, plan: Plan, nest: LoopPosition) -> Result<Plan> {
        let mut best = self.best_interchanges(plan.clone())?;
        let split = self.distributed(plan.clone(), nest, Distribute::AllLoops)?;
        if split.steps.len() > plan.steps.len() {
            let split = self.best_interchanges(split)?;
            best.offer(split.plan, split.score);
        }
        // A wavefront complicates the loops, so it is worthwhile only if it gives more statements a parallel loop or
        // gives them a coarser one.
        let rank = |score: Option<Score>| score.map(|score| (score.statements, score.coarseness));
        // At best it gives every statement a parallel loop at depth one.
        if rank(best.score) < Some((self.statements.len(), -(self.statements.len() as isize))) {
            let waves = self.wavefronts(self.make_tileable(plan, nest)?)?;
            if rank(waves.score) > rank(best.score) {
                best = waves;
            }
        }
        Ok(best.plan)
    }

    /// Returns, for each statement, its outermost parallel loop and the parallel loops directly inside that. Returns
    /// `None` if the plan is illegal.
    pub(super) fn parallel_loops(&self, plan: &Plan) -> Result<Option<Vec<Vec<LoopId>>>> {
        let Some(carried) = self.carried(plan)? else { return Ok(None) };
        let mut sequential = FxHashSet::default();
        for dependence in &carried {
            if let Some(id) = plan.schedule().carrying_loop(dependence)
                && !sequential.contains(&id)
                && self.source.occurs(&dependence.pairs)?
            {
                sequential.insert(id);
            }
        }
        let run = |&statement: &StmtId| {
            let loops = plan.around(statement)[self.depth..].iter().copied();
            loops.skip_while(|id| sequential.contains(id)).take_while(|id| !sequential.contains(id)).collect()
        };
        Ok(Some(self.statements.iter().map(run).collect()))
    }

    fn parallelism(&self, plan: &Plan) -> Result<Option<Score>> {
        let Some(by_statement) = self.parallel_loops(plan)? else { return Ok(None) };
        let mut score = Score::default();
        for loops in by_statement.iter().filter(|loops| !loops.is_empty()) {
            score.statements += 1;
            score.coarseness -= (plan.schedule().loops[&loops[0]].depth - self.depth) as isize;
            score.loops += loops.len();
        }
        Ok(Some(score))
    }

    /// Greedily makes each interchange that raises the score, working from the outside in.
    fn best_interchanges(&self, plan: Plan) -> Result<Best<Score>> {
        let mut best = Best { score: self.parallelism(&plan)?, plan };
        for depth in self.depth..best.plan.deepest(&self.statements) {
            for outer in best.plan.loops(&self.statements, depth) {
                let before = best.plan.clone();
                for level in 1..same_kind_prefix(before.schedule(), &before.schedule().chain(before.id(outer))) {
                    if let Some(swapped) = before.interchanged(outer, outer.inner(level))? {
                        let score = self.parallelism(&swapped)?;
                        best.offer(swapped, score);
                    }
                }
            }
        }
        Ok(best)
    }

    /// Turns each permutable band of `plan` into a wavefront where that raises the score.
    fn wavefronts(&self, plan: Plan) -> Result<Best<Score>> {
        let bands = self.bands(&plan)?.unwrap_or_default();
        let mut best = self.best_interchanges(plan.clone())?;
        let mut seen = Vec::new();
        for (&statement, band) in self.statements.iter().zip(&bands) {
            if band.is_empty() || seen.contains(&band) {
                continue;
            }
            seen.push(band);
            let outermost = LoopPosition { statement, depth: plan.schedule().loops[&band[0]].depth };
            if let Some(wave) = wavefront(best.plan.clone(), outermost, same_kind_prefix(plan.schedule(), band))? {
                let score = self.parallelism(&wave)?;
                best.offer(wave, score);
            }
        }
        Ok(best)
    }
}

/// Returns how many of the first `loops` are all tile loops, or all point loops. Interchanging or skewing across the
/// two kinds would undo the tiling.
fn same_kind_prefix(schedule: &FlatSchedule, loops: &[LoopId]) -> usize {
    let is_tile = |id: LoopId| schedule.inside(id).any(|place| place.values[schedule.loops[&id].depth].has_floor());
    loops.iter().take_while(|&&id| is_tile(id) == is_tile(loops[0])).count()
}

/// Makes the outermost of `length` loops run over the sum of all their iterations.
fn wavefront(mut plan: Plan, outermost: LoopPosition, length: usize) -> Result<Option<Plan>> {
    let innermost = outermost.inner(length - 1);
    for level in 0..length - 1 {
        let Some(next) = plan.skewed(innermost, outermost.inner(level), 1)? else { return Ok(None) };
        plan = next;
    }
    plan.interchanged(outermost, innermost)
}
