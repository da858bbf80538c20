//! The steps on offer for a loop: those of its menu, and those that a search finds.

use serde::{Deserialize, Serialize};

use crate::budget;
use crate::explain::steps::{Quoting, rejection};
use crate::explain::words::listed_in_full;
use crate::scop::LoopId;
use crate::scop::steps::{self, Editor, Goal, Outcome, Step, StepError};
use crate::session::{Depends, Failure, Lane, Query, Result, Session};

const TILE_SIZE: i64 = 4;

/// Asks for the menu of a loop.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Moves {
    pub path: Vec<usize>,
    pub member: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Menu {
    /// The loop, as a script names it.
    pub address: String,
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Move {
    pub label: String,
    pub step: String,
    /// Why it does not apply.
    pub refusal: Option<String>,
}

impl Query for Moves {
    type Answer = Menu;
    const LANE: Lane = Lane::Picture;
    const DEPENDS: Depends = Depends::Schedule;

    fn answer(&self, session: &mut Session) -> Result<Menu> {
        let (start, order) = (session.before_steps()?, session.order()?);
        let id = order.find_loop(&self.path, self.member).filter(|&id| order.inside(id).next().is_some());
        let address = steps::address(&start, &order, id.ok_or(Failure::refused("this loop is only bookkeeping"))?);
        budget::within(budget::PICTURE, || {
            let editor = session.edited(&start)?;
            let tried = |(label, step): (String, Step)| {
                let refusal = match editor.clone().apply(&step) {
                    Ok(()) => None,
                    Err(StepError::Rejected(why)) => Some(rejection(&why, Quoting::Plain)),
                    Err(StepError::Sets(_)) => return Err(Failure::Unknown),
                };
                Ok(Move { label, step: step.to_string(), refusal })
            };
            let moves = candidates(&editor, steps::resolve(&start, &editor.order, &address)?);
            Ok(Menu { address: address.to_string(), moves: moves.into_iter().map(tried).collect::<Result<_>>()? })
        })
    }
}

fn candidates(editor: &Editor, id: LoopId) -> Vec<(String, Step)> {
    let (scop, order) = (&*editor.scop, &*editor.order);
    let (address, name) = (|id| steps::address(scop, order, id), |id: LoopId| order.loops[&id].name.as_str());
    let (depth, chain) = (order.loops[&id].depth, order.chain(id));
    let around = order.inside(id).next().map_or(&[][..], |place| &place.loops[..depth]);
    let nested = order.inside(id).find_map(|place| place.loops.get(depth + 1).copied());
    let inner = if chain.len() > 1 { chain[1..].to_vec() } else { Vec::from_iter(nested) };
    let mut moves = Vec::new();
    for &other in around.last().into_iter().chain(&inner) {
        let (outer, inner) = if order.position(id) < order.position(other) { (id, other) } else { (other, id) };
        let step = Step::Interchange(address(outer), address(inner));
        moves.push((format!("Interchange with {}", name(other)), step));
    }
    moves.push(("Reverse".to_owned(), Step::Reverse(address(id))));
    for &outer in around {
        moves.push((format!("Skew by {}", name(outer)), Step::Skew(address(id), address(outer), 1)));
    }
    let mut statements = Vec::from_iter(order.inside(id).map(|place| &scop.statements[place.statement].name));
    statements.dedup();
    for statement in statements.into_iter().take(4) {
        let mut moved = address(id);
        moved.statement = Some(statement.clone());
        moves.push((format!("Shift {statement} by 1"), Step::Shift(moved, 1)));
    }
    for loops in (1..=chain.len()).map(|length| &chain[..length]) {
        let step = Step::Tile(loops.iter().map(|&id| (address(id), TILE_SIZE)).collect());
        moves.push((format!("Tile {}", listed_in_full(&Vec::from_iter(loops.iter().map(|&id| name(id))))), step));
    }
    let is_sibling = |&other: &LoopId| {
        order.inside(other).next().is_some_and(|at| at.loops.starts_with(&[around, &[other]].concat()))
    };
    if let Some(next) = order.loops.keys().copied().skip(order.position(id) + 1).find(is_sibling) {
        moves.push(("Fuse with the next loop".to_owned(), Step::Fuse(address(id), address(next))));
    }
    moves.push(("Distribute".to_owned(), Step::Distribute(address(id))));
    moves
}

/// Asks for steps that reach a goal.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Suggest {
    /// The nest's outermost loop, as a script names it; `None` for each nest of the program in turn.
    pub nest: Option<String>,
    pub goal: Goal,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Suggestion {
    pub steps: Vec<String>,
    /// What they achieve, or that none were found.
    pub message: String,
}

impl Query for Suggest {
    type Answer = Suggestion;
    const LANE: Lane = Lane::Proof;
    const DEPENDS: Depends = Depends::Schedule;

    fn answer(&self, session: &mut Session) -> Result<Suggestion> {
        let (source, start) = (session.source_dependences()?, session.before_steps()?);
        budget::within(budget::PROOF, || {
            let mut editor = session.edited(&start)?;
            let order = editor.order.clone();
            let outermost = order.loops.keys().copied().filter(|&id| order.loops[&id].depth == 0);
            let nests = match &self.nest {
                Some(name) => vec![steps::resolve(
                    &start,
                    &order,
                    &steps::loop_name(name).map_err(|fault| Failure::Refused(fault.message))?,
                )?],
                None => outermost.collect(),
            };
            let (mut found, mut sentences) = (Vec::new(), Vec::new());
            for (id, first) in nests.into_iter().filter_map(|id| Some((id, order.inside(id).next()?))) {
                let now = editor.order.places.iter().find(|place| place.statement == first.statement);
                let Some(&id) = now.and_then(|place| place.loops.get(order.loops[&id].depth)) else { continue };
                let outcome = steps::suggest(&source, editor.clone(), id, self.goal)?;
                sentences.push(self.tell(&outcome));
                for step in outcome.steps {
                    editor.apply(&step)?;
                    found.push(step.to_string());
                }
            }
            let message = if sentences.is_empty() { "There is no loop.".to_owned() } else { sentences.join(" ") };
            Ok(Suggestion { steps: found, message })
        })
    }
}

impl Suggest {
    fn tell(&self, outcome: &Outcome) -> String {
        let quality = match self.goal {
            Goal::Tileable => "tileable",
            Goal::Parallel => "parallel",
        };
        let loops = Vec::from_iter(outcome.loops.iter().map(|names| listed_in_full(names))).join("; ");
        match (outcome.steps.is_empty(), loops.is_empty()) {
            _ if !outcome.is_legal => "The schedule is illegal, and no steps were found that mend it.".to_owned(),
            (true, true) => format!("No steps were found that make loops of this nest {quality}."),
            (false, true) => format!("Legal again, but no steps were found that make loops of this nest {quality}."),
            (true, false) => format!("Already {quality}: {loops}. No steps were found that do better."),
            (false, false) => format!("Now {quality}: {loops}."),
        }
    }
}

/// `script` with `steps` added at its end.
pub(crate) fn extended(script: &str, steps: &[String]) -> String {
    let kept = Some(script.trim_end()).filter(|kept| !kept.is_empty());
    Vec::from_iter(kept.into_iter().chain(steps.iter().map(String::as_str))).join("\n")
}
