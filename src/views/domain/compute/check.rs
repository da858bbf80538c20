//! The page passes over a setting that the text has outgrown. Someone who asks for one picture is told instead.

use super::links::ListDependences;
use super::plan::Plan;
use crate::explain::words::distinct;
use crate::scene::target::Target;
use crate::session::{Query, Refusal, Result, Session};
use crate::views::Focus;
use crate::views::domain::settings::DomainSettings;

pub(super) fn check(session: &Session, settings: &DomainSettings, focus: &Focus, plan: &Plan) -> Result<()> {
    if plan.members.is_empty() {
        return Ok(());
    }
    check_dimensions(settings, plan)?;
    if let Some(name) = settings
        .arrows
        .array
        .as_ref()
        .filter(|name| plan.scop.arrays.iter().all(|array| array.display_name() != **name))
    {
        return Err(Refusal::NoSuchArray(name.clone()).into());
    }
    if let Some(text) = &settings.arrows.matching {
        let lines = ListDependences { kinds: settings.arrows.kinds.clone() }.answer(session)?;
        let lines: Vec<String> = lines.iter().map(|listed| listed.line()).collect();
        if !lines.iter().any(|line| line.contains(text)) {
            return Err(Refusal::NoSuchDependence { text: text.clone(), listed: lines }.into());
        }
    }
    match &focus.selection {
        Some(target @ Target::Instance { .. }) if plan.points_at(target, [1; 3])?.is_empty() => {
            Err(Refusal::InstanceNotShown.into())
        }
        _ => Ok(()),
    }
}

fn check_dimensions(settings: &DomainSettings, plan: &Plan) -> Result<()> {
    let dimensions = || plan.members.iter().map(|member| &member.subject.dimensions);
    let names = distinct(dimensions().flatten().map(|dimension| dimension.name.as_str()));
    let is_position =
        |name: &str| name.parse().is_ok_and(|position: usize| dimensions().any(|all| position < all.len()));
    let mut asked = settings.axes.iter().filter(|name| !is_position(name)).chain(settings.slices.keys());
    if let Some(unknown) = asked.find(|name| !names.contains(&name.as_str())) {
        return Err(Refusal::NoSuchDimension {
            name: unknown.clone(),
            dimensions: names.into_iter().map(String::from).collect(),
        }
        .into());
    }
    if settings.axes.len() > 3 || distinct(&settings.axes).len() < settings.axes.len() {
        return Err(Refusal::UnusableAxes.into());
    }
    Ok(())
}
