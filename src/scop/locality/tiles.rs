//! Chooses tile sizes by the traffic that they cause between memory and the cache.
//!
//! The *footprint* of some inner loops is the data that they touch. As long as it fits the cache, each line comes from
//! memory once. That still holds for one loop more, since each of its iterations finds what the last one left. All loops
//! further out load their data again. So the traffic is the footprint up to that loop, divided by the instances in it.
//!
//! A matrix product with rows of 4096 doubles has room for a few rows, and loads all of `B` for each `i`: 8 bytes an
//! instance. Tiles of 64 × 64 × 512 load a quarter of a byte. A product of a matrix and a vector reads each element once
//! whatever the order, so tiles gain nothing there.

use std::ops::Range;

use itertools::Itertools;

use super::strides::{LINE_BYTES, Track, Walk};

/// The size of a second-level cache that any current processor has to itself.
pub(crate) const CACHE_BYTES: f64 = (512 << 10) as f64;
/// Processors fetch lines in pairs.
const FETCHED_BYTES: f64 = 2.0 * LINE_BYTES;
/// Tiles have ragged edges and shorten the streams that the prefetcher follows, so they must save at least this share.
const LEAST_SAVING: f64 = 0.5;
/// Starting an innermost loop costs as much as loading this many bytes.
const LOOP_START_BYTES: f64 = 256.0;

/// The best tiles for a band, and how they compare with none.
pub(crate) struct Tiling {
    pub sizes: Vec<i64>,
    /// The bytes that one iteration of a tile's outermost loop touches, which the next one should find in the cache.
    pub footprint: f64,
    /// The bytes that come from memory for each instance.
    pub traffic: f64,
    pub untiled_traffic: f64,
}

impl Tiling {
    pub fn pays(&self) -> bool {
        self.traffic < (1.0 - LEAST_SAVING) * self.untiled_traffic
    }
}

/// A statement, and the order of the loops of its walk.
pub(crate) type Ordered<'a> = (&'a Walk<'a>, Vec<usize>);

/// Returns the best tiles for the loops in `band`. The statements are given as they would run inside tiles and without.
pub(crate) fn tiling(band: Range<usize>, tiled: &[Ordered], untiled: &[Ordered]) -> Tiling {
    let choices = band.clone().map(|level| {
        let is_innermost =
            tiled.iter().any(|(walk, order)| order.iter().rfind(|&&it| !walk.is_short(it)) == Some(&level));
        match band.len() {
            _ if is_innermost => vec![256, 512, 1024, 2048],
            0..=4 => vec![64, 32, 16, 8, 4],
            5 | 6 => vec![32, 8],
            _ => vec![8],
        }
    });
    let untiled_traffic = traffic(untiled, &band, &[]);
    let priced = |sizes: Vec<i64>| {
        let within_a_tile = |(walk, order): &Ordered| {
            let is_inside = |level: usize| order[band.start + 1..].contains(&level);
            let extent = |level: usize| if is_inside(level) { in_tile(walk, level, &band, &sizes) } else { 1.0 };
            (0..walk.trips.len()).map(extent).collect_vec()
        };
        let footprint = footprint(tiled, &tiled.iter().map(within_a_tile).collect_vec());
        Tiling { footprint, traffic: traffic(tiled, &band, &sizes), untiled_traffic, sizes }
    };
    // Of tiles that are equally good, smaller ones leave more to share among threads.
    let cost = |tiling: &Tiling| tiling.traffic * (1.0 + 0.01 * tiling.footprint / CACHE_BYTES);
    let all = choices.multi_cartesian_product().map(priced);
    all.min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("each loop has a choice of sizes")
}

fn in_tile(walk: &Walk, level: usize, band: &Range<usize>, sizes: &[i64]) -> f64 {
    let size = level.checked_sub(band.start).and_then(|position| sizes.get(position));
    size.map_or(walk.trips[level], |&size| walk.trips[level].min(size as f64))
}

/// Without `sizes`, nothing is tiled. A tile is taken to find nothing that the one before it left.
fn traffic(statements: &[Ordered], band: &Range<usize>, sizes: &[i64]) -> f64 {
    // For each statement, its loops from the inside out, each with the range that it brings its dimension to.
    let outwards = |(walk, order): &Ordered| {
        let inner = &order[if sizes.is_empty() { 0 } else { band.start }..];
        inner.iter().rev().map(|&level| (level, in_tile(walk, level, band, sizes))).collect_vec()
    };
    let loops = statements.iter().map(outwards).collect_vec();
    let mut extents = statements.iter().map(|(walk, _)| vec![1.0; walk.trips.len()]).collect_vec();
    let (deepest, mut bytes) = (loops.iter().map(Vec::len).max().unwrap_or(0), 0.0);
    for outside in (0..deepest).rev() {
        for (extents, loops) in extents.iter_mut().zip(&loops).filter(|(_, loops)| outside < loops.len()) {
            let (level, extent) = loops[loops.len() - 1 - outside];
            extents[level] = extent;
        }
        bytes = footprint(statements, &extents);
        if bytes > CACHE_BYTES {
            break;
        }
    }
    let instances = extents.iter().map(|extents| extents.iter().product::<f64>()).fold(1.0, f64::max);
    let innermost =
        loops.iter().zip(statements).filter_map(|(loops, (walk, _))| loops.iter().find(|it| !walk.is_short(it.0)));
    bytes / instances + LOOP_START_BYTES / innermost.map(|&(_, extent)| extent).fold(f64::INFINITY, f64::min)
}

/// Returns the bytes that the statements touch while each loop runs through its extent.
fn footprint(statements: &[Ordered], extents: &[Vec<f64>]) -> f64 {
    let mut counted: Vec<&Track> = Vec::new();
    let mut bytes = 0.0;
    for ((walk, _), extents) in statements.iter().zip(extents) {
        for track in &walk.tracks {
            if !counted.iter().any(|known| known.is_parallel_to(track)) {
                counted.push(track);
                bytes += touched(track, extents);
            }
        }
    }
    bytes
}

/// The lines lie in a box, and there are no more of them than iterations that move the access.
fn touched(track: &Track, extents: &[f64]) -> f64 {
    let moving = (0..extents.len()).filter(|&level| !track.stays_in(level));
    let scattered = FETCHED_BYTES * moving.map(|level| extents[level]).product::<f64>();
    let span = |dim: usize| -> f64 {
        let reach = |(steps, extent): (&Vec<Option<f64>>, &f64)| steps[dim].map_or(1e9, f64::abs) * (extent - 1.0);
        1.0 + track.steps.iter().zip(extents).map(reach).sum::<f64>()
    };
    let Some(last) = track.steps.first().and_then(|steps| steps.len().checked_sub(1)) else { return 0.0 };
    let row = (span(last) * track.reference.element_bytes / FETCHED_BYTES).ceil() * FETCHED_BYTES;
    scattered.min(row * (0..last).map(span).product::<f64>())
}
