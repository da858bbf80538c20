//! Turns the constraints that bound a statement into the labelled edges of its outline.
//!
//! The domain is first projected onto its axes and slices for all parameter values, so that a label can read `i < N`.
//! Only then are the values in use substituted, to find where each edge lies. A constraint with a floor, such as a
//! stride, is no straight line, and is listed in the legend instead.

use std::rc::Rc;

use by_address::ByAddress;
use index_vec::IndexVec;
use itertools::Itertools;
use presburger::{Aff, Atom, Constraint, Name, Set, Style};

use super::plan::Plan;
use super::planned_layer::PlannedLayer;
use super::symbolic::SymbolicDomain;
use crate::analysis::parameters::{are_values_usual, values_in_question};
use crate::budget::{self, PICTURE};
use crate::session::{Result, Session};
use crate::views::domain::data::{IteratorValue, LayerId, Offset, Region};
use crate::views::domain::figure::polytope::{self, HalfSpace};

const MOST_REGIONS: usize = 24;
/// An outline is cut off this far beyond the outermost points, in steps of the axis.
const OVERHANG: f64 = 0.45;

/// The exact projection of a layer onto its axes and its sliced dimensions, for all parameter values.
pub(super) struct Projection {
    /// The dimensions of the layer's points that are kept, outermost first.
    dims: Vec<usize>,
    parts: Vec<Part>,
    /// All constraints in one line.
    text: String,
}

/// One basic set of a projection.
struct Part {
    set: Set,
    constraints: Vec<Labelled>,
}

struct Labelled {
    constraint: Constraint,
    label: String,
}

/// What a projection depends on. It holds no parameter value, so moving a slider finds the projections in the cache.
#[derive(PartialEq)]
struct ProjectionKey {
    domain: ByAddress<Rc<SymbolicDomain>>,
    dims: Vec<usize>,
}

/// Returns the projection of each layer, or `None` for one that is beyond the budget.
pub(super) fn projections(session: &Session, plan: &Plan) -> Result<Rc<IndexVec<LayerId, Option<Projection>>>> {
    let key = |layer: &PlannedLayer| ProjectionKey {
        domain: ByAddress(layer.symbolic.clone()),
        dims: (layer.dimensions.iter().map(|dimension| dimension.dim))
            .filter(|&dim| layer.value_of(dim) != IteratorValue::Hidden)
            .collect(),
    };
    session.cached(
        PICTURE,
        (plan.layers.iter().map(key).collect_vec(), are_values_usual(session)?),
        |session, (keys, are_usual)| {
            let among = values_in_question(session, *are_usual)?;
            let share = PICTURE / 4 / keys.len().max(4) as u64;
            Ok(keys.iter().map(|key| budget::attempt(share, || project(key, &among))).collect())
        },
    )
}

fn project(ProjectionKey { domain, dims }: &ProjectionKey, context: &Set) -> presburger::Result<Projection> {
    let kept = domain.dimensions.iter().filter(|dimension| dims.contains(&dimension.dim));
    let names: Vec<Name> = kept.map(|dimension| dimension.name.as_str().into()).collect();
    let set = domain.points.project_onto(dims)?.coalesce()?;
    // The conditions on the parameters under which there are any instances would only clutter the labels.
    let set = set.gist_params(&context.intersect(&set.params()?)?)?.coalesce()?;
    let labelled = |constraint: Constraint| Labelled { label: constraint.text(&names, Style::Math), constraint };
    let part = |set: Set| Part { constraints: set.disjuncts().into_iter().flatten().map(labelled).collect(), set };
    let parts = set.basic_sets().into_iter().map(part).collect();
    Ok(Projection { dims: dims.clone(), parts, text: set.condition(&names, Style::Math) })
}

/// The fields of a `Layer` that describe its outline.
#[derive(Default)]
pub(super) struct Outline {
    pub regions: Vec<Region>,
    pub conditions: Vec<String>,
    pub bounds: String,
}

/// Returns the outline of a layer, or `None` if it has too many regions to draw.
pub(super) fn outline(plan: &Plan, layer: LayerId, projection: &Projection) -> presburger::Result<Option<Outline>> {
    let (planned, plot) = (&plan.layers[layer], plan.plot_of(layer));
    // Edges are measured from the first value of each axis.
    let in_offsets = |position: usize| match planned.value_of(projection.dims[position]) {
        IteratorValue::Axis(k) => Aff::dim(k) + Aff::constant(plot.axes[k].first),
        IteratorValue::Slice(value) => Aff::constant(value),
        IteratorValue::Hidden => unreachable!("a projection keeps only axes and slices"),
    };
    let (mut outline, mut curved_by_region) = (Outline::default(), Vec::new());
    for part in projection.parts.iter().filter(|_| !planned.shown.is_empty()) {
        let mut points = part.set.bind(&plan.parameters)?;
        for (position, &dim) in projection.dims.iter().enumerate() {
            if let IteratorValue::Slice(value) = planned.value_of(dim) {
                points = points.fix(position, &value.into())?;
            }
        }
        if points.is_empty() {
            continue;
        }
        if outline.regions.len() == MOST_REGIONS {
            return Ok(None);
        }
        let (mut sides, mut curved) = (Vec::new(), Vec::new());
        for Labelled { constraint, label } in &part.constraints {
            let constraint = constraint.map(|aff| aff.bind(&plan.parameters).map_dims(in_offsets));
            if constraint.aff.has_floor() {
                curved.push(label);
            } else if constraint.aff.as_constant().is_none() {
                sides.extend(half_spaces(&constraint, label));
            }
        }
        sides.extend(bounding_box(plan, layer));
        outline.regions.push(polytope::edges(&sides, planned.along()));
        curved_by_region.push(curved);
    }
    if !plot.is_3d() {
        let holds_everywhere = |label: &&String| curved_by_region.iter().all(|curved| curved.contains(label));
        outline.conditions =
            curved_by_region.iter().flatten().copied().filter(holds_everywhere).unique().cloned().collect();
    } else if projection.parts.iter().any(|part| !part.constraints.is_empty()) {
        outline.bounds.clone_from(&projection.text);
    }
    Ok(Some(outline))
}

/// Returns one half-space for an inequality, and two opposite ones for an equality.
fn half_spaces(Constraint { aff, is_equality }: &Constraint, label: &str) -> Vec<HalfSpace> {
    let half_space = |&sign: &f64| HalfSpace {
        normal: std::array::from_fn(|k| sign * aff.coefficient(&Atom::Dim(k)).to_f64()),
        constant: sign * aff.constant_term().to_f64(),
        label: label.to_owned(),
        open: false,
    };
    if *is_equality { &[1.0, -1.0][..] } else { &[1.0] }.iter().map(half_space).collect()
}

/// Returns the sides of a box just around the layer's points. The box cuts off an unbounded region, and also a sharp
/// rational corner that reaches far beyond the last integer point.
fn bounding_box(plan: &Plan, layer: LayerId) -> Vec<HalfSpace> {
    let mut sides = Vec::new();
    for (k, axis) in plan.plot_of(layer).axes.iter().enumerate() {
        let Some(extent) = plan.layers[layer].extent_along(k) else { continue };
        for (end, sign, limit) in [(0, 1.0, axis.first), (1, -1.0, axis.last)] {
            let open = extent.open[end];
            let at = axis.offset(if open { limit } else { extent.ends[end] });
            let normal: Offset = std::array::from_fn(|other| if other == k { sign } else { 0.0 });
            let constant = -sign * at + if open { 0.01 } else { OVERHANG };
            sides.push(HalfSpace { normal, constant, label: String::new(), open });
        }
    }
    sides
}
