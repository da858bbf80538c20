//! The loops that run the schedule in effect, and their control-flow graph.

use std::rc::Rc;

use super::assumptions::{Assumptions, has_same_loops};
use super::dependences::{dependences, legality, required_storage};
use super::legality::{LegalityVerdict, legality_verdict};
use super::model::{has_other_models, source_scop};
use super::parallelism::{may_run_at_once, verdicts};
use super::program::sound_reading;
use super::schedule::{is_transformed, scheduled_scop, tree_of};
use crate::budget::{self, PICTURE, PROOF};
use crate::cfg::Cfg;
use crate::language::Language;
use crate::read::Format;
use crate::scop::codegen::{self, Advice, File, Guards, Listing, LoopAdvice};
use crate::scop::deps::{Factored, Parallelism};
use crate::scop::{AccessKnowledge, Array, ArrayId, PlaceId, steps};
use crate::session::{Failure, Model, Refusal, Result, Session};

/// What the reader of generated code must be told.
pub(crate) struct Caveats {
    /// The verdict on the schedule, if it is not known to be legal.
    pub verdict: Option<LegalityVerdict>,
    /// The condition on the parameters under which the code is right.
    pub condition: Option<String>,
    pub language: Language,
    /// Whether the input is a program in a language that code is not generated in.
    pub is_translated: bool,
    /// Whether some loop has no directive only because its verdict is unknown.
    pub lacks_verdicts: bool,
}

/// Runs `work` on the model to generate code from. That is the general one, unless it lacks some loops or only the values
/// in use show the schedule to be legal.
pub(crate) fn with_code_model<T>(session: &Session, work: impl FnOnce(&Session) -> T) -> Result<T> {
    let shown = scheduled_scop(session)?;
    if !has_other_models(session)? {
        return Ok(work(session));
    }
    let is_legal = |session: &Session| caveats(session).is_ok_and(|caveats| caveats.verdict.is_none());
    let suits = |other: &Session| {
        scheduled_scop(other).is_ok_and(|scop| has_same_loops(&shown, &scop)) && (is_legal(other) || !is_legal(session))
    };
    let model = [Model::General, Model::Specialised].into_iter().find(|model| session.with_model(*model, suits));
    Ok(session.with_model(model.unwrap_or(Model::Shown), work))
}

pub(crate) fn caveats(session: &Session) -> Result<Caveats> {
    let scop = source_scop(session)?;
    let is_checked = is_transformed(session) && scop.accesses == AccessKnowledge::Complete;
    let verdict = is_checked.then(|| legality_verdict(session));
    let verdict = verdict.filter(|it| matches!(it, LegalityVerdict::Illegal(_) | LegalityVerdict::Unknown(_)));
    let (condition, is_translated) = (Assumptions::on_parameters(&scop).condition, is_translated(session)?);
    let lacks_verdicts = match verdicts(session) {
        Ok(verdicts) => verdicts.values().any(|verdict| verdict.parallelism() == Parallelism::Unknown),
        Err(failure) => failure == Failure::Unknown,
    };
    Ok(Caveats { verdict, condition, language: scop.language(), is_translated, lacks_verdicts })
}

fn is_translated(session: &Session) -> Result<bool> {
    Ok(sound_reading(session)?.source_of(session.region()).is_some_and(|region| region.source.format == Format::Mlir))
}

/// Returns loops around the statements' own text, with OpenMP directives on those that are parallel.
pub(crate) fn generated_program(session: &Session) -> Result<Listing> {
    let scop = scheduled_scop(session)?;
    let (tree, advice) = (tree_of(&scop)?, advice(session)?);
    Ok(budget::within(PROOF, || codegen::program(&scop, tree, &advice))?)
}

