//! The queries for arrows. They need dependences, so the proof worker answers them.

use std::rc::Rc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::arrows::{self, Wanted};
use super::dependences::{filtered_relations, without_flow};
use super::inspect::Pointed;
use super::plan::{Plan, UNBINNED};
use super::planner::plan;
use crate::analysis::cone::{Reached, StatementInstance, cone};
use crate::analysis::domain_notes::{Note, Overlay, PairRole};
use crate::analysis::legality::{shown_violation, violation};
use crate::analysis::parallelism::carried_pair;
use crate::analysis::questions::solution_among;
use crate::analysis::relations::RelationKind;
use crate::analysis::schedule::flat_schedule;
use crate::budget::{self, PROOF};
use crate::scene::target::Target;
use crate::scop::deps::{DependenceKind, Instance, Pair, Shown};
use crate::session::{Lane, Query, Result, Session};
use crate::views::Focus;
use crate::views::domain::data::{Arrow, Arrows, Cone, ConeHalf, ExamplePair, Identity, Mark};
use crate::views::domain::settings::{ArrowSettings, DomainSettings, Framing, Nest};

/// Asks for the arrows, the cone of the selected instance, and the pairs that verdicts point at.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Relations {
    framing: Framing,
    settings: ArrowSettings,
    selection: Option<Target>,
    /// If this is given, nothing else is drawn.
    only: Option<(PairRole, Pair)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct RelationsAnswer {
    pub arrows: Rc<Arrows>,
    pub identity: Identity,
}

impl Query for Relations {
    type Answer = RelationsAnswer;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<RelationsAnswer> {
        let plan = plan(session, &self.framing)?;
        if let Some((role, pair)) = self.only.clone() {
            let arrows = Arrows { pairs: vec![example_pair(&plan, role, pair)], ..Arrows::default() };
            return Ok(RelationsAnswer { arrows: Rc::new(arrows), identity: plan.identity.clone() });
        }
        let mut arrows = budget::within(PROOF, || self.arrows(session, &plan)).unwrap_or_else(|failure| Arrows {
            notes: vec![Note::Failed(Overlay::Arrows, failure)],
            ..Arrows::default()
        });
        // The schedule view reports it if a verdict is unknown. Here there is then simply no pair to show.
        let shown = &|statement| plan.visible_instances(statement);
        let violated = violation(session).ok().flatten().map(|smallest| {
            let example = example_pair(&plan, PairRole::Violated, smallest);
            let other = example.arrows.is_empty().then(|| shown_violation(session, shown).ok().flatten()).flatten();
            other.map_or(example, |pair| example_pair(&plan, PairRole::Violated, pair))
        });
        let carried = self.carried_pair(session, shown).map(|pair| example_pair(&plan, PairRole::Carried, pair));
        arrows.pairs = violated.into_iter().chain(carried).chain(self.asked_pair(session, &plan)).collect();
        Ok(RelationsAnswer { arrows: Rc::new(arrows), identity: plan.identity.clone() })
    }
}

impl Relations {
    pub fn new(settings: &DomainSettings, focus: &Focus) -> Relations {
        // Other selections are left out of the query, so that making one does not ask the worker again.
        let changes_arrows =
            |target: &&Target| matches!(target, Target::Instance { .. } | Target::Node { .. } | Target::Accesses(_));
        let selection = focus.selection.as_ref().filter(changes_arrows).cloned();
        Relations { framing: Framing::new(settings, focus), settings: settings.arrows.clone(), selection, only: None }
    }

    pub fn only(self, role: PairRole, pair: Pair) -> Relations {
        Relations { only: Some((role, pair)), ..self }
    }

    /// Asks for the dependences of every kind, whatever the settings say.
    pub fn of_all_kinds(mut self) -> Relations {
        self.settings = ArrowSettings::default();
        self.settings.choose(vec![DependenceKind::Raw, DependenceKind::War, DependenceKind::Waw]);
        self
    }

    fn arrows(&self, session: &Session, plan: &Plan) -> Result<Arrows> {
        let other = without_flow(session, &self.settings)?;
        let settings = other.as_ref().unwrap_or(&self.settings);
        let mut arrows = Arrows::clone(&*overview(session, &self.framing, settings)?);
        arrows.notes.extend(other.is_some().then_some(Note::NoFlow));
        let Some(target @ Target::Instance { statement, point }) = &self.selection else { return Ok(arrows) };
        let points = plan.points_at(target, UNBINNED)?;
        if let Some(statement) = plan.scop.statement_id(statement)
            && !points.is_empty()
            && !settings.kinds.is_empty()
        {
            arrows.direct = arrows::touching(plan, &filtered_relations(session, settings)?, &points)?;
            // The cone ignores the filters. With them it would claim that the instance needs less than it does.
            let cone = cone(session, &settings.kinds, &StatementInstance { statement, point: point.clone() })?;
            arrows.cone =
                Some(Cone { needs: cone_half(plan, &cone.needs), needed_by: cone_half(plan, &cone.needed_by) });
        }
        Ok(arrows)
    }

