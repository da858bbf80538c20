//! The answer of `deps`.

use presburger::{Map, UnionMap};
use serde::Serialize;
use serde_json::{Value, json};

use crate::analysis::schedule::legality::pair_json;
use crate::analysis::schedule::verdicts::Verdicts;
use crate::analysis::schedule::{array_names, tree_of};
use crate::budget;
use crate::scop::deps::{Dependence, DependenceKind, Dependences};
use crate::scop::steps::address;
use crate::scop::{ArrayId, Kind, LoopId, RefId};
use crate::session::{Query, Result, Session};

/// One line of the list of dependences: those of one kind, array and distance between two statements.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Summary {
    pub kind: DependenceKind,
    pub source: String,
    pub sink: String,
    pub array: String,
    pub distance: String,
    pub direction: String,
    pub may: bool,
}

impl Session {
    /// The relations, with every variable as one cell of memory, and the verdicts. `is_full` adds the list of
    /// distances and the values that enter and leave.
    pub fn dependences_json(&mut self, is_full: bool) -> Result<Value> {
        let all = self.cell_dependences()?;
        let mut answer = budget::within(budget::PROOF, || relations(&all))?;
        answer["loops"] = self.verdicts_json()?;
        if is_full {
            let [live_in, live_out] = self.live()?;
            (answer["live_in"], answer["live_out"]) = (live_in.to_string().into(), live_out.to_string().into());
            answer["dependences"] = json!(self.summaries()?);
        }
        Ok(answer)
    }

    pub fn summaries(&mut self) -> Result<Vec<Summary>> {
        let all = self.dependences()?;
        budget::within(budget::PROOF, || {
            let mut lines = Vec::new();
            for dependence in all.flow()?.iter().chain(all.memory()) {
                if all.is_between_computations(dependence) && all.occurs(&dependence.pairs)? {
                    let distance = all.distance(dependence)?;
                    lines.push(Summary {
                        kind: dependence.kind,
                        source: all.scop.statements[dependence.source].name.clone(),
                        sink: all.scop.statements[dependence.sink].name.clone(),
                        array: all.scop.arrays[dependence.array].display_name(),
                        distance: distance.to_string(),
                        direction: format!("({})", distance.directions().join(", ")),
                        may: dependence.may,
                    });
                }
            }
            lines.sort();
            lines.dedup();
            Ok(lines)
        })
    }

    /// The live-in reads and the live-out writes, from instances to elements.
    pub fn live(&mut self) -> Result<[UnionMap; 2]> {
        let all = self.cell_dependences()?;
        budget::within(budget::PROOF, || {
            let joined = |sites: &[(RefId, Map)]| readable(sites.iter().map(|(_, accesses)| accesses));
            Ok([joined(all.live_in()?)?, joined(&all.live_out(&|_| true)?)?])
        })
    }

    fn verdicts_json(&mut self) -> Result<Value> {
        let (all, verdicts, nests) = (self.dependences()?, self.verdicts()?, self.nests()?);
        let names = |arrays: &[ArrayId]| array_names(&all.scop, arrays);
        let loop_names = |ids: &Vec<LoopId>| Vec::from_iter(ids.iter().map(|&id| all.order.loops[&id].name.clone()));
        let entries = Verdicts.answer(self)?.into_iter().map(|told| {
            let (verdict, nest) = (&verdicts[&told.id], nests.iter().find(|nest| nest.loops[0] == told.id));
            json!({
                "loop": address(&all.scop, &all.order, told.id).to_string(),
                "verdict": verdict.parallelism(),
                "reason": told.badge.reason,
                "private": names(&[&verdict.local[..], &verdict.private].concat()),
                "reductions": names(&Vec::from_iter(verdict.reductions.iter().map(|(array, _)| *array))),
                "pair": told.pair.as_ref().map(pair_json),
                "tileable": nest.map(|nest| Vec::from_iter(nest.bands.iter().map(loop_names))),
            })
        });
        Ok(entries.collect())
    }
}

fn relations(all: &Dependences) -> Result<Value> {
    let of_kind = |dependences: &[Dependence], kind| {
        let own = dependences.iter().filter(|dependence| dependence.kind == kind);
        readable(own.map(|dependence| &dependence.pairs)).map(|relation| relation.to_string())
    };
    let bands = tree_of(&all.scop)?.preorder().filter(|(_, node)| matches!(node.kind, Kind::Band(_)));
    let parallel = bands.map(|(_, band)| band.members().iter().map(|member| all.carries_nothing(member.id)).collect());
    let parallel: Vec<Vec<bool>> = parallel.collect::<presburger::Result<_>>()?;
    Ok(json!({
        "raw": of_kind(all.memory(), DependenceKind::Raw)?,
        "war": of_kind(all.memory(), DependenceKind::War)?,
        "waw": of_kind(all.memory(), DependenceKind::Waw)?,
        "flow": of_kind(all.flow()?, DependenceKind::Flow)?,
        "parallel": parallel,
    }))
}

/// The union of `maps`, each without its redundant constraints.
fn readable<'a>(maps: impl Iterator<Item = &'a Map>) -> Result<UnionMap> {
    Ok(maps.map(Map::coalesce).collect::<presburger::Result<_>>()?)
}
