//! Decides which dependences only reuse the storage of a temporary, so that array expansion can remove them (Feautrier,
//! "Array expansion", 1988).
//!
//! The places that pass values of a variable to one another form a *web*, as in register allocation. A web that gets no
//! value from before the region and leaves no result behind can have storage of its own. It can also have one copy of
//! that storage for each iteration of the outer loops that none of its values crosses.
//!
//! In `for (i …) { S: t = A[i]; T: B[i] = t; }`, the statements `S` and `T` form one web whose values stay within an
//! iteration of `i`. So `t` can become `t[i]`, which removes the WAR and WAW dependences that `i` carries and makes it
//! legal to distribute the loop.

use presburger::{Map, Result, Set, Space};

use crate::scop::deps::{ArrayExpansion, Dependence, Dependences};
use crate::scop::{Array, ArrayId, Ends, FlatSchedule, Place, PlaceId, RefId, StmtId};

/// A variable, with those of its webs that can be expanded.
pub(super) struct Temporary {
    pub array: ArrayId,
    webs: Vec<Web>,
    /// Whether some places must keep using the variable itself.
    pub is_partly_shared: bool,
    /// The writes in those webs whose values are certain to be the last, and are seen after the region.
    pub last_writes: Vec<(StmtId, Set)>,
    /// Whether data decide which write is the last, so that the variable may be left with the value of another iteration.
    pub loses_last_value: bool,
}

struct Web {
    places: Vec<PlaceId>,
    /// The number of outer loops whose iterations each have a copy.
    depth: usize,
}

impl Temporary {
    /// Tells whether a search may count on copies of the variable. Those of a large array would cost too much memory.
    pub fn is_small(variable: &Array) -> bool {
        variable.extent.dims() == 0 || variable.declared_depth > Some(0)
    }

    /// Finds the webs of `array`. Returns `None` if it is an array that is visible after the region, because its
    /// elements are results, or if no copy can take its place.
    pub fn new(source: &Dependences, array: ArrayId) -> Result<Option<Temporary>> {
        let variable = &source.scop.arrays[array];
        if variable.is_pinned || variable.live_out && variable.extent.dims() > 0 {
            return Ok(None);
        }
        // A variable that is declared inside loops is a new one in each of their iterations, so they carry no value of
        // it.
        let is_real = |flow: &&Dependence| flow.carrier.is_none_or(|depth| Some(depth) >= variable.declared_depth);
        let flows = Vec::from_iter(source.expanded_flow_on(array)?.iter().filter(is_real));
        let places_of =
            |accesses: &[(RefId, _)]| Vec::from_iter(accesses.iter().map(|(reference, _)| source.place_of(*reference)));
        let live_out = source.live_out(array)?;
        let (entering, leaving) = (places_of(source.live_in(array)?), places_of(live_out));
        let statement_at = |place: PlaceId| source.order.places[place].statement;
        let is_last_known = leaving.iter().all(|&place| source.scop.statements[statement_at(place)].may_run.is_none());
        // In a whole program the last value must be kept, and so must a declaration that later code may refer to.
        let frame = source.scop.frame.as_ref();
        let may_lose = frame.is_none_or(|frame| frame.is_fragment);
        let kept = Vec::from_iter(frame.iter().flat_map(|it| it.kept_declarations()).flat_map(|it| &it.statements));
        let (webs, last_writes) = Default::default();
        let mut temporary = Temporary { array, webs, is_partly_shared: false, last_writes, loses_last_value: false };
        for places in webs_of(source, array, &flows) {
            let web_flows = Vec::from_iter(flows.iter().filter(|flow| places.contains(&flow.ends().source)));
            let shared = places.iter().map(|&place| source.order.shared_depth(Ends { source: places[0], sink: place }));
            let depth = shared.chain(web_flows.iter().filter_map(|flow| flow.carrier)).min().unwrap_or(0);
            let has_any = |chosen: &[PlaceId]| places.iter().any(|place| chosen.contains(place));
            let is_result = has_any(&leaving)
                && (depth == 0 || web_flows.is_empty() && !variable.is_substituted || !is_last_known && !may_lose);
            let is_fixed =
                |place: &PlaceId| !source.order.places[*place].is_whole || kept.contains(&&statement_at(*place));
            if is_result || has_any(&entering) || places.iter().any(is_fixed) {
                temporary.is_partly_shared = true;
            } else {
                temporary.loses_last_value |= has_any(&leaving) && !is_last_known;
                for (write, instances) in
                    live_out.iter().filter(|it| is_last_known && places.contains(&source.place_of(it.0)))
                {
                    temporary.last_writes.push((statement_at(source.place_of(*write)), instances.expand()?.domain()?));
                }
                temporary.webs.push(Web { places, depth });
            }
        }
        Ok(Some(temporary))
    }

