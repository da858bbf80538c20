//! Distance and direction vectors.

use std::fmt;

use presburger::{Aff, Int, Result, Set};
use serde::{Deserialize, Serialize};

use super::{Dependence, Dependences};
use crate::scop::FlatSchedule;

/// The distance vector of a dependence: one entry for each loop around both of its ends, outermost first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Distance(Vec<Entry>);

/// The number of iterations of one loop from source to sink, over all pairs and all parameter values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Entry {
    /// The distance, if it is always the same and fits 64 bits.
    constant: Option<i64>,
    sign: Sign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Sign {
    Positive,
    NonNegative,
    Zero,
    NonPositive,
    Negative,
    Any,
}

/// The least and the greatest distance in one loop, each `None` if there is no bound.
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
        Ok(Distance(ranges.into_iter().map(Entry::new).collect()))
    }

    /// The distance in the loops of another schedule, which need not keep the dependence.
    pub fn distance_under(&self, order: &FlatSchedule, dependence: &Dependence) -> Result<Distance> {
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
        Ok(Distance(all.into_iter().flatten().map(Entry::new).collect()))
    }
}

fn range(pairs: &Set, lag: &Aff) -> Result<Range> {
    Ok((pairs.minimum(lag)?.finite(), pairs.maximum(lag)?.finite()))
}

impl Entry {
    fn new((least, greatest): Range) -> Entry {
        let sign = match (least.as_ref().map_or(-1, Int::sign), greatest.as_ref().map_or(1, Int::sign)) {
            (1, _) => Sign::Positive,
            (_, -1) => Sign::Negative,
            (0, 0) => Sign::Zero,
            (0, _) => Sign::NonNegative,
            (_, 0) => Sign::NonPositive,
            _ => Sign::Any,
        };
        Entry { constant: least.as_ref().filter(|_| least == greatest).and_then(Int::to_i64), sign }
    }
}

impl Distance {
    /// Whether no loop lies around both ends of the dependence.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns each loop's distance where it is constant.
    pub fn constants(&self) -> Vec<Option<i64>> {
        self.0.iter().map(|entry| entry.constant).collect()
    }

    /// Returns the direction vector, which says how the source's iteration compares with the sink's in each loop.
    pub fn directions(&self) -> Vec<&'static str> {
        let direction = |entry: &Entry| match entry.sign {
            Sign::Positive => "<",
            Sign::NonNegative => "<=",
            Sign::Zero => "=",
            Sign::NonPositive => ">=",
            Sign::Negative => ">",
            Sign::Any => "*",
        };
        self.0.iter().map(direction).collect()
    }
}

/// Writes a vector such as `(0, 1, +)`, with a number where the distance is constant and its sign elsewhere.
impl fmt::Display for Distance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let entries = self.0.iter().map(|entry| match (entry.constant, entry.sign) {
            (Some(distance), _) => distance.to_string(),
            (_, Sign::Positive) => "+".into(),
            (_, Sign::Negative) => "-".into(),
            (_, Sign::NonNegative) => "0+".into(),
            (_, Sign::NonPositive) => "0-".into(),
            _ => "*".into(),
        });
        write!(out, "({})", Vec::from_iter(entries).join(", "))
    }
}
