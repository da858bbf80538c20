//! Distance and direction vectors.

use std::fmt;

use super::{Dependence, Dependences, Order};
use crate::poly::{Aff, Int, Result, Set};

/// For each loop around both ends of a dependence: the least and the greatest number of iterations from source to
/// sink, over all parameter values; `None` where there is no bound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Distance(Vec<Range>);

type Range = (Option<Int>, Option<Int>);

impl Dependences {
    pub fn distance(&self, dependence: &Dependence) -> Result<Distance> {
        let (pairs, places) = (&dependence.pairs, dependence.places);
        let shared = self.order.shared_depth(places);
        let carrier = dependence.carrier.unwrap_or(shared);
        let mut ranges = vec![(Some(Int::ZERO), Some(Int::ZERO)); carrier];
        if carrier < shared {
            let possible = pairs.wrap().intersect_params(&self.scop.context)?;
            for depth in carrier..shared {
                ranges.push(range(&possible, &self.order.lag(pairs, places, depth))?);
            }
        }
        Ok(Distance(ranges))
    }

    /// The distance in the loops of another schedule, which need not keep the dependence.
    pub fn distance_under(&self, order: &Order, dependence: &Dependence) -> Result<Distance> {
        let mut all: Option<Vec<Range>> = None;
        for (places, pairs) in order.locate(dependence)? {
            let possible = pairs.wrap().intersect_params(&self.scop.context)?;
            if possible.is_empty() {
                continue;
            }
            let lags = (0..order.shared_depth(places)).map(|depth| order.lag(&pairs, places, depth));
            let mut ranges = lags.map(|lag| range(&possible, &lag)).collect::<Result<Vec<_>>>()?;
            if let Some(earlier) = all {
                let widened = ranges.into_iter().zip(earlier);
                ranges = widened.map(|(a, b)| (a.0.min(b.0), a.1.zip(b.1).map(|(a, b)| a.max(b)))).collect();
            }
            all = Some(ranges);
        }
        Ok(Distance(all.unwrap_or_default()))
    }
}

fn range(pairs: &Set, lag: &Aff) -> Result<Range> {
    Ok((pairs.minimum(lag)?, pairs.maximum(lag)?))
}

impl Distance {
    /// Each loop's distance where it is constant.
    pub fn constants(&self) -> Vec<Option<i64>> {
        self.0.iter().map(|(least, greatest)| least.as_ref().filter(|_| least == greatest)?.to_i64()).collect()
    }

    /// How the source's iteration compares with the sink's in each loop: `<`, `<=`, `=`, `>=`, `>` or `*`.
    pub fn directions(&self) -> Vec<&'static str> {
        let direction = |(least, greatest): &Range| match (
            least.as_ref().map_or(-1, Int::sign),
            greatest.as_ref().map_or(1, Int::sign),
        ) {
            (1, _) => "<",
            (_, -1) => ">",
            (0, 0) => "=",
            (0, _) => "<=",
            (_, 0) => ">=",
            _ => "*",
        };
        self.0.iter().map(direction).collect()
    }
}

/// `(0, 1, +)`: a number where the distance is constant, and else its sign.
impl fmt::Display for Distance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let entries = self.constants().into_iter().zip(self.directions()).map(|entry| match entry {
            (Some(distance), _) => distance.to_string(),
            (_, "<") => "+".into(),
            (_, ">") => "-".into(),
            (_, "<=") => "0+".into(),
            (_, ">=") => "0-".into(),
            _ => "*".into(),
        });
        write!(out, "({})", Vec::from_iter(entries).join(", "))
    }
}
