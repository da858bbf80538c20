//! C loops that run the schedule in effect, and their control-flow graph.

use std::rc::Rc;

use super::dependences::{dependences, required_expansions};
use super::parallelism::{may_run_at_once, verdicts};
use super::program::source_scop;
use super::schedule::{scheduled_scop, tree_of};
use crate::budget::{self, PICTURE, PROOF};
use crate::cfg::Cfg;
use crate::scop::codegen::{self, Advice, Listing, LoopAdvice};
use crate::scop::{AccessKnowledge, ArrayId, PlaceId};
use crate::session::{Result, Session};

/// Returns loops around the statements' own text, with OpenMP directives on those that are parallel.
pub(crate) fn generated_program(session: &Session) -> Result<Listing> {
    let scop = scheduled_scop(session)?;
    let (tree, advice) = (tree_of(&scop)?, advice(session)?);
    Ok(budget::within(PROOF, || codegen::program(&scop, tree, &advice))?)
}

/// Returns loops in which every statement, bookkeeping included, is a call.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn generated_calls(session: &Session) -> Result<Listing> {
    let scop = scheduled_scop(session)?;
    budget::within(PROOF, || Ok(codegen::calls(&scop, tree_of(&scop)?)?))
}

/// Returns the graph of the generated loops. It needs no dependences, so the picture lane may ask for it.
pub(crate) fn generated_cfg(session: &Session) -> Result<Rc<Cfg>> {
    session.cached(PICTURE, (), |session, ()| {
        let scop = scheduled_scop(session)?;
        Ok(codegen::control_flow(&scop, tree_of(&scop)?)?)
    })
}

/// Decides which loops get a directive, and which variables are private to them.
fn advice(session: &Session) -> Result<Advice> {
    if source_scop(session)?.accesses != AccessKnowledge::Complete {
        return Ok(Advice::default());
    }
    let (dependences, verdicts) = (dependences(session)?, verdicts(session)?);
    let flows = budget::within(PROOF, || dependences.flow())?;
    let loops = verdicts.iter().map(|(&id, verdict)| {
        let is_inside = |place: PlaceId| dependences.order.places[place].loops.contains(&id);
        // A variable can be declared in the loop's body only if no value of it enters or leaves the loop.
        let crosses_boundary = |array: ArrayId| {
            let mut on_array =
                flows.iter().filter(|flow| flow.array == array && dependences.is_between_computations(flow));
            on_array.any(|flow| is_inside(flow.places.0) != is_inside(flow.places.1))
        };
        let advice = LoopAdvice {
            is_parallel: may_run_at_once(verdict) && !dependences.scop.needs_one_thread,
            local: verdict.local.iter().copied().filter(|&array| !crosses_boundary(array)).collect(),
            private: verdict.private.clone(),
            last_private: verdict.last_private.clone(),
        };
        (id, advice)
    });
    Ok(Advice { loops: loops.collect(), expansions: required_expansions(session)?.to_vec() })
}
