//! Decides how many iterations of an innermost loop one vector instruction may run.
//!
//! Vector code takes a group of consecutive iterations through the body one statement at a time, and each statement reads
//! all its operands before it writes. That keeps a carried dependence that leads to a later statement, and one from a
//! statement's read to its own write. Any other must span at least a whole group. So `A[i] = A[i + 1]` allows any length,
//! `A[i] = A[i - 8]` allows 8, and `A[i] = A[i - 1]` allows none.

use presburger::{Constraint, Int, Map, Result};

use super::{Dependence, DependenceKind, Dependences, Verdict};
use crate::scop::body::Node;
use crate::scop::{Direction, Ends, FlatSchedule, Form, LoopId, PlaceId, Statement};

/// The longest vector that is safe for all parameter values, and the dependence that allows no more.
pub(crate) struct VectorLimit<'a> {
    pub length: i64,
    pub dependence: &'a Dependence,
}

impl Dependences {
    /// Unrolled loops inside it do not count.
    pub fn is_innermost(&self, id: LoopId) -> bool {
        let is_real = |other: &&LoopId| self.order.loops[*other].form != Form::Unrolled;
        self.order.inside(id).all(|place| place.loops.iter().rfind(is_real) == Some(&id))
    }

    /// Returns `None` if any length is safe. The private variables and the reductions of `verdict` do not count.
    pub fn vector_limit(&self, id: LoopId, verdict: &Verdict) -> Result<Option<VectorLimit<'_>>> {
        let is_excused = |array| verdict.private.contains(&array) || verdict.reductions.iter().any(|it| it.0 == array);
        let mut limit: Option<VectorLimit> = None;
        for dependence in self.carried_by(id).filter(|it| self.is_between_computations(it)) {
            if is_excused(dependence.array) || self.survives_vectors(dependence, &self.order, dependence.ends(), id) {
                continue;
            }
            if let Some(length) = self.least_iterations_apart(dependence, self.order.loops[&id].depth)?
                && limit.as_ref().is_none_or(|limit| length < limit.length)
            {
                limit = Some(VectorLimit { length, dependence });
            }
        }
        Ok(limit)
    }

    /// Tells whether the loop `id` of `schedule` can carry the dependence between these places and still run in vectors.
    pub fn survives_vectors(
        &self,
        dependence: &Dependence,
        schedule: &FlatSchedule,
        ends: Ends<PlaceId>,
        id: LoopId,
    ) -> bool {
        let (source, sink) = (&self.scop.statements[dependence.source], &self.scop.statements[dependence.sink]);
        // A loop that ends on data must know whether an iteration runs before it starts that iteration.
        let has_fixed_length = source.loop_tests.is_empty() && sink.loop_tests.is_empty();
        let is_own_operand = ends.source == ends.sink && dependence.kind == DependenceKind::War && writes_last(source);
        let is_innermost = ends.both(|place| schedule.places[place].loops.last() == Some(&id));
        has_fixed_length
            && is_innermost
            && (is_own_operand || schedule.places[ends.source].leaf < schedule.places[ends.sink].leaf)
    }

    /// The loop may count in strides, so a distance is divided by the least gap between two iterations.
    fn least_iterations_apart(&self, dependence: &Dependence, depth: usize) -> Result<Option<i64>> {
        let ends = dependence.ends();
        let least = |pairs: &Map| {
            let possible = pairs.wrap().intersect_params(&self.scop.context)?;
            Ok(possible.minimum(&self.order.distance(pairs, ends, depth))?.finite())
        };
        let Some(distance) = least(&dependence.pairs)? else { return Ok(None) };
        if distance.is_one() {
            return Ok(Some(1));
        }
        let instances = ends.map(|place| &self.order.places[place].instances);
        let all = Map::from_domain_and_range(instances.source, instances.sink)?;
        let same_outer = (0..depth).map(|outer| Constraint::zero(self.order.distance(&all, ends, outer)));
        let later = Constraint::non_negative(self.order.distance(&all, ends, depth) - 1);
        let gap = least(&all.constrain(&Vec::from_iter(same_outer.chain([later])))?)?.unwrap_or(Int::ONE);
        Ok(Some(distance.ceil_div(&gap).to_i64().unwrap_or(i64::MAX)))
    }
}

/// Tells whether the statement is one assignment, whose only write follows all its reads.
fn writes_last(statement: &Statement) -> bool {
    let is_assignment = statement.body.as_ref().is_some_and(|body| matches!(body[body.root()], Node::Assign { .. }));
    is_assignment && statement.accesses.iter().filter(|access| access.direction == Direction::Write).count() == 1
}
