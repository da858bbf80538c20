//! Decides which nest the picture shows: the one with the selection, the one that the user chose, or the best one.

use itertools::Itertools;

use super::nests;
use super::plan::Plan;
use crate::analysis::domain_notes::Note;
use crate::analysis::schedule::flat_schedule;
use crate::scene::target::Target;
use crate::scop::StmtId;
use crate::session::{Result, Session};
use crate::views::domain::choices::NestChoice;
use crate::views::domain::settings::{Framing, Nest};

/// What is left to draw once the nest is chosen.
#[derive(Default)]
pub(super) struct Scope {
    /// `None` for all statements.
    pub statements: Option<Vec<StmtId>>,
    /// The axes and the slices are left to the view.
    pub is_free: bool,
    /// The axes and the slices of the settings were chosen for another nest.
    pub is_elsewhere: bool,
}

pub(super) fn choose_nest(session: &Session, framing: &Framing, plan: &mut Plan) -> Result<Scope> {
    let shown = plan.symbolic.in_iterators.iter().map(|domain| domain.statement).collect_vec();
    let Some(nests) = nests::nests(session, &shown).ok().filter(|_| plan.choices.has_schedule) else {
        return Ok(Scope::default());
    };
    let is_free = framing.axes.is_empty() && framing.slices.is_empty() && framing.arrangement.is_none();
    let is_automatic = is_free && session.is_fitted();
    if nests.len() < 2 {
        return Ok(Scope { is_free: is_automatic, ..Scope::default() });
    }
    let (scop, schedule) = (plan.scop.clone(), flat_schedule(session)?);
    let holding = |statement: Option<StmtId>| {
        nests.iter().position(|nest| nest.statements.iter().any(|it| Some(*it) == statement))
    };
    let chosen = match &framing.nest {
        Some(Nest::All) => None,
        Some(Nest::Of(name)) if let Some(position) = holding(scop.statement_id(name)) => Some(position),
        _ => is_automatic.then(|| nests::best(&nests, &nests::links(session))).flatten(),
    };
    let pointed = match &framing.pointed {
        Some(Target::Statement { name }) => Vec::from_iter(scop.statement_id(name)),
        Some(Target::Node { path, .. }) => schedule.under(path).iter().map(|place| place.statement).collect(),
        _ => Vec::new(),
    };
    let pointed = pointed.into_iter().filter_map(|statement| holding(Some(statement))).collect_vec();
    let nest = chosen
        .map(|chosen| if pointed.contains(&chosen) { chosen } else { pointed.first().copied().unwrap_or(chosen) });
    let choice = |nest: &nests::Nest| NestChoice {
        statements: nest.statements.iter().map(|&id| scop.statements[id].name.clone()).collect(),
        text: nest.statements.iter().take(8).map(|&id| scop.statements[id].text()).join("\n"),
    };
    (plan.choices.nests, plan.choices.nest) = (nests.iter().map(choice).collect(), nest);
    plan.notes.extend(nest.map(|_| Note::OneNestOf(nests.len())));
    let statements = nest.map(|position| nests[position].statements.clone());
    Ok(Scope { statements, is_free: nest.is_some() && (is_free || nest != chosen), is_elsewhere: nest != chosen })
}
