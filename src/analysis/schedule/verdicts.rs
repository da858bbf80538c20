//! The verdict on each loop and nest, in words.

use std::rc::Rc;

use presburger::Bindings;
use serde::{Deserialize, Serialize};

use super::array_names;
use crate::budget;
use crate::explain::words::listed_in_full;
use crate::scene::target::Target;
use crate::scop::deps::{Dependences, Distance, Nest, Pair, Parallelism, Verdict};
use crate::scop::{ArrayId, LoopId};
use crate::session::{Depends, Lane, Query, Result, Session};
use crate::views::schedule::figure::{Badge, Outline, Tone};

/// Asks for the verdicts on the user's own loops, in preorder.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Verdicts;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LoopVerdict {
    pub id: LoopId,
    pub target: Target,
    pub badge: Badge,
    pub pair: Option<Pair>,
    /// On the first loop of a nest: whether that can be tiled.
    pub tiling: Option<Badge>,
}

impl Query for Verdicts {
    type Answer = Vec<LoopVerdict>;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &mut Session) -> Result<Vec<LoopVerdict>> {
        let (all, verdicts, nests) = (session.dependences()?, session.verdicts()?, session.nests()?);
        let (distances, in_use) = (session.obstacle_distances()?, session.parameters()?);
        let own = verdicts
            .iter()
            .map(|(&id, verdict)| (id, verdict))
            .filter(|(id, _)| all.order.inside(*id).next().is_some());
        let told = own.map(|(id, verdict)| {
            let found = &all.order.loops[&id];
            let pair = verdict.obstacle.as_ref().map(|it| all.smallest_pair(it, &it.pairs, &in_use)).transpose()?;
            let (pair, nest) = (pair.flatten(), nests.iter().find(|nest| nest.loops[0] == id));
            Ok(LoopVerdict {
                id,
                target: Target::Node { path: found.path.clone(), member: Some(found.member) },
                badge: parallelism(
                    &all,
                    &found.name,
                    verdict,
                    distances[all.order.position(id)].as_ref(),
                    pair.as_ref(),
                ),
                tiling: nest.map(|nest| tiling(&all, nest, &in_use)).transpose()?.flatten(),
                pair,
            })
        });
        budget::within(budget::PROOF, || told.collect())
    }
}

impl Session {
    pub(crate) fn nests(&mut self) -> Result<Rc<Vec<Nest>>> {
        self.memo(Depends::Schedule, |session| {
            let all = session.dependences()?;
            Ok(budget::within(budget::PROOF, || all.nests())?)
        })
    }

    /// For each loop, the distance of the dependence that keeps it sequential.
    fn obstacle_distances(&mut self) -> Result<Rc<Vec<Option<Distance>>>> {
        self.memo(Depends::Schedule, |session| {
            let (all, verdicts) = (session.dependences()?, session.verdicts()?);
            let distance = |verdict: &Verdict| verdict.obstacle.as_ref().map(|it| all.distance(it)).transpose();
            budget::within(budget::PROOF, || verdicts.values().map(|verdict| Ok(distance(verdict)?)).collect())
        })
    }
}

impl LoopVerdict {
    /// The badges of its row. That a nest cannot be tiled is told only when asked.
    pub fn badges(&self) -> impl Iterator<Item = &Badge> {
        self.tiling.iter().filter(|tiling| tiling.tone == Tone::Good).chain([&self.badge])
    }
}

impl Outline {
    pub fn add_badges(&mut self, verdicts: &[LoopVerdict]) {
        for row in &mut self.rows {
            let own = verdicts.iter().filter(|verdict| verdict.target == row.target);
            row.badges.extend(own.flat_map(LoopVerdict::badges).cloned());
        }
    }
}

