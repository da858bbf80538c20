//! Distributes the loops of a nest as far as the dependences allow.
//!
//! A loop is first split into one loop for each part of its body. A dependence that it carried from a later part to an
//! earlier one is then violated, so all the loops from the earlier part to the later one are fused again. If a body is
//! `S; T; U;` and `T` feeds the next iteration's `S`, the result is one loop around `S; T;` and another around `U`.

use super::plan::{LoopPosition, Plan, Result};
use super::search::Search;
use crate::scop::steps::Step;

/// Which loops of a nest to distribute.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Distribute {
    AllLoops,
    /// Innermost loops stay whole, since distributing them does not make a nest more perfect.
    OuterLoops,
}

impl Search<'_> {
    /// Returns `plan` with the loops of `nest` distributed as far as is legal, working from the inside out.
    pub(super) fn distributed(&self, mut plan: Plan, nest: LoopPosition, which: Distribute) -> Result<Plan> {
        let statements = plan.statements(nest);
        for depth in (nest.depth..plan.deepest(&statements)).rev() {
            for position in plan.loops(&statements, depth) {
                if which == Distribute::AllLoops || plan.deepest(&plan.statements(position)) > depth + 1 {
                    plan = self.distributed_once(&plan, position)?.unwrap_or(plan);
                }
            }
        }
        Ok(plan)
    }

    /// Distributes one loop as far as is legal. Returns `None` if it has to stay whole.
    fn distributed_once(&self, plan: &Plan, position: LoopPosition) -> Result<Option<Plan>> {
        let Some(mut split) = plan.after(Step::Distribute(plan.name(position)))? else { return Ok(None) };
        let parts = split.loops(&plan.statements(position), position.depth);
        let part_of = |statement| parts.iter().position(|&part| split.statements(part).contains(&statement));
        let mut joins_previous = vec![false; parts.len()];
        for dependence in self.carried(plan)?.iter().flatten() {
            if dependence.carrier == Some(position.depth)
                && let (Some(from), Some(to)) = (part_of(dependence.source), part_of(dependence.sink))
                && to < from
            {
                joins_previous[to + 1..=from].fill(true);
            }
        }
        if joins_previous.iter().skip(1).all(|&joins| joins) {
            return Ok(None);
        }
        for part in (1..parts.len()).filter(|&part| joins_previous[part]) {
            let Some(fused) = split.fused(parts[part - 1], parts[part])? else { return Ok(None) };
            split = fused;
        }
        Ok(Some(split))
    }
}
