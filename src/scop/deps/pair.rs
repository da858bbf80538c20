//! Picks one concrete pair of instances from a dependence, as an example to show to the user.

use std::fmt;

use presburger::{Aff, Bindings, Int, Map, Name, Point, Result, Set};
use serde::{Deserialize, Serialize};

use super::{Dependence, DependenceKind, Dependences, Distance};
use crate::scop::{Ends, RefId, StmtId};

/// One execution of a statement, given by the values of its iterators.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Instance {
    pub statement: String,
    pub point: Vec<i64>,
}

/// Two instances that depend on each other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pair {
    pub kind: DependenceKind,
    pub source: Instance,
    pub sink: Instance,
    /// The element that both touch, written as C, such as `A[1][2]`.
    pub element: String,
    pub array: String,
    pub index: Vec<i64>,
    pub may: bool,
    /// The values of all parameters at which the pair exists.
    pub parameters: Vec<(String, i64)>,
    /// Whether `parameters` are the values that the user has chosen, so that a picture can show the pair.
    pub at_values_in_use: bool,
}

/// Gives the instances of a statement that a picture shows.
pub(crate) type Shown<'a> = &'a dyn Fn(StmtId) -> Result<Set>;

impl Dependences {
    /// Returns the smallest of `pairs`, which must belong to `dependence`. It is sought at the parameter values
    /// `in_use`. If there is none, it is sought at the smallest values that the context allows.
    pub fn smallest_pair(&self, dependence: &Dependence, pairs: &Map, in_use: &Bindings) -> Result<Option<Pair>> {
        let sample = pairs.wrap().bind(in_use)?.sample()?.filter(|point| point.parameters.is_empty());
        let at_values_in_use = sample.is_some() && self.scop.context.contains(&[], in_use) == Ok(true);
        let (point, is_real) = match sample.filter(|_| at_values_in_use) {
            Some(point) => (Some(Point { parameters: in_use.clone(), ..point }), true),
            None => self.sample_elsewhere(pairs, in_use)?,
        };
        let Some(Point { parameters, coordinates }) = point else { return Ok(None) };
        let (source, sink) = coordinates.split_at(pairs.input().dims());
        let touched =
            |reference: RefId, point| touched_at(&self.references[reference].relation.bind(&parameters)?, point);
        let shared =
            touched(dependence.references.source, source)?.intersect(&touched(dependence.references.sink, sink)?)?;
        let index = shared.sample()?.map(|point| point.coordinates).unwrap_or_default();
        let named = parameters.iter().map(|(name, value)| Ok((name.to_string(), value.try_to_i64()?)));
        Ok(Some(Pair {
            kind: dependence.kind,
            source: self.instance(dependence.source, source)?,
            sink: self.instance(dependence.sink, sink)?,
            element: self.scop.arrays[dependence.array].element(&index),
            array: self.scop.arrays[dependence.array].display_name(),
            index: index.iter().filter_map(Int::to_i64).collect(),
            may: dependence.may || !is_real,
            parameters: named.collect::<Result<_>>()?,
            at_values_in_use,
        }))
    }

    fn instance(&self, statement: StmtId, point: &[Int]) -> Result<Instance> {
        let point = point.iter().map(Int::try_to_i64).collect::<Result<_>>()?;
        Ok(Instance { statement: self.scop.statements[statement].name.clone(), point })
    }

