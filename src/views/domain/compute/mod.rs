//! The queries behind the domain view. [`Points`] is quick; [`Relations`] waits for dependences, in the other worker.
//!
//! Both start from the same `plan`: the `subject`s (statements with their coordinates) become `member`s at the
//! parameter values in use, and `arrange` deals them out to plots.

mod arrange;
mod arrows;
mod cells;
mod check;
mod cone;
mod links;
mod member;
mod outline;
mod picture;
mod plan;
mod pointed;
mod states;
mod subject;
#[cfg(test)]
mod tests;
mod tiles;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::figure::{Arrow, Arrows, Domain, DomainFigure, Pair, States};
use crate::analysis::legality::violation;
use crate::analysis::parallelism::carried_pair;
use crate::analysis::program::reading;
use crate::analysis::runs::Position;
use crate::analysis::schedule::flat_schedule;
use crate::budget;
use crate::read::Format;
use crate::scene::target::Target;
use crate::scop::{AccessKnowledge, deps};
use crate::session::{Failure, Lane, Query, Refusal, Result, Session};
use crate::views::Focus;
use plan::Plan;

pub(crate) use super::settings::{Arrangement, ArrowSettings, Coordinates, DomainSettings, Framing};
pub(crate) use cells::Window;
pub(crate) use links::{ListDependences, Listed};
pub(crate) use plan::Choices;
pub(crate) use pointed::{Inspect, Pointed};

/// The marks, with their outlines, tiles and states.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Points {
    framing: Framing,
    /// For each plot that is too large to show whole, the part to show.
    windows: Vec<Option<Window>>,
    playback: Option<Position>,
    colour_by_time: bool,
    selection: Option<Target>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PointsAnswer {
    pub domain: Rc<Domain>,
    pub states: Rc<States>,
    pub choices: Choices,
    /// Whether the input has anything to draw arrows for, or a reason to give for their absence.
    pub has_relations: bool,
    /// Arrows fit these marks if they have the same key.
    pub key: u64,
    /// Equal for pictures of the same instances.
    pub program: u64,
}

impl Points {
    pub fn new(settings: &DomainSettings, focus: &Focus) -> Points {
        let marks_cells = |target: &&Target| matches!(target, Target::Instance { .. } | Target::Element { .. });
        Points {
            framing: Framing::new(settings, focus),
            windows: Vec::new(),
            playback: focus.playback,
            colour_by_time: settings.colour_by_time,
            selection: focus.selection.as_ref().filter(marks_cells).cloned(),
        }
    }

    pub fn within(self, windows: &[Option<Window>]) -> Points {
        Points { windows: windows.to_vec(), ..self }
    }
}

impl Query for Points {
    type Answer = PointsAnswer;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<PointsAnswer> {
        let picture = picture::picture(session, &self.framing, &self.windows)?;
        let (mut states, bookkeeping) = (States::default(), self.framing.bookkeeping);
        let mut attempt = |what: &str, add: &mut dyn FnMut(&mut States) -> Result<()>| {
            if let Err(failure) = budget::within(budget::PICTURE, || add(&mut states)) {
                states.notes.push(format!("No {what}: {}.", reason(&failure)));
            }
        };
        if let Some(position) = self.playback {
            attempt("playback", &mut |states| states::add_playback(session, &picture, position, bookkeeping, states));
        }
        if self.colour_by_time {
            attempt("colours by time", &mut |states| states::add_times(session, &picture, bookkeeping, states));
        }
        if let Some(selection) = &self.selection {
            attempt("marks for the selection", &mut |states| {
                states::add_selection(session, &picture, selection, states)
            });
        }
        let plan = &picture.plan;
        let has_relations = reading(session).format == Format::IslMap || plan.scop.accesses != AccessKnowledge::Absent;
        Ok(PointsAnswer {
            domain: picture.domain.clone(),
            states: Rc::new(states),
            choices: plan.choices.clone(),
            has_relations,
            key: plan.key,
            program: plan.program,
        })
    }
}

fn reason(failure: &Failure) -> String {
    match failure {
        Failure::Unknown => "the work budget ran out".to_owned(),
        other => other.to_string().trim_end_matches('.').to_owned(),
    }
}

fn why_no_arrows(failure: &Failure) -> String {
    match failure {
        Failure::Refused(Refusal::AccessesPartial | Refusal::AccessesAbsent) => {
            crate::explain::failure::sentence(failure)
        }
        _ => format!("No arrows: {}.", reason(failure)),
    }
}

