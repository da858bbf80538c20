//! Divides a program into nests that can each fill one plot, and chooses the nest, the axes and the slices that show its
//! dependences.
//!
//! Statements in the same innermost loop always stay together. A shallower group joins a deeper one if it needs no other
//! axes and the plot stays small, as the `C[i][j] = 0` of a matrix product does.
//!
//! A nest of three or more loops does not fit a plane. If values move along both of its innermost loops while the others
//! stand still, as in a stencil, it is shown in that plane, at one value of the others. Otherwise a single statement is shown
//! in 3-D.

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;
use presburger::{Aff, Constraint, Set};

use super::planned_layer::PlannedLayer;
use super::tiles::is_function_of;
use crate::analysis::domain_notes::Slice;
use crate::analysis::model::source_scop;
use crate::analysis::schedule::{flat_schedule, tree_of};
use crate::budget::PICTURE;
use crate::scop::deps::Dependences;
use crate::scop::{AccessKnowledge, FlatSchedule, LoopId, StmtId};
use crate::session::{Result, Session};

/// A plot has room for this many statements, of which this many may have all of its axes.
const MOST_STATEMENTS: usize = 5;
const MOST_DEEPEST: usize = 3;

/// The pairs of one dependence, for all parameter values. Each point is the source's iterators followed by the sink's.
pub(super) struct Link {
    source: StmtId,
    sink: StmtId,
    pairs: Set,
}

/// Returns the dependences that the picture will draw, if they can be found quickly. The marks wait for this, so its budget
/// is small.
pub(super) fn links(session: &Session) -> Rc<Vec<Link>> {
    let links = session.cached(PICTURE / 25, (), |session, ()| {
        // A legal schedule has the pairs of the source, where they are far cheaper to find than under tile loops.
        let scop = source_scop(session)?;
        if scop.accesses != AccessKnowledge::Complete {
            return Ok(Vec::new());
        }
        let all = Dependences::new(scop.clone(), tree_of(&scop)?, &[])?;
        let flow = all.flow_within_budget().unwrap_or_default();
        let has_flow = flow.iter().any(|dependence| all.is_between_computations(dependence));
        let drawn = if has_flow { &flow } else { all.memory() };
        let own = drawn.iter().filter(|dependence| all.is_between_computations(dependence));
        Ok(own.map(|it| Link { source: it.source, sink: it.sink, pairs: it.pairs.wrap().clone() }).collect())
    });
    links.unwrap_or_default()
}

pub(super) struct Nest {
    pub statements: Vec<StmtId>,
    /// The loops around its deepest statements.
    loops: Vec<LoopId>,
    deepest: usize,
}

/// Returns the nests of the `shown` statements, in the order of the program.
pub(super) fn nests(session: &Session, shown: &[StmtId]) -> Result<Vec<Nest>> {
    let schedule = flat_schedule(session)?;
    let places =
        schedule.places.iter().filter(|place| shown.contains(&place.statement)).unique_by(|place| place.statement);
    let groups = places.map(|place| (&place.loops, place.statement)).into_group_map();
    let mut nests: Vec<Nest> = Vec::new();
    for (loops, statements) in
        groups.into_iter().sorted_by_key(|(loops, statements)| (Reverse(loops.len()), statements[0]))
    {
        let deepest = |nest: &Nest| nest.deepest + if loops.len() == nest.loops.len() { statements.len() } else { 0 };
        let shared = |nest: &Nest| nest.loops.iter().zip(loops).take_while(|(a, b)| a == b).count();
        let has_room = |nest: &&mut Nest| {
            nest.statements.len() + statements.len() <= MOST_STATEMENTS
                && (deepest(nest) <= MOST_DEEPEST || loops.len() < 2)
                && (shared(nest) > 0 || shown.len() <= MOST_DEEPEST)
                && has_names_of(&schedule, &nest.loops, loops)
        };
        match nests.iter_mut().filter(has_room).min_by_key(|nest| Reverse(shared(nest))) {
            Some(nest) => {
                nest.deepest = deepest(nest);
                nest.statements.extend(statements);
                nest.statements.sort();
            }
            None => nests.push(Nest { deepest: statements.len(), statements, loops: loops.clone() }),
        }
    }
    nests.sort_by_key(|nest| nest.statements[0]);
    Ok(nests)
}

fn has_names_of(schedule: &FlatSchedule, loops: &[LoopId], others: &[LoopId]) -> bool {
    others.iter().all(|other| loops.iter().any(|id| schedule.loops[id].name == schedule.loops[other].name))
}

/// Returns the deepest nest with dependences inside it, or `None` if all dependences lead from one nest to another.
pub(super) fn best(nests: &[Nest], links: &[Link]) -> Option<usize> {
    let inside = |nest: &Nest| {
        links.iter().filter(|it| [it.source, it.sink].iter().all(|end| nest.statements.contains(end))).count()
    };
    let merit = |nest: &Nest| {
        (inside(nest) > 0 && !nest.loops.is_empty(), nest.deepest < MOST_STATEMENTS, nest.loops.len(), inside(nest))
    };
    let position = nests.iter().position_min_by_key(|nest| Reverse(merit(nest)))?;
    (links.is_empty() || inside(&nests[position]) > 0).then_some(position)
}