    /// Returns two instances at the values `in_use`, of which the second runs this distance after the first. They need
    /// not depend on each other, so the pair names no element.
    pub fn unrelated_pair(&self, kind: DependenceKind, distance: &Distance, in_use: &Bindings) -> Result<Option<Pair>> {
        let places = self.order.places.indices().filter(|&place| !self.order.places[place].is_bookkeeping);
        for places in itertools::iproduct!(places.clone(), places).map(|(source, sink)| Ends { source, sink }) {
            let pairs = self.order.at_distance(&self.order.all_pairs(places)?, places, distance)?.bind(in_use)?;
            let forward = self.order.split_by_order(&pairs, places, crate::scop::Wanted::Forward)?.forward;
            let Some(first) = forward.first() else { continue };
            let Some(Point { coordinates, .. }) = first.pairs.wrap().sample()? else { continue };
            let (source, sink) = coordinates.split_at(pairs.input().dims());
            return Ok(Some(Pair {
                kind,
                source: self.instance(self.order.places[places.source].statement, source)?,
                sink: self.instance(self.order.places[places.sink].statement, sink)?,
                element: String::new(),
                array: String::new(),
                index: Vec::new(),
                may: false,
                parameters: Vec::new(),
                at_values_in_use: true,
            }));
        }
        Ok(None)
    }

    /// Returns the smallest of `pairs` whose two instances are among the `shown` ones, at the values `in_use`.
    pub fn shown_pair(
        &self,
        dependence: &Dependence,
        pairs: &Map,
        in_use: &Bindings,
        shown: Shown,
    ) -> Result<Option<Pair>> {
        let pairs = pairs.bind(in_use)?.intersect_domain(&shown(dependence.source)?)?;
        let pairs = pairs.intersect_range(&shown(dependence.sink)?)?;
        if pairs.is_empty() { Ok(None) } else { self.smallest_pair(dependence, &pairs, in_use) }
    }

    /// Returns a pair at any values that the context allows, and whether the derived parameters have the values of their
    /// formulas there. No solver can ensure that, so values near those of a first sample and those `in_use` are tried.
    fn sample_elsewhere(&self, pairs: &Map, in_use: &Bindings) -> Result<(Option<Point>, bool)> {
        let names = Vec::from_iter(self.scop.parameters.iter().map(|name| name.as_str().into()));
        let possible = pairs.wrap().with_parameters(&names).intersect_params(&self.scop.context)?;
        let sample = possible.sample()?;
        let Some(first) = sample.as_ref().filter(|_| !self.scop.derived.is_empty()) else { return Ok((sample, true)) };
        let changed = |start: &Bindings, name: &Name, value: Int| {
            start.clone().into_iter().chain([(name.clone(), value)]).collect::<Bindings>()
        };
        let mut candidates = vec![first.parameters.clone()];
        for (start, name) in itertools::iproduct!([&first.parameters, in_use], &names) {
            let larger = start.get(name).into_iter().flat_map(|value| [4, 16].map(|factor| value * &Int::from(factor)));
            candidates
                .extend([1, 2, 0].map(Int::from).into_iter().chain(larger).map(|value| changed(start, name, value)));
        }
        for parameters in candidates.into_iter().map(|values| self.scop.with_derived(values)) {
            if let Some(point) = possible.bind(&parameters)?.sample()?.filter(|point| point.parameters.is_empty()) {
                return Ok((Some(Point { parameters, ..point }), true));
            }
        }
        Ok((sample, false))
    }
}

/// Returns the elements that `relation` maps the instance `point` to.
fn touched_at(relation: &Map, point: &[Int]) -> Result<Set> {
    let instance = point.iter().map(Aff::constant);
    let values = Vec::from_iter(instance.chain((0..relation.output().dims()).map(Aff::dim)));
    relation.wrap().preimage(relation.output().clone(), &values)
}

impl Pair {
    /// Returns a key by which better examples sort first. A pair is better if it can be drawn, if it is certain, and if
    /// its numbers are small.
    pub fn rank(&self) -> impl Ord + use<> {
        let size = |values: &[i64]| values.iter().map(|value| u128::from(value.unsigned_abs())).sum::<u128>();
        let parameters = size(&Vec::from_iter(self.parameters.iter().map(|(_, value)| *value)));
        (!self.at_values_in_use, self.may, parameters, self.source.point.clone(), self.sink.point.clone(), self.kind)
    }
}

impl fmt::Display for Instance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}({})", self.statement, Vec::from_iter(self.point.iter().map(i64::to_string)).join(", "))
    }
}