fn parallelism(
    all: &Dependences,
    name: &str,
    verdict: &Verdict,
    distance: Option<&Distance>,
    pair: Option<&Pair>,
) -> Badge {
    let names = |arrays: &[ArrayId]| listed_in_full(&array_names(&all.scop, arrays));
    let verb = |arrays: &[ArrayId]| if arrays.len() == 1 { "is" } else { "are" };
    let private = format!("{} {} private", names(&verdict.private), verb(&verdict.private));
    let (text, tone, mut reason) = match (verdict.parallelism(), verdict.obstacle.as_ref().zip(distance)) {
        (_, Some((obstacle, distance))) => {
            let (kind, array) = (obstacle.kind.name(), names(&[obstacle.array]));
            let carries = if obstacle.may { "may carry" } else { "carries" };
            let example = pair.map_or(String::new(), |pair| format!(": {}", crate::explain::pairs::need(pair)));
            let reason =
                format!("Loop {name} {carries} a {kind} dependence on {array}, at distance {distance}{example}.");
            let text = if obstacle.may { "may be sequential" } else { "sequential" };
            return Badge { text: text.into(), tone: Tone::Plain, reason };
        }
        (Parallelism::Reduction, _) => {
            let arrays = names(&Vec::from_iter(verdict.reductions.iter().map(|(array, _)| *array)));
            let each =
                verdict.reductions.iter().map(|&(array, operator)| format!("{} (with {operator})", names(&[array])));
            let once = if verdict.private.is_empty() { String::new() } else { format!(", once {private}") };
            let reason = format!(
                "The iterations of {name} only accumulate into {}. They can run in any order{once}, \
                 though rounding may then differ.",
                listed_in_full(&Vec::from_iter(each))
            );
            (format!("reduction on {arrays}"), Tone::Caution, reason)
        }
        (Parallelism::Private, _) => {
            let reason = format!("Loop {name} is parallel once {private}: no iteration uses another's values.");
            (format!("parallel once {private}"), Tone::Caution, reason)
        }
        _ => {
            let reason = format!("No iteration of {name} touches an element that another one writes.");
            ("parallel".to_owned(), Tone::Good, reason)
        }
    };
    if !verdict.last_private.is_empty() {
        reason += &format!(" What the last one leaves in {} has to be kept.", names(&verdict.last_private));
    }
    if !verdict.local.is_empty() {
        reason += &format!(
            " {} {} private already: each iteration has its own.",
            names(&verdict.local),
            verb(&verdict.local)
        );
    }
    Badge { text, tone, reason }
}

/// `None` for a single loop without others inside.
fn tiling(all: &Dependences, nest: &Nest, in_use: &Bindings) -> Result<Option<Badge>> {
    let names = |ids: &[LoopId]| Vec::from_iter(ids.iter().map(|&id| all.order.loops[&id].name.as_str()));
    let can = nest.bands.iter().map(|band| format!("Loops {} can be tiled together.", listed_in_full(&names(band))));
    let mut sentences = Vec::from_iter(can);
    if let Some(obstacle) = &nest.obstacle {
        let loops = Vec::from_iter(all.order.carrying_loop(&obstacle.dependence).into_iter().chain([obstacle.against]));
        let pair = all.smallest_pair(&obstacle.dependence, &obstacle.pairs, in_use)?;
        sentences.push(format!(
            "Loops {} cannot be tiled together, as a dependence {} backwards along {}{}.",
            listed_in_full(&names(&loops)),
            if obstacle.dependence.may { "may run" } else { "runs" },
            names(&[obstacle.against])[0],
            pair.as_ref().map_or(String::new(), |pair| format!(": {}", crate::explain::pairs::need(pair))),
        ));
    } else if nest.is_imperfect {
        let last = names(&nest.loops).pop().unwrap_or_default();
        sentences.push(format!("The nest is not perfect below {last}, so that cannot be tiled with the loops inside."));
    }
    let (text, tone) = match nest.bands.iter().rev().max_by_key(|band| band.len()) {
        Some(band) if *band == nest.loops => ("tileable".to_owned(), Tone::Good),
        Some(band) => (format!("{} tileable", names(band).join(", ")), Tone::Good),
        None => ("not tileable".to_owned(), Tone::Plain),
    };
    Ok((!sentences.is_empty()).then(|| Badge { text, tone, reason: sentences.join(" ") }))
}
