//! Which loops can be tiled: those of a perfect nest along which no dependence runs backwards (Irigoin and
//! Triolet, "Supernode partitioning", 1988).

use presburger::{Constraint, Map, Result};

use super::{Dependence, Dependences, distinct};
use crate::scop::{FlatSchedule, LoopId};

/// A perfect nest, as long as it goes.
pub(crate) struct Nest {
    pub loops: Vec<LoopId>,
    /// The runs of two or more of its loops that can be tiled together.
    pub bands: Vec<Vec<LoopId>>,
    /// Why the first run ends early, if it does.
    pub obstacle: Option<Obstacle>,
    /// Its body holds further loops, beside other loops or statements.
    pub is_imperfect: bool,
}

pub(crate) struct Obstacle {
    pub dependence: Dependence,
    /// The loop along which it runs backwards, and the pairs that do.
    pub against: LoopId,
    pub pairs: Map,
}

impl Dependences {
    /// The nests of the user's own loops, in preorder. The reuse of a temporary is no obstacle.
    pub fn nests(&self) -> Result<Vec<Nest>> {
        let all = distinct(self.memory.iter().filter(|it| self.is_between_computations(it)));
        self.order.nests(&all, &|obstacle| {
            Ok(self.occurs(&obstacle.pairs)?
                && self.privatisable(obstacle.dependence.array, obstacle.against)?.is_none())
        })
    }
}

impl FlatSchedule {
    pub fn nests(&self, dependences: &[&Dependence], counts: &dyn Fn(&Obstacle) -> Result<bool>) -> Result<Vec<Nest>> {
        let mut nests: Vec<Nest> = Vec::new();
        for &first in self.loops.keys() {
            if self.inside(first).next().is_none() || nests.iter().any(|nest| nest.loops.contains(&first)) {
                continue;
            }
            let loops = self.chain(first);
            let end = self.loops[&first].depth + loops.len();
            let is_imperfect = self.inside(first).any(|place| place.loops.len() > end);
            let (mut bands, mut obstacle) = (vec![vec![first]], None);
            for &next in &loops[1..] {
                let band = bands.pop().unwrap_or_default();
                // Where the next loop does not fit the whole run, it may still fit the run's end.
                let mut start = band.len();
                while start > 0 {
                    match self.backward_along(dependences, band[start - 1], next, counts)? {
                        None => start -= 1,
                        found => {
                            obstacle = obstacle.or(found);
                            break;
                        }
                    }
                }
                let grown = [&band[start..], &[next]].concat();
                bands.extend((start > 0).then_some(band).into_iter().chain([grown]));
            }
            bands.retain(|band| band.len() > 1);
            nests.push(Nest { loops, bands, obstacle, is_imperfect });
        }
        Ok(nests)
    }

    /// A dependence that `outer` carries and that goes back in `inner`.
    fn backward_along(
        &self,
        dependences: &[&Dependence],
        outer: LoopId,
        inner: LoopId,
        counts: &dyn Fn(&Obstacle) -> Result<bool>,
    ) -> Result<Option<Obstacle>> {
        for &dependence in dependences.iter().filter(|it| self.carrying_loop(it) == Some(outer)) {
            let lag = self.lag(&dependence.pairs, dependence.places, self.loops[&inner].depth);
            let pairs = dependence.pairs.constrain(&[Constraint::non_negative(-lag - 1)])?;
            let obstacle = Obstacle { dependence: dependence.clone(), against: inner, pairs };
            if !obstacle.pairs.is_empty() && counts(&obstacle)? {
                return Ok(Some(obstacle));
            }
        }
        Ok(None)
    }
}