/// Returns the axes and the slices for a deep nest, or `None` if the usual projection will do.
pub(super) fn vantage(
    layers: &[PlannedLayer],
    links: &[Link],
    parameters: &presburger::Bindings,
) -> presburger::Result<Option<(Vec<String>, Vec<Slice>)>> {
    let Some(deepest) = layers.iter().min_by_key(|layer| Reverse(layer.dimensions.len())) else { return Ok(None) };
    let dimensions = deepest.dimensions.iter().filter(|dimension| !dimension.is_tile).collect_vec();
    let names = dimensions.iter().map(|dimension| dimension.name.clone()).collect_vec();
    let full = layers.iter().filter(|layer| names.iter().all(|name| layer.find(name).is_some())).collect_vec();
    if names.len() < 3 || full.len() > MOST_DEEPEST || dimensions.iter().any(|it| it.whole.span() > 1000) {
        return Ok(None);
    }
    // A loop that the inner ones determine needs no axis. That is so of hand-written tile loops, and of the colour of a red-black sweep.
    let dims = dimensions.iter().map(|dimension| dimension.dim).collect_vec();
    let mut needed = Vec::new();
    for (k, name) in names.iter().enumerate() {
        needed.extend(
            (k + 1 == dims.len() || !is_function_of(&deepest.shown, dims[k], &dims[k + 1..])?).then(|| name.clone()),
        );
    }
    if needed.len() < names.len() && (2..=3).contains(&needed.len()) {
        needed.swap(0, 1);
        return Ok(Some((needed, Vec::new())));
    }
    // Each set of pairs comes with the source's and the sink's value along each dimension.
    let mut moves: Vec<(Set, Vec<[Aff; 2]>)> = Vec::new();
    for (link, source, sink) in itertools::iproduct!(links, &full, &full) {
        if (link.source, link.sink) == (source.statement(), sink.statement()) {
            let ends = |name: &String| {
                Some([source.find(name)?.dim, source.shown.dims() + sink.find(name)?.dim].map(Aff::dim))
            };
            let pairs = source.pairs_with(sink, &link.pairs.bind(parameters)?, [&source.shown, &sink.shown])?;
            moves.push((pairs, names.iter().filter_map(ends).collect()));
        }
    }
    let moving = |along: usize, still: &[usize]| -> presburger::Result<Vec<_>> {
        let mut found = Vec::new();
        for (pairs, ends) in &moves {
            let ([from, to], held) = (&ends[along], still.iter().map(|&k| Constraint::equal(&ends[k][0], &ends[k][1])));
            let apart = [vec![Constraint::less(from, to)], vec![Constraint::less(to, from)]];
            found.push((pairs.constrain(&held.collect_vec())?.constrain_any(&apart)?, &ends[..]));
        }
        Ok(found.into_iter().filter(|(pairs, _)| !pairs.is_empty()).collect())
    };
    let (all, inner) = ((0..names.len()).collect_vec(), names.len() - 2);
    let active = all.iter().copied().filter_map(|k| moving(k, &[]).map(|it| (!it.is_empty()).then_some(k)).transpose());
    let active = active.collect::<presburger::Result<Vec<_>>>()?;
    let is_planar =
        |still| Ok::<_, presburger::Error>(!moving(inner, still)?.is_empty() && !moving(inner + 1, still)?.is_empty());
    let axes = match () {
        _ if active.is_empty() => return Ok(None),
        // Several statements at each point of a box would be a cloud.
        _ if full.len() > 1 || is_planar(&all[..inner])? => vec![inner + 1, inner],
        _ => {
            let chosen = all
                .iter()
                .copied()
                .sorted_by_key(|k| (!active.contains(k), Reverse(*k)))
                .take(3)
                .sorted()
                .collect_vec();
            // A statement that lacks a loop is best seen in front of the box, so that loop runs into the depth.
            let is_lacking = |k: &usize| {
                layers.iter().any(|layer| layer.dimensions.len() == names.len() - 1 && layer.find(&names[*k]).is_none())
            };
            let chosen = chosen.into_iter().sorted_by_key(is_lacking).collect_vec();
            vec![chosen[1], chosen[0], chosen[2]]
        }
    };
    // The slices go through the middle of some dependence that stays within them.
    let held = all.iter().copied().filter(|k| !axes.contains(k)).collect_vec();
    let witnesses = axes.iter().map(|&k| moving(k, &held)).flatten_ok().collect::<presburger::Result<Vec<_>>>()?;
    let Some((mut pairs, ends)) = witnesses.into_iter().next() else { return Ok(None) };
    let mut slices = Vec::new();
    for k in held {
        let value = &ends[k][0];
        let (Some(least), Some(most)) = (pairs.minimum(value)?.finite(), pairs.maximum(value)?.finite()) else {
            return Ok(None);
        };
        let middle = Aff::constant((least + most).floor_div(&2.into()));
        let Some(chosen) = pairs.constrain(&[Constraint::at_most(&middle, value)])?.minimum(value)?.finite() else {
            return Ok(None);
        };
        pairs = pairs.constrain(&[Constraint::equal(value, &Aff::constant(&chosen))])?;
        slices.push(Slice { dimension: names[k].clone(), value: chosen.try_to_i64()? });
    }
    Ok(Some((axes.into_iter().map(|k| names[k].clone()).collect(), slices)))
}