/// Returns the whole text with those loops in the place of the region, under the lines of `heading`.
pub(crate) fn rewritten_text(session: &Session, heading: &[String]) -> Result<String> {
    let (scop, reading) = (scheduled_scop(session)?, sound_reading(session)?);
    let region = (
        &*scop,
        scop.frame.as_ref().filter(|_| is_translated(session) == Ok(false)).ok_or(Refusal::NoFile)?,
        tree_of(&scop)?,
    );
    let (file, advice) = (File { text: session.text(), directives: &reading.directives }, advice(session)?);
    let text = budget::within(PROOF, || codegen::rewritten(region, &advice, file, heading))?;
    // Of a list of files, only the one that holds the region is wanted. The text around it has not changed.
    let mut files = reading.source_of(session.region()).into_iter().flat_map(|region| &region.files);
    Ok(match files.find(|own| own.contains(&scop.span.start)) {
        Some(own) => text[own.start..text.len() - (file.text.len() - own.end)].to_owned(),
        None => text,
    })
}

/// Returns loops in which every statement, bookkeeping included, is a call.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn generated_calls(session: &Session) -> Result<Listing> {
    let scop = scheduled_scop(session)?;
    budget::within(PROOF, || Ok(codegen::calls(&scop, tree_of(&scop)?, guards(session))?))
}

/// Returns the graph of the generated loops. It needs no dependences, so the picture lane may ask for it.
pub(crate) fn generated_cfg(session: &Session) -> Result<Rc<Cfg>> {
    session.cached(PICTURE, (), |session, ()| {
        let scop = scheduled_scop(session)?;
        Ok(codegen::control_flow(&scop, tree_of(&scop)?, guards(session), session.is_fitted())?)
    })
}

fn guards(session: &Session) -> Guards {
    if is_transformed(session) { Guards::Separated } else { Guards::Kept }
}

fn legality_is_unknown(session: &Session) -> bool {
    is_transformed(session) && matches!(legality(session), Err(Failure::Unknown))
}

/// Decides which loops get a directive, and which variables are private to them.
fn advice(session: &Session) -> Result<Advice> {
    if source_scop(session)?.accesses != AccessKnowledge::Complete {
        return Ok(Advice { guards: guards(session), ..Advice::default() });
    }
    // If it is not known that the schedule is legal, the caveats say so.
    let (expansions, last_writes) = match legality_is_unknown(session) {
        true => Default::default(),
        false => Rc::unwrap_or_clone(required_storage(session)?),
    };
    if matches!(verdicts(session), Err(Failure::Unknown)) {
        return Ok(Advice { expansions, last_writes, guards: guards(session), ..Advice::default() });
    }
    let (dependences, verdicts) = (dependences(session)?, verdicts(session)?);
    // The copies of an expanded variable lie in one array, which a clause that names the variable would leave shared.
    let is_expanded = |array: &ArrayId| expansions.iter().any(|expansion| expansion.array == *array);
    let reassociates = steps::reassociates(session.script());
    let loops = verdicts.iter().map(|(&id, verdict)| {
        let is_inside = |place: PlaceId| dependences.order.places[place].loops.contains(&id);
        // A variable can be declared in the loop's body only if no value of it enters or leaves the loop.
        let crosses_boundary = |array: ArrayId| {
            let crosses = |flow: &Factored| {
                dependences.is_between_computations(flow) && is_inside(flow.places.0) != is_inside(flow.places.1)
            };
            dependences.flow_on(array).map_or(true, |flows| flows.iter().any(crosses))
        };
        // Such a variable would have to be declared in the loop, for each thread to have its own.
        let is_stuck_outside = |(array, variable): (ArrayId, &Array)| {
            variable.is_pinned
                && variable.declared_depth > Some(0)
                && dependences.users(array).into_iter().any(is_inside)
        };
        let scop = &dependences.scop;
        let advice = LoopAdvice {
            is_parallel: may_run_at_once(verdict, reassociates)
                && !scop.needs_one_thread
                && !verdict.private.iter().chain(verdict.reductions.iter().map(|(array, _)| array)).any(is_expanded)
                && !scop.arrays.iter_enumerated().any(is_stuck_outside),
            local: verdict.local.iter().copied().filter(|&array| !crosses_boundary(array)).collect(),
            private: verdict.private.clone(),
            last_private: verdict.last_private.clone(),
            reductions: verdict.reductions.clone(),
        };
        (id, advice)
    });
    Ok(Advice { loops: loops.collect(), expansions, last_writes, guards: guards(session) })
}
