//! The range of each loop, and the condition on each statement that the ranges of its loops do not imply.
//!
//! [`crate::scop::loop_bounds`] recovers the ranges. For `S[i, j] : 0 <= j <= i < N`, loop `i` gets `0 ≤ i < N` and loop
//! `j` gets `0 ≤ j ≤ i`. A second statement that runs only on the diagonal lies within the same ranges, so its condition
//! is what remains of its domain once they are assumed: `j = i`.

use indexmap::IndexMap;
use presburger::{Aff, Atom, Map, Name, Result, Set, Space, Style};

use crate::budget;
use crate::scop::loop_bounds::stated_range;
use crate::scop::{FlatSchedule, LoopId, Place, Scop};

/// A range is only a help to the reader, so one that takes more work than this is left out.
const STEPS_FOR_A_RANGE: u64 = 300_000;

pub(crate) struct LoopRange {
    pub extent: Extent,
    pub is_descending: bool,
}

/// What a loop runs over. The strings are formulas.
pub(crate) struct Extent {
    /// Such as `0 ≤ j ≤ i`. It is given if the loop and those around it each run over one iterator.
    pub bounds: Option<String>,
    pub values: Vec<ValueGroup>,
}

/// Statements for which a loop runs over the same expression of their iterators.
pub(crate) struct ValueGroup {
    pub value: String,
    pub statements: Vec<String>,
}

/// The formula that decides in which iterations of its loops a statement runs.
pub(crate) struct Guard(pub String);

pub(crate) struct Ranges<'a> {
    scop: &'a Scop,
    schedule: &'a FlatSchedule,
    /// The parameter values for which conditions are stated.
    among: &'a Set,
    /// For each loop that runs over an iterator: 1 if it counts up, and -1 if it counts down.
    directions: IndexMap<LoopId, i64>,
    /// For each loop whose range was found: its iterations, in terms of itself and the loops around it.
    iterations: IndexMap<LoopId, Set>,
}

impl<'a> Ranges<'a> {
    pub fn new(scop: &'a Scop, schedule: &'a FlatSchedule, among: &'a Set) -> Ranges<'a> {
        let mut ranges = Ranges { scop, schedule, among, directions: IndexMap::new(), iterations: IndexMap::new() };
        ranges.directions = schedule.loops.keys().filter_map(|&id| Some((id, ranges.direction(id)?))).collect();
        let iterations = |id| budget::attempt(STEPS_FOR_A_RANGE, || ranges.find_iterations(id)).flatten();
        ranges.iterations = schedule.loops.keys().filter_map(|&id| Some((id, iterations(id)?))).collect();
        ranges
    }

    pub fn of_loop(&self, id: LoopId) -> LoopRange {
        let bounds = self.iterations.get(&id).map(|set| set.condition(&set.dim_names(), Style::Math));
        let extent = Extent { bounds, values: self.value_groups(id) };
        LoopRange { extent, is_descending: self.directions.get(&id) == Some(&-1) }
    }

    /// Returns `None` if the statement runs in every iteration, or if the range of one of its loops is not known.
    pub fn guard(&self, place: &Place) -> Option<Guard> {
        let condition = budget::attempt(STEPS_FOR_A_RANGE, || self.find_condition(place))??;
        Some(Guard(condition.condition(&place.instances.dim_names(), Style::Math)))
    }

    /// Returns the places of the user's own statements in a loop, or of its bookkeeping if it has no others.
    fn places(&self, id: LoopId) -> Vec<&'a Place> {
        match Vec::from_iter(self.schedule.inside(id)) {
            places if places.is_empty() => self.schedule.under(&self.schedule.loops[&id].path).iter().collect(),
            places => places,
        }
    }

    fn direction(&self, id: LoopId) -> Option<i64> {
        let (depth, places) = (self.schedule.loops[&id].depth, self.places(id));
        let is_iterator = |value: Aff| matches!(value.as_atom(), Some(Atom::Dim(_)));
        [1, -1].into_iter().find(|&sign| places.iter().all(|place| is_iterator(&place.values[depth] * sign)))
    }

    /// Returns the value of the loop at `depth` around a place. A schedule negates the iterator of a loop that counts
    /// down, and this undoes that.
    fn counter(&self, place: &Place, depth: usize) -> Aff {
        &place.values[depth] * self.directions.get(&place.loops[depth]).copied().unwrap_or(1)
    }

    fn counters(&self, place: &Place, depth: usize) -> Vec<Aff> {
        (0..=depth).map(|depth| self.counter(place, depth)).collect()
    }

    fn find_iterations(&self, id: LoopId) -> Result<Option<Set>> {
        let (depth, places) = (self.schedule.loops[&id].depth, self.places(id));
        // Inside a skewed loop or a tile loop, one name would stand for both that loop and an iterator.
        let is_plain = |place: &&&Place| place.loops[..=depth].iter().all(|outer| self.directions.contains_key(outer));
        let Some(first) = places.first().filter(is_plain) else { return Ok(None) };
        let names = first.loops[..=depth].iter().map(|outer| Name::from(self.schedule.loops[outer].name.as_str()));
        let space = Space::new("", names);
        let mut images = Vec::new();
        for place in places {
            let projection = Map::from_affs(&place.instances, space.clone(), &self.counters(place, depth))?;
            images.extend(projection.range()?.coalesce()?.basic_sets());
        }
        let iterations = stated_range(space, images)?;
        let iterations = iterations.gist_params(self.among)?;
        Ok(Some(iterations).filter(|set| !set.is_empty() && !set.plain_is_universe()))
    }

    fn find_condition(&self, place: &Place) -> Result<Option<Set>> {
        let space = place.instances.space();
        let mut implied = Set::universe(space.clone()).intersect_params(self.among)?;
        for (depth, id) in place.loops.iter().enumerate() {
            let Some(iterations) = self.iterations.get(id) else { return Ok(None) };
            implied = implied.intersect(&iterations.preimage(space.clone(), &self.counters(place, depth))?)?;
        }
        if implied.is_subset(&place.instances)? {
            return Ok(None);
        }
        Ok(Some(place.instances.gist(&implied)?.coalesce()?).filter(|rest| !rest.plain_is_universe()))
    }

    fn value_groups(&self, id: LoopId) -> Vec<ValueGroup> {
        let mut groups: IndexMap<String, Vec<String>> = IndexMap::new();
        for place in self.places(id) {
            let counter = self.counter(place, self.schedule.loops[&id].depth);
            let value = counter.text(&place.instances.dim_names(), Style::Math);
            groups.entry(value).or_default().push(self.scop.statements[place.statement].name.clone());
        }
        groups.into_iter().map(|(value, statements)| ValueGroup { value, statements }).collect()
    }
}
