//! The verdict on each loop, whether it is parallel, and on each nest, whether it can be tiled.

use std::rc::Rc;

use indexmap::IndexMap;
use presburger::Bindings;
use serde::{Deserialize, Serialize};

use super::assumptions::{Assumptions, in_general};
use super::dependences::dependences;
use super::parameters::parameter_values;
use super::program::array_names;
use crate::budget::{self, PROOF};
use crate::scop::deps::{
    Dependence, DependenceKind, Dependences, Distance, Nest, Obstacles, Pair, Parallelism, ReductionOperator, Shown,
    Verdict,
};
use crate::scop::{ArrayId, LoopId};
use crate::session::{Failure, Result, Session};

/// All that is known of one loop. It names its arrays, so that it can be explained without the scop at hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LoopVerdict {
    pub id: LoopId,
    pub name: String,
    pub parallelism: Parallelism,
    /// The variables of which each iteration already has its own copy.
    pub local: Vec<String>,
    /// The temporaries of which each iteration needs its own copy.
    pub private: Vec<String>,
    /// Those of `private` whose values from the last iteration are used after the loop.
    pub last_private: Vec<String>,
    pub reductions: Vec<Reduction>,
    /// The variables for which it is not known whether each iteration can have its own copy.
    pub undecided: Vec<String>,
    /// The dependence that keeps the loop sequential.
    pub carried: Option<CarriedDependence>,
    /// Given for the outermost loop of each perfect nest.
    pub tiling: Option<TilingVerdict>,
    /// Given for an innermost loop.
    pub vector: Option<VectorVerdict>,
    pub assumptions: Assumptions,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct VectorVerdict {
    /// `None` if vectors may have any length.
    pub limit: Option<VectorLength>,
    pub assumptions: Assumptions,
}

