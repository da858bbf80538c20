//! Projects relations between instances onto arrows between marks, and decides how many arrows can be read.

use itertools::Itertools;
use presburger::{Result, Set};
use rustc_hash::FxHashSet;

use super::layer_pairs::split_by_layers;
use super::plan::{LayerPoints, Plan};
use super::samples::samples;
use crate::analysis::domain_notes::Note;
use crate::analysis::relations::{Relation, Side};
use crate::views::domain::data::{Arrow, Arrows, LayerId, Mark, Plot};

const MOST_READABLE: usize = 900;
const MOST_ON_REQUEST: usize = 60_000;
const MOST_AT_ONE_MARK: usize = 400;
/// If there are more plots than this, each is too small for arrows.
const MOST_PLOTS: usize = 6;
/// Arrows are readable if their total length is at most this many lattice steps for each point that they touch.
const INK_PER_POINT: f64 = 4.6;

/// Keeps one arrow of each kind between two marks. A certain arrow sorts before a possible one, and so is the one kept.
fn remove_duplicates(arrows: &mut Vec<Arrow>) {
    arrows.sort();
    arrows.dedup_by_key(|arrow| (arrow.from, arrow.to, arrow.kind));
}

/// Returns the number of arrows that are drawn however long they are. It is larger for a bare map, whose arrows are all
/// that it has to show.
fn always_drawn(plan: &Plan) -> usize {
    if plan.choices.has_schedule { 12 } else { 150 }
}

/// Returns the number of arrows that the plots have room for, if the arrows are short.
fn capacity(plan: &Plan) -> usize {
    let plots = plan.plots.len().max(1);
    always_drawn(plan).max(if plots <= MOST_PLOTS { MOST_READABLE / plots } else { 0 })
}

/// Estimates an arrow's length in lattice steps. A long axis counts as 40 steps, since its marks lie closer together.
fn length(plan: &Plan, arrow: &Arrow) -> f64 {
    let (source, sink) = (&plan.layers[arrow.from.layer], &plan.layers[arrow.to.layer]);
    let steps = plan.plots[sink.plot].axes.iter().enumerate().map(|(k, axis)| match (source.axes[k], sink.axes[k]) {
        (Some(_), Some(_)) => arrow.from.at[k].abs_diff(arrow.to.at[k]) as f64 * (40.0 / axis.span()).min(1.0),
        (None, None) => 0.0,
        // The statement that lacks the axis is drawn in a lane just before the axis's first value.
        _ => arrow.from.at[k].max(arrow.to.at[k]).abs_diff(axis.first).min(40) as f64 + 2.0,
    });
    steps.fold(0.3, f64::max)
}

fn is_readable(plan: &Plan, arrows: &[Arrow]) -> bool {
    let point = |mark: Mark| (plan.layers[mark.layer].plot, plan.layers[mark.layer].along(), mark.at);
    let points: FxHashSet<_> = arrows.iter().flat_map(|arrow| [point(arrow.from), point(arrow.to)]).collect();
    // Arrows in 3-D cross more of their neighbours.
    let allowed = if plan.plots.iter().any(Plot::is_3d) { 0.65 * INK_PER_POINT } else { INK_PER_POINT };
    let ink: f64 = arrows.iter().map(|arrow| length(plan, arrow)).sum();
    arrows.len() <= always_drawn(plan) || ink <= allowed * points.len() as f64
}

/// Which arrows the user wants to see without hovering.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Readable,
    All,
}