/// The arrows, the cone of the selected instance, and the pairs that verdicts point at.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Relations {
    framing: Framing,
    settings: ArrowSettings,
    selection: Option<Target>,
}

impl Relations {
    pub fn new(settings: &DomainSettings, focus: &Focus) -> Relations {
        let has_arrows = |target: &&Target| matches!(target, Target::Instance { .. } | Target::Node { .. });
        let selection = focus.selection.as_ref().filter(has_arrows).cloned();
        Relations { framing: Framing::new(settings, focus), settings: settings.arrows.clone(), selection }
    }

    fn arrows(&self, session: &Session, plan: &Plan) -> Result<Arrows> {
        let mut arrows = Arrows::clone(&*arrows::arrow_overview(session, &self.framing, &self.settings)?);
        if let Some(target @ Target::Instance { statement, point }) = &self.selection {
            let points = plan.points_at(target, [1; 3])?;
            if let Some(statement) =
                plan.statement_named(statement).filter(|_| !points.is_empty() && !self.settings.kinds.is_empty())
            {
                arrows.direct = arrows::around(plan, &links::links(session, &self.settings)?, &points)?;
                arrows.cone =
                    Some(cone::instance_graph(session, &self.settings)?.cone(plan, &(statement, point.clone())));
            }
        }
        Ok(arrows)
    }

    fn pairs(&self, session: &Session, plan: &Plan) -> Vec<Pair> {
        let carried = match &self.selection {
            Some(Target::Node { path, member: Some(member) }) => {
                let id = flat_schedule(session).ok().and_then(|schedule| schedule.find_loop(path, *member));
                id.and_then(|id| carried_pair(session, id).ok()?)
            }
            _ => None,
        };
        let pairs = [(violation(session).ok().flatten(), true), (carried, false)];
        pairs.into_iter().filter_map(|(pair, violated)| Some(shown_pair(plan, &pair?, violated))).collect()
    }
}

fn shown_pair(plan: &Plan, pair: &deps::Pair, violated: bool) -> Pair {
    let ends = |instance: &deps::Instance| match plan.statement_named(&instance.statement) {
        Some(statement) if pair.at_values_in_use => plan.ends_of(statement, &instance.point),
        _ => Vec::new(),
    };
    let sinks = ends(&pair.sink);
    let joined = ends(&pair.source)
        .into_iter()
        .filter_map(|from| Some((from, *sinks.iter().find(|to| plan.are_alike(from.layer, to.layer))?)));
    let ends: Vec<_> = joined.collect();
    let start = if violated { "Out of order" } else { "The loop carries this" };
    let end = if ends.is_empty() { " That pair is not in this picture." } else { "" };
    Pair { ends, violated, sentence: format!("{start}: {}.{end}", crate::explain::pairs::need(pair)) }
}

impl Query for Relations {
    /// With the key of the marks that they fit.
    type Answer = (Arrows, u64);
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<(Arrows, u64)> {
        let plan = plan::plan(session, &self.framing)?;
        budget::within(budget::PROOF, || {
            let mut arrows = self
                .arrows(session, &plan)
                .unwrap_or_else(|failure| Arrows { notes: vec![why_no_arrows(&failure)], ..Arrows::default() });
            arrows.pairs = self.pairs(session, &plan);
            Ok((arrows, plan.key))
        })
    }
}

/// The arrows that start or end at one mark.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ArrowsAt(pub Pointed, pub ArrowSettings);

impl Query for ArrowsAt {
    type Answer = (Vec<Arrow>, u64);
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<Self::Answer> {
        let ArrowsAt(Pointed { framing, target, bins }, settings) = self;
        budget::within(budget::PROOF, || {
            let (plan, links) = (plan::plan(session, framing)?, links::links(session, settings)?);
            Ok((arrows::around(&plan, &links, &plan.points_at(target, *bins)?)?, plan.key))
        })
    }
}

/// The whole picture at once, as the command line and the JavaScript API draw it.
pub(crate) fn figure(session: &Session, settings: &DomainSettings, focus: &Focus) -> Result<DomainFigure> {
    let points = Points::new(settings, focus).answer(session)?;
    let plan = plan::plan(session, &Framing::new(settings, focus))?;
    check::check(session, settings, focus, &plan)?;
    let arrows =
        if points.has_relations { Relations::new(settings, focus).answer(session)?.0 } else { Arrows::default() };
    let (domain, states, turn) = (points.domain, points.states, settings.turn);
    Ok(DomainFigure { domain, states, arrows: Rc::new(arrows), turn, ..DomainFigure::default() })
}
