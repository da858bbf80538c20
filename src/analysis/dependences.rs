//! The dependences of the program as it is written, and of the program as it is scheduled.
//!
//! Finding them may take long, so only queries of the proof lane use this file.

use std::rc::Rc;

use itertools::Itertools;
use presburger::{Difference, Map};

use super::model::source_scop;
use super::schedule::{flat_schedule, is_transformed, scheduled_scop, tree_of};
use crate::budget::{self, PROOF};
use crate::scop::deps::{ArrayExpansion, DependenceKind, Dependences, Distance, Factored, LastWrites};
use crate::scop::steps::{Legality, reassociates};
use crate::scop::{AccessKnowledge, ArrayId, Scop, StmtId};
use crate::session::{Refusal, Result, Session};

/// Returns the dependences of the program as it is written, which every schedule has to respect.
pub(crate) fn source_dependences(session: &Session) -> Result<Rc<Dependences>> {
    session.cached(PROOF, (), |session, ()| analyse(source_scop(session)?, &[]))
}

/// Returns the dependences of the scheduled scop, taking every variable as a single location in memory.
pub(crate) fn unexpanded_dependences(session: &Session) -> Result<Rc<Dependences>> {
    if !is_transformed(session) {
        return source_dependences(session);
    }
    session.cached(PROOF, (), |session, ()| analyse_scheduled(session, &[]))
}

/// Returns the dependences of the scheduled scop after array expansion.
///
/// Two kinds of variable get a separate copy for each iteration, so that reusing them is no dependence: those that are
/// declared inside a loop, and the temporaries that the schedule is legal only with copies of.
pub(crate) fn dependences(session: &Session) -> Result<Rc<Dependences>> {
    if expansions(session)?.is_empty() {
        return unexpanded_dependences(session);
    }
    session.cached(PROOF, (), |session, ()| analyse_scheduled(session, &expansions(session)?))
}

fn expansions(session: &Session) -> Result<Rc<Vec<ArrayExpansion>>> {
    session.cached(PROOF, (), |session, ()| {
        let (source, required) = (source_dependences(session)?, required_storage(session)?);
        let required = &required.0;
        let mut declared = ArrayExpansion::declared(&source.scop, &source.order);
        declared.retain(|declared| required.iter().all(|required| required.array != declared.array));
        Ok(required.iter().cloned().chain(declared).collect())
    })
}

/// Returns the temporaries that code for the schedule has to expand, and the scalars whose last values it has to save.
pub(crate) fn required_storage(session: &Session) -> Result<Rc<(Vec<ArrayExpansion>, Vec<LastWrites>)>> {
    session.cached(PROOF, (), |session, ()| {
        if !is_transformed(session) {
            return Ok(Default::default());
        }
        let (legality, scop) = (legality(session)?, scheduled_scop(session)?);
        Ok(legality.storage(tree_of(&scop)?)?)
    })
}

/// Returns the source's dependences that the schedule in effect breaks.
pub(crate) fn legality(session: &Session) -> Result<Rc<Legality>> {
    session.cached(PROOF, (), |session, ()| {
        let (source, schedule) = (source_dependences(session)?, flat_schedule(session)?);
        Ok(Legality::new(source, &schedule, reassociates(session.script()))?)
    })
}

fn analyse_scheduled(session: &Session, expansions: &[ArrayExpansion]) -> Result<Dependences> {
    let mut dependences = analyse(scheduled_scop(session)?, expansions)?;
    let keeps_values = |legality: Rc<Legality>| {
        let has_its_copies = !expansions.is_empty() || legality.is_strictly_legal();
        legality.is_legal() && legality.reassociated().next().is_none() && has_its_copies
    };
    if is_transformed(session) && legality(session).is_ok_and(keeps_values) {
        dependences.source = Some(source_dependences(session)?);
    }
    Ok(dependences)
}

fn analyse(scop: Rc<Scop>, expansions: &[ArrayExpansion]) -> Result<Dependences> {
    match scop.accesses {
        AccessKnowledge::Complete => Ok(Dependences::new(scop.clone(), tree_of(&scop)?, expansions)?),
        AccessKnowledge::Partial => Err(Refusal::AccessesPartial.into()),
        AccessKnowledge::Absent => Err(Refusal::AccessesAbsent.into()),
    }
}

/// Returns the dependences of the given kinds between the user's own statements.
pub(super) fn of_kinds(dependences: &Dependences, kinds: &[DependenceKind]) -> Result<Vec<Factored>> {
    // Flow dependences cost an analysis of their own, which runs only if they are wanted.
    let flow = if kinds.contains(&DependenceKind::Flow) { dependences.flow()? } else { Vec::new() };
    let memory = dependences.memory().iter().filter(|dependence| kinds.contains(&dependence.kind)).map(Factored::from);
    Ok(flow.into_iter().cloned().chain(memory).filter(|it| dependences.is_between_computations(it)).collect())
}

/// A dependence between two of the user's statements, summed up by its distance vector.
pub(crate) struct DependenceVector {
    pub kind: DependenceKind,
    pub source: StmtId,
    pub sink: StmtId,
    pub array: ArrayId,
    pub distance: Distance,
    /// Run-time data decide whether it exists.
    pub may: bool,
}

/// Returns a vector for each of [`dependences`] that some allowed parameter values bring about. Where the flow is not
/// known, there are vectors only for the other kinds.
pub(crate) fn dependence_vectors(session: &Session) -> Result<Vec<DependenceVector>> {
    let dependences = dependences(session)?;
    budget::within(PROOF, || {
        let mut vectors = Vec::new();
        let flow = of_kinds(&dependences, &[DependenceKind::Flow]).unwrap_or_default();
        for dependence in flow.into_iter().chain(of_kinds(&dependences, &DependenceKind::MEMORY)?) {
            if let Some(distance) = dependences.factored_distance(&dependence)? {
                vectors.push(DependenceVector {
                    kind: dependence.kind,
                    source: dependence.source,
                    sink: dependence.sink,
                    array: dependence.array,
                    distance,
                    may: dependence.may,
                });
            }
        }
        Ok(vectors)
    })
}

/// The values that enter and leave the scop, as maps from instances to array elements.
pub(crate) struct LiveAccesses {
    /// The reads of values that were stored before the scop.
    pub live_in: Vec<Difference<Map>>,
    /// The writes that nothing in the scop overwrites.
    pub live_out: Vec<Difference<Map>>,
}

pub(crate) fn live_accesses(session: &Session) -> Result<LiveAccesses> {
    let dependences = unexpanded_dependences(session)?;
    budget::within(PROOF, || {
        let (mut live_in, mut live_out) = (Vec::new(), Vec::new());
        for array in dependences.scop.arrays.indices() {
            live_in.extend(dependences.live_in(array)?.iter().map(|(_, reads)| reads));
            live_out.extend(dependences.live_out(array)?.iter().map(|(_, writes)| writes));
        }
        Ok(LiveAccesses {
            live_in: live_in.into_iter().map(readable).try_collect()?,
            live_out: live_out.into_iter().map(readable).try_collect()?,
        })
    })
}

/// Returns the map without its redundant constraints, so that it is short enough to read.
pub(crate) fn readable(map: &Difference<Map>) -> presburger::Result<Difference<Map>> {
    // Merging takes quadratic time, and nobody reads a map of more pieces than this.
    const MOST_PIECES: usize = 32;
    if map.bound().wrap().basic_set_count() > MOST_PIECES { Ok(map.clone()) } else { map.simplified() }
}
