//! Finds the tiles that the marks of a plot fall into.
//!
//! A tile loop can be drawn only if a mark's position decides its value. After tiling `i`, `j` and `k`, a plot of `i`
//! and `j` shows the tiles of these two loops, and notes that those of `k` lie behind one another.

use std::collections::BTreeMap;

use itertools::Itertools;
use presburger::{Map, Result, Set, Space};

use super::plan::Plan;
use super::planned_layer::PlannedLayer;
use super::solid::faces;
use super::symbolic::{Dimension, SymbolicDomain};
use crate::analysis::domain_notes::Note;
use crate::views::domain::data::{Plot, Spot, Tile};

const MOST_POINTS: usize = 60_000;
const MOST_TILES: usize = 2_500;

/// The spots of each tile, by the values of its tile loops.
type TileSpots = BTreeMap<Vec<i64>, Vec<Spot>>;

/// Returns the tiles of a plot, and adds a note about any that it cannot show.
pub(super) fn tiles(plan: &Plan, plot: &Plot, notes: &mut Vec<Note>) -> Result<Vec<Tile>> {
    let mut tiles = TileSpots::new();
    let mut drawn_loops: Option<Vec<&String>> = None;
    for layer in plot.layer_ids() {
        let planned = &plan.layers[layer];
        let (axes, is_in_loops) = (planned.axis_dims(), planned.symbolic.is_in_loops());
        let Some(nest) = tiled_nest(plan, planned).filter(|_| axes.len() == plot.axes.len()) else { continue };
        if plot.too_large {
            notes.push(Note::TooManyTiles);
            return Ok(Vec::new());
        }
        let mut points = plan.visible(layer)?;
        if !is_in_loops {
            points = nest.points.bind(&plan.parameters)?.intersect(&points.embed_at(nest.points.space().clone(), 0))?;
        }
        let (mut visible, mut hidden): (Vec<&Dimension>, Vec<String>) = (Vec::new(), Vec::new());
        for dimension in nest.dimensions.iter().filter(|dimension| dimension.is_tile) {
            if is_function_of(&points, dimension.dim, &axes)? {
                visible.push(dimension);
            } else {
                hidden.push(dimension.name.clone());
            }
        }
        if !hidden.is_empty() {
            notes.push(Note::HiddenTiles(hidden));
        }
        // In the original iterators, one tile may cover other points for each statement, so only the first statement's
        // tiles are drawn. In the loops, all statements with the same tile loops contribute.
        let names = visible.iter().map(|dimension| &dimension.name).collect_vec();
        if visible.is_empty() || drawn_loops.as_ref().is_some_and(|drawn| !is_in_loops || *drawn != names) {
            continue;
        }
        drawn_loops = Some(names);
        let dims = visible.iter().map(|dimension| dimension.dim).chain(axes).collect_vec();
        for point in points.project_onto(&dims)?.points_i64(MOST_POINTS)? {
            let (tile, position) = point.split_at(visible.len());
            add_spot(tiles.entry(tile.to_vec()).or_default(), planned.spot(position), plot.axes.len() - 1);
        }
    }
    if tiles.len() > MOST_TILES {
        notes.push(Note::TooManyTiles);
        return Ok(Vec::new());
    }
    let mut tiles = chequered(tiles);
    if plot.is_3d() && !tiles.is_empty() {
        tiles.iter_mut().for_each(|tile| tile.faces = faces(&tile.spots));
        notes.push(Note::SolidTiles);
    }
    Ok(tiles)
}

/// Returns the layer's statement in the coordinates of its loops, if it has tiles to draw. It has none if a tile loop
/// is itself an axis, because each mark is then a whole tile or a row of one.
fn tiled_nest<'a>(plan: &'a Plan, layer: &'a PlannedLayer) -> Option<&'a SymbolicDomain> {
    let is_in_loops = layer.symbolic.is_in_loops();
    let nest = if is_in_loops {
        &layer.symbolic
    } else {
        plan.symbolic.in_loops.iter().find(|nest| nest.statement == layer.statement())?
    };
    let tile_loops = nest.dimensions.iter().filter(|dimension| dimension.is_tile).collect_vec();
    let is_axis = |dimension: &&Dimension| is_in_loops && layer.axes.contains(&Some(dimension.dim));
    (!tile_loops.is_empty() && !tile_loops.iter().any(is_axis) && layer.axes[0].is_some()).then_some(nest)
}

/// Tells whether the dimensions `inputs` of a point determine its dimension `output`.
pub(super) fn is_function_of(points: &Set, output: usize, inputs: &[usize]) -> Result<bool> {
    let pairs = points.project_onto(&[inputs, &[output]].concat())?;
    Map::new(Space::anonymous(inputs.len()), Space::anonymous(1), &pairs).is_single_valued()
}

/// Adds a spot to a tile. Spots arrive in lexicographic order, and of those on one line along the axis `last` only the
/// two ends are kept, since no other can be a corner of the tile.
fn add_spot(spots: &mut Vec<Spot>, spot: Spot, last: usize) {
    let precedes = |earlier: &Spot, later: &Spot| earlier[..last] == later[..last] && earlier[last] < later[last];
    match &mut spots[..] {
        [.., start, end] if precedes(start, end) && precedes(end, &spot) => *end = spot,
        _ => spots.push(spot),
    }
}

/// Colours the tiles like a chessboard. A loop may count its tiles in steps of their size, so the colour depends on the
/// rank of each loop's value and not on the value itself.
fn chequered(tiles: TileSpots) -> Vec<Tile> {
    let loops = tiles.keys().next().map_or(0, Vec::len);
    let values = (0..loops).map(|k| tiles.keys().map(|tile| tile[k]).sorted().dedup().collect_vec()).collect_vec();
    let rank_sum = |tile: &[i64]| -> usize {
        tile.iter().zip(&values).map(|(value, sorted)| sorted.partition_point(|other| other < value)).sum()
    };
    tiles.into_iter().map(|(tile, spots)| Tile { odd: rank_sum(&tile) % 2 == 1, spots, faces: Vec::new() }).collect()
}
