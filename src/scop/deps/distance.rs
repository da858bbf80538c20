//! Distance vectors and direction vectors.
//!
//! The distance of a pair in one loop is the sink's iteration minus the source's. A dependence has many pairs, so each
//! loop's distance is minimised and maximised over all of them and over all parameter values. For
//! `A[i][j] = A[i - 1][0]`, the distance in `i` is always 1 and the distance in `j` ranges from 0 upwards. That is
//! written `(1, 0+)`, or `(<, <=)` as a direction vector.

use std::fmt;

use presburger::{Aff, Constraint, Int, Map, Result, Set};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{Dependence, Dependences, LocatedPairs};
use crate::scop::{Ends, FlatSchedule, LoopId, PlaceId};

/// The distance vector of a dependence. It has one entry for each loop around both ends, outermost first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Distance(Vec<Entry>);

/// What is known of the distance in one loop, over all pairs and all parameter values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Entry {
    /// The distance, if it is always the same and fits 64 bits.
    constant: Option<i64>,
    sign: Sign,
}

/// The possible signs of a distance. Each converts to its symbol in a direction vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
enum Sign {
    #[strum(serialize = "<")]
    Positive,
    #[strum(serialize = "<=")]
    NonNegative,
    #[strum(serialize = "=")]
    Zero,
    #[strum(serialize = ">=")]
    NonPositive,
    #[strum(serialize = ">")]
    Negative,
    #[strum(serialize = "*")]
    Any,
}

/// The least and the greatest distance in one loop. Each is `None` if the distance is unbounded on that side.
#[derive(Clone)]
struct Interval {
    least: Option<Int>,
    greatest: Option<Int>,
}

impl Dependences {
    /// Returns the distance vector of a dependence in the schedule that was analysed.
    pub fn distance(&self, dependence: &Dependence) -> Result<Distance> {
        let (pairs, places) = (&dependence.pairs, dependence.ends());
        let shared = self.order.shared_depth(places);
        let carrier = dependence.carrier.unwrap_or(shared);
        // By the definition of the carrier, the distance is zero in every loop outside it.
        let mut intervals = vec![Interval { least: Some(Int::ZERO), greatest: Some(Int::ZERO) }; carrier];
        if carrier < shared {
            let possible = pairs.wrap().intersect_params(&self.scop.context)?;
            for depth in carrier..shared {
                intervals.push(Interval::of(&possible, &self.order.distance(pairs, places, depth))?);
            }
        }
        Ok(Distance(intervals.into_iter().map(Entry::new).collect()))
    }

    /// Returns one vector that sums up several dependences, all of which have equally many loops around both ends.
    pub fn joint_distance(&self, dependences: &[Dependence]) -> Result<Distance> {
        let parts = dependences.iter().map(|it| LocatedPairs { places: it.ends(), pairs: it.pairs.clone() });
        self.hull(&self.order, parts.collect())
    }