/// Returns the arrows that are drawn whatever is selected, with notes on those that are left out.
pub(super) fn overview(plan: &Plan, relations: &[Relation], wanted: Wanted) -> Result<Arrows> {
    let limit = if wanted == Wanted::All { MOST_ON_REQUEST } else { capacity(plan) };
    let (mut within_plots, mut across_plots, mut hidden_along) = (Vec::new(), Vec::new(), Vec::new());
    // Listing stops at the limit, but the legend must still explain the kinds that were not listed.
    let mut unlisted_styles = Vec::new();
    for relation in relations {
        let style = (relation.kind, relation.may);
        let may_be_hidden = relation.source == relation.sink
            && plan.layers_of(relation.source).any(|(_, layer)| !layer.hidden().is_empty());
        if within_plots.len() > limit && unlisted_styles.contains(&style) && !may_be_hidden {
            continue;
        }
        for mut part in split_by_layers(plan, relation, &|layer, _| plan.visible(layer))? {
            if part.remove_hidden()? {
                hidden_along.extend(plan.layers[part.from].hidden());
            }
            if part.pairs.is_empty() {
                continue;
            }
            let (arrows, limit) = if part.crosses_plots() && wanted == Wanted::Readable {
                (&mut across_plots, always_drawn(plan))
            } else {
                (&mut within_plots, limit)
            };
            if arrows.len() > limit {
                unlisted_styles.push(style);
            } else {
                arrows.extend(part.arrows(limit + 1)?);
                remove_duplicates(arrows);
            }
        }
    }

    let listed_styles = within_plots.iter().chain(&across_plots).map(|arrow: &Arrow| (arrow.kind, arrow.may));
    let styles = listed_styles.chain(unlisted_styles).unique().collect_vec();
    let mut arrows =
        Arrows { kinds: styles.iter().map(|&(kind, _)| kind).sorted().dedup().collect(), ..Arrows::default() };
    if styles.iter().any(|&(_, may)| may) {
        arrows.notes.push(Note::MayArrows);
    }
    match wanted {
        Wanted::All if within_plots.len() > limit => {
            arrows.notes.push(Note::TooManyArrows { limit });
            arrows.samples = sampled(plan, relations, false)?;
        }
        Wanted::Readable if within_plots.len() > limit || !is_readable(plan, &within_plots) => {
            arrows.notes.push(Note::UnreadableArrows);
            arrows.samples = sampled(plan, relations, false)?;
        }
        _ if across_plots.len() > always_drawn(plan) => {
            arrows.notes.push(Note::ArrowsBetweenPlotsHidden);
            arrows.samples = if within_plots.is_empty() { sampled(plan, relations, true)? } else { Vec::new() };
            arrows.drawn = within_plots;
        }
        _ => arrows.drawn = [within_plots, across_plots].concat(),
    }
    if !hidden_along.is_empty() {
        arrows.notes.push(Note::HiddenArrows(hidden_along.into_iter().unique().collect()));
    }
    Ok(arrows)
}

fn sampled(plan: &Plan, relations: &[Relation], crosses_plots: bool) -> Result<Vec<Arrow>> {
    const MOST_PARTS: usize = 200;
    let mut parts = Vec::new();
    for relation in relations {
        for mut part in split_by_layers(plan, relation, &|layer, _| plan.visible(layer))? {
            part.remove_hidden()?;
            parts.extend(Some(part).filter(|part| !part.pairs.is_empty() && part.crosses_plots() == crosses_plots));
        }
        if parts.len() > MOST_PARTS {
            break;
        }
    }
    let mut arrows = samples(&parts)?;
    remove_duplicates(&mut arrows);
    Ok(arrows)
}

/// Returns the arrows that start or end at any of the given points.
pub(super) fn touching(plan: &Plan, relations: &[Relation], targets: &[LayerPoints]) -> Result<Vec<Arrow>> {
    let mut arrows = Vec::new();
    for (target, relation, target_side) in itertools::iproduct!(targets, relations, [Side::Source, Side::Sink]) {
        if relation.statement_at(target_side) != plan.layers[target.layer].statement() {
            continue;
        }
        let points = |layer: LayerId, side: Side| {
            if side != target_side {
                plan.visible(layer)
            } else if layer == target.layer {
                Ok(target.points.clone())
            } else {
                Ok(Set::empty(target.points.space().clone()))
            }
        };
        for part in split_by_layers(plan, relation, &points)? {
            arrows.extend(part.arrows(MOST_AT_ONE_MARK)?);
        }
    }
    remove_duplicates(&mut arrows);
    Ok(arrows)
}
