//! Finds the loops along a layer's axes, on which dragging it acts.

use super::planned_layer::PlannedLayer;
use crate::analysis::schedule::flat_schedule;
use crate::scop::{Scop, steps};
use crate::session::Session;
use crate::views::domain::data::Handle;

/// `has_loop_axes` is false for a plot in the iterators of a program whose loops are others.
pub(super) fn handles(
    session: &Session,
    scop: &Scop,
    layer: &PlannedLayer,
    has_loop_axes: bool,
) -> [Option<Handle>; 2] {
    let Some(schedule) = flat_schedule(session).ok().filter(|_| has_loop_axes) else { return Default::default() };
    let mut places = schedule.places.iter().filter(|place| place.statement == layer.statement());
    let Some(place) = places.next().filter(|it| !it.is_bookkeeping && it.is_whole) else { return Default::default() };
    let loops = [0, 1].map(|axis| {
        let depth = layer.dimensions.iter().position(|it| Some(it.dim) == layer.axes[axis] && !it.is_tile)?;
        Some((depth, *place.loops.get(depth)?))
    });
    [0, 1].map(|axis| {
        let (depth, id) = loops[axis]?;
        let can_skew = loops[1 - axis].is_some_and(|(other, by)| other < depth || schedule.chain(id).contains(&by));
        Some(Handle { address: steps::address(scop, &schedule, id), can_skew })
    })
}
