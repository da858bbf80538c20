//! Distributes the loops of a nest as far as the dependences allow.
//!
//! The parts of a loop's body that lie on a cycle of dependences have to stay together. Each such group can have a loop of
//! its own, once the groups are in an order in which no dependence leads backwards. In `C[i] = D[i - 1]; D[i] = E[i];` the
//! second statement feeds the first, so its loop has to come first.

use itertools::Itertools;

use super::search::Search;
use crate::scop::components::components_in_order;
use crate::scop::steps::Step;
use crate::scop::steps::plan::{LoopPosition, Plan, Result};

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
        let Some(split) = plan.after(Step::Distribute(plan.name(position), Vec::new()))? else { return Ok(None) };
        let parts = split.loops(&plan.statements(position), position.depth);
        let part_of = |statement| parts.iter().position(|&part| split.statements(part).contains(&statement));
        let carried = self.carried(plan)?.unwrap_or_default();
        let open = carried.iter().filter(|dependence| dependence.carrier.is_none_or(|depth| depth >= position.depth));
        let edges = open.filter_map(|dependence| part_of(dependence.source).zip(part_of(dependence.sink)));
        let groups = components_in_order(&(0..parts.len()).collect_vec(), edges);
        let operands = |chosen: Vec<usize>| plan.operands(chosen.into_iter().map(|part| parts[part].statement));
        let reordered = match groups.concat() {
            _ if groups.len() == 1 => None,
            order if order.is_sorted() => Some(plan.clone()),
            order => plan.after(Step::Reorder(operands(order)))?,
        };
        let starts = groups[1..].iter().filter(|_| groups.len() < parts.len()).map(|group| group[0]).collect();
        reordered.map_or(Ok(None), |plan| plan.after(Step::Distribute(plan.name(position), operands(starts))))
    }
}
