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

use presburger::Result;

use crate::scop::deps::{ArrayExpansion, Dependence, Dependences};
use crate::scop::{ArrayId, Ends, PlaceId, RefId};

/// A variable, with those of its webs that can be expanded.
pub(super) struct Temporary {
    pub array: ArrayId,
    webs: Vec<Web>,
    /// Whether some places must keep using the variable itself.
    pub is_partly_shared: bool,
    /// Whether this is a scalar that is visible after the region, where it may then hold the value of another
    /// iteration.
    pub loses_last_value: bool,
}

struct Web {
    places: Vec<PlaceId>,
    /// The number of outer loops whose iterations each have a copy.
    depth: usize,
}

impl Temporary {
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
        let flows = Vec::from_iter(source.flow()?.iter().filter(|flow| flow.array == array).filter(is_real));
        let places_of = |accesses: &[(RefId, _)]| {
            let references = accesses.iter().map(|(reference, _)| *reference);
            let on_array = references.filter(|&reference| source.array_of(reference) == array);
            Vec::from_iter(on_array.map(|reference| source.place_of(reference)))
        };
        let (entering, leaving) = (places_of(source.live_in()?), places_of(&source.live_out(&|other| other == array)?));
        let mut temporary = Temporary { array, webs: Vec::new(), is_partly_shared: false, loses_last_value: false };
        for places in webs_of(source, array, &flows) {
            let web_flows = Vec::from_iter(flows.iter().filter(|flow| places.contains(&flow.ends().source)));
            let shared = places.iter().map(|&place| source.order.shared_depth(Ends { source: places[0], sink: place }));
            let depth = shared.chain(web_flows.iter().filter_map(|flow| flow.carrier)).min().unwrap_or(0);
            let has_any = |chosen: &[PlaceId]| places.iter().any(|place| chosen.contains(place));
            let is_result = has_any(&leaving) && (depth == 0 || web_flows.is_empty());
            if is_result || has_any(&entering) || places.iter().any(|&place| !source.order.places[place].is_whole) {
                temporary.is_partly_shared = true;
            } else {
                temporary.loses_last_value |= has_any(&leaving);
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