    /// Returns a solution for the selected accesses, if the picture shows one.
    fn asked_pair(&self, session: &Session, plan: &Plan) -> Option<ExamplePair> {
        let Some(Target::Accesses(names)) = &self.selection else { return None };
        let pair = solution_among(session, names, &|statement| plan.visible_instances(statement)).ok()??;
        Some(example_pair(plan, PairRole::Asked, pair))
    }

    /// Returns a pair that the selected loop carries, if a loop is selected and it is not parallel.
    fn carried_pair(&self, session: &Session, shown: Shown) -> Option<Pair> {
        let Some(Target::Node { path, member: Some(member) }) = &self.selection else { return None };
        let id = flat_schedule(session).ok()?.find_loop(path, *member)?;
        carried_pair(session, id, shown).ok()?
    }
}

fn overview(session: &Session, framing: &Framing, settings: &ArrowSettings) -> Result<Rc<Arrows>> {
    session.cached(PROOF, (framing.clone(), settings.clone()), |session, (framing, settings)| {
        let (plan, relations) = (plan(session, framing)?, filtered_relations(session, settings)?);
        Ok(arrows::overview(&plan, &relations, if settings.all { Wanted::All } else { Wanted::Readable })?)
    })
}

fn cone_half(plan: &Plan, Reached { instances, is_cut_short }: &Reached) -> ConeHalf {
    let marks = instances.iter().flat_map(|instance| plan.marks_of(instance.statement, &instance.point));
    ConeHalf { marks: marks.sorted().dedup().collect(), instances: instances.len(), is_cut_short: *is_cut_short }
}

fn example_pair(plan: &Plan, role: PairRole, pair: Pair) -> ExamplePair {
    let marks = |instance: &Instance| match plan.scop.statement_id(&instance.statement) {
        Some(statement) if pair.at_values_in_use => plan.marks_of(statement, &instance.point),
        _ => Vec::new(),
    };
    let sinks = marks(&pair.sink);
    let arrow = |from: Mark| {
        let to = *sinks.iter().find(|to| plan.share_coordinates(from.layer, to.layer))?;
        // The pair is always drawn in the plain style of a flow dependence. Its sentence tells its real kind.
        Some(Arrow { from, to, kind: RelationKind::Dependence(DependenceKind::Flow), may: false })
    };
    ExamplePair { role, arrows: marks(&pair.source).into_iter().filter_map(arrow).collect(), pair }
}

/// Returns settings in which the pair's arrow can be seen, unless that is so in the `present` ones or in none.
pub(crate) fn settings_that_show(session: &Session, present: &DomainSettings, pair: &Pair) -> Option<DomainSettings> {
    let planned = |settings: &DomainSettings| plan(session, &Framing::new(settings, &Focus::default())).ok();
    let shows = |settings: &DomainSettings| {
        let arrows = planned(settings).map(|plan| example_pair(&plan, PairRole::Asked, pair.clone()).arrows);
        arrows.is_some_and(|arrows| arrows.iter().any(|arrow| arrow.from != arrow.to))
    };
    if shows(present) {
        return None;
    }
    let whole = DomainSettings { nest: Some(Nest::All), ..DomainSettings::default() };
    let names =
        planned(&whole)?.choices.dimensions.iter().filter(|it| !it.is_tile).map(|it| it.name.clone()).collect_vec();
    let planes = names.into_iter().rev().combinations(2).map(|axes| DomainSettings { axes, ..whole.clone() });
    std::iter::once(whole.clone()).chain(planes).find(shows)
}

/// Asks for the arrows that start or end at one mark.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ArrowsAt {
    pub pointed: Pointed,
    pub settings: ArrowSettings,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ArrowsAtAnswer {
    pub arrows: Rc<Vec<Arrow>>,
    pub identity: Identity,
}

impl Query for ArrowsAt {
    type Answer = ArrowsAtAnswer;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<ArrowsAtAnswer> {
        let Pointed { framing, target, bins } = &self.pointed;
        let settings = without_flow(session, &self.settings)?.unwrap_or_else(|| self.settings.clone());
        let (plan, relations) = (plan(session, framing)?, filtered_relations(session, &settings)?);
        let arrows = budget::within(PROOF, || arrows::touching(&plan, &relations, &plan.points_at(target, *bins)?))?;
        Ok(ArrowsAtAnswer { arrows: Rc::new(arrows), identity: plan.identity.clone() })
    }
}
