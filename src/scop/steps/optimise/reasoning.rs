//! The optimiser's decisions with names in the place of ids, so that they can be explained without the scop at hand.

use itertools::Itertools;
use presburger::Style;
use serde::{Deserialize, Serialize};

use crate::scop::kernel::dot;
use crate::scop::locality::{Arrangement, Chain, Stride, Walk};
use crate::scop::scheduler::{CutReason, Decision, Edge, Generator, Hyperplane, Method};
use crate::scop::{Scop, StmtId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Reason {
    Hyperplane(HyperplaneFacts),
    /// There is one reason for each two neighbouring parts.
    Cut {
        parts: Vec<Vec<String>>,
        reasons: Vec<CutReason>,
        satisfied: Vec<EdgeFacts>,
    },
    AsWritten(Vec<String>),
    Nest(NestFacts),
    /// The scheduler first found this skewed nest, and then did without the skew.
    NotSkewed(NestFacts),
}

/// The dependences on one array between two statements.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct EdgeFacts {
    pub source: String,
    pub sink: String,
    pub array: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct HyperplaneFacts {
    /// Each statement with its function.
    pub rows: Vec<(String, String)>,
    pub method: Method,
    /// The number of hyperplanes before it in its band.
    pub position: usize,
    /// The longest distance along it, or `None` if that grows with the parameters.
    pub longest: Option<i64>,
    /// The dependences of which it satisfies the last pairs, those of which it satisfies some, and the others that are left.
    pub satisfied: Vec<EdgeFacts>,
    pub partly: Vec<EdgeFacts>,
    pub left: Vec<EdgeFacts>,
    pub plane: Plane,
}

/// The hyperplane and the dependences of its deepest statement, seen along two of its iterators.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plane {
    pub statement: String,
    /// The iterator that runs across, and the one that runs upwards. They are the same if there is only one.
    pub dims: [usize; 2],
    pub normal: [i64; 2],
    /// The distances at the generators, each with the sign of its distance along the hyperplane. They span the cone.
    pub distances: Vec<([f64; 2], i64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct NestFacts {
    pub statements: Vec<String>,
    /// What each loop runs over, for the deepest statement. All other fields refer to loops by their positions here.
    pub loops: Vec<String>,
    /// Each access of the deepest statements, with its stride in each loop.
    pub strides: Vec<(String, Vec<Stride>)>,
    /// Loop orders with their cycles for an instance, the cheapest first. An illegal one has none.
    pub ranking: Vec<(Vec<usize>, Option<f64>)>,
    pub bodies: Vec<BodyFacts>,
    pub tiles: Option<TileFacts>,
    /// The length of the strips into which the first loop is cut, if nothing else is tiled.
    pub strip: Option<i64>,
    /// The length that the model gave to loops whose length the parameters decide.
    pub assumed: f64,
}

/// One innermost loop of the result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BodyFacts {
    pub statements: Vec<String>,
    pub inner: usize,
    pub jams: Vec<(usize, i64)>,
    pub is_vector: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TileFacts {
    pub first: usize,
    pub sizes: Vec<i64>,
    /// These three are in bytes. The traffic is for one instance.
    pub footprint: f64,
    pub traffic: f64,
    pub untiled_traffic: f64,
    pub is_chosen: bool,
    pub is_wavefront: bool,
}

fn names(scop: &Scop, statements: &[StmtId]) -> Vec<String> {
    statements.iter().map(|&id| scop.statements[id].name.clone()).collect()
}

fn function(scop: &Scop, found: &Hyperplane, id: StmtId) -> String {
    found.0[&id].aff().text(&scop.statements[id].domain.dim_names(), Style::Math)
}

fn edge_facts<'a>(scop: &Scop, edges: impl IntoIterator<Item = &'a Edge>) -> Vec<EdgeFacts> {
    let facts = |edge: &Edge| {
        let [source, sink] = [edge.source, edge.sink].map(|id| scop.statements[id].name.clone());
        EdgeFacts { source, sink, array: scop.arrays[edge.array].display_name() }
    };
    edges.into_iter().filter(|edge| !edge.is_tie).map(facts).unique().collect()
}

/// Returns `None` for the order of statements within an innermost body, which needs no explaining.
pub(super) fn of_decision(scop: &Scop, decision: &Decision) -> Option<Reason> {
    Some(match decision {
        Decision::Cut { reasons, .. } if reasons.iter().all(|it| *it == CutReason::NoLoopsLeft) => return None,
        Decision::Cut { parts, reasons, edges } => Reason::Cut {
            parts: parts.iter().map(|part| names(scop, part)).collect(),
            reasons: reasons.clone(),
            satisfied: edge_facts(scop, edges),
        },
        Decision::AsWritten(statements) => Reason::AsWritten(names(scop, statements)),
        Decision::Hyperplane { found, method, position, edges, open } => {
            let real = edges.iter().filter(|edge| !edge.is_tie).collect_vec();
            let mut distances = real
                .iter()
                .flat_map(|edge| edge.generators.iter().map(|at| (found.distance(edge, at), at.denominator)));
            let longest = distances.try_fold(0, |longest: i64, (distance, denominator)| match distance {
                0 => Some(longest),
                _ => Some(longest.max(distance.checked_div(denominator)?)),
            });
            let after = edge_facts(scop, &open.iter().filter_map(|edge| found.unsatisfied(edge)).collect_vec());
            let touched = edge_facts(scop, open.iter().filter(|edge| !found.is_parallel(std::slice::from_ref(edge))));
            let (partly, left) = after.iter().cloned().partition(|it| touched.contains(it));
            Reason::Hyperplane(HyperplaneFacts {
                rows: found.0.keys().map(|&id| (scop.statements[id].name.clone(), function(scop, found, id))).collect(),
                method: *method,
                position: *position,
                longest,
                satisfied: touched.into_iter().filter(|it| !after.contains(it)).collect(),
                partly,
                left,
                plane: plane(scop, found, &real)?,
            })
        }
    })
}

fn plane(scop: &Scop, found: &Hyperplane, edges: &[&Edge]) -> Option<Plane> {
    let depth = |row: &Vec<i64>| (row.iter().any(|&it| it != 0), row.len());
    let (&id, row) = found.0.iter().rev().max_by_key(|(_, row)| depth(&row.coefficients))?;
    let (normal, count) = (&row.coefficients, row.coefficients.len());
    let own =
        edges.iter().filter(|edge| [edge.source, edge.sink].iter().all(|end| found.0[end].coefficients == *normal));
    // A statement that is shifted by 1 along `2t + i` is drawn half a step later in `t`.
    let leading = normal.iter().position(|&it| it != 0)?;
    let distance = |edge: &Edge, at: &Generator| {
        let mut distance = at.sink.iter().zip(&at.source).map(|(a, b)| (a - b) * normal[leading].abs()).collect_vec();
        distance[leading] +=
            (found.0[&edge.sink].shift - found.0[&edge.source].shift) * at.denominator * normal[leading].signum();
        (distance, at.denominator.max(1) * normal[leading].abs())
    };
    let distances = own.flat_map(|edge| edge.generators.iter().map(|at| distance(edge, at))).unique().collect_vec();
    let interest = |&dim: &usize| (normal[dim] == 0, distances.iter().all(|(it, _)| it[dim] == 0), dim);
    let chosen = (0..count).sorted_by_key(interest).take(2).sorted().collect_vec();
    let dims = [*chosen.last()?, chosen[0]];
    let seen =
        distances.iter().map(|(it, denominator)| (dims.map(|dim| it[dim]), *denominator, dot(normal, it).signum()));
    let seen = seen.filter(|(it, ..)| *it != [0, 0]).unique();
    let distances =
        seen.map(|(it, denominator, sign)| (it.map(|entry| entry as f64 / denominator as f64), sign)).collect();
    Some(Plane { statement: scop.statements[id].name.clone(), dims, normal: dims.map(|dim| normal[dim]), distances })
}

impl NestFacts {
    /// Fills in what the nest and its arrangement say.
    pub(super) fn new(scop: &Scop, chain: &Chain, arrangement: &Arrangement) -> NestFacts {
        let heavy = Walk::heaviest(chain.walks.iter());
        let strides = heavy.iter().flat_map(|walk| &walk.tracks).map(|track| {
            (track.reference.text.clone(), (0..chain.loops.len()).map(|level| track.stride(level)).collect())
        });
        let (mut pending, mut bodies) = (vec![arrangement], Vec::new());
        while let Some(next) = pending.pop() {
            match next {
                Arrangement::Loop(_, body) => pending.push(body),
                Arrangement::Distributed(parts) => pending.extend(parts.iter().rev().map(|part| &**part)),
                Arrangement::Nest { statements, order, jams, is_vector } => bodies.push(BodyFacts {
                    statements: names(scop, statements),
                    inner: order[order.len() - 1],
                    jams: jams.clone(),
                    is_vector: *is_vector,
                }),
            }
        }
        NestFacts {
            statements: names(scop, &arrangement.statements()),
            loops: chain.loops.iter().map(|found| function(scop, found, heavy[0].statement)).collect(),
            strides: strides.unique_by(|(text, _)| text.clone()).collect(),
            bodies,
            assumed: chain.assumed,
            ..NestFacts::default()
        }
    }
}
