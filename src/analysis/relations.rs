//! The relations between instances that can be drawn as arrows: a program's dependences, or the pairs of a bare map.

use std::collections::BTreeSet;
use std::rc::Rc;

use presburger::{Difference, Map, Set, Space, UnionSet};
use serde::{Deserialize, Serialize};

use super::dependences::{DependenceVector, dependences, legality, of_kinds, source_dependences};
use super::model::source_scop;
use super::parameters::parameter_values;
use super::program::reading;
use super::scaling::at_picture_size;
use super::schedule::{flat_schedule, is_transformed};
use crate::budget::PROOF;
use crate::read::Notation;
use crate::scene::target::AccessName;
use crate::scop::deps::{Dependence, DependenceKind, Dependences, Factored};
use crate::scop::{ArrayId, StmtId};
use crate::session::{Result, Session};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum RelationKind {
    Dependence(DependenceKind),
    /// The input is an isl map, and this is one of its parts.
    Map,
}

/// Pairs of instances, each leading from an instance of `source` to one of `sink`.
#[derive(Clone)]
pub(crate) struct Relation<P = Set> {
    pub kind: RelationKind,
    pub source: StmtId,
    pub sink: StmtId,
    /// The array that both ends access, if this is a dependence.
    pub array: Option<ArrayId>,
    /// Each point is the source's iterators followed by the sink's.
    pub pairs: P,
    /// Run-time data decide whether the pairs exist.
    pub may: bool,
}

/// One of the two ends of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Source,
    Sink,
}

impl Side {
    pub fn opposite(self) -> Side {
        match self {
            Side::Source => Side::Sink,
            Side::Sink => Side::Source,
        }
    }
}

/// A relation for all parameter values.
pub(crate) type SymbolicRelation = Relation<Difference<Map>>;

impl SymbolicRelation {
    fn of(dependence: &Factored) -> SymbolicRelation {
        Relation {
            kind: RelationKind::Dependence(dependence.kind),
            source: dependence.source,
            sink: dependence.sink,
            array: Some(dependence.array),
            pairs: dependence.pairs.clone(),
            may: dependence.may,
        }
    }
}

impl Relation {
    pub fn statement_at(&self, side: Side) -> StmtId {
        match side {
            Side::Source => self.source,
            Side::Sink => self.sink,
        }
    }
}

/// Returns the dependences of the given kinds, at the parameter values in use. For a bare map it returns the map's own
/// parts, provided that any kind at all is asked for.
pub(crate) fn relations(session: &Session, kinds: &[DependenceKind]) -> Result<Rc<Vec<Relation>>> {
    session.cached(PROOF, kinds.to_vec(), |session, kinds| {
        let symbolic = match &reading(session).notation {
            _ if kinds.is_empty() => Vec::new(),
            Some(Notation::Map(map)) => map_relations(map.parts()),
            _ => of_kinds(&*dependences_to_show(session)?, kinds)?.iter().map(Relation::of).collect(),
        };
        at_values_in_use(session, &symbolic)
    })
}

/// Substitutes the parameter values in use, and drops the relations that then have no pairs.
pub(crate) fn at_values_in_use<'a>(
    session: &Session,
    symbolic: impl IntoIterator<Item = &'a SymbolicRelation>,
) -> Result<Vec<Relation>> {
    let values = parameter_values(session)?;
    let mut bound = Vec::new();
    for relation in symbolic {
        let Relation { kind, source, sink, array, may, .. } = *relation;
        let pairs = relation.pairs.bind(&values)?;
        if !pairs.is_empty() {
            bound.push(Relation { kind, source, sink, array, pairs: pairs.wrap().clone(), may });
        }
    }
    Ok(bound)
}

/// A dependence for all parameter values, both as its pairs and summed up by its distance vector.
pub(crate) struct MeasuredDependence {
    pub relation: SymbolicRelation,
    pub vector: DependenceVector,
    /// The accesses at the source and at the sink.
    pub accesses: [AccessName; 2],
    /// The same as the source has them, such as `A[i - 1]`.
    pub references: [String; 2],
}

