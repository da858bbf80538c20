//! A pair of dependent instances in JSON.

use std::collections::BTreeMap;

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use crate::scop::deps::{DependenceKind, Instance, Pair};

#[derive(Serialize)]
pub(super) struct PairReport {
    element: String,
    kind: DependenceKind,
    may: bool,
    parameters: BTreeMap<String, i64>,
    #[serde(serialize_with = "as_array")]
    sink: Instance,
    #[serde(serialize_with = "as_array")]
    source: Instance,
}

impl From<Pair> for PairReport {
    fn from(Pair { kind, source, sink, element, may, parameters, .. }: Pair) -> PairReport {
        PairReport { element, kind, may, parameters: parameters.into_iter().collect(), sink, source }
    }
}

/// Writes `["S", 2, 3]`.
fn as_array<S: Serializer>(Instance { statement, point }: &Instance, serializer: S) -> Result<S::Ok, S::Error> {
    let mut array = serializer.serialize_seq(Some(1 + point.len()))?;
    array.serialize_element(statement)?;
    point.iter().try_for_each(|coordinate| array.serialize_element(coordinate))?;
    array.end()
}
