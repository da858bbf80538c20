//! "Expose parallelism": bring parallel loops outwards, split them off, or make a wavefront (Lamport, "The parallel
//! execution of DO loops", 1974).

use rustc_hash::FxHashSet;

use super::plan::{Plan, Spot};
use super::{Best, Result, Search};
use crate::scop::{FlatSchedule, LoopId, StmtId};

/// Summed over the statements, most important first: having a parallel loop, how far out it is, and how many follow.
type Score = (usize, isize, usize);

impl Search<'_> {
    pub(super) fn expose_parallelism(&self, plan: Plan, nest: Spot) -> Result<Plan> {
        let mut best = self.hoisted(plan.clone())?;
        let split = self.distributed(plan.clone(), nest, true)?;
        if split.steps.len() > plan.steps.len() {
            let split = self.hoisted(split)?;
            best.offer(split.plan, split.score);
        }
        // A wavefront complicates the loops, which only more or coarser parallelism is worth.
        let coarseness = |score: Option<Score>| score.map(|(count, outwards, _)| (count, outwards));
        if coarseness(best.score) < Some((self.statements.len(), -(self.statements.len() as isize))) {
            let waves = self.wavefronts(self.make_tileable(plan, nest)?)?;
            if coarseness(waves.score) > coarseness(best.score) {
                best = waves;
            }
        }
        Ok(best.plan)
    }

    /// For each statement, its outermost parallel loop and the parallel ones right inside; `None` if illegal.
    pub(super) fn parallel_runs(&self, plan: &Plan) -> Result<Option<Vec<Vec<LoopId>>>> {
        let Some(carried) = self.carried(plan)? else { return Ok(None) };
        let mut sequential = FxHashSet::default();
        for dependence in &carried {
            if let Some(id) = plan.order().carrying_loop(dependence)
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
        let add = |(count, outwards, length): Score, run: &Vec<LoopId>| match run.first() {
            Some(&id) => {
                (count + 1, outwards - (plan.order().loops[&id].depth - self.depth) as isize, length + run.len())
            }
            None => (count, outwards, length),
        };
        Ok(self.parallel_runs(plan)?.map(|runs| runs.iter().fold((0, 0, 0), add)))
    }

    /// Makes each interchange that helps, from the outside in.
    fn hoisted(&self, plan: Plan) -> Result<Best<Score>> {
        let mut best = Best { score: self.parallelism(&plan)?, plan };
        for depth in self.depth..best.plan.deepest(&self.statements) {
            for outer in best.plan.loops(&self.statements, depth) {
                let before = best.plan.clone();
                for level in 1..alike(before.order(), &before.order().chain(before.id(outer))) {
                    if let Some(swapped) = before.interchanged(outer, outer.inner(level))? {
                        let score = self.parallelism(&swapped)?;
                        best.offer(swapped, score);
                    }
                }
            }
        }
        Ok(best)
    }

    fn wavefronts(&self, plan: Plan) -> Result<Best<Score>> {
        let bands = self.bands(&plan)?.unwrap_or_default();
        let mut best = self.hoisted(plan.clone())?;
        let mut seen = Vec::new();
        for (&statement, band) in self.statements.iter().zip(&bands) {
            if band.is_empty() || seen.contains(&band) {
                continue;
            }
            seen.push(band);
            let outermost = Spot { statement, depth: plan.order().loops[&band[0]].depth };
            if let Some(wave) = wavefront(best.plan.clone(), outermost, alike(plan.order(), band))? {
                let score = self.parallelism(&wave)?;
                best.offer(wave, score);
            }
        }
        Ok(best)
    }
}

/// How many loops from the first on are all tile loops, or all not. Mixing the two would undo the tiling.
fn alike(order: &FlatSchedule, loops: &[LoopId]) -> usize {
    let is_tile = |id: LoopId| order.inside(id).any(|place| place.values[order.loops[&id].depth].has_floor());
    loops.iter().take_while(|&&id| is_tile(id) == is_tile(loops[0])).count()
}

/// Makes the outermost of `length` loops run over the sum of them all.
fn wavefront(mut plan: Plan, outermost: Spot, length: usize) -> Result<Option<Plan>> {
    let innermost = outermost.inner(length - 1);
    for level in 0..length - 1 {
        let Some(next) = plan.skewed(innermost, outermost.inner(level), 1)? else { return Ok(None) };
        plan = next;
    }
    plan.interchanged(outermost, innermost)
}