    /// Returns whether the loop ever has more than one iteration.
    pub fn repeats(&self, id: LoopId) -> Result<bool> {
        let inside = self.order.places.indices().filter(|&place| self.order.places[place].loops.contains(&id));
        for (source, sink) in itertools::iproduct!(inside.clone(), inside) {
            let pairs = self.order.all_pairs(Ends { source, sink })?;
            let distance = |depth| self.order.distance(&pairs, Ends { source, sink }, depth);
            let depth = self.order.loops[&id].depth;
            let later = (0..depth)
                .map(|outer| Constraint::zero(distance(outer)))
                .chain([Constraint::non_negative(distance(depth) - 1)]);
            if self.occurs(&pairs.constrain(&Vec::from_iter(later))?)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns the distance vector in the loops of another `schedule`, which may violate the dependence.
    pub fn distance_under(&self, schedule: &FlatSchedule, dependence: &Dependence) -> Result<Distance> {
        self.hull(schedule, dependence.locate_in(schedule)?)
    }

    fn hull(&self, schedule: &FlatSchedule, parts: Vec<LocatedPairs>) -> Result<Distance> {
        let mut hull: Option<Vec<Interval>> = None;
        for LocatedPairs { places, pairs } in parts {
            let possible = pairs.wrap().intersect_params(&self.scop.context)?;
            if possible.is_empty() {
                continue;
            }
            let interval = |depth| Interval::of(&possible, &schedule.distance(&pairs, places, depth));
            let intervals = (0..schedule.shared_depth(places)).map(interval).collect::<Result<Vec<_>>>()?;
            hull = Some(match hull {
                Some(earlier) => intervals.into_iter().zip(earlier).map(|(a, b)| a.hull(b)).collect(),
                None => intervals,
            });
        }
        Ok(Distance(hull.into_iter().flatten().map(Entry::new).collect()))
    }
}

impl FlatSchedule {
    pub(super) fn all_pairs(&self, places: Ends<PlaceId>) -> Result<Map> {
        Map::from_domain_and_range(&self.places[places.source].instances, &self.places[places.sink].instances)
    }

    /// Returns those of `pairs` whose distance the vector allows. There are none if it has the wrong length.
    pub fn at_distance(&self, pairs: &Map, places: Ends<PlaceId>, Distance(entries): &Distance) -> Result<Map> {
        if entries.len() != self.shared_depth(places) {
            return pairs.constrain(&[Constraint::zero(Aff::constant(1))]);
        }
        let constraints = entries.iter().enumerate().filter_map(|(depth, entry)| {
            let distance = self.distance(pairs, places, depth);
            Some(match (entry.constant, entry.sign) {
                (Some(constant), _) => Constraint::zero(distance - constant),
                (_, Sign::Positive) => Constraint::non_negative(distance - 1),
                (_, Sign::NonNegative) => Constraint::non_negative(distance),
                (_, Sign::NonPositive) => Constraint::non_negative(&distance * -1),
                (_, Sign::Negative) => Constraint::non_negative(&distance * -1 - 1),
                (_, Sign::Zero | Sign::Any) => return None,
            })
        });
        pairs.constrain(&Vec::from_iter(constraints))
    }
}

impl Interval {
    fn of(pairs: &Set, distance: &Aff) -> Result<Interval> {
        Ok(Interval { least: pairs.minimum(distance)?.finite(), greatest: pairs.maximum(distance)?.finite() })
    }

    /// Returns the smallest interval that contains both.
    fn hull(self, other: Interval) -> Interval {
        Interval {
            least: self.least.zip(other.least).map(|(a, b)| a.min(b)),
            greatest: self.greatest.zip(other.greatest).map(|(a, b)| a.max(b)),
        }
    }
}

impl Entry {
    fn new(Interval { least, greatest }: Interval) -> Entry {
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
    /// Reads the entries of a vector, as `Display` writes them or as directions.
    pub fn parse(entries: &str) -> Option<Distance> {
        let entry = |text: &str| {
            let (least, greatest) = match text {
                "+" | "<" => (Some(1), None),
                "0+" | "<=" | "≤" => (Some(0), None),
                "=" => (Some(0), Some(0)),
                "0-" | ">=" | "≥" => (None, Some(0)),
                "-" | ">" => (None, Some(-1)),
                "*" => (None, None),
                number => number.parse::<i32>().map(|it| (Some(it), Some(it))).ok()?,
            };
            Some(Entry::new(Interval { least: least.map(Int::from), greatest: greatest.map(Int::from) }))
        };
        let entries = entries.replace(['−', '–'], "-");
        entries.split([',', ' ']).filter(|it| !it.is_empty()).map(entry).collect::<Option<_>>().map(Distance)
    }

    /// Returns whether no loop lies around both ends of the dependence.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the level of the carrying loop, counting from 1 at the outermost. It is `None` for a loop-independent
    /// dependence.
    pub fn level(&self) -> Option<usize> {
        self.0.iter().position(|entry| entry.sign != Sign::Zero).map(|depth| depth + 1)
    }

    /// Returns the direction vector, which says how the source's iteration compares with the sink's in each loop.
    pub fn directions(&self) -> Vec<&'static str> {
        self.0.iter().map(|entry| entry.sign.into()).collect()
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
