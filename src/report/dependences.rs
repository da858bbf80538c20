//! The answer of `deps`.

use itertools::Itertools;
use presburger::Difference;
use serde::Serialize;

use super::pair::PairReport;
use crate::analysis::dependences::{dependence_vectors, live_accesses, readable, unexpanded_dependences};
use crate::analysis::parallelism::{LoopVerdict, loop_verdicts};
use crate::analysis::schedule::{flat_schedule, scheduled_scop, tree_of};
use crate::budget::{self, PROOF};
use crate::explain;
use crate::scop::Kind;
use crate::scop::deps::{Dependence, DependenceKind, Dependences, Factored, Parallelism};
use crate::scop::steps::address;
use crate::session::{Failure, Result, Session};

/// The relations are in isl notation. They and `parallel` take every variable as a single location.
#[derive(Serialize)]
pub(crate) struct DependenceReport {
    #[serde(skip_serializing_if = "Option::is_none")]
    dependences: Option<Vec<VectorReport>>,
    /// `None` if it was not found within the budget.
    flow: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    live_in: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    live_out: Option<String>,
    loops: Vec<LoopReport>,
    /// For each band in preorder, and each of its members: whether it carries no dependence at all.
    parallel: Vec<Vec<bool>>,
    raw: String,
    war: String,
    waw: String,
}

#[derive(Serialize)]
struct LoopReport {
    /// As a script names it.
    r#loop: String,
    pair: Option<PairReport>,
    private: Vec<String>,
    reason: String,
    reductions: Vec<String>,
    /// Given for the outermost loop of each perfect nest.
    tileable: Option<Vec<Vec<String>>>,
    verdict: Parallelism,
}

/// The dependences of one kind, array and distance between two statements.
#[derive(PartialEq, Serialize)]
pub(crate) struct VectorReport {
    pub array: String,
    pub direction: String,
    pub distance: String,
    pub kind: DependenceKind,
    pub may: bool,
    pub sink: String,
    pub source: String,
    /// The two statements lie in a common loop. If they do not, the vectors are empty.
    #[serde(skip)]
    pub has_common_loop: bool,
}

/// Returns the relations and the verdicts.
pub(crate) fn brief(session: &Session) -> Result<DependenceReport> {
    let dependences = unexpanded_dependences(session)?;
    let relation = |flow: Vec<&Factored>| -> Result<String> {
        Ok(Difference::union_text(&flow.iter().map(|it| readable(&it.pairs)).collect::<presburger::Result<Vec<_>>>()?))
    };
    // A legal schedule has the same pairs as the source. There they are not cut up by the tiles that carry them.
    let plain = dependences.source.as_ref().unwrap_or(&dependences);
    let flow = if dependences.has_flow_of_source() { plain.flow() } else { dependences.flow() };
    let loops = loops(session)?;
    budget::within(PROOF, || {
        let [raw, war, waw] = memory_relations(plain)?;
        Ok(DependenceReport {
            raw,
            war,
            waw,
            flow: flow.ok().map(relation).transpose()?,
            parallel: parallel_members(&dependences)?,
            loops,
            dependences: None,
            live_in: None,
            live_out: None,
        })
    })
}

/// As [`brief`], with the distance vectors and the values that enter and leave the scop.
pub(crate) fn full(session: &Session) -> Result<DependenceReport> {
    let report = brief(session)?;
    let live = report.flow.is_some().then(|| live_accesses(session)).transpose()?;
    let (live_in, live_out) =
        live.map(|live| (Difference::union_text(&live.live_in), Difference::union_text(&live.live_out))).unzip();
    Ok(DependenceReport { dependences: Some(vectors(session)?), live_in, live_out, ..report })
}

/// Returns the RAW, WAR and WAW pairs. Those of several kinds, as `+=` has, are simplified only once.
fn memory_relations(dependences: &Dependences) -> Result<[String; 3]> {
    let mut parts = Vec::new();
    for alike in dependences.memory().chunk_by(Dependence::differs_only_in_kind) {
        let pairs = readable(&alike[0].pairs.clone().into())?;
        parts.extend(alike.iter().map(|dependence| (dependence.kind, pairs.clone())));
    }
    let of_kind = |kind| Vec::from_iter(parts.iter().filter(|part| part.0 == kind).map(|part| part.1.clone()));
    Ok(DependenceKind::MEMORY.map(|kind| Difference::union_text(&of_kind(kind))))
}

fn parallel_members(dependences: &Dependences) -> Result<Vec<Vec<bool>>> {
    let bands = tree_of(&dependences.scop)?.preorder().filter(|(_, node)| matches!(node.kind, Kind::Band(_)));
    let members =
        bands.map(|(_, band)| band.members().iter().map(|member| dependences.carries_nothing(member.id)).collect());
    Ok(members.collect::<presburger::Result<_>>()?)
}

fn loops(session: &Session) -> Result<Vec<LoopReport>> {
    let (scop, schedule) = (scheduled_scop(session)?, flat_schedule(session)?);
    let report = |verdict: LoopVerdict| LoopReport {
        r#loop: address(&scop, &schedule, verdict.id).to_string(),
        reason: explain::loops::parallelism(&verdict).reason,
        pair: verdict.carried.and_then(|carried| carried.example).map(PairReport::from),
        private: [verdict.local, verdict.private].concat(),
        reductions: verdict.reductions.into_iter().map(|reduction| reduction.array).collect(),
        tileable: verdict.tiling.map(|tiling| tiling.bands),
        verdict: verdict.parallelism,
    };
    Ok(loop_verdicts(session)?.into_iter().map(report).collect())
}

/// Returns the distinct vectors, sorted by kind, statements and array.
pub(crate) fn vectors(session: &Session) -> Result<Vec<VectorReport>> {
    let scop = scheduled_scop(session)?;
    let reports = dependence_vectors(session)?.into_iter().map(|vector| VectorReport {
        array: scop.arrays[vector.array].display_name(),
        direction: format!("({})", vector.distance.directions().join(", ")),
        distance: vector.distance.to_string(),
        kind: vector.kind,
        may: vector.may,
        sink: scop.statements[vector.sink].name.clone(),
        source: scop.statements[vector.source].name.clone(),
        has_common_loop: !vector.distance.is_empty(),
    });
    Ok(reports.sorted_by(|a, b| a.sort_key().cmp(&b.sort_key())).dedup().collect())
}

impl DependenceReport {
    /// Fails if a part of the report is unknown.
    pub fn check_whole(&self) -> Result<()> {
        let is_whole = self.flow.is_some() && self.loops.iter().all(|it| it.verdict != Parallelism::Unknown);
        if is_whole { Ok(()) } else { Err(Failure::Unknown) }
    }
}

impl VectorReport {
    fn sort_key(&self) -> impl Ord {
        (self.kind, &self.source, &self.sink, &self.array, &self.distance, &self.direction, self.may)
    }
}
