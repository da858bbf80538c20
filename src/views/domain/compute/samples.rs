//! Chooses a few arrows that stand for all the others, where there are too many to draw.
//!
//! For each statement it looks for one point at which as many of its dependences end as possible, and takes all arrows into
//! that point. For a stencil that is the stencil itself. Dependences that do not end there, such as those at a border, get
//! further points.

use itertools::Itertools;
use presburger::{Result, Set};

use super::layer_pairs::LayerPairs;
use crate::views::domain::data::Arrow;

const MOST_POINTS_A_STATEMENT: usize = 3;
/// Of a dependence with many sources for one sink, this many are drawn.
const MOST_SOURCES: usize = 4;
const MOST_ARROWS: usize = 48;

pub(super) fn samples(parts: &[LayerPairs]) -> Result<Vec<Arrow>> {
    let by_sink =
        parts.iter().into_group_map_by(|part| part.to).into_iter().sorted_by_key(|(sink, _)| *sink).collect_vec();
    let mut arrows = Vec::new();
    for (position, (_, parts)) in by_sink.iter().enumerate() {
        let mut open = parts.iter().map(|part| Ok((*part, part.sinks()?))).collect::<Result<Vec<_>>>()?;
        // Arrows within a statement say more, so they choose first.
        open.sort_by_key(|(part, _)| part.from != part.to);
        for _ in 0..MOST_POINTS_A_STATEMENT {
            let Some((_, first)) = open.first().filter(|_| arrows.len() < MOST_ARROWS) else { break };
            let mut common = first.clone();
            for (_, sinks) in &open[1..] {
                common = Some(common.intersect(sinks)?).filter(|both| !both.is_empty()).unwrap_or(common);
            }
            // Statements that share a plot spread their points along its diagonal.
            let Some(point) = nearest(&common, (position + 1) as f64 / (by_sink.len() + 1) as f64)? else { break };
            let mut rest = Vec::new();
            for (part, sinks) in open {
                let found = part.ending_at(&point)?.arrows(MOST_SOURCES)?;
                rest.extend(found.is_empty().then_some((part, sinks)));
                arrows.extend(found);
            }
            open = rest;
        }
    }
    Ok(arrows)
}

/// Returns the point nearest to the place that lies this `fraction` of the way across the set's first points.
fn nearest(set: &Set, fraction: f64) -> Result<Option<Vec<i64>>> {
    let points = set.points_i64(4000)?;
    let aim = |k: usize| {
        let (least, most) = points.iter().map(|point| point[k] as f64).minmax().into_option().unwrap_or_default();
        least + fraction * (most - least)
    };
    let aim = (0..set.dims()).map(aim).collect_vec();
    let miss = |point: &Vec<i64>| point.iter().zip(&aim).map(|(&value, aim)| (value as f64 - aim).powi(2)).sum::<f64>();
    Ok(points.iter().min_by(|a, b| miss(a).total_cmp(&miss(b))).cloned())
}
