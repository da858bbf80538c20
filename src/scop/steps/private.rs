//! Temporaries, whose reuse need not restrict the order: Feautrier's "Array expansion" (1988), by whole loops.
//!
//! The places that pass values of a variable to one another form a web. A web that gets no value from before the
//! region and leaves none behind can have memory of its own, and one copy of that for each iteration of the outer
//! loops that none of its values crosses.

use presburger::Result;

use crate::scop::deps::{ArrayExpansion, Dependence, Dependences};
use crate::scop::{ArrayId, PlaceId, RefId};

pub(super) struct Temporary {
    pub array: ArrayId,
    webs: Vec<Web>,
    /// Some places must keep using the variable itself.
    pub is_partly_shared: bool,
    /// It is a scalar that is visible after the region, where it may now hold another iteration's value.
    pub loses_last_value: bool,
}

struct Web {
    places: Vec<PlaceId>,
    /// The number of outer loops whose iterations each have a copy.
    depth: usize,
}

impl Temporary {
    /// `None` for an array whose elements are results.
    pub fn new(source: &Dependences, array: ArrayId) -> Result<Option<Temporary>> {
        let variable = &source.scop.arrays[array];
        if variable.live_out && variable.extent.dims() > 0 {
            return Ok(None);
        }
        // A variable that is declared inside loops is a new one in each of their iterations.
        let is_real = |flow: &&Dependence| flow.carrier.is_none_or(|depth| Some(depth) >= variable.declared_depth);
        let flows = Vec::from_iter(source.flow()?.iter().filter(|flow| flow.array == array).filter(is_real));
        let places_of = |sites: &[(RefId, _)]| {
            let own = sites.iter().map(|(site, _)| source.site(*site)).filter(|(_, other)| *other == array);
            Vec::from_iter(own.map(|(place, _)| place))
        };
        let (entering, leaving) = (places_of(source.live_in()?), places_of(&source.live_out(&|it| it == array)?));
        let mut temporary = Temporary { array, webs: Vec::new(), is_partly_shared: false, loses_last_value: false };
        for places in connected(source, array, &flows) {
            let own = Vec::from_iter(flows.iter().filter(|flow| places.contains(&flow.places.0)));
            let shared = places.iter().map(|&place| source.order.shared_depth((places[0], place)));
            let depth = shared.chain(own.iter().filter_map(|flow| flow.carrier)).min().unwrap_or(0);
            let has_any = |chosen: &[PlaceId]| places.iter().any(|place| chosen.contains(place));
            let is_result = has_any(&leaving) && (depth == 0 || own.is_empty());
            if is_result || has_any(&entering) || places.iter().any(|&place| !source.order.places[place].is_whole) {
                temporary.is_partly_shared = true;
            } else {
                temporary.loses_last_value |= has_any(&leaving);
                temporary.webs.push(Web { places, depth });
            }
        }
        Ok(Some(temporary))
    }

    /// Does the dependence join two different copies?
    pub fn removes(&self, dependence: &Dependence) -> bool {
        let web_of = |place| self.webs.iter().position(|web| web.places.contains(&place));
        dependence.array == self.array
            && match (web_of(dependence.places.0), web_of(dependence.places.1)) {
                (Some(first), Some(second)) if first == second => {
                    dependence.carrier.is_some_and(|carrier| carrier < self.webs[first].depth)
                }
                (first, second) => first != second,
            }
    }

    pub fn copies<'a>(&'a self, source: &'a Dependences) -> impl Iterator<Item = ArrayExpansion> + 'a {
        self.webs.iter().map(|web| {
            let places = web.places.iter().map(|&place| &source.order.places[place]);
            let subscripts = places.map(|place| (place.statement, place.values[..web.depth].to_vec())).collect();
            ArrayExpansion { array: self.array, subscripts }
        })
    }
}

/// The places that read or write the array, in the groups that `flows` join.
fn connected(source: &Dependences, array: ArrayId, flows: &[&Dependence]) -> Vec<Vec<PlaceId>> {
    let mut groups = Vec::from_iter(source.users(array).into_iter().map(|place| vec![place]));
    for flow in flows {
        let (joined, mut rest): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|group| group.contains(&flow.places.0) || group.contains(&flow.places.1));
        rest.push(joined.concat());
        groups = rest;
    }
    groups.iter_mut().for_each(|group| group.sort());
    groups.sort();
    groups
}
