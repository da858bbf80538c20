//! Refuses settings that do not fit the input.
//!
//! The page ignores such a setting, because the text may be in the middle of an edit. But someone who asks for a single
//! picture by its flags has made a mistake, and should be told.

use itertools::Itertools;

use super::dependences::{ListDependences, ListedDependence};
use super::plan::{Plan, UNBINNED};
use super::planner::plan;
use crate::budget::{self, PICTURE};
use crate::scene::target::Target;
use crate::session::{Query, Refusal, Result, Session};
use crate::views::Focus;
use crate::views::domain::settings::{ArrowSettings, DomainSettings, Framing, Nest};

pub(crate) fn check_settings(session: &Session, settings: &DomainSettings, focus: &Focus) -> Result<()> {
    let plan = plan(session, &Framing::new(settings, focus))?;
    if plan.layers.is_empty() {
        return Ok(());
    }
    if let Some(Nest::Of(name)) = &settings.nest
        && plan.scop.statement(name).is_none()
    {
        let candidates = plan.scop.statements.iter().map(|statement| statement.name.clone()).collect();
        return Err(Refusal::NoSuchStatement { name: name.clone(), candidates }.into());
    }
    check_dimensions(settings, &plan)?;
    check_filters(session, &settings.arrows, &plan)?;
    if let Some(target @ Target::Instance { .. }) = &focus.selection
        && budget::within(PICTURE, || plan.points_at(target, UNBINNED))?.is_empty()
    {
        return Err(Refusal::InstanceNotShown.into());
    }
    Ok(())
}

fn check_dimensions(settings: &DomainSettings, plan: &Plan) -> Result<()> {
    let dimensions = plan.layers.iter().flat_map(|layer| &layer.dimensions);
    let names = dimensions.map(|dimension| dimension.name.clone()).unique().collect_vec();
    let depth = plan.layers.iter().map(|layer| layer.dimensions.len()).max().unwrap_or(0);
    let is_position = |name: &str| name.parse().is_ok_and(|position: usize| position < depth);
    let mut asked = settings.axes.iter().filter(|name| !is_position(name)).chain(settings.slices.keys());
    if let Some(unknown) = asked.find(|name| !names.contains(name)) {
        return Err(Refusal::NoSuchDimension { name: unknown.clone(), dimensions: names }.into());
    }
    if settings.axes.len() > 3 || !settings.axes.iter().all_unique() {
        return Err(Refusal::UnusableAxes.into());
    }
    Ok(())
}

fn check_filters(session: &Session, settings: &ArrowSettings, plan: &Plan) -> Result<()> {
    if let Some(name) = &settings.array
        && plan.scop.arrays.iter().all(|array| array.display_name() != *name)
    {
        return Err(Refusal::NoSuchArray(name.clone()).into());
    }
    if let Some(text) = &settings.matching {
        let list = ListDependences { kinds: settings.kinds.clone() }.answer(session)?;
        let listed = list.iter().map(ListedDependence::line).collect_vec();
        if !listed.iter().any(|line| line.contains(text)) {
            return Err(Refusal::NoSuchDependence { text: text.clone(), listed }.into());
        }
    }
    Ok(())
}
