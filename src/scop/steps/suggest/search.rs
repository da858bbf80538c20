//! What all strategies share: the dependences of the nest, the test of legality, and the best plan so far.

use crate::scop::deps::{Dependence, Dependences, LocatedPairs, distinct};
use crate::scop::flat::{CarriedPairs, Wanted};
use crate::scop::steps::Rejection;
use crate::scop::steps::plan::{Plan, Result};
use crate::scop::steps::temporaries::Temporary;
use crate::scop::{FlatSchedule, LoopId, StmtId};

/// The fixed facts of a search on one nest.
pub(super) struct Search<'a> {
    pub source: &'a Dependences,
    /// The dependences between the nest's statements that every schedule must respect. Those that expanding a temporary
    /// removes are left out.
    pub dependences: Vec<&'a Dependence>,
    /// The computations in the nest.
    pub statements: Vec<StmtId>,
    /// The number of loops around the nest. The search leaves these as they are.
    pub depth: usize,
}

impl<'a> Search<'a> {
    /// Prepares a search on the nest that starts at the loop `id` of `schedule`.
    pub fn new(source: &'a Dependences, schedule: &FlatSchedule, id: LoopId) -> Result<Search<'a>> {
        let mut statements = Vec::from_iter(schedule.inside(id).map(|place| place.statement));
        statements.dedup();
        for &statement in &statements {
            let mut places = schedule.places.iter().filter(|place| place.statement == statement);
            if places.next().is_some_and(|first| places.any(|other| other.leaf != first.leaf)) {
                let statement = source.scop.statements[statement].name.clone();
                return Err(Rejection::SplitStatement { statement }.into());
            }
        }
        let is_inside =
            |dependence: &&Dependence| statements.contains(&dependence.source) && statements.contains(&dependence.sink);
        let mut dependences = distinct(source.memory().iter().filter(is_inside));
        for (array, variable) in source.scop.arrays.iter_enumerated() {
            if Temporary::is_small(variable)
                && dependences.iter().any(|dependence| dependence.array == array)
                && let Some(temporary) = Temporary::new(source, array)?
            {
                dependences.retain(|dependence| !temporary.removes(dependence));
            }
        }
        Ok(Search { source, dependences, statements, depth: schedule.loops[&id].depth })
    }

    /// Returns the dependences with the places and carriers that they have under `plan`, or `None` if the plan is
    /// illegal.
    pub fn carried(&self, plan: &Plan) -> Result<Option<Vec<Dependence>>> {
        let mut carried = Vec::new();
        for &dependence in &self.dependences {
            for LocatedPairs { places, pairs } in dependence.locate_in(plan.schedule())? {
                let split = plan.schedule().split_by_order(&pairs, places, Wanted::Both)?;
                for violated in split.backward.iter().map(|backward| &backward.pairs).chain(&split.tied) {
                    if self.source.occurs(violated)? {
                        return Ok(None);
                    }
                }
                let places = (places.source, places.sink);
                let moved =
                    |CarriedPairs { carrier, pairs }| Dependence { pairs, carrier, places, ..dependence.clone() };
                carried.extend(split.forward.into_iter().map(moved));
            }
        }
        Ok(Some(carried))
    }
}

/// The best plan so far.
pub(super) struct Best<Score> {
    pub plan: Plan,
    /// An illegal plan has no score, and so ranks below every legal plan.
    pub score: Option<Score>,
}

impl<Score: Ord> Best<Score> {
    /// Keeps `plan` if it scores higher, or if it reaches the same score in fewer steps.
    pub fn offer(&mut self, plan: Plan, score: Option<Score>) {
        let is_shorter = score.is_some() && score == self.score && plan.steps.len() < self.plan.steps.len();
        if score > self.score || is_shorter {
            *self = Best { plan, score };
        }
    }
}
