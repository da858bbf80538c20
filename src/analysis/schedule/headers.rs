//! What an outline says of each loop's range, and of the conditions on statements that the ranges do not imply.

use indexmap::IndexMap;
use presburger::{Aff, Atom, Map, Name, Result, Set, Space, Style};

use crate::budget;
use crate::scop::{FlatSchedule, LoopId, Place, Scop};

/// A range is only a help to the reader, so a hard one is left out.
const STEPS_FOR_A_RANGE: u64 = 300_000;
const LONGEST_RANGE: usize = 64;

pub(crate) struct Headers<'a> {
    scop: &'a Scop,
    order: &'a FlatSchedule,
    /// By loop: the sign that turns its values into the iterator that it runs over, if it runs over one.
    signs: IndexMap<LoopId, Option<i64>>,
    /// By loop: its iterations, over itself and the loops around it, with these signs.
    ranges: IndexMap<LoopId, Option<Set>>,
}

impl<'a> Headers<'a> {
    pub fn new(scop: &'a Scop, order: &'a FlatSchedule) -> Headers<'a> {
        let mut headers = Headers { scop, order, signs: IndexMap::new(), ranges: IndexMap::new() };
        headers.signs = order.loops.keys().map(|&id| (id, headers.sign(id))).collect();
        let range = |id| budget::attempt(STEPS_FOR_A_RANGE, || headers.range(id)).flatten();
        headers.ranges = order.loops.keys().map(|&id| (id, range(id))).collect();
        headers
    }

    /// `0 ≤ j ≤ i` for a loop over an iterator, and else what it runs over.
    pub fn of_loop(&self, id: LoopId) -> String {
        let range = self.ranges[&id].as_ref().map(|range| range.condition(&range.dim_names(), Style::Math));
        let range = range.filter(|text| text.chars().count() <= LONGEST_RANGE).unwrap_or_else(|| self.values(id));
        let says_nothing = range.strip_prefix("over ") == Some(&self.order.loops[&id].name);
        let parts = [(!says_nothing).then_some(&*range), (self.signs[&id] == Some(-1)).then_some("downwards")];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }

    /// `if i = j`
    pub fn of_statement(&self, place: &Place) -> String {
        let condition = budget::attempt(STEPS_FOR_A_RANGE, || self.condition(place)).flatten();
        let text = condition.map(|set| set.condition(&place.instances.dim_names(), Style::Math));
        match text {
            Some(text) if text.chars().count() <= LONGEST_RANGE => format!("if {text}"),
            Some(_) => "in some iterations".to_owned(),
            None => String::new(),
        }
    }

    /// The user's own places in a loop, or the others if it has none.
    fn places(&self, id: LoopId) -> Vec<&'a Place> {
        let own = Vec::from_iter(self.order.inside(id));
        if own.is_empty() { self.order.under(&self.order.loops[&id].path).iter().collect() } else { own }
    }

    fn sign(&self, id: LoopId) -> Option<i64> {
        let found = &self.order.loops[&id];
        let follows =
            |place: &&Place, sign: i64| matches!((&place.values[found.depth] * sign).as_atom(), Some(Atom::Dim(_)));
        let places = self.places(id);
        [1, -1].into_iter().find(|&sign| places.iter().all(|place| follows(place, sign)))
    }

    fn signed_values(&self, place: &Place, loops: usize) -> Vec<Aff> {
        place
            .loops
            .iter()
            .zip(&place.values)
            .take(loops)
            .map(|(&id, value)| value * self.signs[&id].unwrap_or(1))
            .collect()
    }

    fn range(&self, id: LoopId) -> Result<Option<Set>> {
        let (depth, places) = (self.order.loops[&id].depth, self.places(id));
        // Inside a skewed or a tile loop, one name would stand for both that loop and an iterator.
        let is_plain = |place: &&&Place| place.loops[..=depth].iter().all(|&outer| self.signs[&outer].is_some());
        let Some(first) = places.first().filter(is_plain) else { return Ok(None) };
        let names = first.loops[..=depth].iter().map(|&outer| Name::from(self.order.loops[&outer].name.as_str()));
        let tuple = Space::new("", names);
        let mut images = Vec::new();
        for place in places {
            let values = self.signed_values(place, depth + 1);
            images.extend(Map::from_affs(&place.instances, tuple.clone(), &values)?.range()?.coalesce()?.basic_sets());
        }
        // The thin ones come last, as the others mostly cover them.
        images.sort_by_cached_key(|image| image.disjuncts().concat().iter().filter(|it| it.is_equality).count());
        let mut range = Set::empty(tuple.clone());
        for image in images {
            if !image.is_subset(&range)? {
                let outer = image.project_out(depth..depth + 1)?.embed_at(tuple.clone(), 0);
                let mut bounds = image.gist(&outer)?.disjuncts().concat();
                bounds.retain(|constraint| constraint.aff.involves_dim(depth));
                range = range.union(&Set::from_constraints(tuple.clone(), &bounds)?)?;
            }
        }
        Ok(Some(range.coalesce()?).filter(|range| !range.is_empty() && !range.plain_is_universe()))
    }

    /// `None` if there is none, or if a loop's range is not told.
    fn condition(&self, place: &Place) -> Result<Option<Set>> {
        let tuple = place.instances.space();
        let mut implied = Set::universe(tuple.clone()).intersect_params(&self.scop.context)?;
        for (depth, &id) in place.loops.iter().enumerate() {
            let Some(range) = &self.ranges[&id] else { return Ok(None) };
            implied = implied.intersect(&range.preimage(tuple.clone(), &self.signed_values(place, depth + 1))?)?;
        }
        if implied.is_subset(&place.instances)? {
            return Ok(None);
        }
        Ok(Some(place.instances.gist(&implied)?.coalesce()?).filter(|rest| !rest.plain_is_universe()))
    }

    /// `over i + 2t`, and for statements that differ `over i (S), i + 1 (T)`.
    fn values(&self, id: LoopId) -> String {
        const MOST: usize = 3;
        let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
        for place in self.places(id) {
            let value = &place.values[self.order.loops[&id].depth] * self.signs[&id].unwrap_or(1);
            let value = value.text(&place.instances.dim_names(), Style::Math);
            let name = self.scop.statements[place.statement].name.as_str();
            match groups.iter_mut().find(|group| group.0 == value) {
                Some(group) => group.1.push(name),
                None => groups.push((value, vec![name])),
            }
        }
        let told = groups.iter().take(MOST).map(|(value, names)| match (groups.len(), &names[..]) {
            (1, _) => value.clone(),
            (_, [first, _, _, ..]) => format!("{value} ({first}, …)"),
            _ => format!("{value} ({})", names.join(", ")),
        });
        format!("over {}", Vec::from_iter(told.chain((groups.len() > MOST).then(|| "…".to_owned()))).join(", "))
    }
}