/// Returns the dependences of the given kinds that some allowed parameter values bring about. Their distances are in
/// the loops of the schedule in effect, even if that schedule breaks them.
pub(crate) fn measured_dependences(session: &Session, kinds: &[DependenceKind]) -> Result<Rc<Vec<MeasuredDependence>>> {
    session.cached(PROOF, kinds.to_vec(), |session, kinds| {
        let (dependences, schedule) = (dependences_to_show(session)?, flat_schedule(session)?);
        let is_illegal = is_illegal(session)?;
        let (mut measured, mut texts) = (Vec::new(), rustc_hash::FxHashMap::default());
        for dependence in &of_kinds(&dependences, kinds)? {
            let distance = match is_illegal {
                false => dependences.factored_distance(dependence)?,
                true if !dependences.difference_occurs(&dependence.pairs)? => None,
                true => Some(dependences.distance_under(&schedule, &dependence.expand()?)?),
            };
            let Some(distance) = distance else { continue };
            let &Dependence { kind, source, sink, array, may, .. } = dependence;
            let vector = DependenceVector { kind, source, sink, array, distance, may };
            let positions = dependences.accesses(dependence);
            let accesses = [(source, positions[0]), (sink, positions[1])]
                .map(|(id, position)| AccessName { statement: dependences.scop.statements[id].name.clone(), position });
            let references = [(source, positions[0]), (sink, positions[1])].map(|(id, position)| {
                let (scop, statement) = (&dependences.scop, &dependences.scop.statements[id]);
                texts
                    .entry((id, position))
                    .or_insert_with(|| statement.access_text(scop, &statement.accesses[position]))
                    .clone()
            });
            measured.push(MeasuredDependence { relation: Relation::of(dependence), vector, accesses, references });
        }
        Ok(measured)
    })
}

/// Tells whether the pictures show other dependences than the program as written has. Their distances may differ anyway.
pub(crate) fn size_changes_dependences(session: &Session) -> Result<bool> {
    let summary = |session: &Session| -> Result<BTreeSet<_>> {
        let all = measured_dependences(session, &DependenceKind::MEMORY)?;
        Ok(all
            .iter()
            .map(|it| (it.vector.kind, it.vector.source, it.vector.sink, it.vector.distance.level()))
            .collect())
    };
    // An access outside its array is left out, with the dependences that it would have.
    let overruns = |session: &Session| source_scop(session).map(|scop| scop.overruns.len());
    Ok(summary(session)? != at_picture_size(session, summary)?
        || overruns(session)? < at_picture_size(session, overruns)?)
}

fn is_illegal(session: &Session) -> Result<bool> {
    Ok(is_transformed(session) && !legality(session)?.is_legal())
}

/// An illegal schedule makes a different program, whose own dependences all point forwards. The user learns more from
/// the dependences of the program as written, since the broken ones among them point backwards.
pub(super) fn dependences_to_show(session: &Session) -> Result<Rc<Dependences>> {
    if is_illegal(session)? { source_dependences(session) } else { dependences(session) }
}

/// The reader makes a statement of each space of a bare map, in the order in which the spaces first appear.
fn map_relations(maps: &[Map]) -> Vec<SymbolicRelation> {
    let spaces: UnionSet =
        maps.iter().flat_map(|map| [map.input(), map.output()]).map(|space| Set::empty(space.clone())).collect();
    let statement = |space: &Space| spaces.parts().iter().position(|part| part.space() == space).map(StmtId::new);
    let relation = |map: &Map| {
        let (source, sink) = (statement(map.input())?, statement(map.output())?);
        Some(Relation { kind: RelationKind::Map, source, sink, array: None, pairs: map.clone().into(), may: false })
    };
    maps.iter().filter_map(relation).collect()
}
