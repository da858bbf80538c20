//! The steps that dragging a row of the outline can make.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::schedule::editor;
use crate::budget::{self, PICTURE};
use crate::scop::steps::{self, Editor, Operand, Step};
use crate::scop::{LoopId, Place, StmtId};
use crate::session::{Result, Session};

/// A part of a loop's body, or of the region.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Part {
    Loop(LoopId),
    Statement(StmtId),
}

/// Returns each part onto which `dragged` can be dropped, with the step that this makes. A loop changes places with
/// another of its perfect nest. Among its siblings, any part moves to the other's place.
pub(crate) fn drops(session: &Session, dragged: Part) -> Result<Vec<(Part, Step)>> {
    /// Each step is tried out, so the farther siblings in a long body are left out.
    const FARTHEST: usize = 16;
    let editor = editor(session)?;
    let (scop, schedule) = (&*editor.scop, &*editor.order);
    let part_at =
        |place: &Place, depth| place.loops.get(depth).map_or(Part::Statement(place.statement), |&id| Part::Loop(id));
    let places = || schedule.places.iter().filter(|place| !place.is_bookkeeping);
    let located =
        places().find_map(|place| Some((place, (0..=place.loops.len()).find(|&it| part_at(place, it) == dragged)?)));
    let Some((place, depth)) = located else { return Ok(Vec::new()) };

    let mut candidates = Vec::new();
    if let Part::Loop(id) = dragged {
        let address = |id| steps::address(scop, schedule, id);
        for (position, &other) in place.loops.iter().enumerate().filter(|(_, other)| **other != id) {
            let [outer, inner] = if position < depth { [other, id] } else { [id, other] };
            candidates.push((Part::Loop(other), Step::Interchange(address(outer), address(inner))));
        }
    }
    let body = places().filter(|other| other.loops.starts_with(&place.loops[..depth]));
    let siblings = body.map(|it| (part_at(it, depth), it.statement)).dedup_by(|a, b| a.0 == b.0).collect_vec();
    let own = siblings.iter().position(|(part, _)| *part == dragged).unwrap_or(0);
    for other in (0..siblings.len()).filter(|other| (1..=FARTHEST).contains(&other.abs_diff(own))) {
        let between = &siblings[own.min(other)..=own.max(other)];
        let mut names = between.iter().map(|&(_, id)| Operand::from(scop.statements[id].name.clone())).collect_vec();
        if other < own {
            names.rotate_right(1)
        } else {
            names.rotate_left(1)
        }
        candidates.push((siblings[other].0, Step::Reorder(names)));
    }
    budget::within(PICTURE, || candidates.retain(|(_, step)| Editor::clone(&editor).apply(step).is_ok()));
    Ok(candidates)
}
