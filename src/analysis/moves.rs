//! The steps that a loop's menu offers.

use serde::{Deserialize, Serialize};

use super::schedule::editor;
use crate::budget::{self, PICTURE};
use crate::scop::steps::{self, DRAWN_TILE, Editor, LoopName, Rejection, Step, StepError};
use crate::scop::{Form, LoopId};
use crate::session::{Refusal, Result, Session};

const UNROLL_FACTOR: i64 = 4;
/// Shifts are offered for at most this many statements, so that the menu stays short.
const MOST_SHIFTS: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LoopMoves {
    /// The loop, as a script names it.
    pub address: LoopName,
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Move {
    pub step: Step,
    /// Why the step does not fit the schedule, if it does not. Whether it would be legal is not checked here.
    pub rejection: Option<Rejection>,
}

pub(crate) fn loop_moves(session: &Session, id: LoopId) -> Result<LoopMoves> {
    let editor = editor(session)?;
    if !editor.order.loops.contains_key(&id) || editor.order.inside(id).next().is_none() {
        return Err(Refusal::BookkeepingLoop.into());
    }
    let attempt = |step: Step| match Editor::clone(&editor).apply(&step) {
        Ok(()) => Ok(Move { step, rejection: None }),
        Err(StepError::Rejected(rejection)) => Ok(Move { step, rejection: Some(*rejection) }),
        Err(StepError::Sets(error)) => Err(error),
    };
    let moves = budget::within(PICTURE, || {
        candidates(&editor, id).into_iter().map(attempt).collect::<presburger::Result<_>>()
    })?;
    Ok(LoopMoves { address: steps::address(&editor.scop, &editor.order, id), moves })
}

fn candidates(editor: &Editor, id: LoopId) -> Vec<Step> {
    let (scop, schedule) = (&*editor.scop, &*editor.order);
    let address = |id| steps::address(scop, schedule, id);
    let (depth, perfect_nest) = (schedule.loops[&id].depth, schedule.chain(id));
    let outer_loops = schedule.inside(id).next().map_or(&[][..], |place| &place.loops[..depth]);
    // Without a perfect nest, the first inner loop is offered all the same, so that the menu can say why it does not fit.
    let first_inner = schedule.inside(id).find_map(|place| place.loops.get(depth + 1).copied());
    let inner_loops = if perfect_nest.len() > 1 { perfect_nest[1..].to_vec() } else { Vec::from_iter(first_inner) };
    let mut statements = Vec::from_iter(schedule.inside(id).map(|place| &scop.statements[place.statement].name));
    statements.dedup();
    let is_sibling = |&other: &LoopId| {
        let path = [outer_loops, &[other]].concat();
        schedule.inside(other).next().is_some_and(|place| place.loops.starts_with(&path))
    };
    let next_sibling = schedule.loops.keys().copied().skip(schedule.position(id) + 1).find(is_sibling);

    let mut steps = Vec::new();
    steps.extend(outer_loops.last().map(|&outer| Step::Interchange(address(outer), address(id))));
    steps.extend(inner_loops.iter().map(|&inner| Step::Interchange(address(id), address(inner))));
    steps.push(Step::Reverse(address(id)));
    steps.extend(outer_loops.iter().map(|&outer| Step::Skew(address(id), address(outer), 1)));
    for statement in statements.into_iter().take(MOST_SHIFTS) {
        steps.push(Step::Shift(LoopName { statement: Some(statement.clone()), ..address(id) }, 1));
    }
    for length in 1..=perfect_nest.len() {
        steps.push(Step::Tile(perfect_nest[..length].iter().map(|&id| (address(id), DRAWN_TILE)).collect(), None));
    }
    steps.extend(next_sibling.map(|next| Step::Fuse(address(id), address(next))));
    steps.push(Step::Distribute(address(id), Vec::new()));
    match first_inner.filter(|inner| schedule.loops[inner].form != Form::Unrolled) {
        Some(_) => steps.push(Step::Jam(address(id), UNROLL_FACTOR)),
        None => steps.extend([Step::Unroll(address(id), UNROLL_FACTOR), Step::Vectorise(address(id))]),
    }
    steps
}
