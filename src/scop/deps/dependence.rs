//! The dependences between two array references.

use presburger::{Map, Result};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::scop::{ArrayId, Ends, FlatSchedule, LoopId, PlaceId, RefId, StmtId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "UPPERCASE")]
pub(crate) enum DependenceKind {
    /// Value-based flow, from a write to the reads that get its value. These pairs are a subset of the RAW pairs.
    #[strum(serialize = "flow")]
    Flow,
    /// Read after write, from a write to every later read of the element.
    Raw,
    /// Write after read, also called an anti-dependence.
    War,
    /// Write after write, also called an output dependence.
    Waw,
}

impl DependenceKind {
    /// The memory-based kinds.
    pub const MEMORY: [DependenceKind; 3] = [DependenceKind::Raw, DependenceKind::War, DependenceKind::Waw];

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The pairs of instances in which two references touch the same element, and whose order the same loop decides.
#[derive(Clone)]
pub(crate) struct Dependence<P = Map> {
    pub kind: DependenceKind,
    pub source: StmtId,
    pub sink: StmtId,
    pub array: ArrayId,
    /// Maps source instances to sink instances. It is exact at the parameter values that the context allows, but it
    /// does not include the context's constraints.
    pub pairs: P,
    /// The depth of the loop that carries the dependence. It is `None` for a loop-independent dependence, whose ends
    /// run in the same iteration of every loop around both.
    pub carrier: Option<usize>,
    /// Whether the dependence rests on a condition or a subscript that depends on data.
    pub may: bool,
    /// The places of the two ends in the schedule that was analysed.
    pub places: (PlaceId, PlaceId),
    /// The references at the two ends. A statement may have several references to one array.
    pub references: Ends<RefId>,
}

/// Those pairs of a dependence that lead from one given place to another.
pub(crate) struct LocatedPairs {
    pub places: Ends<PlaceId>,
    pub pairs: Map,
}

impl<P> Dependence<P> {
    pub fn ends(&self) -> Ends<PlaceId> {
        Ends { source: self.places.0, sink: self.places.1 }
    }

    pub fn with_pairs<Q>(&self, pairs: Q) -> Dependence<Q> {
        let Dependence { kind, source, sink, array, carrier, may, places, references, .. } = *self;
        Dependence { kind, source, sink, array, pairs, carrier, may, places, references }
    }
}

impl Dependence {
    /// Tells whether two dependences are known to have the same pairs. For example, the RAW, WAR and WAW dependences of
    /// `s += x` coincide.
    pub fn differs_only_in_kind(&self, other: &Dependence) -> bool {
        (self.references, self.places, self.carrier) == (other.references, other.places, other.carrier)
    }

    /// Divides the pairs among the places that their ends have in another `schedule`.
    pub fn locate_in(&self, schedule: &FlatSchedule) -> Result<Vec<LocatedPairs>> {
        let places_of =
            |statement| schedule.places.iter_enumerated().filter(move |(_, place)| place.statement == statement);
        let mut located = Vec::new();
        for (source_id, source) in places_of(self.source) {
            for (sink_id, sink) in places_of(self.sink) {
                let mut pairs = self.pairs.clone();
                if !(source.is_whole && sink.is_whole) {
                    pairs = pairs.intersect_domain(&source.instances)?.intersect_range(&sink.instances)?;
                }
                located.push(LocatedPairs { places: Ends { source: source_id, sink: sink_id }, pairs });
            }
        }
        Ok(located)
    }
}

/// Drops each dependence that differs only in kind from the one before it, since checking one of them is enough.
pub(crate) fn distinct<'a>(dependences: impl IntoIterator<Item = &'a Dependence>) -> Vec<&'a Dependence> {
    let mut dependences = Vec::from_iter(dependences);
    dependences.dedup_by(|a, b| a.differs_only_in_kind(b));
    dependences
}

impl FlatSchedule {
    /// Returns the loop that carries a dependence, whose places must refer to this schedule.
    pub fn carrying_loop(&self, dependence: &Dependence) -> Option<LoopId> {
        dependence.carrier.map(|depth| self.places[dependence.ends().source].loops[depth])
    }
}
