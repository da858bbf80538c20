//! The tiles that a plot's marks fall into.

use std::collections::BTreeMap;

use presburger::{Map, Result, Set, Space};

use super::member::Member;
use super::plan::Plan;
use super::subject::Subject;
use crate::explain::words::{distinct, listed};
use crate::views::domain::figure::{Plot, Spot, Tile};

const MOST_POINTS: usize = 60_000;
const MOST_TILES: usize = 2_500;

/// The numbers of a tile in its loops, with its spots.
type Tiles = BTreeMap<Vec<i64>, Vec<Spot>>;

/// Gives a plot its tiles, and a note on those that it cannot show.
pub(super) fn add_tiles(plan: &Plan, plot: &mut Plot, notes: &mut Vec<String>) -> Result<()> {
    let mut tiles = Tiles::new();
    let mut drawn: Option<Vec<&str>> = None;
    for layer in plot.layers.clone().filter(|&layer| plan.members[layer].axis_dims().len() == plot.axes.len()) {
        let member = &plan.members[layer];
        let in_loops = !member.subject.cases.is_empty();
        let nest = plan.subjects.loops.iter().find(|subject| subject.statement == member.subject.statement);
        let Some(nest) = if in_loops { Some(&member.subject) } else { nest }.filter(|nest| has_tiles(nest, member))
        else {
            continue;
        };
        if plot.too_large {
            notes.push("Tiles are not drawn at this size.".to_owned());
            return Ok(());
        }
        let mut points = plan.clipped(layer, &member.shown)?;
        if !in_loops {
            points = nest.points.bind(&plan.parameters)?.intersect(&points.embed_at(nest.points.space().clone(), 0))?;
        }
        let (seen, unseen) = tile_loops(nest, member, &points)?;
        let names: Vec<&str> = seen.iter().map(|&position| nest.dimensions[position].name.as_str()).collect();
        if !unseen.is_empty() {
            notes.push(format!("The tiles of {} lie behind one another.", listed(&unseen)));
        }
        // In the original iterators, each statement may lie differently in the same tiles.
        if seen.is_empty() || drawn.as_ref().is_some_and(|drawn| !in_loops || *drawn != names) {
            continue;
        }
        drawn = Some(names);
        let dims: Vec<usize> =
            seen.iter().map(|&position| nest.dimensions[position].dim).chain(member.axis_dims()).collect();
        for point in points.project_onto(&dims)?.points_i64(MOST_POINTS)? {
            add_spot(
                tiles.entry(point[..seen.len()].to_vec()).or_default(),
                member.spot(&point[seen.len()..]),
                plot.axes.len(),
            );
        }
    }
    if tiles.len() > MOST_TILES {
        notes.push("Tiles are not drawn at this size.".to_owned());
    } else {
        plot.tiles = chequered(tiles);
    }
    Ok(())
}

fn has_tiles(nest: &Subject, member: &Member) -> bool {
    let on_axis = |dim: usize| !member.subject.cases.is_empty() && member.dims.contains(&Some(dim));
    let tiles = || nest.dimensions.iter().filter(|dimension| dimension.is_tile);
    tiles().next().is_some() && !tiles().any(|dimension| on_axis(dimension.dim)) && member.dims[0].is_some()
}

/// The positions of the tile loops that a mark's place decides, and the names of the others.
fn tile_loops<'a>(nest: &'a Subject, member: &Member, points: &Set) -> Result<(Vec<usize>, Vec<&'a str>)> {
    let (mut seen, mut unseen) = (Vec::new(), Vec::new());
    let axes = member.axis_dims();
    for (position, dimension) in nest.dimensions.iter().enumerate().filter(|(_, dimension)| dimension.is_tile) {
        let pairs = points.project_onto(&[&axes[..], &[dimension.dim]].concat())?;
        if Map::new(Space::anonymous(axes.len()), Space::anonymous(1), &pairs).is_single_valued()? {
            seen.push(position);
        } else {
            unseen.push(dimension.name.as_str());
        }
    }
    Ok((seen, unseen))
}

/// Of the spots in a line along the last axis, which come in order, only the ends can be corners.
fn add_spot(spots: &mut Vec<Spot>, spot: Spot, axes: usize) {
    let in_line = |other: &Spot| other[..axes - 1] == spot[..axes - 1] && other[axes - 1] < spot[axes - 1];
    match &mut spots[..] {
        [.., before, last] if in_line(before) && in_line(last) && before[axes - 1] < last[axes - 1] => *last = spot,
        _ => spots.push(spot),
    }
}

/// A loop may count its tiles in steps of their size, so neighbours are found by rank.
fn chequered(tiles: Tiles) -> Vec<Tile> {
    let loops = tiles.keys().next().map_or(0, Vec::len);
    let mut numbers: Vec<Vec<i64>> = (0..loops).map(|k| distinct(tiles.keys().map(|key| key[k]))).collect();
    numbers.iter_mut().for_each(|numbers| numbers.sort());
    let ranks = |key: &[i64]| {
        key.iter().zip(&numbers).map(|(number, all)| all.partition_point(|other| other < number)).sum::<usize>()
    };
    tiles.into_iter().map(|(key, spots)| Tile { odd: ranks(&key) % 2 == 1, spots }).collect()
}
