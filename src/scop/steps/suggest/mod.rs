//! The search for steps that make a nest tileable or parallel.
//!
//! Each goal has a few strategies. A strategy proposes steps, these are applied as a user's would be, and the result
//! is kept if it is legal and scores better. So a strategy may be bold, and a suggestion is never wrong.

mod align;
mod parallel;
mod plan;
mod tileable;

use serde::{Deserialize, Serialize};

use super::private::Temporary;
use super::{Editor, Rejection, Step, StepError};
use crate::scop::deps::{Dependence, Dependences, distinct};
use crate::scop::{LoopId, StmtId};
use plan::{Plan, Spot};

type Result<T> = std::result::Result<T, StepError>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Goal {
    Tileable,
    Parallel,
}

pub(crate) struct Outcome {
    /// Empty if the nest is as good as any that was found.
    pub steps: Vec<Step>,
    /// The names of the loops that can then be tiled together, or that are parallel; empty if the goal is not met.
    pub loops: Vec<Vec<String>>,
    /// Whether the schedule is legal after the steps.
    pub is_legal: bool,
}

struct Search<'a> {
    source: &'a Dependences,
    /// Those between the nest's statements that any schedule must keep.
    dependences: Vec<&'a Dependence>,
    statements: Vec<StmtId>,
    /// The number of loops around the nest, which stay as they are.
    depth: usize,
}

/// Searches for steps on the nest that starts at loop `id` of the editor's order.
pub(crate) fn suggest(source: &Dependences, editor: Editor, id: LoopId, goal: Goal) -> Result<Outcome> {
    let mut statements = Vec::from_iter(editor.order.inside(id).map(|place| place.statement));
    statements.dedup();
    for &statement in &statements {
        let mut places = editor.order.places.iter().filter(|place| place.statement == statement);
        if places.next().is_some_and(|first| places.any(|other| other.leaf != first.leaf)) {
            let statement = source.scop.statements[statement].name.clone();
            return Err(Rejection::SplitStatement { statement }.into());
        }
    }
    let is_inside = |it: &&Dependence| statements.contains(&it.source) && statements.contains(&it.sink);
    let mut dependences = distinct(source.memory().iter().filter(is_inside));
    for (array, variable) in source.scop.arrays.iter_enumerated() {
        let is_small = variable.extent.dims() == 0 || variable.declared_depth > Some(0);
        if is_small && dependences.iter().any(|dependence| dependence.array == array) {
            let temporary = Temporary::new(source, array)?;
            dependences.retain(|dependence| !temporary.as_ref().is_some_and(|it| it.removes(dependence)));
        }
    }
    let nest = Spot { statement: statements[0], depth: editor.order.loops[&id].depth };
    let search = Search { source, dependences, statements, depth: nest.depth };
    let start = Plan::new(editor);
    let best = match goal {
        Goal::Tileable => search.make_tileable(start, nest)?,
        Goal::Parallel => search.expose_parallelism(start, nest)?,
    };
    let found = match goal {
        Goal::Tileable => search.bands(&best)?,
        Goal::Parallel => search.parallel_runs(&best)?,
    };
    let names = |ids: &Vec<LoopId>| Vec::from_iter(ids.iter().map(|&id| best.order().loops[&id].name.clone()));
    let mut loops = Vec::from_iter(found.iter().flatten().filter(|ids| !ids.is_empty()).map(names));
    loops.dedup();
    Ok(Outcome { is_legal: found.is_some(), loops, steps: best.steps })
}

impl Search<'_> {
    /// The dependences as the plan's loops carry them; `None` if it is illegal.
    fn carried(&self, plan: &Plan) -> Result<Option<Vec<Dependence>>> {
        let mut carried = Vec::new();
        for &dependence in &self.dependences {
            for (places, pairs) in plan.order().locate(dependence)? {
                let split = plan.order().split(&pairs, places, (true, true))?;
                for broken in split.backward.iter().map(|(_, pairs)| pairs).chain(&split.tied) {
                    if self.source.occurs(broken)? {
                        return Ok(None);
                    }
                }
                let moved = |(carrier, pairs)| Dependence { pairs, carrier, places, ..dependence.clone() };
                carried.extend(split.forward.into_iter().map(moved));
            }
        }
        Ok(Some(carried))
    }

    /// `plan` with the loops from `nest` inwards distributed as far as is legal, from the inside out. Unless
    /// `is_thorough`, a body without loops stays together.
    fn distributed(&self, mut plan: Plan, nest: Spot, is_thorough: bool) -> Result<Plan> {
        let statements = plan.statements(nest);
        for depth in (nest.depth..plan.deepest(&statements)).rev() {
            for spot in plan.loops(&statements, depth) {
                let inside = plan.statements(spot);
                if is_thorough || plan.deepest(&inside) > depth + 1 {
                    plan = self.distributed_once(&plan, spot)?.unwrap_or(plan);
                }
            }
        }
        Ok(plan)
    }

    /// Distributes one loop, and fuses again those of its children that a dependence runs backwards between.
    fn distributed_once(&self, plan: &Plan, spot: Spot) -> Result<Option<Plan>> {
        let Some(mut split) = plan.after(Step::Distribute(plan.name(spot)))? else { return Ok(None) };
        let children = split.loops(&plan.statements(spot), spot.depth);
        let child_of = |statement| children.iter().position(|&child| split.statements(child).contains(&statement));
        let mut is_joined = vec![false; children.len()];
        for dependence in self.carried(plan)?.iter().flatten().filter(|it| it.carrier == Some(spot.depth)) {
            if let (Some(from), Some(to)) = (child_of(dependence.source), child_of(dependence.sink)) {
                is_joined.iter_mut().take(from + 1).skip(to + 1).for_each(|is_joined| *is_joined = true);
            }
        }
        if is_joined.iter().skip(1).all(|&is_joined| is_joined) {
            return Ok(None);
        }
        for (pair, _) in children.windows(2).zip(&is_joined[1..]).filter(|(_, is_joined)| **is_joined) {
            let Some(fused) = split.fused(pair[0], pair[1])? else { return Ok(None) };
            split = fused;
        }
        Ok(Some(split))
    }
}

/// The best plan so far by some score; an illegal plan has none.
struct Best<S> {
    plan: Plan,
    score: Option<S>,
}

impl<S: Ord> Best<S> {
    fn offer(&mut self, plan: Plan, score: Option<S>) {
        let is_shorter = score.is_some() && score == self.score && plan.steps.len() < self.plan.steps.len();
        if score > self.score || is_shorter {
            *self = Best { plan, score };
        }
    }
}