/// The longest safe vector, and the dependence that allows no more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct VectorLength {
    pub length: i64,
    pub kind: DependenceKind,
    pub array: String,
    pub may: bool,
    /// It leads from a later statement of the body to an earlier one.
    pub is_backward: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reduction {
    pub array: String,
    pub operator: ReductionOperator,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CarriedDependence {
    pub kind: DependenceKind,
    pub array: String,
    pub distance: Distance,
    /// Run-time data decide whether it exists.
    pub may: bool,
    pub example: Option<Pair>,
}

/// Which loops of a perfect nest can be tiled together. Loops are given by name, outermost first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TilingVerdict {
    pub nest: Vec<String>,
    /// The runs of two or more adjacent loops that can be tiled together.
    pub bands: Vec<Vec<String>>,
    pub obstacle: Option<TilingObstacle>,
    pub assumptions: Assumptions,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum TilingObstacle {
    /// A dependence that `carrier` carries has a negative distance along the loop `against`.
    BackwardDependence { carrier: Option<String>, against: String, may: bool, example: Option<Box<Pair>> },
    /// The innermost loop of the nest holds further loops, beside other loops or statements.
    ImperfectNest,
}

/// Returns the verdicts on the loops around the user's own statements, in preorder.
pub(crate) fn loop_verdicts(session: &Session) -> Result<Vec<LoopVerdict>> {
    let mut verdicts = verdicts_of_model(session)?;
    for general in in_general(session, verdicts_of_model).into_iter().flatten() {
        let Some(shown) = verdicts.iter_mut().find(|shown| shown.id == general.id) else { continue };
        if shown.parallelism == general.parallelism && general.carried.is_none() {
            shown.assumptions = general.assumptions;
        }
        if let (Some(shown), Some(general)) = (&mut shown.vector, general.vector)
            && shown.limit == general.limit
        {
            shown.assumptions = general.assumptions;
        }
        if let (Some(shown), Some(general)) = (&mut shown.tiling, general.tiling)
            && shown.bands == general.bands
        {
            shown.assumptions = general.assumptions;
        }
    }
    Ok(verdicts)
}

fn verdicts_of_model(session: &Session) -> Result<Vec<LoopVerdict>> {
    let (dependences, verdicts, nests) = (dependences(session)?, telling_verdicts(session)?, nests(session)?);
    let (distances, values) = (obstacle_distances(session)?, parameter_values(session)?);
    let vectors = vector_verdicts(session)?;
    let names = |arrays: &[_]| array_names(&dependences.scop, arrays);
    let name = |array: ArrayId| dependences.scop.arrays[array].display_name();
    let describe = |(&id, verdict): (&LoopId, &Verdict)| {
        let carried = verdict.obstacle.as_ref().map(|first| -> Result<_> {
            let other = obstacle_at(verdict, &values)?.filter(|&other| !std::ptr::eq(other, first));
            let obstacle = other.unwrap_or(first);
            let example = dependences.smallest_pair(obstacle, &obstacle.pairs, &values)?;
            Ok(CarriedDependence {
                kind: obstacle.kind,
                array: name(obstacle.array),
                distance: other.map_or_else(|| Ok(distances[&id].clone()), |other| dependences.distance(other))?,
                may: example.as_ref().map_or(obstacle.may, |pair| pair.may),
                example,
            })
        });
        let nest = nests.iter().find(|nest| nest.loops[0] == id);
        let reductions = verdict.reductions.iter().map(|&(array, operator)| Reduction { array: name(array), operator });
        Ok(LoopVerdict {
            assumptions: match carried {
                Some(_) => Assumptions::on_parameters(&dependences.scop),
                None => assumptions(&dependences, id),
            },
            id,
            name: dependences.order.loops[&id].name.clone(),
            parallelism: verdict.parallelism(),
            local: names(&verdict.local),
            private: names(&verdict.private),
            last_private: names(&verdict.last_private),
            reductions: reductions.collect(),
            undecided: names(&verdict.undecided),
            carried: carried.transpose()?,
            vector: vectors.get(&id).filter(|_| verdict.undecided.is_empty()).cloned(),
            tiling: nest.map(|nest| tiling_verdict(&dependences, nest, &values)).transpose()?,
        })
    };
    let around_computations = verdicts.iter().filter(|(id, _)| dependences.order.inside(**id).next().is_some());
    budget::within(PROOF, || around_computations.map(describe).collect())
}

fn tiling_verdict(dependences: &Dependences, nest: &Nest, values: &Bindings) -> Result<TilingVerdict> {
    let name = |id: LoopId| dependences.order.loops[&id].name.clone();
    let names = |ids: &Vec<LoopId>| ids.iter().copied().map(name).collect();
    let obstacle = match &nest.obstacle {
        Some(obstacle) => Some(TilingObstacle::BackwardDependence {
            carrier: dependences.order.carrying_loop(&obstacle.dependence).map(name),
            against: name(obstacle.against),
            may: obstacle.dependence.may,
            example: dependences.smallest_pair(&obstacle.dependence, &obstacle.pairs, values)?.map(Box::new),
        }),
        None => nest.is_imperfect.then_some(TilingObstacle::ImperfectNest),
    };
    Ok(TilingVerdict {
        nest: names(&nest.loops),
        bands: nest.bands.iter().map(names).collect(),
        obstacle,
        assumptions: assumptions(dependences, nest.loops[0]),
    })
}

fn vector_verdicts(session: &Session) -> Result<Rc<IndexMap<LoopId, VectorVerdict>>> {
    session.cached(PROOF, (), |session, ()| {
        let (dependences, verdicts) = (dependences(session)?, verdicts(session)?);
        let describe = |(&id, verdict)| {
            let limit = dependences.vector_limit(id, verdict)?.map(|limit| VectorLength {
                length: limit.length,
                kind: limit.dependence.kind,
                array: dependences.scop.arrays[limit.dependence.array].display_name(),
                may: limit.dependence.may,
                is_backward: limit.dependence.source != limit.dependence.sink,
            });
            Ok((id, VectorVerdict { limit, assumptions: assumptions(&dependences, id) }))
        };
        verdicts.iter().filter(|(id, _)| dependences.is_innermost(**id)).map(describe).collect()
    })
}

fn assumptions(dependences: &Dependences, id: LoopId) -> Assumptions {
    Assumptions::of(&dependences.scop, dependences.order.inside(id).map(|place| place.statement))
}

/// Returns the verdict on every loop of the schedule in effect, in preorder. It holds wherever the model does.
pub(crate) fn verdicts(session: &Session) -> Result<Rc<IndexMap<LoopId, Verdict>>> {
    session.cached(PROOF, (), |session, ()| {
        let dependences = dependences(session)?;
        dependences.order.loops.keys().map(|&id| Ok((id, dependences.verdict(id, Obstacles::Any)?))).collect()
    })
}

/// Returns the same verdicts, with the reasons that are best to show.
fn telling_verdicts(session: &Session) -> Result<Rc<IndexMap<LoopId, Verdict>>> {
    session.cached(PROOF, (), |session, ()| {
        let (dependences, mut verdicts) = (dependences(session)?, Rc::unwrap_or_clone(verdicts(session)?));
        for (&id, verdict) in verdicts.iter_mut().filter(|(_, verdict)| verdict.obstacle.is_some()) {
            *verdict = dependences.verdict(id, Obstacles::Telling)?;
        }
        Ok(verdicts)
    })
}

/// Returns the verdicts of [`loop_verdicts`], unless one of them is unknown.
pub(crate) fn decided_verdicts(session: &Session) -> Result<Vec<LoopVerdict>> {
    let is_decided = |verdict: &LoopVerdict| verdict.parallelism != Parallelism::Unknown;
    Some(loop_verdicts(session)?).filter(|all| all.iter().all(is_decided)).ok_or(Failure::Unknown)
}

/// Tells whether the iterations of a loop may run at once. A reduction's may only if the script `reassociates`, since that
/// changes how a floating-point sum is rounded.
pub(super) fn may_run_at_once(verdict: &Verdict, reassociates: bool) -> bool {
    match verdict.parallelism() {
        Parallelism::Parallel | Parallelism::Private => true,
        Parallelism::Reduction => reassociates,
        Parallelism::Sequential | Parallelism::Unknown => false,
    }
}

pub(crate) fn nests(session: &Session) -> Result<Rc<Vec<Nest>>> {
    session.cached(PROOF, (), |session, ()| Ok(dependences(session)?.nests()?))
}

/// Returns, for each sequential loop, the distance vector of the dependence that keeps it so.
fn obstacle_distances(session: &Session) -> Result<Rc<IndexMap<LoopId, Distance>>> {
    session.cached(PROOF, (), |session, ()| {
        let (dependences, verdicts) = (dependences(session)?, telling_verdicts(session)?);
        let obstacles = verdicts.iter().filter_map(|(&id, verdict)| Some((id, verdict.obstacle.as_ref()?)));
        obstacles.map(|(id, obstacle)| Ok((id, dependences.distance(obstacle)?))).collect()
    })
}

/// Returns the first dependence that keeps the loop sequential and has a pair at these parameter values.
fn obstacle_at<'a>(verdict: &'a Verdict, values: &Bindings) -> Result<Option<&'a Dependence>> {
    for obstacle in verdict.obstacle.iter().chain(&verdict.other_obstacles) {
        if !obstacle.pairs.bind(values)?.is_empty() {
            return Ok(Some(obstacle));
        }
    }
    Ok(None)
}

/// Returns a pair of instances that keeps the loop sequential, if it is. It is among the `shown` ones if any such pair is.
pub(crate) fn carried_pair(session: &Session, id: LoopId, shown: Shown) -> Result<Option<Pair>> {
    let (dependences, verdicts, values) =
        (dependences(session)?, telling_verdicts(session)?, parameter_values(session)?);
    let Some(verdict) = verdicts.get(&id) else { return Ok(None) };
    budget::within(PROOF, || {
        for obstacle in verdict.obstacle.iter().chain(&verdict.other_obstacles) {
            if let Some(pair) = dependences.shown_pair(obstacle, &obstacle.pairs, &values, shown)? {
                return Ok(Some(pair));
            }
        }
        let Some(obstacle) = obstacle_at(verdict, &values)?.or(verdict.obstacle.as_ref()) else { return Ok(None) };
        Ok(dependences.smallest_pair(obstacle, &obstacle.pairs, &values)?)
    })
}
