//! The constraints that bound a statement's shadow on the axes, as labelled edges.

use std::rc::Rc;

use presburger::{Aff, Atom, Constraint, Name, Set, Style};

use by_address::ByAddress;

use super::member::Member;
use super::plan::Plan;
use super::subject::Subject;
use crate::analysis::schedule::scheduled_scop;
use crate::budget;
use crate::explain::words::distinct;
use crate::session::{Result, Session};
use crate::views::domain::figure::polytope::{self, HalfSpace};
use crate::views::domain::figure::{Layer, Offset, Region};

const MOST_PIECES: usize = 24;
/// How far beyond the outermost points an outline is cut off, in steps of the axis.
const OVERHANG: f64 = 0.45;

/// The exact shadow of a layer on its axes and its slices, for all parameter values.
pub(super) struct Shadow {
    /// The dimensions of the layer's points that it keeps, outermost first.
    dims: Vec<usize>,
    /// Each piece, with its constraints and their texts.
    pieces: Vec<(Set, Vec<(Constraint, String)>)>,
    /// All constraints in one line.
    text: String,
}

fn shadow(key: &ShadowKey, context: &Set) -> presburger::Result<Shadow> {
    let is_kept = |dim: &usize| key.axes.contains(&Some(*dim)) || key.sliced.contains(dim);
    let dims: Vec<usize> = key.subject.dimensions.iter().map(|dimension| dimension.dim).filter(is_kept).collect();
    let names: Vec<Name> = key.subject.names_of(&dims);
    let set = key.subject.points.project_onto(&dims)?.coalesce()?;
    // What the parameters must meet for there to be any instances is no edge, and only clutters those that are.
    let set = set.gist_params(&context.intersect(&set.params()?)?)?.coalesce()?;
    let labelled = |piece: Set| {
        let constraints = piece.disjuncts().into_iter().flatten();
        let texts = constraints.map(|constraint| (constraint.clone(), constraint.text(&names, Style::Math))).collect();
        (piece, texts)
    };
    Ok(Shadow {
        dims,
        text: set.condition(&names, Style::Math),
        pieces: set.basic_sets().into_iter().map(labelled).collect(),
    })
}

/// All that a layer's shadow depends on. It holds no parameter value, so a slider does not change it.
#[derive(PartialEq)]
struct ShadowKey {
    subject: ByAddress<Rc<Subject>>,
    axes: [Option<usize>; 3],
    sliced: Vec<usize>,
}

/// Returns the shadow of each layer, or `None` for one that is beyond the budget.
pub(super) fn shadows(session: &Session, plan: &Plan) -> Result<Rc<Vec<Option<Shadow>>>> {
    let key = |member: &Member| ShadowKey {
        subject: ByAddress(member.subject.clone()),
        axes: member.dims,
        sliced: member.slices.iter().map(|slice| slice.0).collect(),
    };
    session.cached(budget::PICTURE, Vec::from_iter(plan.members.iter().map(key)), |session, keys| {
        let scop = scheduled_scop(session)?;
        let share = budget::PICTURE / 4 / keys.len().max(4) as u64;
        Ok(keys.iter().map(|key| budget::within(share, || shadow(key, &scop.context)).ok()).collect())
    })
}

/// Gives a layer its regions and conditions. `false` if its outline is too intricate to draw.
pub(super) fn add_outline(plan: &Plan, index: usize, shadow: &Shadow, layer: &mut Layer) -> presburger::Result<bool> {
    let member = &plan.members[index];
    let sliced =
        |position: usize| member.slices.iter().find(|slice| slice.0 == shadow.dims[position]).map(|slice| slice.1);
    let mut conditions: Vec<Vec<String>> = Vec::new();
    for (piece, constraints) in shadow.pieces.iter().filter(|_| !member.shown.is_empty()) {
        let mut piece = piece.bind(&plan.parameters)?;
        for position in 0..shadow.dims.len() {
            piece = sliced(position).map_or(Ok(piece.clone()), |value| piece.fix(position, &value.into()))?;
        }
        if piece.is_empty() {
            continue;
        }
        if layer.regions.len() == MOST_PIECES {
            layer.regions.clear();
            return Ok(false);
        }
        let at_offsets =
            |aff: &Aff| aff.bind(&plan.parameters).map_dims(|position| in_offsets(plan, member, shadow.dims[position]));
        let (region, unseen) =
            region(plan, member, constraints.iter().map(|(constraint, text)| (constraint.map(at_offsets), text)));
        layer.regions.push(region);
        conditions.push(unseen);
    }
    let holds_throughout = |text: &&String| conditions.iter().all(|unseen| unseen.contains(text));
    if plan.plots[member.plot].axes.len() < 3 {
        layer.conditions = distinct(conditions.iter().flatten().filter(holds_throughout).cloned());
    } else if shadow.pieces.iter().any(|(_, constraints)| !constraints.is_empty()) {
        layer.bounds.clone_from(&shadow.text);
    }
    Ok(true)
}

/// A dimension of the member's points in terms of the offsets along the three axes.
fn in_offsets(plan: &Plan, member: &Member, dim: usize) -> Aff {
    match member.dims.iter().position(|&along| along == Some(dim)) {
        Some(k) => Aff::dim(k) + Aff::constant(plan.plots[member.plot].axes[k].first),
        None => Aff::constant(member.slices.iter().find(|slice| slice.0 == dim).map_or(0, |slice| slice.1)),
    }
}

/// The edges of one piece, and the texts of its constraints that are no straight lines.
fn region<'a>(
    plan: &Plan,
    member: &Member,
    constraints: impl Iterator<Item = (Constraint, &'a String)>,
) -> (Region, Vec<String>) {
    let (mut sides, mut unseen) = (Vec::new(), Vec::new());
    for (Constraint { aff, is_equality }, label) in
        constraints.filter(|(constraint, _)| constraint.aff.as_constant().is_none())
    {
        if aff.has_floor() {
            unseen.push(label.clone());
            continue;
        }
        for sign in if is_equality { &[1.0, -1.0][..] } else { &[1.0] } {
            let normal = std::array::from_fn(|k| sign * aff.coefficient(&Atom::Dim(k)).to_f64());
            sides.push(HalfSpace {
                normal,
                constant: sign * aff.constant_term().to_f64(),
                label: label.clone(),
                open: false,
            });
        }
    }
    for (k, axis) in plan.plots[member.plot].axes.iter().enumerate() {
        let Some(extent) = member.extent_along(k) else { continue };
        for (end, sign, limit) in [(0, 1.0, axis.first), (1, -1.0, axis.last)] {
            let open = extent.open[end];
            let at = axis.offset(if open { limit } else { extent.ends[end] });
            let normal: Offset = std::array::from_fn(|other| if other == k { sign } else { 0.0 });
            sides.push(HalfSpace {
                normal,
                constant: -sign * at + if open { 0.01 } else { OVERHANG },
                label: String::new(),
                open,
            });
        }
    }
    (polytope::edges(&sides, member.dims.map(|dim| dim.is_some())), unseen)
}
