//! Finds the loops that can be tiled together (Irigoin and Triolet, "Supernode partitioning", 1988).
//!
//! Adjacent loops of a perfect nest form a *permutable band* if no dependence that one of them carries has a negative
//! distance in another. Such a band can be tiled. With the distances `(1, 0)` and `(0, 1)` two loops form a band. With
//! `(1, -1)` they do not, because a tile would need a value from a tile that runs after it.

use itertools::Itertools;
use presburger::{Constraint, Map, Result};

use super::privatisation::Privatisation;
use super::{Dependence, Dependences, distinct};
use crate::scop::{FlatSchedule, LoopId};

/// A maximal perfect nest.
pub(crate) struct Nest {
    /// The loops, outermost first.
    pub loops: Vec<LoopId>,
    /// The permutable bands of two or more loops. They may overlap.
    pub bands: Vec<Vec<LoopId>>,
    /// The first dependence that ends a band before the innermost loop, if there is one.
    pub obstacle: Option<BackwardDependence>,
    /// Whether the innermost body contains further loops, next to other loops or statements.
    pub is_imperfect: bool,
}

/// A dependence that an outer loop carries and that has a negative distance in an inner loop.
pub(crate) struct BackwardDependence {
    pub dependence: Dependence,
    /// The inner loop.
    pub against: LoopId,
    /// The pairs whose distance in that loop is negative.
    pub pairs: Map,
}

impl Dependences {
    /// Returns the perfect nests that contain computations, in preorder. A dependence that privatisation would remove
    /// does not end a band.
    pub fn nests(&self) -> Result<Vec<Nest>> {
        let dependences = distinct(self.memory().iter().filter(|dependence| self.is_between_computations(dependence)));
        perfect_nests(&self.order, &dependences, &|backward| {
            Ok(self.occurs(&backward.pairs)?
                && matches!(
                    self.privatisation(backward.dependence.array, backward.against),
                    Privatisation::Impossible | Privatisation::Unknown
                ))
        })
    }
}

/// Returns the perfect nests of `schedule` with their bands. The places of `dependences` must refer to that schedule,
/// and `prevents_tiling` decides whether a backward dependence counts.
pub(crate) fn perfect_nests(
    schedule: &FlatSchedule,
    dependences: &[&Dependence],
    prevents_tiling: &dyn Fn(&BackwardDependence) -> Result<bool>,
) -> Result<Vec<Nest>> {
    let by_carrier = dependences.iter().copied().into_group_map_by(|dependence| schedule.carrying_loop(dependence));
    let mut nests: Vec<Nest> = Vec::new();
    for &first in schedule.loops.keys() {
        if schedule.inside(first).next().is_none() || nests.iter().any(|nest| nest.loops.contains(&first)) {
            continue;
        }
        let loops = schedule.chain(first);
        let end = schedule.loops[&first].depth + loops.len();
        let is_imperfect = schedule.inside(first).any(|place| place.loops.len() > end);
        let (mut bands, mut obstacle) = (vec![vec![first]], None);
        for &next in &loops[1..] {
            let band = bands.pop().unwrap_or_default();
            // If the next loop cannot join the whole band, it may still form a new band with the band's inner loops.
            let mut start = band.len();
            while start > 0 {
                let carried = by_carrier.get(&Some(band[start - 1])).map_or(&[][..], Vec::as_slice);
                if let Some(backward) = backward_along(schedule, carried, next, prevents_tiling)? {
                    obstacle.get_or_insert(backward);
                    break;
                }
                start -= 1;
            }
            let grown = [&band[start..], &[next]].concat();
            if start > 0 {
                bands.push(band);
            }
            bands.push(grown);
        }
        bands.retain(|band| band.len() > 1);
        nests.push(Nest { loops, bands, obstacle, is_imperfect });
    }
    Ok(nests)
}

/// Returns one of `dependences` that has a negative distance in `inner`, and that prevents tiling.
fn backward_along(
    schedule: &FlatSchedule,
    dependences: &[&Dependence],
    inner: LoopId,
    prevents_tiling: &dyn Fn(&BackwardDependence) -> Result<bool>,
) -> Result<Option<BackwardDependence>> {
    for &dependence in dependences {
        let distance = schedule.distance(&dependence.pairs, dependence.ends(), schedule.loops[&inner].depth);
        let pairs = dependence.pairs.constrain(&[Constraint::non_negative(-distance - 1)])?;
        let backward = BackwardDependence { dependence: dependence.clone(), against: inner, pairs };
        if !backward.pairs.is_empty() && prevents_tiling(&backward)? {
            return Ok(Some(backward));
        }
    }
    Ok(None)
}
