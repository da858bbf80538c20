//! One concrete pair of a dependence, to be shown and told.

use std::fmt;

use presburger::{Aff, Bindings, Int, Map, Point, Result, Set};
use serde::{Deserialize, Serialize};

use super::{Dependence, DependenceKind, Dependences};
use crate::scop::{RefId, StmtId};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Instance {
    pub statement: String,
    pub point: Vec<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pair {
    pub kind: DependenceKind,
    pub source: Instance,
    pub sink: Instance,
    /// What both touch, as C: `A[1][2]`.
    pub element: String,
    pub may: bool,
    /// The values of all parameters at which the pair exists.
    pub parameters: Vec<(String, i64)>,
    /// These are the values in use, so that a picture can show the pair.
    pub at_values_in_use: bool,
}

impl Dependences {
    /// The smallest of `pairs`, which belong to `dependence`: at the parameter values `in_use` if it has any there,
    /// and else at the smallest values that the context allows.
    pub fn smallest_pair(&self, dependence: &Dependence, pairs: &Map, in_use: &Bindings) -> Result<Option<Pair>> {
        let in_view = pairs.wrap().bind(in_use)?.sample()?.filter(|point| point.parameters.is_empty());
        let at_values_in_use = in_view.is_some() && self.scop.context.contains(&[], in_use) == Ok(true);
        let Some(Point { parameters, coordinates }) = (match in_view.filter(|_| at_values_in_use) {
            Some(point) => Some(Point { parameters: in_use.clone(), ..point }),
            None => {
                let names = Vec::from_iter(self.scop.parameters.iter().map(|name| name.as_str().into()));
                pairs.wrap().with_parameters(&names).intersect_params(&self.scop.context)?.sample()?
            }
        }) else {
            return Ok(None);
        };
        let (source, sink) = coordinates.split_at(pairs.input().dims());
        let touched = |site: RefId, point| touched_at(&self.sites[site].relation.bind(&parameters)?, point);
        let shared = touched(dependence.references.0, source)?.intersect(&touched(dependence.references.1, sink)?)?;
        let index = shared.sample()?.map(|point| point.coordinates).unwrap_or_default();
        let instance = |statement: StmtId, point: &[Int]| {
            let point = point.iter().map(Int::try_to_i64).collect::<Result<_>>()?;
            Ok(Instance { statement: self.scop.statements[statement].name.clone(), point })
        };
        let named = parameters.iter().map(|(name, value)| Ok((name.to_string(), value.try_to_i64()?)));
        Ok(Some(Pair {
            kind: dependence.kind,
            source: instance(dependence.source, source)?,
            sink: instance(dependence.sink, sink)?,
            element: self.scop.arrays[dependence.array].element(&index),
            may: dependence.may,
            parameters: named.collect::<Result<_>>()?,
            at_values_in_use,
        }))
    }
}

fn touched_at(relation: &Map, point: &[Int]) -> Result<Set> {
    let instance = point.iter().map(Aff::constant);
    let values = Vec::from_iter(instance.chain((0..relation.output().dims()).map(Aff::dim)));
    relation.wrap().preimage(relation.output().clone(), &values)
}

impl Pair {
    /// Less for a pair that makes a better example.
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
