//! Joins the answers to the view's queries into one figure.
//!
//! On the page, two workers answer at their own pace, so the arrows at hand may belong to an earlier picture than the
//! marks. Each answer carries an [`Identity`], by which [`assemble`] tells.

use std::rc::Rc;

use super::compute::{ArrowsAtAnswer, Points, PointsAnswer, Relations, RelationsAnswer, check_settings};
use super::data::{Arrow, Arrows, Domain, Identity, Inspection};
use super::figure::DomainFigure;
use super::settings::{DomainSettings, Turn};
use crate::session::{Query, Result, Session};
use crate::views::Focus;

/// The latest answer to each query. Only the marks are needed for a picture.
pub(crate) struct Answers<'a> {
    pub points: &'a PointsAnswer,
    pub relations: Option<&'a RelationsAnswer>,
    pub hovered_arrows: Option<&'a ArrowsAtAnswer>,
    pub inspection: Option<&'a Inspection>,
}

/// What to do with arrows that were found for other parameter values than the marks.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outdated {
    Drop,
    /// The right arrows are about to arrive. Until then the old ones stand in wherever both their marks still exist,
    /// so that the picture does not flicker while a slider moves.
    StandIn,
}

pub(crate) fn assemble(answers: &Answers, outdated: Outdated, turn: Turn) -> DomainFigure {
    let PointsAnswer { domain, states, identity, .. } = answers.points;
    let stands_in = |other: &Identity| outdated == Outdated::StandIn && other.has_same_layout(identity);
    let arrows = match answers.relations {
        Some(relations) if relations.identity == *identity => relations.arrows.clone(),
        Some(relations) if stands_in(&relations.identity) => Rc::new(between_existing_marks(&relations.arrows, domain)),
        _ => Rc::default(),
    };
    let hovered = answers.hovered_arrows.filter(|hovered| hovered.identity == *identity);
    DomainFigure {
        domain: domain.clone(),
        states: states.clone(),
        arrows,
        hovered_arrows: hovered.map(|hovered| hovered.arrows.clone()).unwrap_or_default(),
        inspection: answers.inspection.cloned(),
        turn,
        glide: None,
    }
}

/// Takes out all that tells how many instances there are, for an exercise that asks just that.
pub(crate) fn without_counts(mut figure: DomainFigure) -> DomainFigure {
    Rc::make_mut(&mut figure.domain).layers.iter_mut().for_each(|layer| layer.instances = None);
    figure.inspection.iter_mut().flat_map(|it| &mut it.first).for_each(|first| first.step = None);
    figure
}

fn between_existing_marks(arrows: &Arrows, domain: &Domain) -> Arrows {
    let has_marks = |arrow: &Arrow| domain.cell_of(arrow.from).is_some() && domain.cell_of(arrow.to).is_some();
    let mut arrows = arrows.clone();
    arrows.drawn.retain(has_marks);
    arrows.samples.retain(has_marks);
    arrows.direct.retain(has_marks);
    arrows
}

/// Answers the queries in turn and assembles the figure, as the command line and the JavaScript API do.
pub(crate) fn whole_figure(session: &Session, settings: &DomainSettings, focus: &Focus) -> Result<DomainFigure> {
    let points = Points::new(settings, focus).answer(session)?;
    check_settings(session, settings, focus)?;
    let relations = points.has_relations.then(|| Relations::new(settings, focus).answer(session)).transpose()?;
    let answers = Answers { points: &points, relations: relations.as_ref(), hovered_arrows: None, inspection: None };
    Ok(assemble(&answers, Outdated::Drop, settings.turn))
}