    /// Returns whether expansion removes the dependence, which it does if the two ends use different copies.
    pub fn removes(&self, dependence: &Dependence) -> bool {
        let web_of = |place| self.webs.iter().position(|web| web.places.contains(&place));
        dependence.array == self.array
            && match (web_of(dependence.ends().source), web_of(dependence.ends().sink)) {
                (Some(first), Some(second)) if first == second => {
                    dependence.carrier.is_some_and(|carrier| carrier < self.webs[first].depth)
                }
                (first, second) => first != second,
            }
    }

    /// Returns whether each copy lives in one iteration of the loops that `schedule` puts around its web, and has that
    /// iteration to itself. One variable then serves for all copies of a web.
    pub fn has_iterations_to_itself(&self, source: &Dependences, schedule: &FlatSchedule) -> Result<bool> {
        for ArrayExpansion { subscripts, .. } in self.expansions(source) {
            let copy_of = |place: &Place| subscripts.iter().find(|it| it.0 == place.statement).map(|it| &it.1);
            let places =
                Vec::from_iter(schedule.places.iter_enumerated().filter(|(_, place)| copy_of(place).is_some()));
            let shared =
                places.iter().map(|(sink, _)| schedule.shared_depth(Ends { source: places[0].0, sink: *sink })).min();
            let (copies, times) = (Space::anonymous(subscripts[0].1.len()), Space::anonymous(shared.unwrap_or(0)));
            let mut when = Map::empty(copies.clone(), times.clone());
            for (copy, place) in places.iter().filter_map(|(_, place)| Some((copy_of(place)?, place))) {
                let time = Map::from_affs(&place.instances, times.clone(), &place.values[..times.dims()])?;
                when =
                    when.union(&Map::from_affs(&place.instances, copies.clone(), copy)?.reverse().apply_range(&time)?)?;
            }
            if !when.is_single_valued()? || !when.is_injective()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns whether both ends of a dependence lie in one web.
    pub fn is_within_a_web(&self, dependence: &Dependence) -> bool {
        self.webs.iter().any(|web| dependence.ends().both(|place| web.places.contains(&place)))
    }

    /// Returns the expansion of each web.
    pub fn expansions<'a>(&'a self, source: &'a Dependences) -> impl Iterator<Item = ArrayExpansion> + 'a {
        self.webs.iter().map(|web| {
            let places = web.places.iter().map(|&place| &source.order.places[place]);
            let subscripts = places.map(|place| (place.statement, place.values[..web.depth].to_vec())).collect();
            ArrayExpansion { array: self.array, subscripts }
        })
    }
}

/// Returns the places that read or write the array, grouped into the connected components of `flows`.
fn webs_of(source: &Dependences, array: ArrayId, flows: &[&Dependence]) -> Vec<Vec<PlaceId>> {
    let mut groups = Vec::from_iter(source.users(array).into_iter().map(|place| vec![place]));
    for flow in flows {
        let (joined, mut rest): (Vec<_>, Vec<_>) = groups
            .into_iter()
            .partition(|group| group.contains(&flow.ends().source) || group.contains(&flow.ends().sink));
        rest.push(joined.concat());
        groups = rest;
    }
    groups.iter_mut().for_each(|group| group.sort());
    groups.sort();
    groups
}
